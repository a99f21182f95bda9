"""Step 5: movement (F20, F21, F31, F32)."""

from functools import partial

from rules.editions import Edition
from rules.fire_and_sword.board import Army
from rules.fire_and_sword.entries import MOVEMENT, Award, Ruling
from rules.fire_and_sword.questions import MovementQuestion
from rules.fire_and_sword.turn import March, MarchKind, Turn
from rules.hexes import Hex
from rules.slots import RULING


def move(turn: Turn) -> bool:
    """Move all armies together, or return False while an order is awaited."""
    turn.begin(MOVEMENT)
    choices = {army: hexes for army in turn.board.standing if (hexes := _destinations(turn, army))}
    for party in turn.parties:
        if party.army.hex and party.army not in choices:
            turn.barred.setdefault(party.army, []).append(party.hex)
    questions = [movement_question(turn, army, hexes) for army, hexes in choices.items()]
    scoring = {hex for hex, value in turn.board.values.items() if value.points}
    idle = [it for it in questions if scoring.isdisjoint(it.hexes)] if _is_decided(turn) else []
    orders = turn.referee.secret_orders(questions, optional=idle)
    if orders is None:
        return False
    for question in idle:  # a late move is harmless, unless it would give up a hex with points
        is_silent = question.slot not in turn.referee.transcript.used
        if question.start in scoring and is_silent and turn.referee.counts_as_unanswered(question):
            turn.referee.settle({question.slot: question.by_default()})
    bound_for: dict[Hex, list[Army]] = {}
    for army, question, answer in zip(choices, questions, orders, strict=True):
        turn.barred[army] = question.passed_over(answer)
        if isinstance(hex := question.choice(answer), Hex):
            bound_for.setdefault(hex, []).append(army)
    for hex, rivals in bound_for.items():
        taker = rivals[0] if len(rivals) == 1 else _with_right_of_way(turn, hex, rivals)
        for army in rivals:
            start = turn.start_of(army)
            going = MarchKind.MOVE if army is taker else MarchKind.FAILED_MOVE
            turn.marches.append(March(turn.lines[army], start, hex, going))
            tell = partial(turn.tell, "F20" if len(rivals) == 1 else "F21")
            if army is taker:
                tell("moved", army.name, start=start, end=hex)
            elif taker:
                tell("gave-way", army.name, start=start, end=hex, taker=taker.name)
            else:
                names = [rival.name for rival in rivals]
                tell("all-stayed", army.name, start=start, end=hex, rivals=names)
        if taker:
            taker.hex = hex
    return True


def movement_question(turn: Turn, army: Army, hexes: list[Hex]) -> MovementQuestion:
    start = turn.start_of(army)
    values = turn.board.values_of([start, *hexes])
    return MovementQuestion(
        turn.slot(MOVEMENT, army), start, hexes, values, turn.board.enemies_of(army)
    )


def _is_decided(turn: Turn) -> bool:
    """Return whether the campaign is sure to end with this turn, in edition 3 (F32)."""
    if turn.referee.edition < Edition.THIRD or turn.board.has_enemies:
        return False
    off_the_map = {army.number for army in turn.board.armies if not army.hex}
    return not any(
        (ruling.round, ruling.what) == (turn.number, Award.HEX) and ruling.player in off_the_map
        for _slot, ruling in turn.referee.in_force(RULING, Ruling)
    )


def _destinations(turn: Turn, army: Army) -> list[Hex]:
    """Return the hexes that the army may move to (F20)."""
    hexes = [party.hex for party in turn.parties if party.army is army and party.entered]
    for battle in turn.battles:
        for own in battle.fighters:
            if own.army is army and battle.winner is None:
                hexes = [hex for hex in hexes if hex != own.hex]
            elif own.army is army:
                hexes = [own.hex] if battle.winner is own else []
    return list(filter(turn.board.is_free, hexes))


def _with_right_of_way(turn: Turn, hex: Hex, rivals: list[Army]) -> Army | None:
    """Return the army that takes a hex that several have named, or None if all stay (F21)."""
    for fights in turn.battles, turn.skirmishes:
        winners = (fight.winner for fight in fights if not fight.is_probe)
        there = [won.army for won in winners if won and won.hex == hex and won.army in rivals]
        if len(there) == 1:
            return there[0]
    return None
