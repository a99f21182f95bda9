"""The league, replayed from its first round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from rules.agreement import note_full_reports
from rules.bolt_action import advice
from rules.bolt_action.battle import Battle
from rules.bolt_action.entries import PAIRING, RESULT, Entrant, Result, Ruling
from rules.bolt_action.fighting import fight
from rules.bolt_action.forces import Force, PoolRound, new_force
from rules.bolt_action.line_up import LineUp
from rules.bolt_action.pairing import offer_typed_pairs, pair_round
from rules.bolt_action.postponing import settle_postponed_last, was_postponed
from rules.bolt_action.settings import Settings
from rules.bolt_action.standings import SideScores, Standing, side_scores, standings, winners
from rules.editions import Edition
from rules.questions import Fault
from rules.referee import Referee
from rules.slots import HAND_DICE, RULING, Slot
from rules.transcript import Event, Finding, State


@dataclass
class League(State):
    """The state of a league after a replay."""

    settings: Settings
    edition: Edition
    standings: list[Standing]
    sides: SideScores
    by_round: list[list[Standing]]  # at the start, and after each finished round
    unfinished: list[list[Standing]]  # after each later round, as far as it has been played
    battles: list[Battle]
    rulings: list[Event]  # those that have been applied
    history: list[PoolRound]


def setup_faults(settings: Settings, referee: Referee) -> Iterator[Finding]:
    for slot, entrant in referee.players(Entrant):
        if (entrant.first_round or 1) > settings.rounds:
            yield Finding(slot, Fault("joins-too-late", "first_round", {"last": settings.rounds}))


def play(settings: Settings, referee: Referee) -> League:
    """Replay the league from its first round, as far as the answers go."""
    entrants = referee.players(Entrant)
    forces = {s.nth: new_force(s.nth, it, settings, referee.edition) for s, it in entrants}
    everybody = list(forces.values())
    rulings = referee.in_force(RULING, Ruling)
    applied: list[Event] = []

    def finish(round: int, force: Force) -> None:
        """Mark the round as finished for the player, and apply his rulings for it (B19)."""
        for slot, ruling in rulings:
            if (ruling.round, ruling.player) == (round, force.number):
                force.apply(ruling)
                referee.transcript.trail.append(slot)
                tell = partial(referee.tell, round, "B19", about=[force.number])
                what, value, reason = ruling.what, ruling.value, ruling.reason
                applied.append(tell("ruled", force.name, what=what, value=value, reason=reason))
        force.finished = round

    for force in everybody:
        finish(0, force)
    battles: list[Battle] = []
    by_round = [table := standings(everybody, settings)]
    unfinished: list[list[Standing]] = []
    for round in range(1, settings.rounds + 1):
        if not _is_reached(round, everybody):
            break
        line_up = LineUp(round, forces, referee)
        pairs = pair_round(line_up, settings, table)
        battles += pairs
        seated = {seat.force for battle in pairs for seat in battle.seats}
        for force in everybody:
            if force.is_ready_for(round) and not line_up.has_part(force) and force not in seated:
                finish(round, force)
        for battle in pairs:
            if fight(battle, referee):
                is_late = battle.is_postponed or was_postponed(battle, referee)
                for seat in battle.seats:
                    seat.force.ever_postponed += [round] if is_late else []
                    finish(round, seat.force)
        is_over = all(force.finished == round for force in everybody)
        if referee.edition is not Edition.FIRST:
            line_up.record_absences(is_over=is_over)
        is_final = is_over and not any(battle.is_postponed for battle in battles)
        (by_round if is_final else unfinished).append(table := standings(everybody, settings))

    settle_postponed_last(battles, referee)
    offer_typed_pairs(forces, referee)
    _flag_unused_rows(forces, referee)
    note_full_reports(referee, _full_reports(forces, referee))
    current = min(len(by_round), settings.rounds)
    finished_by_all = min((force.finished for force in everybody), default=0)
    recent = [battle for battle in battles if battle.round >= current - 1]
    referee.transcript.notices += [
        *advice.on_settings(settings, everybody),
        *advice.on_rematches(battles, forces, referee.submissions),
        *advice.on_absentees(everybody),
        *advice.on_counts(recent),
        *advice.on_late_postponements(recent, referee),
    ]
    finished = len(by_round) > settings.rounds
    sides = side_scores(everybody, settings)
    history = [line for force in everybody for line in force.history.values()]
    return League(
        round=current,
        present_round=min(finished_by_all + 1, settings.rounds),
        finished=finished,
        standings=table,
        sides=sides,
        winners=winners(table, sides, settings) if finished else [],
        by_round=by_round,
        unfinished=unfinished,
        settings=settings,
        edition=referee.edition,
        battles=battles,
        rulings=applied,
        history=sorted(history, key=lambda line: line.round),
    )


def _is_reached(round: int, forces: Sequence[Force]) -> bool:
    """Return whether to pair the round. It waits for two players, as the field may yet change."""
    ready = [force for force in forces if force.is_ready_for(round)]
    return len(ready) == len(forces) or (
        any(force.plays_in(round - 1) for force in ready)
        and sum(force.plays_in(round) for force in ready) >= 2
    )


def _full_reports(forces: dict[int, Force], referee: Referee) -> Iterator[Slot]:
    """Yield the full reports' slots, but not in a player's next round if its pairs are in doubt."""
    for slot, report in referee.rows(RESULT, Result):
        is_next = slot.player in forces and forces[slot.player].is_ready_for(slot.round)
        bad_rows = referee.submissions.bad_rows
        if report.is_full and not (is_next and bad_rows.may_be_for_step(slot.round, PAIRING)):
            yield slot


def _flag_unused_rows(forces: dict[int, Force], referee: Referee) -> None:
    """Refuse results, and point out dice, that belong to a battle that never took place."""

    def is_past(slot: Slot) -> bool:
        return slot.player in forces and forces[slot.player].finished >= slot.round

    for slot in filter(is_past, referee.unread(RESULT)):
        referee.refuse(slot, Fault("no-such-battle", "outcome"))
    for slot in filter(is_past, referee.unread(HAND_DICE)):
        referee.notice(slot, Fault("unused-die", "die_1"))
