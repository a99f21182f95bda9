"""What is new or edited on the GM's tabs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from rules.slots import PLAYER, Answer, Entry, Settled, Slot
from rules.transcript import Edit
from sheets_sync.base.text import fold
from sheets_sync.forms.common import name_of
from sheets_sync.forms.context import is_fuller_name
from sheets_sync.forms.form import Step, Values
from sheets_sync.games.game import Game
from sheets_sync.journal.ledger import Ledger


def gm_edits(ledger: Ledger, typed: Mapping[Slot, Answer]) -> Iterator[Edit]:
    """Yield an edit for each row that is new or differs. A deleted row gives no edit."""
    numbered: dict[Step, dict[Slot, Answer]] = {}
    for slot, answer in typed.items():
        step = ledger.game.steps[slot.step]
        old = ledger.answer_in_force(slot)
        if step.identity:
            numbered.setdefault(step, {})[slot] = answer
        elif not set(answer) <= set(old):
            yield Edit(slot, slot, old, Settled(answer))
    for step, rows in numbered.items():
        yield from _numbered_edits(ledger, step, rows)


def uncovered_remarks(
    ledger: Ledger, typed: Mapping[Slot, Answer], accepted: Iterable[Slot]
) -> dict[Slot, Settled]:
    """Return the settled players, filled in from the columns of remarks that were just accepted."""
    form, step = ledger.game.form_of[PLAYER], ledger.game.steps[PLAYER]
    parts = [it.part for it in filter(None, map(ledger.game.features.get, accepted))]
    if not (remarks := [it.key for it in form.columns if it.is_remark and it in parts]):
        return {}

    def filled(answer: Answer, values: Values) -> Answer:
        return (step.entry(step.values(answer[0]) | {key: values.get(key) for key in remarks}),)

    rows = {source: answer for source, answer in typed.items() if source.step == PLAYER}
    # A row that was edited too is known by how it looked without the remarks.
    bare = {source: filled(answer, {}) for source, answer in rows.items()}
    edits = {e.source: e for them in (rows, bare) for e in _numbered_edits(ledger, step, them)}
    known = (edit for edit in edits.values() if edit.old)
    return {it.slot: Settled(filled(it.old, step.values(rows[it.source][0]))) for it in known}


def _numbered_edits(ledger: Ledger, step: Step, typed: Mapping[Slot, Answer]) -> Iterator[Edit]:
    """Tell edited rows from new ones, on a tab where rows may have been moved or deleted."""
    identity = step.identity
    assert identity
    old = {slot: s.answer[0] for slot, s in ledger.settled.items() if slot.step == step.name}
    new = {source: answer[0] for source, answer in typed.items()}
    numbers: dict[Slot, int] = {}
    renamed, was_under, is_under = {}, {}, {}
    if step.name == PLAYER:
        before, now = ledger.entrants, [*new.values()]
        renamed = renamed_for_a_namesake(ledger.game, before, now)
        was_under, is_under = _names_above(before, now), _names_above(now, before)

    def is_typed_over(was: Entry, entry: Entry) -> bool:
        if step.name != PLAYER or was_under[was] != is_under[entry]:
            return False
        return ledger.game.first_round(was) == ledger.game.first_round(entry)

    def differs_in_one_cell(was: Entry, entry: Entry) -> bool:
        return sum(x != y for x, y in zip(was, entry, strict=True)) == 1

    likenesses: tuple[Callable[[Entry, Entry], bool], ...] = (
        lambda a, b: bool(renamed) and renamed.get(fold(name_of(a))) == fold(name_of(b)),
        lambda a, b: a == b,
        lambda a, b: identity(a) == identity(b),
        lambda a, b: is_typed_over(a, b) and differs_in_one_cell(a, b),
        is_typed_over,
        differs_in_one_cell,
    )
    for alike in likenesses:
        for source, entry in list(new.items()):
            if slot := next((slot for slot, was in old.items() if alike(was, entry)), None):
                del new[source]
                numbers[source] = slot.nth
                if (was := old.pop(slot)) != entry:
                    yield Edit(slot, source, (was,), Settled((entry,)))
    used, rows = ledger.numbers_used(step.name), list(typed)
    for n, source in enumerate(rows):
        if source in new:
            above = numbers[rows[n - 1]] if n else 0
            below = next((numbers[row] for row in rows[n:] if row in numbers), above)
            gap = range(max(above + 1, (above + below) // 2), below)
            number = next((n for n in gap if n not in used), max(used, default=0) + step.spacing)
            used.add(numbers.setdefault(source, number))
            yield Edit(source._replace(nth=number), source, (), Settled((new[source],)))


def renamed_for_a_namesake(
    game: Game, before: Sequence[Entry], now: Sequence[Entry]
) -> dict[str, str]:
    """Map old names to new, folded, for players renamed while a newcomer took the old name.

    That looks like a newcomer under the new name, unless the row with the old name has a later
    first round, has lost cells that the new name has kept, or was added at the bottom while the new
    name took the old one's place.
    """
    was, listed = _names(before), _names(now)
    if set(listed) <= set(was):
        return {}
    renamed = {}
    for (place, old), (row, new) in product(enumerate(was), enumerate(listed)):
        if new in was or old not in listed or before[place][1:] != now[row][1:]:
            continue
        namesake, is_alike = listed.index(old), is_fuller_name(new, old)
        joins_later = game.first_round(now[namesake]) > game.first_round(before[place])
        others_stayed = listed[row + 1 : len(was)] == was[row + 1 :] and listed != sorted(listed)
        is_added = namesake >= len(was) and (is_alike or (others_stayed and row + 1 < len(was)))
        cells = zip(before[place][1:], now[namesake][1:], strict=True)
        is_another = joins_later or any(own not in (None, his) for own, his in cells)
        if (is_alike and is_another) or (row == place and (joins_later or is_added)):
            renamed[old] = new
    return renamed


def same_people(before: Ledger, now: Ledger) -> dict[int, int]:
    """Map the players' numbers from one campaign to the next, by their present names (W3)."""
    entrants = before.entrants if before.game is now.game else []
    in_doubt = renamed_for_a_namesake(now.game, entrants, now.entrants)
    heirs = {n: now.names.number(name) for n, name in before.names.playing.items()}
    return {n: heir for n, heir in heirs.items() if heir and fold(before.names[n]) not in in_doubt}


def _names_above(entrants: Sequence[Entry], others: Sequence[Entry]) -> dict[Entry, str]:
    """Map each entrant to the nearest name above him that both lists have.

    That tells his row even if other rows have been deleted or added.
    """
    in_both, nearest, above = set(_names(others)), "", {}
    for entrant, name in zip(entrants, _names(entrants), strict=True):
        above[entrant] = nearest
        nearest = name if name in in_both else nearest
    return above


def _names(entrants: Iterable[Entry]) -> list[str]:
    return [fold(name_of(entrant)) for entrant in entrants]
