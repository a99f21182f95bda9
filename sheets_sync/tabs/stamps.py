"""The stamp that ends the first row of every written tab. It names a campaign and a revision."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from rules.letters import column_name
from sheets_sync.base.problems import Place, Problem, SyncError
from sheets_sync.books.book import Book, BookChanged, Grid, Row, cell_name
from sheets_sync.forms import words
from sheets_sync.layout.page import Cell, Page
from sheets_sync.layout.styles import STAMP
from sheets_sync.locale import Word, _, show
from sheets_sync.tabs.own_columns import own_columns

PREFIX = "sheets-sync"
WIDTH = 15
_STAMP = re.compile(rf"{PREFIX}(?:\s+([0-9a-f]{{8}})/([0-9a-f]{{10}}))?")
_SNAPSHOT_NUMBER = re.compile(r"\[#(\d{1,9})\]$")
NO_ROOM = _(
    "this is somebody's own, and the sync needs the room, so the tab is left as it was. Move it, "
    "or rename the tab."
)
INSERTED = _(
    "column {column} is somebody's own, so this tab is not kept up to date. Move that column to "
    "the right of the one headed {stamp}, or delete it."
)


class Stamp(NamedTuple):
    campaign: str
    revision: str


class WrittenTab(NamedTuple):
    title: str
    row: int  # of the stamp; somebody may have inserted a row above it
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
        # A member may have inserted a column before ours, which the snapshot number is in.
        top, mark = next(self.book.rows(briefing.title))[1], self._mark(briefing)
        return str(top.get(mark[1] if mark else min(top), ""))

    @property
    def snapshot_number(self) -> int | None:
        """The snapshot number that a sync wrote into this copy of the book."""
        tab = self.tabs.get(words.BRIEFING) or self.tabs.get(words.TO_DO)
        return int(mark[2][1]) if tab and (mark := self._mark(tab)) else None

    def own_cells(self, tab: WrittenTab) -> dict[int, Row]:
        """Return the cells to the left of the stamp. The rest are the members'."""
        rows = self.book.grid(tab.title).rows.items()
        return {n: {c: value for c, value in row.items() if c < tab.width} for n, row in rows}

    def fit(self, pages: list[Page], stamp: Stamp | None, *, ours: bool) -> list[Problem]:
        """Stamp each page and give it its tab. Return a problem for each that has no room.

        A page that would cover a member's cell loses its optional columns, or else is dropped, as
        it is if a member has inserted a column. `ours` says that the campaign has written to this
        book, so a tab without a stamp may be one of its own whose stamp was wiped.
        """
        problems, fitted = [], []
        for page in pages:
            found = self.inserted_columns(page)
            put_stamp(page, None if page.tab is words.HELP else stamp)
            theirs = [] if found else self._place(page, ours)
            if theirs and page.narrowed:
                # Below the first row, the stamp's column may be theirs.
                page = page.narrowed(max(1, min(column - 1 - (row == 1) for row, column in theirs)))
                put_stamp(page, stamp)
                theirs = self._place(page, ours)
            if theirs:
                place = Place(page.tab, page.replaces or page.title, cell_name(*theirs[0]))
                found = [Problem("no-room", NO_ROOM, place)]
            problems += found
            fitted += self._patches(page) if found else [page]
        pages[:] = fitted
        return problems

    def inserted_columns(self, page: Page) -> list[Problem]:
        """Return a problem for each column, unless empty, that a member has put among ours."""
        if not (tab := self.tabs.get(page.tab) or self._find_by_heading(page)):
            return []
        top = next(row for number, row in self.book.rows(tab.title) if number == tab.row)
        top, columns = {n: it for n, it in top.items() if n < tab.width}, set(range(1, tab.width))
        if not top or [*map(top.get, sorted(columns))] == [*map(show, page.headings)]:
            return []  # the usual case, which spares reading a long Log
        cells = self.own_cells(tab)
        others = columns - own_columns(page, top, cells)
        filled = {column for row in cells.values() for column in row}
        # A formula that gives an empty text looks like an empty cell. A map has empty columns.
        if others - filled and not (page.is_picture and tab.width == page.columns + 1):
            filled |= self.book.columns_with_formulas(tab.title)
        problems = []
        for column in sorted(others & filled):
            message = INSERTED.fill(column=column_name(column), stamp=PREFIX)
            place = Place(page.tab, tab.title, cell_name(tab.row, column))
            problems.append(Problem("inserted-column", message, place))
        return problems

    def _patches(self, page: Page) -> list[Page]:
        """Return what must be written even to a tab that is left alone, or the book would seem old.

        That is the stamp which speaks for the book, and the snapshot number.
        """
        tab = self.tabs.get(page.tab)
        if not tab or page.tab not in (words.LOG, words.TO_DO, words.BRIEFING):
            return []
        due = {(tab.row, tab.width): str(page.rows[0][-1].value)}
        new = _SNAPSHOT_NUMBER.search(str(page.rows[-1][0].value))
        if new and (old := self._mark(tab)):
            due[old[:2]] = _SNAPSHOT_NUMBER.sub(new[0], old[2].string)
        rows = self.book.grid(tab.title).rows
        page = Page(page.tab, [], page.colour, [[]], replaces=tab.title)
        page.title = tab.title
        page.patch = {(r, c): text for (r, c), text in due.items() if text != rows[r][c]}
        return [page] if page.patch else []

    def _mark(self, tab: WrittenTab) -> tuple[int, int, re.Match[str]] | None:
        """Return the row and the column of the tab's snapshot number, and the number's match."""
        for number, row in reversed(self.own_cells(tab).items()):
            for column, value in row.items():
                if found := _SNAPSHOT_NUMBER.search(str(value)):
                    return number, column, found
        return None

    def _place(self, page: Page, ours: bool) -> list[tuple[int, int]]:
        """Give a page its tab. Return the members' cells that are in the page's way."""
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
                raise _tab_in_the_way(namesake)
            texts = {value for value in page.values().values() if isinstance(value, str)}
            if cells and texts.isdisjoint(cells.values()):
                return list(cells)
            width = _width_without_stamp(page, self.book.grid(namesake))
        else:
            return []
        if width >= len(page.widths):  # `width` is the column that the stamp was in
            return []
        filled = self.book.grid(page.replaces).values(page)
        return [(row, column) for row, column in filled if column >= width + (row == 1)]

    def _find_by_heading(self, page: Page) -> WrittenTab | None:
        """Return the page's tab, in a stamped book, if its stamp is gone but not its headings."""
        if self.stamp and page.headings and page.title in self.book.titles:
            for number, row in islice(self.book.rows(page.title), 1):
                for column in (n for n in reversed(row) if row[n] == show(page.headings[-1])):
                    return WrittenTab(page.title, number, column + 1, None)
        return None

    def _find(self, title: str) -> WrittenTab | None:
        for number, row in islice(self.book.rows(title), 3):
            # From the right: a campaign or a player may be called anything.
            for column, value in reversed(row.items()):
                if isinstance(value, str) and (found := _STAMP.fullmatch(value)):
                    stamp = Stamp(*found.groups()) if found[1] else None
                    return WrittenTab(title, number, column, stamp)
        return None


