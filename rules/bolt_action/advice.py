"""Notices about what is legal in a league, but may be a mistake."""

from collections.abc import Iterator, Mapping, Sequence

from rules.bolt_action import results
from rules.bolt_action.battle import Battle
from rules.bolt_action.entries import PAIRING, POSTPONEMENT, RESULT, STAYED_HOME
from rules.bolt_action.forces import Force
from rules.bolt_action.line_up import opponent_in
from rules.bolt_action.settings import ADVISED_ROUNDS, Settings, SideScoring, Winner
from rules.editions import Edition
from rules.questions import Fault
from rules.ranking import by_side
from rules.referee import Referee
from rules.slots import PLAYER, SETTING, Slot
from rules.submissions import Submissions
from rules.transcript import Finding


def on_settings(settings: Settings, forces: Sequence[Force]) -> Iterator[Finding]:
    """Point out too few rounds (B1), and sides whose scores can't be compared (B18)."""
    if settings.rounds < ADVISED_ROUNDS:
        fault = Fault("few-rounds", "value", {"advised": ADVISED_ROUNDS})
        yield Finding(Slot(0, SETTING, subject="rounds"), fault)
    sizes = {len(members) for members in by_side(forces).values()}
    is_unfair = len(sizes) > 1 and settings.side_score is SideScoring.SUM
    if settings.winner is Winner.SIDE and (is_unfair or not sizes):
        fault = Fault("uneven-sides" if sizes else "no-sides", "value")
        yield Finding(Slot(0, SETTING, subject="winner"), fault)


def on_rematches(
    battles: Sequence[Battle], forces: Mapping[int, Force], submissions: Submissions
) -> Iterator[Finding]:
    """Point out typed pairs that are yet to be played and repeat an earlier battle (B3)."""
    games = [battle for battle in battles if len(battle.seats) == 2]
    first_met = {frozenset(battle.numbers): battle.round for battle in reversed(games)}
    coming = [(b.round, b.numbers) for b in games if b.is_typed and not b.seats[0].result]
    reached = max((battle.round for battle in battles), default=0)
    for slot, answer in sorted(submissions.of_step(PAIRING).items()):
        if slot.round > reached:
            pair = [slot.player, opponent_in(answer)]
            if pair[0] < pair[1] and all(forces[n].plays_in(slot.round) for n in pair):
                coming.append((slot.round, pair))
    for round, pair in coming:
        if (earlier := first_met.get(frozenset(pair), round)) < round:
            names = [forces[n].name for n in pair]
            fault = Fault("rematch", "opponent", {"players": names, "earlier": earlier})
            yield Finding(Slot(round, PAIRING, pair[0]), fault)


def on_absentees(forces: Sequence[Force]) -> Iterator[Finding]:
    """Point out each player who has fought neither of his last two battles, and plays on (B29)."""
    for force in forces:
        plays_on = force.edition >= Edition.THIRD and force.finished < force.last_round
        if plays_on and sum(it.outcome in STAYED_HOME for it in force.encounters[-2:]) == 2:
            facts: dict[str, str | int] = {"player": force.name, "last": force.finished}
            fault = Fault("stays-home", "last_round", facts)
            yield Finding(Slot(0, PLAYER, nth=force.number), fault)


def on_counts(battles: Sequence[Battle]) -> Iterator[Finding]:
    """Point out missing counts of pins and assaults (B12)."""
    for battle in battles:
        reports = [seat.result for seat in battle.seats if seat.result]
        if reports and battle.counts_pins and not battle.reporter:
            for seat, column in zip(battle.seats, results.missing_counts(reports), strict=False):
                if column:
                    yield Finding(battle.slot(RESULT, seat), Fault("counts-missing", column))
                    break


def on_late_postponements(battles: Sequence[Battle], referee: Referee) -> Iterator[Finding]:
    """Point out a Postponed row that came after the result (B23)."""
    for battle in battles:
        for slot in (battle.slot(POSTPONEMENT, seat) for seat in battle.seats if seat.result):
            if slot in referee.submissions and slot not in referee.settled:
                yield Finding(slot, Fault("played-already", "outcome"))
