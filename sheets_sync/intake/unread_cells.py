"""Reporting the cells that are not read, but may be ours: above the headings, or beside them.

A heading is known, a near miss, or the members' own. While a column of ours is absent, a filled one
that may be it holds up its tab, so that nobody is closed over its cells. No cell is quoted, since
it may be a secret order.
"""

import re
from collections.abc import Collection, Sequence

from sheets_sync.base.problems import Problem
from sheets_sync.base.text import any_of, fold, key, nearest, shorten, words_in
from sheets_sync.books.book import DateText, Value
from sheets_sync.forms import common, words
from sheets_sync.forms.form import Column, Form
from sheets_sync.forms.kinds import is_blank
from sheets_sync.forms.numbers import is_figure
from sheets_sync.forms.rows import NO_COLUMN, TypedRow
from sheets_sync.intake.headings import Headings
from sheets_sync.intake.row_slots import setting_names
from sheets_sync.locale import _

_NEAR_MISS = _(
    "the heading '{typed}' is not known. If you meant {name}, correct it; if not, give it a "
    "more different name."
)
_NO_HEADING = _(
    "this column is filled, but its heading is blank or can't be read. If it is {names:or}, type "
    "that heading here; if it is your own, give it any other heading."
)
_OTHER_HEADING = _(
    "this column is filled, but its heading is not known, so the tab is not read. If it is "
    "{names:or}, type that heading here; if it is your own, put that heading over an empty column."
)
_ROUND = re.compile(r"(?:round|runda|turn|tura|[rt])?\d{1,3}(?:round|runda|turn|tura)?")
_TITLE = _(
    "what stands above the headings is taken for a title, and not read. If it is more, "
    "move the headings back to the top; a blank row under a title ends this notice."
)
_TITLE_OR_PLAYER = _(
    "this row above the headings may be a title or a player. If it is a title, put a blank row "
    "under it; if not, move the headings back to the top."
)


def without_title(headings: Headings, rows: Sequence[TypedRow]) -> list[TypedRow]:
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
    if form is not common.SETUP:
        first = form.columns[0]
        return first.kind.recognises(row.cells.get(first.key, "")) or _is_plain(form, row)
    names = setting_names()
    listed = {names.get(key(str(it.cells.get("setting")))) for it in below}
    unlisted = (spelling for spelling, name in names.items() if name not in listed)
    return nearest(key(str(row.cells.get("setting", ""))), unlisted, 0.85) is not None


def report_unread_columns(headings: Headings, rows: Sequence[TypedRow]) -> None:
    """Add what is found to the problems and notices of `headings`."""
    if not (absent := headings.absent):
        return
    filled = _unread_cells(headings, rows)
    headed = headings.taken | headings.unknown.keys()
    named: list[Column] = []
    for n in sorted({*filled, *headings.unknown}):
        heading, values, place = headings.unknown.get(n), filled.get(n, ()), headings.place(n)
        is_gap = not heading and min(headed) < n < max(headed)
        meant = [it for it in absent if values and _may_be(it, values, bool(heading), is_gap)]
        if heading and (column := _near_miss(heading, absent)):
            meant = [column] if values or column.needed else []
            message = _NEAR_MISS.fill({"typed": shorten(heading), "name": column.word})
            problem = Problem("misspelt-heading", message, place)
            headings.notices.append(problem)
        elif heading:
            message = _OTHER_HEADING.fill({"names": [it.word for it in meant]})
            problem = Problem("missing-heading", message, place)
        else:
            message = _NO_HEADING.fill({"names": [it.word for it in meant or absent]})
            problem = Problem("missing-heading", message, place)
            headings.notices.append(problem)
        headings.hold_up(problem, meant)
        named += meant
    for column in absent:
        if column.needed and column not in named:
            message = NO_COLUMN.fill({"name": column.word})
            headings.hold_up(Problem("missing-heading", message, headings.place(1)), [column])


def _unread_cells(headings: Headings, rows: Sequence[TypedRow]) -> dict[int, set[Value]]:
    """Return the values that these rows have outside our columns, by column number."""
    ours = headings.taken
    values: dict[int, set[Value]] = {}
    for source, _cells in rows:
        for n, value in headings.grid.rows[source.row].items():
            if n not in ours and not is_blank(value):
                values.setdefault(n, set()).add(value)
    return values


def _near_miss(heading: str, columns: Sequence[Column]) -> Column | None:
    """Return the column whose heading this is, but for a typo or some added words."""
    spelt = {fold(it): column for column in columns for it in column.word.spellings}
    typed = heading.partition("(")[0]
    close = nearest(typed, (it for it in spelt if len(it) > 4), 0.82)
    # Word by word too, or "Opponent's score" would be a typo for "Opponent's order".
    if close and all(nearest(word, [close, *words_in(close)]) for word in words_in(typed)):
        return spelt[close]
    within = re.search(any_of(spelt), fold(heading))
    return spelt[within[0]] if within else None


def _may_be(column: Column, values: Collection[Value], has_heading: bool, is_gap: bool) -> bool:
    """Return whether these cells may be the absent column's, though no heading says so.

    `is_gap` means that they have no heading, and stand between columns that have one.
    """
    if column.kind.is_number:
        has_numbers = any(is_figure(it) and not isinstance(it, DateText) for it in values)
        return has_numbers and (column.is_usual or not has_heading)
    return column.is_usual or is_gap or 2 * sum(map(column.kind.recognises, values)) >= len(values)
