"""The stamp that ends the first row of every written tab. It names a campaign and a revision."""

import re
from itertools import islice
from typing import NamedTuple

from sheets_sync.base.problems import Place, Problem, SyncError
from sheets_sync.books.book import Book, Grid, Row, cell_name
from sheets_sync.forms import words
from sheets_sync.layout.page import Cell, Page
from sheets_sync.layout.styles import NOTE, STAMP
from sheets_sync.layout.widths import on_phone
from sheets_sync.locale import Word, _

PREFIX = "sheets-sync"
WIDTH = 15
_STAMP = re.compile(rf"{PREFIX}(?:\s+([0-9a-f]{{8}})/([0-9a-f]{{10}}))?")
_SNAPSHOT_NUMBER = re.compile(r"\[#(\d{1,9})\]$")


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
            for title in words.titles_of(tab, book.titles):
                if found := self._find(title):
                    self.tabs.setdefault(tab, found)

    @property
    def stamp(self) -> Stamp | None:
        """The book's stamp: that of the Log, or else of the first tab that has one."""
        tabs = sorted(self.tabs, key=lambda tab: tab is not words.LOG)
        return next(filter(None, (self.tabs[tab].stamp for tab in tabs)), None)

    @property
    def owner(self) -> str | None:
        """The name that heads an order book's Briefing, or None for a shared book."""
        if not (briefing := self.tabs.get(words.BRIEFING)):
            return None
        return str(next(self.book.rows(briefing.title))[1].get(1, ""))

    @property
    def snapshot_number(self) -> int | None:
        """The snapshot number that a sync wrote into this copy of the book."""
        tab = self.tabs.get(words.BRIEFING) or self.tabs.get(words.TO_DO)
        rows = self.own_cells(tab).values() if tab else ()
        texts = [str(value) for row in rows for value in row.values()]
        found = next(filter(None, map(_SNAPSHOT_NUMBER.search, reversed(texts))), None)
        return int(found[1]) if found else None

    def own_cells(self, tab: WrittenTab) -> dict[int, Row]:
        """Return the cells to the left of the stamp. The rest are the members'."""
        rows = self.book.grid(tab.title).rows.items()
        return {n: {c: value for c, value in row.items() if c < tab.width} for n, row in rows}

    def fit(self, pages: list[Page], stamp: Stamp | None, *, ours: bool) -> list[Problem]:
        """Stamp each page and give it its tab. Return a problem for each that has no room.

        A page that would cover a member's cell loses its optional columns, or else is dropped.
        `ours` says that the campaign has written to this book, so a tab without a stamp may be
        one of its own whose stamp was wiped.
        """
        problems = []
        for page in list(pages):
            put_stamp(page, None if page.tab is words.HELP else stamp)
            if covered := self._place(page, ours):
                message = _(
                    "this is somebody's own, and the sync needs the room, so the tab is left as "
                    "it was. Move it, or rename the tab."
                )
                problems.append(Problem("no-room", message, covered))
                pages.remove(page)
        return problems

    def _place(self, page: Page, ours: bool) -> Place | None:
        """Give a page its tab. Return a member's cell that is in the page's way, if any."""
        namesake = next((t for t in self.book.titles if t.lower() == page.title.lower()), None)
        if found := self.tabs.get(page.tab):
            page.replaces, page.old_width = found.title, found.width
            keeps_title = namesake or words.titles_of(words.HISTORY, [found.title])
            page.title = found.title if keeps_title else page.title
            width = found.width
        elif namesake:
            page.replaces = page.title = namesake
            cells = self.book.grid(namesake).values(page)
            if cells and not ours:
                raise tab_in_the_way(namesake)
            texts = {value for value in page.values().values() if isinstance(value, str)}
            if cells and texts.isdisjoint(cells.values()):
                return Place(page.tab, namesake, cell_name(*next(iter(cells))))
            width = _width_without_stamp(page, self.book.grid(namesake))
        else:
            return None
        if width >= len(page.widths):
            return None
        grid = self.book.grid(page.replaces)
        if theirs := _covered_cells(width, grid, page):
            # Below the first row, the stamp's column may be theirs.
            narrow(page, min(column - 1 - (row == 1) for row, column in theirs))
            theirs = _covered_cells(width, grid, page)
        return Place(page.tab, page.replaces, cell_name(*theirs[0])) if theirs else None

    def _find(self, title: str) -> WrittenTab | None:
        for _number, row in islice(self.book.rows(title), 3):
            # From the right: a campaign or a player may be called anything.
            for column, value in reversed(row.items()):
                if isinstance(value, str) and (found := _STAMP.fullmatch(value)):
                    return WrittenTab(title, column, Stamp(*found.groups()) if found[1] else None)
        return None


def _covered_cells(width: int, grid: Grid, page: Page) -> list[tuple[int, int]]:
    """Return the members' cells that a page would cover, if the stamp was in column `width`."""
    return [(row, column) for row, column in grid.values(page) if column >= width + (row == 1)]


def _width_without_stamp(page: Page, grid: Grid) -> int:
    """Return the column where a wiped stamp was. The tab may have lacked the optional columns."""
    wanted, shown = page.values(), grid.values(page)
    headings = {cell.value for cell in page.rows[0]} - {None}
    for column in range(len(page.widths) - len(page.optional), len(page.widths)):
        ours = {value for at, value in wanted.items() if at[1] == column} | headings
        if ours.isdisjoint(value for at, value in shown.items() if at[1] == column):
            return column
    return len(page.widths)


def narrow(page: Page, columns: int) -> None:
    """Drop optional columns until the page has this many, and say so on the page."""
    if dropped := page.narrow(columns):
        note = _(
            "No room for: {columns}. To see them, move your own cells further right.",
            columns=[cell.value for cell in dropped],
        )
        page.add_note(note, NOTE, page.frozen or on_phone(page.widths))


def put_stamp(page: Page, stamp: Stamp | None) -> None:
    top = page.rows[0]
    top += [Cell(None, STAMP)] * (len(page.widths) - len(top))
    top.append(Cell(f"{PREFIX} {stamp.campaign}/{stamp.revision}" if stamp else PREFIX, STAMP))
    page.widths.append(WIDTH)
    page.is_stamped = True


def snapshot_mark(number: int | None) -> str | None:
    """Return a snapshot number as it ends the last cell of To do or of a Briefing."""
    return f"[#{number}]" if number else None


def tab_in_the_way(title: str) -> SyncError:
    message = _(
        "The book already has a tab called {tab}, which will not be overwritten. Rename that tab, "
        "or use another book.",
        tab=title,
    )
    return SyncError("tab-exists", message)
