"""Who meets whom in a round: published pairings, then the GM's rows, then automatic ones."""

from collections.abc import Mapping, Sequence

from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import BYE, PAIRING
from rules.bolt_action.forces import Force
from rules.bolt_action.line_up import LineUp, opponent_in
from rules.bolt_action.matching import match
from rules.bolt_action.questions import OpponentQuestion, PairingQuestion
from rules.bolt_action.settings import PairingMode, Settings
from rules.bolt_action.standings import Standing
from rules.editions import Edition
from rules.referee import Referee
from rules.slots import Slot


def pair_round(line_up: LineUp, settings: Settings, table: Sequence[Standing]) -> list[Battle]:
    """Pair the round by the present `table`, and return its battles (B3), with byes (B4) last."""
    if line_up.referee.edition is Edition.FIRST:
        unpaired = pairable = line_up.free
    else:
        unpaired = line_up.update_attendance()
        pairable = [force for force in unpaired if not line_up.has_moved_on(force)]
    if unpaired and not _must_wait(line_up, unpaired, settings.pairing):
        opponents = {force.number: BYE for force in unpaired}
        place = {standing.player: n for n, standing in enumerate(table)}
        ranking = sorted(line_up.forces.values(), key=lambda force: place[force.name])
        for a, b in match(pairable, line_up.field, ranking, settings, _booked(line_up)):
            opponents |= {a.number: b.number, b.number: a.number}
        for player, opponent in opponents.items():
            line_up.set_opponent(player, opponent)
    line_up.settle(line_up.forces)

    battles = _battles(line_up)
    for battle in battles:
        for own, other in battle.facing:
            line_up.referee.transcript.pairs[battle.round, own.force.number] = other.force.number
            if own is other:
                own.force.byes += 1
            else:
                own.force.met[other.force.number] += 1
    return sorted(battles, key=lambda battle: len(battle.seats) == 1)


def offer_typed_pairs(forces: Mapping[int, Force], referee: Referee) -> None:
    """Put to the GM the rows on Pairings that need his word, even before their round (W2)."""
    for slot, submission in referee.submissions.by_slot.items():
        if slot.step == PAIRING and submission.can_only_correct:
            force = forces[slot.player]
            referee.offer(OpponentQuestion(slot, force.name, force.first_round))


def _must_wait(line_up: LineUp, unpaired: Sequence[Force], mode: PairingMode) -> bool:
    """Return whether pairing waits for the previous round, or for the GM, who is then asked."""
    round, referee = line_up.round, line_up.referee
    are_all_ready = all(force.is_ready_for(round) for force in line_up.forces.values())
    if mode is PairingMode.SWISS and not are_all_ready:
        return True
    bad_row = referee.submissions.bad_rows.may_be_for_step(round, PAIRING) or any(
        (slot.round, slot.step) == (round, PAIRING) for slot, *_fault in referee.transcript.problems
    )
    if bad_row or (mode is PairingMode.MANUAL and len(unpaired) > 1):
        names = {force.number: force.name for force in unpaired}
        referee.leave_open([PairingQuestion(Slot(round, PAIRING), names)], given={})
        return True
    return False


def _booked(line_up: LineUp) -> set[tuple[int, int]]:
    """Return the pairs that are published or typed for later rounds."""
    referee = line_up.referee
    rows = referee.submissions.by_slot.items()
    published = ((slot, settled.answer) for slot, settled in referee.settled.items())
    typed = ((slot, row.answer) for slot, row in rows if not row.can_only_correct)
    return {
        (slot.player, opponent_in(answer))
        for slot, answer in (*published, *typed)
        if slot.step == PAIRING and slot.round > line_up.round
    }


def _battles(line_up: LineUp) -> list[Battle]:
    round, forces = line_up.round, line_up.forces
    battles, seated = [], set()
    for player in forces:
        if player in line_up.opponents and player not in seated:
            seated.add(opponent := line_up.opponents[player])
            pair = [forces[n] for n in (player, opponent) if n in forces]
            if line_up.revealed_against(player, round) != opponent:
                pair = [force for force in pair if line_up.has_part(force)]
            if pair:
                battles.append(Battle(round, tuple(map(Seat, pair)), line_up.is_typed(player)))
    return battles
