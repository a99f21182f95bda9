"""Opening a book of either kind."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.books import links
from sheets_sync.books.book import Book
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.forms import words
from sheets_sync.games import GAMES
from sheets_sync.journal import file
from sheets_sync.locale import Wording

if TYPE_CHECKING:
    from sheets_sync.books.google.book import GoogleBook
    from sheets_sync.books.google.client import Client
    from sheets_sync.books.google.drive import Drive

K = TypeVar("K")
T = TypeVar("T")


@dataclass
class BookOpener:
    credentials: Path | None = None
    ignore_lock: bool = False
    progress: Callable[[Wording], None] = lambda line: None
    may_ask: bool = False  # somebody is at a terminal
    retries: bool = True  # off for a server, which tries again by itself and has players waiting
    count_steps: Callable[[int, int], None] = lambda done, of: None  # for a progress bar

    def open(self, address: str, *, create: bool = False) -> Book:
        """Open a book that the GM has named. Only that may widen the tool's access to Google."""
        if not links.is_link(address):
            path = Path(address).expanduser()
            return ExcelBook(path, create=create, ignore_lock=self.ignore_lock)
        from sheets_sync.books.google.sign_in import ALL_SHEETS

        self.sign_in_for(address)
        try:
            return self.open_sheet(address)
        except SyncError as error:
            is_hidden = error.code in ("google-no-sheet", "google-not-shared")
            if not (is_hidden and self.google.account.lacks(ALL_SHEETS)) or _was_made(address):
                raise
        self.google.account.ask_for(ALL_SHEETS)
        return self.open_sheet(address)

    def open_known(self, location: str, expected: Sequence[str] = ()) -> Book:
        """Open a book that a campaign file names. Of a sheet, only `expected` tabs may be read."""
        is_sheet = links.is_link(location)
        return self.open_sheet(location, expected) if is_sheet else self.open(location)

    def open_sheet(self, address: str, expected: Sequence[str] = ()) -> "GoogleBook":
        from sheets_sync.books.google.book import GoogleBook
        from sheets_sync.books.google.sign_in import NOT_SIGNED_IN

        if not self.google.account.is_signed_in:
            raise SyncError("not-signed-in", NOT_SIGNED_IN)
        forms = (form for game in GAMES.values() for form in game.all_forms)
        tabs = (words.SETUP, *words.WRITTEN_TABS, *(form.tab for form in forms))
        wanted = [name for tab in tabs for name in tab.spellings]
        return GoogleBook(self.google, links.sheet_id(address), wanted, expected)

    def sign_in_for(self, address: str, *, is_ours: bool = False) -> None:
        """Sign in to Google if the address needs it. That may take minutes, so hold no lock."""
        if links.is_link(location_of(address)) and not self.google.account.is_signed_in:
            from sheets_sync.books.google.sign_in import ALL_SHEETS, OWN_FILES

            more = () if is_ours or _was_made(address) else [ALL_SHEETS]
            self.google.account.ask_for(OWN_FILES, *more)

    @property
    def drive(self) -> "Drive":
        from sheets_sync.books.google.drive import Drive

        return Drive(self.google)

    def sign_in_anew(self) -> None:
        """Forget the Google client, so that the next request signs in with a new key."""
        vars(self).pop("google", None)

    @cached_property
    def google(self) -> "Client":
        """The Google client, which all books share, since they share one quota."""
        from sheets_sync.books.google.client import Client
        from sheets_sync.books.google.sign_in import Account

        account = Account(self.credentials, may_ask=self.may_ask)
        return Client(account, self.progress, retries=self.retries)


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def side_by_side(work: Callable[[K], T], locations: Mapping[K, str]) -> dict[K, T | SyncError]:
    """Do the work for each book, and return its result or error. Sheets go several at a time."""

    def outcome(key: K) -> T | SyncError:
        try:
            return work(key)
        except SyncError as error:
            return error

    if not any(map(links.is_link, locations.values())):
        return {key: outcome(key) for key in locations}
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(links.AT_A_TIME) as pool:
        # The context carries the campaign's language.
        started = {key: pool.submit(copy_context().run, outcome, key) for key in locations}
        return {key: it.result() for key, it in started.items()}


def _was_made(address: str) -> bool:
    """Return whether a campaign file says that the tool made this sheet."""
    ledger = file.load(file.campaign_at(location := location_of(address)))
    return bool(ledger and ledger.made_sheet == location)


def location_of(address: str) -> str:
    """Return the canonical spelling of a book's address."""
    if links.is_link(address):
        return links.link_to(links.sheet_id(address))
    return str(disk.canonical(Path(address).expanduser()))
