"""Step 5: movement (F20, F21)."""

from functools import partial

from rules.fire_and_sword import events
from rules.fire_and_sword.board import Army
from rules.fire_and_sword.entries import MOVEMENT, Movement, Order
from rules.fire_and_sword.questions import MovementQuestion
from rules.fire_and_sword.turn import March, MarchKind, Turn
from rules.hexes import Hex
from rules.slots import entry_in


def move(turn: Turn) -> bool:
    """Move all armies together, or return False while an order is awaited."""
    turn.begin(MOVEMENT)
    choices = {army: hexes for army in turn.board.standing if (hexes := _destinations(turn, army))}
    orders = turn.referee.secret_orders(
        [MovementQuestion(turn.slot(MOVEMENT, a), turn.start_of(a), choices[a]) for a in choices]
    )
    if orders is None:
        return False
    bound_for: dict[Hex, list[Army]] = {}
    for army, answer in zip(choices, orders, strict=True):
        order = entry_in(answer, Movement)
        if order.order is Order.MOVE and order.hex:
            bound_for.setdefault(order.hex, []).append(army)
    for hex, rivals in bound_for.items():
        taker = rivals[0] if len(rivals) == 1 else _with_right_of_way(turn, hex, rivals)
        for army in rivals:
            start = turn.start_of(army)
            going = MarchKind.MOVE if army is taker else MarchKind.FAILED_MOVE
            turn.marches.append(March(army, start, hex, going))
            tell = partial(turn.tell, "F20" if len(rivals) == 1 else "F21")
            if army is taker:
                tell(events.Moved(army.name, start, hex))
            elif taker:
                tell(events.GaveWay(army.name, start, hex, taker.name))
            else:
                tell(events.AllStayed(army.name, start, hex, [rival.name for rival in rivals]))
        if taker:
            taker.hex = hex
    return True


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
