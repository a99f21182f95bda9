"""The set-up before the start, when an edit is taken as it is typed, and listed (W2)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from rules.slots import PLAYER, SETTING, Answer, Fact, Origin, Past, Settled, Slot
from sheets_sync.base.problems import Problem
from sheets_sync.base.text import fold
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.review import Review
from sheets_sync.forms.common import LANGUAGE, name_of
from sheets_sync.forms.form import Setting, SettingEntry
from sheets_sync.forms.kinds import PlayerName
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.locale import Wording, _, in_language


def without_undecided_names(
    ledger: Ledger, typed: Mapping[Slot, Answer], parsed: ParsedInput, review: Review
) -> dict[Slot, Answer]:
    """Put each name that is typed over another to the GM (W3). Until he decides, the old stays."""
    players = {slot: answer for slot, answer in typed.items() if slot.step == PLAYER}
    review.consider([it for it in review.changes_in(players, parsed) if it.is_one_of_two])
    undecided = [it for it in review.changes_in(players, parsed) if it.is_one_of_two]
    review.leave_pending(undecided)
    rows = {**typed, **{edit.source: edit.old for change in undecided for edit in change.edits}}
    return {slot: answer for slot, answer in rows.items() if answer}


def as_typed(
    ledger: Ledger, settings: Sequence[Setting[Fact]], typed: Mapping[Slot, Answer], by_row: bool
) -> dict[Slot, Settled]:
    """Return the set-up to settle. It has every setting, lest a later default alter one."""
    setup = {}
    for setting in settings:
        default = (SettingEntry(setting.default_in(ledger.edition)),)
        answer = typed.get(setting.slot, default)
        setup[setting.slot] = Settled(answer, Origin.DEFAULT if answer == default else Origin.TYPED)
    entrants = [answer for slot, answer in typed.items() if slot.step == PLAYER]
    for number, answer in zip(_numbers(ledger, entrants, by_row), entrants, strict=True):
        setup[Slot(0, PLAYER, nth=number)] = Settled(answer)
    setup |= {s: Settled(it) for s, it in typed.items() if s.step not in (SETTING, PLAYER)}
    values = ledger.game.settings_in(setup)
    with in_language(values[LANGUAGE]):
        implied = ledger.game.implied(values, typed)
    return setup | {slot: Settled(answer, Origin.DEFAULT) for slot, answer in implied.items()}


def is_in_force(ledger: Ledger, setup: Mapping[Slot, Settled]) -> bool:
    settled = {slot for slot in ledger.settled if _is_setup(ledger, slot)}
    return (
        all(slot in setup or _is_shown_deadline(ledger, slot, setup) for slot in settled)
        and ledger.past.players() == [slot for slot in setup if slot.step == PLAYER]
        and all(ledger.answer_in_force(slot) == it.answer for slot, it in setup.items())
    )


def begin_again(ledger: Ledger, setup: Mapping[Slot, Settled]) -> None:
    """Begin the Log with this set-up, and the GM's rulings, dice and pairs for those who stay."""

    def lasts(settlement: Settlement) -> bool:
        slot, settled = settlement.slot, settlement.settled
        if slot.step == SETTING:
            return _is_shown_deadline(ledger, slot, setup)
        if slot.step not in ledger.game.form_of or _is_setup(ledger, slot):
            return False
        cells = zip(ledger.game.kinds(slot).values(), settled.answer[0], strict=True)
        named = {slot.player, *(it for kind, it in cells if isinstance(kind, PlayerName))}
        return settled.origin is Origin.TYPED and named <= players

    players = {0, *(slot.nth for slot in setup if slot.step == PLAYER)}
    lasting = ledger.history(lasts)
    if ledger.settled:
        ledger.begin(ledger.game)
    ledger.settle(setup)
    ledger.restate(lasting)


def edits_since(ledger: Ledger, before: Past) -> Iterator[Problem]:
    """Yield a notice for each way in which the set-up in force differs from an earlier one."""

    def taken(what: Wording) -> Problem:
        return Problem("setup-edited", _("Taken before the start: {what}", what=what))

    for slot in {**before.settled, **ledger.settled}:
        was, now = before.settled.get(slot), ledger.settled.get(slot)
        is_typed = any(it and it.origin is Origin.TYPED for it in (was, now))
        old, new = (it.answer if it else () for it in (was, now))
        if is_typed and old != new and _is_setup(ledger, slot):
            gone = tuple(entry for entry in old if entry not in new)
            added = tuple(entry for entry in new if entry not in old)
            yield taken(describe.edit_text(ledger, slot, gone, added))
    stayed = [slot for slot in ledger.past.players() if slot in before.settled]
    if stayed != [slot for slot in before.players() if slot in ledger.settled]:
        yield taken(_("the players are in another order."))


def _is_setup(ledger: Ledger, slot: Slot) -> bool:
    return slot.step == SETTING or ledger.game.form_of.get(slot.step) in ledger.game.setup_forms


def _is_shown_deadline(ledger: Ledger, slot: Slot, setup: Mapping[Slot, Settled]) -> bool:
    """Whether it is a setting in use that the set-up leaves out, since its edits are changes."""
    is_left_out = slot.step == SETTING and slot not in setup
    return is_left_out and ledger.context.uses(ledger.game.all_settings[slot.subject])


def _numbers(ledger: Ledger, entrants: Sequence[Answer], by_row: bool) -> list[int]:
    """Number the players. Each keeps his number by his name, or else, if `by_row`, by his row."""
    numbers = [_bearer(ledger, name_of(answer[0])) for answer in entrants]
    for row, former in enumerate(ledger.past.players()[: len(numbers)] if by_row else ()):
        if numbers[row] is None and former.nth not in numbers:
            numbers[row] = former.nth
    unused = count(max(ledger.numbers_used(PLAYER), default=0) + 1)
    return [number or next(unused) for number in numbers]


def _bearer(ledger: Ledger, name: str) -> int | None:
    number = ledger.names.number(name)
    return number if number and fold(ledger.names[number]) == fold(name) else None
