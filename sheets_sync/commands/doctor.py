"""Checking a Google set-up step by step, with a real write and read-back."""

import secrets
from collections.abc import Iterator

from sheets_sync.base.problems import SyncError
from sheets_sync.books import links
from sheets_sync.books.google.book import GoogleBook
from sheets_sync.books.google.client import Client
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import HELP_GREY, TEXT
from sheets_sync.locale import Word, Wording, _
from sheets_sync.syncing.opener import BookOpener

TRIAL = Word("sheets-sync doctor", "sheets-sync doctor")


def examine(link: str | None, opener: BookOpener) -> Iterator[Wording]:
    """Yield a sentence for each check that passes, and raise an error for the first that fails."""
    if link:
        sheet = links.sheet_id(link)
        yield _("The link names a sheet.")
    yield _("The key {file} can be read.", file=opener.google.account.key_file.name)
    if link:
        opener.open(link)
        yield _("Google accepts the key, and the sheet can be opened.")
        _write_and_read_back(sheet, opener.google)
        yield _("A trial tab was written, read back and removed. The sheet is ready.")
        return
    # Check all that making a league takes, on a trial sheet that every run uses again.
    drive = opener.drive
    yield _("You are signed in as {who}, and Drive answers.", who=opener.google.address())
    trial = drive.sheet(TRIAL.english, "doctor", folder=None)
    yield _("Your Drive has an empty trial sheet, {name}, which you may delete.", name=TRIAL)
    _write_and_read_back(links.sheet_id(trial), opener.google)
    yield _("A trial tab was written, read back and removed.")
    drive.share(trial, "reader")
    drive.stop_sharing(trial)
    yield _("The sheet was shared by link, and closed again. You can make a league.")


def _write_and_read_back(sheet: str, client: Client) -> None:
    book = GoogleBook(client, sheet, TRIAL.spellings)
    page = Page(TRIAL, [30, 10], HELP_GREY)
    page.replaces = page.title if page.title in book.titles else None  # left by a broken-off run
    page.add([f"=żółć {secrets.token_hex(4)}", 42], [TEXT, TEXT])
    book.write([page])
    book = GoogleBook(client, sheet, TRIAL.spellings)
    if page.title not in book.titles or not book.grid(page.title).shows(page):
        message = _(
            "What was written did not come back the same. Try again; if it persists, report it."
        )
        raise SyncError("google-read-back", message)
    book.delete(page.title)
