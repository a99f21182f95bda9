"""Finding a row's slots from its cells alone, before the players and settings are known."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache, partial
from typing import NamedTuple

from rules.slots import Fact
from sheets_sync.base.text import fold, key, visible
from sheets_sync.forms.common import FORMAT, RULES, SETUP
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.form import KEYS, Cells, Form
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.games import GAMES


class RowSlot(NamedTuple):
    form: Form
    keys: tuple[str, ...]  # a step's name, if any, and then what the key cells say

    @property
    def without_subject(self) -> "RowSlot":
        """A slot that is the same for a row that names its hex and one that leaves it out."""
        return RowSlot(self.form, self.keys[: 1 + len(KEYS)]) if self.keys[0] else self


class Part(NamedTuple):
    """The cells of one row that answer one slot. An order and its scenario are two parts."""

    row: int
    cells: Cells


def parts_of(form: Form, cells: Cells) -> Iterator[tuple[RowSlot, Cells]]:
    def slot(step: str, columns: Iterable[str]) -> RowSlot:
        return RowSlot(form, (step, *(fold(str(value_in(form, it, cells))) for it in columns)))

    if not cells.keys() - set(KEYS):
        return
    selected = value_in(form, form.selector, cells) if form.selector else None
    has_no_step = form.identified_by or (form.needs_selector and not isinstance(selected, Enum))
    steps = [] if has_no_step else form.steps_addressed(selected, cells)
    for step in steps:
        own = {*form.common_columns, *step.columns, *step.subject_from}
        part = {column: value for column, value in cells.items() if column in own}
        yield slot(step.name, [*KEYS, *step.subject_from]), part
    if not steps:
        yield slot("", form.identified_by or KEYS), cells


def by_slot(form: Form, rows: Iterable[tuple[int, Cells]]) -> dict[RowSlot, list[Part]]:
    slots: dict[RowSlot, list[Part]] = {}
    for row, cells in rows:
        for slot, part in parts_of(form, cells):
            slots.setdefault(slot, []).append(Part(row, part))
    return slots


def content(parts: Iterable[Part]) -> list[list[tuple[str, str]]]:
    """Return what the rows say, whatever their order and whichever program saved them."""
    return sorted(sorted((c, visible(str(v))) for c, v in part.cells.items()) for part in parts)


def with_both_edits(was: list[Part], ours: list[Part], theirs: list[Part]) -> list[Part]:
    """Return `ours` with the edits that made `theirs` of `was`. Where both edited a row, ours wins.

    Two rows that each side added are never taken for one, unless they are the same.
    """
    removed, added = _without(was, theirs), _without(_without(theirs, was), _without(ours, was))
    for old in _without(removed, _without(removed, _without(was, ours))):  # both changed these
        versions = (new for new in added if new.row == old.row or _distance(new, old) == 1)
        if version := min(versions, key=partial(_distance, old), default=None):
            added.remove(version)
    return _without(ours, removed) + added


def _distance(one: Part, other: Part) -> int:
    """Return the number of cells in which two rows differ."""
    ours, theirs = (dict(content([part])[0]) for part in (one, other))
    return sum(ours.get(column) != theirs.get(column) for column in ours | theirs)


def _without(parts: list[Part], others: list[Part]) -> list[Part]:
    left = []
    contents = content(others)
    for part in parts:
        if (own := content([part])[0]) in contents:
            contents.remove(own)
        else:
            left.append(part)
    return left


def value_in(form: Form, column: str, cells: Cells) -> Fact:
    if column not in cells:
        return None
    if form is SETUP:
        return setting_names().get(key(str(cells[column])), str(cells[column]))
    try:
        return form.column[column].kind.read(cells[column], NO_CONTEXT)
    except Unreadable as error:  # a player's name always is, since no players are known here
        return error.likely or str(cells[column])


@cache
def setting_names() -> dict[str, str]:
    """Return each setting's English name, by the key of each of its spellings."""
    settings = (it for game in GAMES.values() for it in game.all_settings.values())
    words = (setting.word for setting in (RULES, FORMAT, *settings))
    return {key(spelling): word.english for word in words for spelling in word.spellings}