def _width_without_stamp(page: Page, grid: Grid) -> int:
    """Return the column where a wiped stamp was. The tab may have lacked the optional columns."""
    wanted, shown = page.values(), grid.values(page)
    headings = {*(cell.value for cell in page.rows[0]), *map(show, page.former)} - {None}
    for column in range(len(page.widths) - len(page.optional), len(page.widths)):
        ours = {value for at, value in wanted.items() if at[1] == column} | headings
        if ours.isdisjoint(value for at, value in shown.items() if at[1] == column):
            return column
    return len(page.widths)


def put_stamp(page: Page, stamp: Stamp | None) -> None:
    top = page.rows[0]
    top += [Cell(None, STAMP)] * (len(page.widths) - len(top))
    top.append(Cell(f"{PREFIX} {stamp.campaign}/{stamp.revision}" if stamp else PREFIX, STAMP))
    page.widths.append(WIDTH)
    page.is_stamped = True


def snapshot_mark(number: int | None) -> str | None:
    """Return a snapshot number as it ends the last cell of To do or of a Briefing."""
    return f"[#{number}]" if number else None


def check_room(book: Book, pages: Sequence[Page]) -> None:
    if Stamps(book).tabs:
        message = _(
            "This book already holds a campaign, which will not be overwritten. Name another book."
        )
        raise SyncError("tab-exists", message)
    for page in pages:
        # A tab that people fill is read under any of its names; a written one has just the one.
        same = [title for title in book.titles if title.lower() == page.title.lower()]
        for title in same if page.is_written else words.titles_of(page.tab, book.titles):
            raise _tab_in_the_way(title)
    book.check_writable()


def add_tabs(book: Book, pages: Sequence[Page]) -> None:
    """Add the first tabs of a campaign to a book, without overwriting any."""
    check_room(book, pages)
    try:
        book.write(pages)
    except BookChanged:
        message = _("Somebody saved the book just now, so it was left alone. Try again.")
        raise SyncError("book-busy", message) from None


def _tab_in_the_way(title: str) -> SyncError:
    message = _(
        "The book already has a tab called {tab}, which will not be overwritten. Rename that tab, "
        "or use another book.",
        tab=title,
    )
    return SyncError("tab-exists", message)
