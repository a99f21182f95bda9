"""The campaign, replayed from its first turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.agreement import note_full_reports
from rules.editions import Edition
from rules.fire_and_sword import between_turns, entries
from rules.fire_and_sword.advice import add_outlooks, ask_ahead
from rules.fire_and_sword.board import Army, ArmyStatus, Board
from rules.fire_and_sword.entries import Entrant, MapHex, Outcome, Result, Ruling
from rules.fire_and_sword.fronts import play_fronts
from rules.fire_and_sword.movement import move
from rules.fire_and_sword.scouting import scout
from rules.fire_and_sword.settings import Battles, Settings
from rules.fire_and_sword.turn import ArmyTurn, Turn
from rules.questions import Fault
from rules.ranking import by_side
from rules.referee import NotRolled, Referee
from rules.slots import HAND_DICE, RULING, SETTING, Slot, entry_in
from rules.transcript import Finding, State

WIDEST_MAP = 100  # the most columns, and the most rows


class SideScore(NamedTuple):
    side: str
    score: int
    broken: bool
    status: ArmyStatus  # of its best army


@dataclass
class War(State):
    """The state of a hex campaign after a replay."""

    standings: list[ArmyTurn]
    sides: list[SideScore]
    by_round: list[list[ArmyTurn]]  # at the start, and after each finished turn
    board: Board
    edition: Edition
    turns: list[Turn]  # from turn 0, the start, to the one under way


def setup_faults(settings: Settings, referee: Referee) -> Iterator[Finding]:
    """Yield what is wrong with the armies (F1, F3) or the map (F2)."""
    board = _new_board(settings, referee)
    entrants = referee.players(Entrant)
    for (slot, entrant), army in zip(entrants, board.armies, strict=True):
        hex = entrant.start_hex
        if hex not in board.towns:
            yield Finding(slot, Fault("start-off-the-map", "start_hex", {"hex": hex}))
        elif army.hex and (first := board.army_on(hex)) and first is not army:
            fault = Fault("start-taken", "start_hex", {"hex": hex, "player": first.name})
            yield Finding(slot, fault)
        if settings.turns and (entrant.first_turn or 1) > settings.turns:
            yield Finding(slot, Fault("arrives-too-late", "first_turn", {"last": settings.turns}))
    if settings.return_after is not None and settings.return_strength < settings.broken_below:
        facts = {"strength": settings.return_strength, "limit": settings.broken_below}
        slot = Slot(0, SETTING, subject="return_after")
        yield Finding(slot, Fault("returns-broken", "value", facts))
    if len(entrants) > 1 and len({army.alliance for army in board.armies}) == 1:
        yield Finding(entrants[-1][0], Fault("one-side", "side"))
    elif len({a.alliance for a in board.armies if a.strength >= settings.broken_below}) < 2:
        start = _start(settings, referee)
        if not start.board.has_enemies:
            weak = [army for army in start.board.armies if not army.hex]
            yield from _too_weak("nobody-to-fight", start, weak)
    west, north = (min(line) for line in zip(*board.towns, strict=True))
    for slot, (hex, *_more) in referee.in_force(entries.MAP, MapHex):
        if max(hex.column - west, hex.row - north) >= WIDEST_MAP:
            yield Finding(slot, Fault("map-too-wide", "hex", {"hex": hex, "most": WIDEST_MAP}))
            break


def play(settings: Settings, referee: Referee) -> War:
    """Replay the campaign from its first turn, as far as the answers go."""
    start = _start(settings, referee)
    rulings = referee.in_force(RULING, Ruling)
    board, turns, by_round = start.board, [start], [start.standings]
    _check_start(start, rulings)
    finished = False
    while board.has_enemies and not finished:
        turns.append(turn := Turn(len(turns), board, referee))
        between_turns.bring_in_armies(turn)
        try:
            is_over = scout(turn) and play_fronts(turn) and move(turn)
        except NotRolled:
            is_over = False
        if is_over:
            between_turns.hold_towns(turn)
            between_turns.apply_rulings(turn, rulings)
        turn.note_standings()
        if not is_over:
            ask_ahead(turn)
            add_outlooks(turn)
            break
        by_round.append(turn.standings)
        finished = not board.has_enemies or turn.number == settings.turns  # F24

    referee.transcript.notices += [notice for turn in turns[-2:] for notice in turn.notices]
    _flag_unused_rows(turns, finished, referee)
    for step in entries.SKIRMISH, entries.DIVISION:
        note_full_reports(referee, _may_be_early(step, turns, referee))
    if referee.edition >= Edition.THIRD:
        _explain_early_battles(turns[-1])
    standings = [replace(it, due=None) if finished else it for it in turns[-1].standings]
    sides = [
        SideScore(
            side,
            sum(army.big_points for army in armies),
            all(army.is_out(referee.edition) for army in armies),
            min((army.status for army in armies), key=[*ArmyStatus].index),
        )
        for side, armies in by_side(board.armies).items()
    ]
    return War(
        round=max(1, turns[-1].number),
        present_round=max(1, turns[-1].number),
        finished=finished,
        standings=standings,
        sides=sorted(sides, key=lambda side: -side.score),
        winners=[standing.name for standing in standings if finished and standing.place == 1],
        by_round=by_round,
        board=board,
        edition=referee.edition,
        turns=turns,
    )


def _new_board(settings: Settings, referee: Referee) -> Board:
    armies: list[Army] = []
    alliances: dict[str | int, int] = {}
    for slot, entrant in referee.players(Entrant):
        name, side, faction, hex, strength, first_turn, _discord = entrant
        alliance = alliances.setdefault(side or slot.nth, len(alliances))
        strength = settings.starting_strength if strength is None else strength
        army = Army(slot.nth, name, side, alliance, faction, hex, strength, hex, strength)
        if first_turn and first_turn > 1:
            army.hex, army.due = None, first_turn
        if army.due or not strength:
            army.off_the_map_as = ArmyStatus.TO_ARRIVE
        armies.append(army)
    hexes = [entry for _slot, entry in referee.in_force(entries.MAP, MapHex)]
    values = between_turns.hex_values(hexes, settings)
    return Board(settings, {it.hex: it.name for it in hexes}, values, armies)


def _start(settings: Settings, referee: Referee) -> Turn:
    """Play turn 0, which has only rulings (F23)."""
    start = Turn(0, _new_board(settings, referee), referee)
    between_turns.apply_rulings(start, referee.in_force(RULING, Ruling))
    start.note_standings()
    return start


def _check_start(start: Turn, rulings: Sequence[tuple[Slot, Ruling]]) -> None:
    """Point out armies that never take the field, and rulings that leave nobody to fight."""
    broken = [army for army in start.board.armies if not army.hex]
    # An army that is listed with a strength of 0 is meant to arrive later.
    start.notices += _too_weak("starts-broken", start, [army for army in broken if army.strength])
    if not start.board.has_enemies:
        players = {army.number for army in broken}
        for slot, ruling in rulings:
            if ruling.round == 0 and ruling.player in players:
                start.referee.refuse(slot, Fault("ruled-out-at-start", "what"))


def _too_weak(code: str, start: Turn, armies: Sequence[Army]) -> list[Finding]:
    """Return a finding for each cell that makes one of these armies start broken (F3)."""
    settings, limit = start.settings, start.settings.broken_below
    entrants = {slot.nth: (slot, entrant) for slot, entrant in start.referee.players(Entrant)}
    is_default = settings.starting_strength == Settings().starting_strength
    setting = Slot(0, SETTING, subject="broken_below" if is_default else "starting_strength")
    faults = {}
    for army in armies:
        if (strength := start.lines[army].before) < limit:
            row, entrant = entrants[army.number]
            slot, column = (setting, "value") if entrant.strength is None else (row, "strength")
            faults[slot] = Fault(code, column, {"strength": strength, "limit": limit})
    return [Finding(slot, fault) for slot, fault in faults.items()]


def _may_be_early(step: str, turns: Sequence[Turn], referee: Referee) -> Iterator[Slot]:
    """Yield the full reports' slots. One with the orders needs only its skirmish known (F30)."""
    for slot, row in referee.rows(step, Result):
        is_due = row.brings_orders and slot.round < len(turns)
        has_fight = is_due and turns[slot.round].opponents_of(slot.player)
        if row.is_full and (referee.submissions.at(slot).is_early or not has_fight):
            yield slot


