"""A Page is everything that is written to one tab, whichever kind of book the tab is in."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from textwrap import wrap
from typing import Literal, NamedTuple

import msgspec

from sheets_sync.layout.text_size import count_lines
from sheets_sync.locale import Showable, Word, show

FONT, FONT_SIZE = "Arial", 10
SMALL_PRINT = 7  # the size of stamps and records, which are for programs and may be cut off
ONE_LINE, TALLEST = 17, 409  # in points; Excel makes no row taller
MOST_LINES = 28  # lines of text that fit the tallest row


class Style(NamedTuple):
    fill: str | None = None
    colour: str = "26221B"
    font: str = FONT
    size: int = FONT_SIZE
    bold: bool = False
    align: Literal["left", "center"] = "left"
    middle: bool = False  # whether it is centred vertically, rather than at the top
    underline: str | None = None  # the colour of the lower border
    frame: str | None = None  # the colour of all four borders
    as_text: bool = False  # keeps 3-1 from becoming a date when it is typed


class Cell(msgspec.Struct, frozen=True, gc=False):  # far quicker to make than a NamedTuple
    value: str | int | None
    style: Style


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def overlaps(self, other: "Area") -> bool:
        shares_rows = self.top <= other.bottom and other.top <= self.bottom
        return shares_rows and self.left <= other.right and other.left <= self.right


class Link(NamedTuple):
    """A link to a cell of the same book."""

    title: str
    cell: str


class OneOf(NamedTuple):
    choices: Sequence[str]
    strict: bool = True


class FromColumn(NamedTuple):
    """A dropdown whose choices are in the first column of another tab."""

    title: str
    rows: int
    warns: bool = True  # whether Excel warns of an unlisted value; Google always marks one


class Between(NamedTuple):
    low: int
    high: int


class MaxLength(NamedTuple):
    length: int


Check = OneOf | FromColumn | Between | MaxLength  # what a spreadsheet lets people type in a cell


@dataclass
class Page:
    tab: Word
    widths: list[int]  # in characters
    colour: str
    rows: list[list[Cell]] = field(default_factory=list)
    headings: Sequence[Showable] = ()  # untranslated, to know our columns in either language
    heights: dict[int, int] = field(default_factory=dict)  # in points, for rows with merges
    merges: list[Area] = field(default_factory=list)
    checks: list[tuple[Area, Check]] = field(default_factory=list)
    links: dict[tuple[int, int], Link] = field(default_factory=dict)  # by row and column
    least_height: int = 0  # of every row, in points
    column_styles: list[Style] = field(default_factory=list)  # for the rows yet to be typed
    frozen: int = 0  # how many columns stay in view; no merge may cross their edge
    optional: Sequence[Showable] = ()  # the headings of the columns that it can do without
    possible: Sequence[Showable] = ()  # those, and any that other settings or players may give
    former: Sequence[Showable] = ()  # the optional headings that earlier releases gave it
    narrowed: "Callable[[int], Page] | None" = None  # gives it in so many columns, if it can
    earlier: "Callable[[], Page | None]" = lambda: None  # gives the page that its tab holds now
    patch: dict[tuple[int, int], str] = field(default_factory=dict)  # if set, all that is written
    is_written: bool = True  # whether the sync writes it, rather than people filling it
    is_for_gm: bool = False  # whether the GM alone fills it
    is_picture: bool = False  # whether its cells draw a map
    replaces: str | None = None  # the title of the tab that holds it now
    old_width: int = 0  # how many columns of that tab are ours
    is_stamped: bool = False  # whether its last column holds the stamp

    def __post_init__(self) -> None:
        self.title = str(self.tab)

    @property
    def columns(self) -> int:
        """Return the number of columns, not counting the stamp's."""
        return len(self.widths) - self.is_stamped

    def last_own_column(self, row: int) -> int:
        """Return the last column of this row that the sync owns.

        The members own all that is further right, and the cells below the stamp.
        """
        last = max(len(self.widths), self.old_width)
        return last - 1 if self.is_stamped and row > 1 else last

    def values(self) -> dict[tuple[int, int], str | int]:
        return {
            (row, column): cell.value
            for row, cells in enumerate(self.rows, start=1)
            for column, cell in enumerate(cells, start=1)
            if cell.value is not None
        } | self.patch

    def height(self, row: int) -> int | None:
        """Return the height in points that a row's text needs, or None for a single line.

        It is worked out here because not every spreadsheet program fits a row to its text.
        """
        if row in self.heights or row > len(self.rows):
            return self.heights.get(row)
        tallest = self.least_height
        for it, width in zip(self.rows[row - 1], self.widths, strict=False):
            is_for_reading = isinstance(it.value, str) and it.style.size > SMALL_PRINT
            if is_for_reading and (len(text := str(it.value)) > width // 2 or "\n" in text):
                tallest = max(tallest, text_height(text, width, it.style))
        return min(tallest, TALLEST) if tallest > ONE_LINE else None

    def add(self, values: Sequence[Showable], styles: Sequence[Style]) -> None:
        self.rows.append(list(map(cell, values, styles)))

    def add_note(self, text: Showable, style: Style, span: int | None = None) -> None:
        """Add a text in merged cells, across the first `span` columns or the whole page."""
        span = span or len(self.widths)
        width = sum(self.widths[:span])
        for piece in pieces(show(text), width):
            self.add([piece, *[None] * (span - 1)], [style] * span)
            row = len(self.rows)
            self.heights[row] = max(text_height(piece, width, style) + 2, self.least_height)
            if span > 1:
                self.merges.append(Area(row, 1, row, span))

    def add_gap(self) -> None:
        self.rows.append([])

    def without_merges(self, is_dropped: Callable[[Area], bool]) -> "Page":
        """Return a copy without some merges. An unmerged note loses its height, to grow taller."""
        notes = {area.top for area in self.merges if area.top == area.bottom and is_dropped(area)}
        page = copy(self)
        page.merges = [area for area in self.merges if not is_dropped(area)]
        page.heights = {row: points for row, points in self.heights.items() if row not in notes}
        return page


def cell(value: Showable, style: Style) -> Cell:
    if type(value) is int:
        return Cell(value, style)
    if type(value) is Fraction and value.denominator == 1:
        return Cell(int(value), style)
    return Cell(show(value) or None, style)


def text_height(text: str, width: int, style: Style) -> int:
    size = style.size + (style.font != FONT)  # the other font is a little wider
    return round(count_lines(text, width, size, style.bold) * style.size * 1.3) + 5


def pieces(text: str, width: int) -> list[str]:
    """Split the text into pieces that each fit the tallest possible row."""
    if len(text) // (width // 2) + text.count("\n") < MOST_LINES:
        return [text]
    parts: list[list[str]] = [[]]
    for line in text.split("\n"):
        for part in wrap(line, width * MOST_LINES // 2):
            longer = "\n".join([*parts[-1], part])
            if parts[-1] and count_lines(longer, width, FONT_SIZE) > MOST_LINES:
                parts.append([])
            parts[-1].append(part)
    return ["\n".join(part) for part in parts]
