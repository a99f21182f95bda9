"""Checking a Google set-up step by step, with a real write and read-back."""

import secrets
from collections.abc import Iterator

from sheets_sync.base.problems import SyncError
from sheets_sync.books import links
from sheets_sync.books.google.book import GoogleBook
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import HELP_GREY, TEXT
from sheets_sync.locale import Word, Wording, _
from sheets_sync.syncing.opener import BookOpener

TRIAL = Word("sheets-sync doctor", "sheets-sync doctor")


def examine(link: str, opener: BookOpener) -> Iterator[Wording]:
    """Yield a sentence for each check that passes, and raise an error for the first that fails."""
    sheet = links.sheet_id(link)
    yield _("The link names a sheet.")
    client = opener.google
    account = client.account
    yield _("The key {file} can be read.", file=account.key_file.name)
    book = GoogleBook(client, sheet, TRIAL.spellings)
    yield _("Google accepts the key, and the sheet can be opened.")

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
    yield _("A trial tab was written, read back and removed. The sheet is ready.")
