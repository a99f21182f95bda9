"""Opening a book of either kind."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sheets_sync.base import paths
from sheets_sync.books import links
from sheets_sync.books.book import Book
from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.forms import words
from sheets_sync.games import GAMES
from sheets_sync.locale import Wording

if TYPE_CHECKING:
    from sheets_sync.books.google.client import Client


@dataclass
class BookOpener:
    credentials: Path | None = None
    ignore_lock: bool = False
    progress: Callable[[Wording], None] = lambda line: None
    may_ask: bool = False  # somebody is at a terminal
    retries: bool = True  # off for a server, which tries again by itself and has players waiting

    def open(self, address: str, *, create: bool = False) -> Book:
        if not links.is_link(address):
            return ExcelBook(
                Path(address).expanduser(), create=create, ignore_lock=self.ignore_lock
            )
        from sheets_sync.books.google.book import GoogleBook

        sheet = links.sheet_id(address)
        forms = (form for game in GAMES.values() for form in game.all_forms)
        tabs = (words.SETUP, *words.WRITTEN_TABS, *(form.tab for form in forms))
        return GoogleBook(self.google, sheet, [name for tab in tabs for name in tab.spellings])

    def sign_in_for(self, address: str) -> "Client | None":
        """Sign in to Google if the address needs it. That may take minutes, so hold no lock."""
        return self.google if links.is_link(location_of(address)) else None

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


def location_of(address: str) -> str:
    """Return the canonical spelling of a book's address."""
    if links.is_link(address):
        return links.link_to(links.sheet_id(address))
    return str(paths.canonical(Path(address).expanduser()))
