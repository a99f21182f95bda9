"""Telling a title from rows that sorting has moved above the headings."""

import re
from collections.abc import Sequence

from sheets_sync.base.problems import Problem
from sheets_sync.base.text import key, nearest
from sheets_sync.forms import common, words
from sheets_sync.forms.form import Form
from sheets_sync.forms.rows import TypedRow
from sheets_sync.intake.headings import Headings
from sheets_sync.intake.row_slots import setting_names
from sheets_sync.locale import _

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