def _explain_early_battles(turn: Turn) -> None:
    """Say of a battle that was played at once that its report lacks what was fielded (F30)."""
    rows = dict(turn.referee.rows(entries.DIVISION, Result))
    notices = turn.referee.transcript.notices
    for n, (slot, fault, _other) in enumerate(notices):
        is_his_turn = slot.round == turn.number and turn.opponents_of(slot.player)
        if fault.code == "report-too-early" and is_his_turn and slot in rows:
            code = fault.code if rows[slot].brings_orders else "not-fielded"
            notices[n] = Finding(slot, fault._replace(code=code))


def _flag_unused_rows(turns: list[Turn], finished: bool, referee: Referee) -> None:
    """Refuse results, and point out dice, that no fight has used although their step has come."""
    refused = {finding.slot for finding in referee.transcript.problems}
    unread = [*referee.unread(entries.SKIRMISH), *referee.unread(entries.DIVISION)]
    for slot in (slot for slot in unread if slot not in refused):
        has_come = slot.round < len(turns) and turns[slot.round].has_come_to(slot.step, slot.player)
        if (has_come or finished) and (fault := _unused_result_fault(slot, turns, referee)):
            referee.refuse(slot, fault)
    for slot in referee.unread(HAND_DICE):
        if finished or slot.round < turns[-1].number:
            referee.notice(slot, Fault("unused-die", "die_1"))


def _unused_result_fault(slot: Slot, turns: list[Turn], referee: Referee) -> Fault | None:
    """Return what is wrong with a result that no fight has used, or None if it is harmless."""
    answers = referee.submissions.of_step(slot.step)
    if turns[0].settings.battles is Battles.DICE:
        agrees = entry_in(answers[slot], Result).outcome is Outcome.DICE
        return None if agrees else Fault("dice-decide", "outcome")
    fights = turns[slot.round].skirmishes if slot.round < len(turns) else []
    fighters = [own for fight in fights if not fight.is_probe for own, _other in fight.facing]
    hexes = [own.hex for own in fighters if own.army.number == slot.player]
    if slot.step == entries.DIVISION or not hexes:
        return Fault("no-such-battle", "outcome")
    reports_with_hex = [answers.get(slot._replace(subject=str(hex))) for hex in hexes]
    if not slot.subject and reports_with_hex == [answers[slot]]:
        return None  # the same report twice, once with its hex
    return Fault("which-skirmish", "hex", {"hexes": hexes})
