"""What drop-outs, returns and late arrivals do to a published round, from edition 2 on (B4).

A replay knows only who plays now. So a player's absence from a round is settled like a pairing:
as CALLED_OFF while he could still come back to the round, and as ABSENT once the round is over.
"""

from collections.abc import Iterator, Mapping

from rules.bolt_action.entries import ABSENT, BYE, CALLED_OFF, PAIRING, POSTPONEMENT, RESULT
from rules.bolt_action.forces import Force
from rules.bolt_action.line_up import LineUp, opponent_in
from rules.slots import PLAYER, Origin, Settled, Slot


def update_attendance(line_up: LineUp) -> list[Force]:
    """Fit the line-up to the players who play now, and return those who are to be paired."""
    _call_off(line_up)
    unlisted = {force.number for force in line_up.free if not line_up.answer(force.number)}
    if unlisted:  # or else spare the walk through all that is settled
        for player in unlisted.intersection(_joined_after(line_up)):
            line_up.set_opponent(player, ABSENT)
    _resume_revealed(line_up)
    _resume_typed(line_up)
    return _available(line_up)


def record_absences(line_up: LineUp, *, is_over: bool) -> None:
    """Settle who is out of the round: as ABSENT if the round `is_over`, else as CALLED_OFF."""
    absent = {
        player: force
        for player, force in line_up.forces.items()
        if _is_out(force, line_up) and (is_over or line_up.answer(player))
    }
    for player in absent:
        line_up.set_opponent(player, ABSENT if is_over else CALLED_OFF)
    line_up.settle(absent)


def has_moved_on(force: Force, line_up: LineUp) -> bool:
    """Return whether a later battle of the player's is revealed, so none can go before it."""
    later = range(line_up.round + 1, force.settings.rounds + 1)
    return any(line_up.revealed_against(force.number, round) for round in later)


def _is_out(force: Force, line_up: LineUp) -> bool:
    """Return whether the player is out of the round. A drop-out still plays a revealed battle."""
    if force.plays_in(line_up.round):
        return False
    revealed = line_up.revealed_against(force.number, line_up.round)
    return not revealed or revealed != line_up.opponents.get(force.number)


def _call_off(line_up: LineUp) -> None:
    """Free the opponents of those who are out, and the players who have come back."""
    for player, force in line_up.forces.items():
        if _is_out(force, line_up) or line_up.opponents.get(player) == CALLED_OFF:
            line_up.release(player)


def _joined_after(line_up: LineUp) -> Iterator[int]:
    """Yield the players who joined after all earlier players had finished the round."""
    unfinished: set[tuple[int, int]] = set()  # (round, player)
    has_begun = False
    for slot in (settled := line_up.referee.settled):
        if slot.step == PLAYER and has_begun and not unfinished:
            yield slot.nth
        elif slot.step == PLAYER:
            has_begun = True
            unfinished.update((round, slot.nth) for round in range(1, line_up.round + 1))
        elif _finishes_round(slot, settled):
            unfinished -= {(slot.round, slot.player), (slot.round, settled[slot].against)}


def _finishes_round(slot: Slot, settled: Mapping[Slot, Settled]) -> bool:
    """Return whether the slot is a bye, an absence, or the present pair's result or Postponed."""
    if slot.step == PAIRING:
        return opponent_in(settled[slot].answer) in (BYE, ABSENT)
    if slot.step not in (RESULT, POSTPONEMENT):
        return False
    pairing = settled.get(slot._replace(step=PAIRING))
    return pairing is not None and opponent_in(pairing.answer) == settled[slot].against


def _resume_revealed(line_up: LineUp) -> None:
    """Restore each pair whose orders were revealed before an undo, unless the GM typed another."""
    players = [force.number for force in line_up.field if not line_up.is_typed(force.number)]
    for player in players:
        opponent = line_up.revealed_against(player, line_up.round)
        if opponent and opponent != line_up.opponents.get(player) and opponent in players:
            line_up.release(player)
            line_up.release(opponent)
            line_up.set_opponent(player, opponent)
            line_up.set_opponent(opponent, player)


def _resume_typed(line_up: LineUp) -> None:
    """Restore each typed pair that a drop-out had voided, once both players are available again."""
    rows = {force.number: line_up.old_row(force.number) for force in _available(line_up)}
    typed_opponents = {player: opponent_in(row) for player, row in rows.items() if row}
    for player, opponent in typed_opponents.items():
        if opponent == BYE or typed_opponents.get(opponent) == player:
            line_up.set_opponent(player, opponent, Origin.TYPED)


def _available(line_up: LineUp) -> list[Force]:
    """Return the free players and, if there are any, those whose automatic bye can give way."""
    free = line_up.free

    def gives_way(force: Force) -> bool:
        player = force.number
        # A row that repeats an automatic bye is no change, so the bye was never settled as typed.
        row = line_up.referee.submissions.at(line_up.slot(player)).answer
        is_typed = line_up.is_typed(player) or (bool(row) and opponent_in(row) == BYE)
        has_automatic_bye = line_up.opponents[player] == BYE and not is_typed
        return has_automatic_bye and not has_moved_on(force, line_up)

    return [force for force in line_up.field if force in free or gives_way(force)] if free else []
