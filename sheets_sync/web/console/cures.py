"""A button for each refusal that a flag or a command would cure, and the Google key's form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flask import request

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.commands.ledgers import campaign_at, stored_ledger
from sheets_sync.locale import Wording, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run_for_pages

GOOGLE_REFUSALS = ("no-key", "bad-key", "not-signed-in", "google-")  # how codes begin
OUTAGES = ("google-unreachable", "google-quota")  # Google errors that no key would cure


class Cure(NamedTuple):
    button: Wording
    effect: Wording
    refusals: Sequence[str]  # the codes of the errors that it is offered for


NOT_ADOPTED = ("log-altered", "no-log")  # how adopting is refused
CURES = {
    "moved": Cure(
        _("The league uses this one now"),
        _("The campaign goes on from this book, and the other copy is no longer read."),
        ["copy-of-book"],
    ),
    "adopt": Cure(
        _("Rebuild it from the book"),
        _("You are shown the table as the book's Log has it first, and what would not be kept."),
        ["no-campaign-file", "damaged-campaign", "log-ahead"],
    ),
    "republish": Cure(
        _("Go on from this computer"),
        _("The blue tabs are written anew from this computer's campaign file."),
        ["log-ahead", "campaign-lives-here", "replaced-campaign"],
    ),
    "restore": Cure(
        _("Write a fresh workbook"),
        _("It gets all that a sync saw, and the league goes on from it. No file is overwritten."),
        [
            "no-file",
            "damaged-file",
            "not-a-workbook",
            "encrypted-or-old",
            "strict-workbook",
            "unreadable-file",
            "too-large",
            "order-book",
            "missing-tab",
            "replaced-campaign",
            "google-no-sheet",
        ],
    ),
    "restart": Cure(
        _("Start afresh from the book's rows"),
        _("A new campaign begins, without the old one's dice or what was sent from the pages."),
        ["campaign-lives-here", "other-rules", *NOT_ADOPTED],
    ),
    "put_away": Cure(
        _("Put this campaign away"),
        _("Its pages close, and it leaves the list. Opening its book would bring it back."),
        ["no-file"],
    ),
    "ignore_lock": Cure(
        _("Nobody has it open: write it"),
        _("If somebody does, his next save undoes this write, until the sync after that."),
        ["file-open"],
    ),
}
NEED_A_CAMPAIGN = {"restore", "put_away"}  # offered only if the book has a sound campaign file


class KeyState(NamedTuple):
    is_there: bool
    email: str | None  # the service account's, to share a sheet with; a person's sign-in has none


class Trouble(NamedTuple):
    """A book's refusal, with the cures that its page offers."""

    error: SyncError
    book: str
    is_moved: bool  # the GM has said that the league uses this book, which no sync has saved yet
    cures: dict[str, Cure]
    key: KeyState | None  # if another key might help


def is_the_books_fault(error: SyncError) -> bool:
    """Tell a fault of the book from a fault in what the GM has just asked for."""
    is_curable = any(error.code in cure.refusals for cure in CURES.values())
    return is_curable or error.code.startswith(("bad-setup", *GOOGLE_REFUSALS))


def trouble(error: SyncError, book: str, opener: BookOpener, is_moved: bool = False) -> Trouble:
    cures = {name: cure for name, cure in CURES.items() if error.code in cure.refusals}
    if cures.keys() & NEED_A_CAMPAIGN and not _has_campaign(book, opener):
        cures = {name: cure for name, cure in cures.items() if name not in NEED_A_CAMPAIGN}
    needs_key = error.code.startswith(GOOGLE_REFUSALS) and error.code not in OUTAGES
    return Trouble(error, book, is_moved, cures, key_state(opener) if needs_key else None)


def _has_campaign(book: str, opener: BookOpener) -> bool:
    with suppress(SyncError):
        return bool(campaign_at(book) and stored_ledger(book, opener))
    return False


def is_still_needed(cure: str, book: str, opener: BookOpener, is_moved: bool) -> bool:
    """Try a sync, since the cure's page may be old. Raise a refusal that the cure won't mend."""
    try:
        error = run_for_pages(book, SyncRequest(moved=is_moved), opener).trouble
    except SyncError as refusal:
        error = refusal
    if not error:
        return False
    offered = trouble(error, book, opener).cures
    # A restart is what is left if the Log can't be adopted.
    if cure in offered or (cure == "restart" and "adopt" in offered):
        return True
    raise error


def key_state(opener: BookOpener) -> KeyState:
    try:
        return KeyState(True, opener.google.account.email)
    except SyncError:
        return KeyState(False, None)


def uploaded_key() -> bytes | None:
    return upload.read() if (upload := request.files.get("key")) else None


def with_key(opener: BookOpener, key: bytes | None, servers_opener: BookOpener) -> BookOpener:
    """Give the server the uploaded key, if any. The opener returned may open a browser."""
    if key:
        from sheets_sync.books.google.sign_in import store_key

        servers_opener.credentials = store_key(key)
    servers_opener.sign_in_anew()
    return replace(opener, credentials=servers_opener.credentials, may_ask=True)
