"""What drop-outs, returns and late arrivals do to a published round, from edition 2 on (B4).

A replay knows only who plays now. So a player's absence from a round is settled like a pairing:
as CALLED_OFF while he could still come back to it, and as ABSENT once it is over.
"""

from collections.abc import Iterator, Mapping

from rules.bolt_action.entries import ABSENT, BYE, CALLED_OFF, PAIRING, POSTPONEMENT, RESULT
from rules.bolt_action.forces import Force
from rules.bolt_action.line_up import LineUp, opponent_in
from rules.slots import PLAYER, Origin, Settled, Slot


def call_the_roll(line_up: LineUp) -> list[Force]:
    """Fit the line-up to those who play now. Returns all who are to be paired."""
    _call_off(line_up)
    if unlisted := {force.number for force in line_up.free if not line_up.answer(force.number)}:
        for player in unlisted.intersection(_joined_after(line_up)):
            line_up.give(player, ABSENT)
    _resume_revealed(line_up)
    _resume_typed(line_up)
    return _movable(line_up)


def record_absences(line_up: LineUp, *, is_over: bool) -> None:
    absent = {
        player: force
        for player, force in line_up.forces.items()
        if _is_out(force, line_up) and (is_over or line_up.answer(player))
    }
    for player in absent:
        line_up.give(player, ABSENT if is_over else CALLED_OFF)
    line_up.settle(absent)


def has_moved_on(force: Force, line_up: LineUp) -> bool:
    """Whether his next battle has been revealed, so that none can be put before it."""
    later = range(line_up.round + 1, force.settings.rounds + 1)
    return any(line_up.revealed_against(force.number, round) for round in later)


def _is_out(force: Force, line_up: LineUp) -> bool:
    """A battle that has been revealed is played, even by a drop-out."""
    if force.plays_in(line_up.round):
        return False
    revealed = line_up.revealed_against(force.number, line_up.round)
    return not revealed or revealed != line_up.opponents.get(force.number)


def _call_off(line_up: LineUp) -> None:
    for player, force in line_up.forces.items():
        if _is_out(force, line_up) or line_up.opponents.get(player) == CALLED_OFF:
            line_up.release(player)


def _joined_after(line_up: LineUp) -> Iterator[int]:
    """Those who were added when everybody before them had put the round behind him."""
    ahead: set[tuple[int, int]] = set()  # (round, player)
    has_begun = False
    for slot in (settled := line_up.referee.settled):
        if slot.step == PLAYER and has_begun and not ahead:
            yield slot.nth
        elif slot.step == PLAYER:
            has_begun = True
            ahead.update((round, slot.nth) for round in range(1, line_up.round + 1))
        elif _ends_his_round(slot, settled):
            ahead -= {(slot.round, slot.player), (slot.round, settled[slot].against)}


def _ends_his_round(slot: Slot, settled: Mapping[Slot, Settled]) -> bool:
    """A bye, an absence, or a result or postponement that has not lost its place."""
    if slot.step == PAIRING:
        return opponent_in(settled[slot].answer) in (BYE, ABSENT)
    pairing = (
        settled.get(slot._replace(step=PAIRING)) if slot.step in (RESULT, POSTPONEMENT) else None
    )
    return pairing is not None and opponent_in(pairing.answer) == settled[slot].against


def _resume_revealed(line_up: LineUp) -> None:
    """A revealed battle outlasts the undoing of what led to it. Only a typed row ends it."""
    players = [force.number for force in line_up.field if not line_up.is_typed(force.number)]
    for player in players:
        opponent = line_up.revealed_against(player, line_up.round)
        if opponent and opponent != line_up.opponents.get(player) and opponent in players:
            line_up.release(player)
            line_up.release(opponent)
            line_up.give(player, opponent)
            line_up.give(opponent, player)


def _resume_typed(line_up: LineUp) -> None:
    """A row that a drop-out had voided counts again once its players are to be had."""
    rows = {force.number: line_up.old_row(force.number) for force in _movable(line_up)}
    wishes = {player: opponent_in(row) for player, row in rows.items() if row}
    for player, wish in wishes.items():
        if wish == BYE or wishes.get(wish) == player:
            line_up.give(player, wish, Origin.TYPED)


def _movable(line_up: LineUp) -> list[Force]:
    """The free, and for their sake those whose bye can give way."""
    free = line_up.free

    def gives_way(force: Force) -> bool:
        player = force.number
        # A row that repeats an automatic bye is no change, so the bye was never settled as typed.
        row = line_up.referee.submissions.at(line_up.slot(player)).answer
        is_typed = line_up.is_typed(player) or (bool(row) and opponent_in(row) == BYE)
        return (
            line_up.opponents[player] == BYE and not is_typed and not has_moved_on(force, line_up)
        )

    return [force for force in line_up.field if force in free or gives_way(force)] if free else []
