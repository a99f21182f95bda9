"""Taking a form's rows from its tab, without its titles and totals."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

from sheets_sync.base.problems import Problem
from sheets_sync.base.text import key, nearest
from sheets_sync.books.book import Grid, Row, Value, is_blank, is_figure
from sheets_sync.forms import words
from sheets_sync.forms.common import SETUP
from sheets_sync.forms.context import labels_a_total
from sheets_sync.forms.form import Cells, Form
from sheets_sync.forms.rows import Source, TabRows, TypedRow
from sheets_sync.intake.headings import Headings
from sheets_sync.intake.row_slots import setting_names
from sheets_sync.locale import _

_TOTAL_ROW = _("this is the table's total row, so it is not read. If it is more, type it above.")
_ROUND = re.compile(r"(?:round|runda|turn|tura|[rt])?\d{1,3}(?:round|runda|turn|tura)?")
_TITLE = _(
    "what stands above the headings is taken for a title, and not read. If it is more, "
    "move the headings back to the top; a blank row under a title ends this notice."
)
_TITLE_OR_PLAYER = _(
    "this row above the headings may be a title or a player. If it is a title, put a blank row "
    "under it; if not, move the headings back to the top."
)


def read_table(form: Form, grid: Grid, is_order_book: bool) -> TabRows:
    """Return the rows of a form on one tab; or none, if its headings can't be trusted."""
    if not grid.rows:
        return TabRows([])
    headings = Headings(form, grid, is_order_book)
    rows = _without_title(headings, list(_filled_rows(headings)))
    headings.report_unread_columns(rows)
    problems = headings.problems
    notices = [notice for notice in headings.notices if notice not in problems]
    places = {name: headings.place(n) for name, n in headings.numbers.items()}
    return TabRows([] if problems else rows, problems, notices, places, headings.problems_if_used)


def _filled_rows(headings: Headings) -> Iterator[TypedRow]:
    """Yield the rows that have a cell in one of our columns, but for headings and totals."""
    form, grid, numbers = headings.form, headings.grid, headings.numbers
    merged = _merged_cells(headings)
    for number, row in grid.rows.items():
        row = row | merged[number] if number in merged else row
        cells = {name: row[n] for name, n in numbers.items() if n in row and not is_blank(row[n])}
        if not cells or headings.top <= number <= headings.bottom:
            continue
        deciding = {name: it for name, it in cells.items() if name not in headings.later} or cells
        if headings.are_repeated_in(deciding) or _is_total(form, row, deciding):
            continue
        source = Source(form.tab, grid.title, number, numbers)
        if _is_marked_as_total(headings, number, deciding):
            headings.notices.append(Problem("total-row", _TOTAL_ROW, source.place()))
        else:
            yield TypedRow(source, cells)


def _is_total(form: Form, row: Row, cells: Cells) -> bool:
    """Return whether the row is a total's label and figures.

    A label that may be a player's name is left to `read_setup_tab`, which knows the players.
    """
    first = cells.get(form.columns[0].key)
    if first is not None:
        if not _is_label(first) and not _is_label(row[min(row)]):
            return False
        if _is_label(cells.get("name" if form.tab is words.PLAYERS else "player")):
            return False
    return any(map(_is_label, row.values())) and all(
        _is_label(value) or is_figure(value) for value in cells.values()
    )


def _is_marked_as_total(headings: Headings, number: int, cells: Cells) -> bool:
    """Return whether this is the total row of a spreadsheet table, under a label of the club's."""
    first, *others = cells
    column = headings.numbers[first]
    is_marked = any(
        area.top == number and area.left <= column <= area.right for area in headings.grid.totals
    )
    return is_marked and not _is_label(cells[first]) and all(is_figure(cells[it]) for it in others)


def _merged_cells(headings: Headings) -> dict[int, Row]:
    """Return the value of each cell that is merged downward, for the filled rows that it spans."""
    rows = headings.grid.rows
    numbers = sorted(rows)
    merged: dict[int, Row] = {}
    for area in headings.grid.merges:
        value = rows.get(area.top, {}).get(area.left)
        is_ours = area.left in headings.numbers.values()
        if value is not None and is_ours and area.top > headings.bottom:
            for number in numbers[bisect(numbers, area.top) : bisect(numbers, area.bottom)]:
                merged.setdefault(number, {})[area.left] = value
    return merged


def _is_label(value: Value | None) -> bool:
    return isinstance(value, str) and labels_a_total(value)


def _without_title(headings: Headings, rows: Sequence[TypedRow]) -> list[TypedRow]:
    """Return the rows of the table itself, and report a title that may be one of them."""
    form = headings.form
    above = [row for row in rows if row.source.row < headings.row]
    below = list(rows[len(above) :])
    if "round" in form.column:
        return [row for row in above if _is_plain(form, row.without(headings.later))] + below

    # Sorting leaves no blank row between its rows and the headings.
    block = [r for n, r in enumerate(above) if r.source.row == headings.top - len(above) + n]
    known = (n for n, row in enumerate(block) if _is_known(form, row, below))
    start, first = next(known, len(block)), form.columns[0].key
    if title := [row.source for row in block[:start] if first in row.cells]:
        is_merged = any(
            area.top == title[-1].row and area.right > area.left for area in headings.grid.merges
        )
        place = title[-1].place(first)
        # Any text may be a name. A tab with cells merged across can't have been sorted.
        if form.tab is words.PLAYERS and not is_merged:
            headings.notices.append(Problem("title-or-player", _TITLE_OR_PLAYER, place))
        else:
            headings.notices.append(Problem("above-headings", _TITLE, place))
    return block[start:] + below


def _is_plain(form: Form, row: TypedRow) -> bool:
    """Return whether the row has a round, a hex or one of our choices, and something beside it."""
    return len(row.cells) > 1 and (
        bool(_ROUND.fullmatch(key(str(row.cells.get("round")))))
        or any(form.column[column].kind.recognises(it) for column, it in row.cells.items())
    )


def _is_known(form: Form, row: TypedRow, below: Sequence[TypedRow]) -> bool:
    """Return whether the row names a hex, or a setting that has no row below the headings."""
    if form is not SETUP:
        first = form.columns[0]
        return first.kind.recognises(row.cells.get(first.key, "")) or _is_plain(form, row)
    names = setting_names()
    listed = {names.get(key(str(it.cells.get("setting")))) for it in below}
    unlisted = (spelling for spelling, name in names.items() if name not in listed)
    return nearest(key(str(row.cells.get("setting", ""))), unlisted, 0.85) is not None
