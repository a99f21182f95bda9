"""The stamp that ends the first row of every written tab: whose it is, and how far it goes."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from sheets_sync.books.book import Book
from sheets_sync.forms import words
from sheets_sync.forms.headings import titles_of
from sheets_sync.locale import Word, _
from sheets_sync.pages.looks import STAMP
from sheets_sync.pages.page import Cell, Page
from sheets_sync.problems import SyncError

MARK = "sheets-sync"
WIDTH = 15
_STAMP = re.compile(rf"{MARK}(?:\s+([0-9a-f]{{8}})/([0-9a-f]{{10}}))?")


class Stamp(NamedTuple):
    campaign: str
    revision: str


class WrittenTab(NamedTuple):
    title: str
    width: int
    stamp: Stamp | None  # none until the first sync


class Stamps:
    """The tabs of a book that the tool has written."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.tabs: dict[Word, WrittenTab] = {}
        for tab in words.WRITTEN_TABS:
            for title in titles_of(tab, book.titles):
                if found := self._find(title):
                    self.tabs.setdefault(tab, found)

    @property
    def stamp(self) -> Stamp | None:
        """The Log's, if it has one."""
        tabs = sorted(self.tabs, key=lambda tab: tab is not words.LOG)
        return next(filter(None, (self.tabs[tab].stamp for tab in tabs)), None)

    def fit(self, pages: Sequence[Page], stamp: Stamp | None, *, ours: bool) -> None:
        """Stamp each page and give it its tab.

        A tab of the right name with no stamp is a member's, unless the campaign has written to
        this book before (`ours`): then somebody has wiped the stamp.
        """
        for page in pages:
            put_stamp(page, None if page.tab is words.HELP else stamp)
            namesake = next((t for t in self.book.titles if t.lower() == page.title.lower()), None)
            if found := self.tabs.get(page.tab):
                page.replaces, page.old_width = found.title, found.width
                if namesake:
                    page.title = found.title
            elif namesake and (ours or not any(self.book.rows(namesake))):
                page.replaces = page.title = namesake
            elif namesake:
                raise tab_in_the_way(namesake)

    def _find(self, title: str) -> WrittenTab | None:
        for _number, row in islice(self.book.rows(title), 3):
            # From the right: a campaign or a player may be called anything.
            for column, value in reversed(row.items()):
                if isinstance(value, str) and (found := _STAMP.fullmatch(value)):
                    return WrittenTab(title, column, Stamp(*found.groups()) if found[1] else None)
        return None


def put_stamp(page: Page, stamp: Stamp | None) -> None:
    top = page.rows[0]
    top += [Cell(None, STAMP)] * (len(page.widths) - len(top))
    top.append(Cell(f"{MARK} {stamp.campaign}/{stamp.revision}" if stamp else MARK, STAMP))
    page.widths.append(WIDTH)


def tab_in_the_way(title: str) -> SyncError:
    message = _(
        "The book already has a tab called {tab}, which will not be overwritten. Rename that tab, "
        "or use another book.",
        tab=title,
    )
    return SyncError("tab-exists", message)
