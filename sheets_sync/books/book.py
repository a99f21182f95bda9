"""The interface that both kinds of book implement, and the values that are read through it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from rules.letters import column_name, column_number
from sheets_sync.base import limits
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import DASHES, fold, visible
from sheets_sync.layout.page import Area, FromColumn, Page
from sheets_sync.locale import _

_BLANKS = {"", *DASHES}
ERROR = re.compile(r"#(?:REF!|DIV/0!|N/A|NAME\?|NULL!|NUM!|VALUE!|ERROR!|SPILL!|CALC!)")


class UnreadableCell(Enum):
    """A cell that is filled, but has no value to read."""

    FORMULA = "a formula that was never calculated"
    CHART = "the whole of a tab that has no cells, which must not be taken for an empty one"


class DateText(str):
    """The text of a cell that holds a date or a time, which must never be taken for a number."""


Value = str | int | float | bool | UnreadableCell
Row = dict[int, Value]  # by column, from 1
Rows = Iterator[tuple[int, Row]]  # the filled rows, with their numbers


def is_blank(value: Value | None) -> bool:
    return value is None or (isinstance(value, str) and visible(value) in _BLANKS)


def is_broken(value: Value) -> bool:
    """Return whether the cell shows an error, or is a formula with no value."""
    return isinstance(value, UnreadableCell) or bool(ERROR.match(str(value)))


def is_figure(value: Value) -> bool:
    """Return whether the cell begins with a number, or is a formula that may stand for one."""
    return is_broken(value) or fold(str(value)).lstrip("-+")[:1].isdigit()


@dataclass
class Grid:
    """The filled cells of a tab."""

    title: str
    rows: dict[int, Row] = field(default_factory=dict)
    merges: list[Area] = field(default_factory=list)
    totals: list[Area] = field(default_factory=list)  # the total row of each table that has one

    def values(self, page: Page) -> dict[tuple[int, int], Value]:
        """Return the values in the cells that the page would overwrite, by row and column."""
        return {
            (row, column): value
            for row, cells in self.rows.items()
            for column, value in cells.items()
            if column <= page.last_own_column(row)
        }

    def shows(self, page: Page) -> bool:
        return self.values(page) == page.values()


class BookChanged(Exception):
    """Somebody saved the book after it was read, so nothing was written."""


class Tabs(Protocol):
    """Anything whose tabs can be read by title: a book, or a draft of one."""

    titles: list[str]

    def grid(self, title: str, most_rows: int = limits.CELLS) -> Grid: ...


class Draft:
    """Pages that are not written yet, to be read as if they were the tabs of a book."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.title: page for page in pages}
        self.titles = list(self._pages)

    def grid(self, title: str, most_rows: int = limits.CELLS) -> Grid:
        grid = Grid(title)
        for (row, column), value in self._pages[title].values().items():
            grid.rows.setdefault(row, {})[column] = value
        return grid


class Book(Tabs, Protocol):
    """A workbook or a Google Sheet, which is read as it was when it was opened."""

    location: str
    fingerprint: str  # a digest of the file's bytes; empty if the book is not a file

    def rows(self, title: str) -> Rows:
        """Yield the rows one by one, for a reader that needs only the first few."""

    def columns_with_formulas(self, title: str) -> set[int]: ...

    def read_whole(self) -> bool:
        """Read the rest, if only the cells of some tabs were read. Return whether that was so."""

    def check_writable(self) -> None:
        """Raise SyncError now if a write is bound to fail."""

    def write(self, pages: Sequence[Page]) -> bool:
        """Bring these tabs up to date, all or none. Return False if they already were."""


def within_limits(title: str, rows: Rows, most_rows: int) -> Rows:
    """Pass the rows on, but raise SyncError at the first that exceeds a size limit."""
    cells = 0
    for count, (number, row) in enumerate(rows, start=1):
        cells += len(row)
        if count > most_rows or cells > limits.CELLS:
            message = _(
                "{tab} is too large: the limit is {rows} filled rows and {cells} filled cells. "
                "Delete what does not belong there.",
                tab=title,
                rows=most_rows,
                cells=limits.CELLS,
            )
            raise SyncError("too-large", message)
        for column, value in row.items():
            if isinstance(value, str) and len(value) > limits.CELL_LENGTH:
                message = _(
                    "{tab} {cell} is too long: the limit is {most} characters. Shorten it.",
                    tab=title,
                    cell=cell_name(number, column),
                    most=limits.CELL_LENGTH,
                )
                raise SyncError("too-large", message)
        yield number, row


def is_ours(area: Area, page: Page) -> bool:
    """Return whether a merge, a link or a table begins in the page's own columns."""
    return area.left <= page.last_own_column(area.top)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row}"


def quoted(title: str) -> str:
    """Return a tab's title as a reference to its cells spells it."""
    return "'" + title.replace("'", "''") + "'"


def reference_to(column: FromColumn) -> str:
    return f"{quoted(column.title)}!$A$2:$A${column.rows + 1}"


def area_name(area: Area) -> str:
    return f"{cell_name(area.top, area.left)}:{cell_name(area.bottom, area.right)}"


def parse_area(name: str) -> Area:
    corners = re.findall(r"([A-Z]{1,3})\$?(\d+)", name)
    (left, top), (right, bottom) = corners[0], corners[-1]
    return Area(int(top), column_number(left), int(bottom), column_number(right))
