"""Reporting the columns that are not read, but may be ours.

A heading is known, a near miss, or the members' own. While a column of ours is absent, a filled one
that may be it holds up its tab, so that nobody is closed over its cells. No cell is quoted, since
it may be a secret order.
"""

import re
from collections.abc import Collection, Sequence

from sheets_sync.base.problems import Problem
from sheets_sync.base.text import any_of, fold, nearest, shorten, words_in
from sheets_sync.books.book import DateText, Value
from sheets_sync.forms.form import Column
from sheets_sync.forms.kinds import is_blank
from sheets_sync.forms.numbers import is_figure
from sheets_sync.forms.rows import NO_COLUMN, TypedRow
from sheets_sync.intake.headings import Headings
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
