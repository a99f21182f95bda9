"""What towns, and other hexes with a value, give the armies on them (F34)."""

from collections.abc import Iterable
from functools import partial

from rules.fire_and_sword.board import HexValue
from rules.fire_and_sword.entries import MapHex
from rules.fire_and_sword.settings import Settings
from rules.fire_and_sword.turn import Turn
from rules.hexes import Hex
from rules.slots import RULING


def hex_values(hexes: Iterable[MapHex], settings: Settings) -> dict[Hex, HexValue]:
    """Return the hexes that give anything. A hex's own figure comes before a town's."""

    def value(entry: MapHex) -> HexValue:
        town = (settings.town_points, settings.town_reinforcement) if entry.name else (0, 0)
        figures = zip((entry.points, entry.reinforcement), town, strict=True)
        return HexValue(*(usual if own is None else own for own, usual in figures))

    return {entry.hex: it for entry in hexes if any(it := value(entry))}


def hold_towns(turn: Turn) -> None:
    """Give each army what its hex is worth, as the turn ends."""
    turn.begin(RULING)
    for army, line in turn.lines.items():
        if not (army.hex and (value := turn.board.values.get(army.hex))):
            continue
        tell = partial(turn.tell, "F34", hex=army.hex)
        if value.points:
            army.big_points += value.points
            tell("held", army.name, points=value.points)
        before = army.strength
        if (gained := min(value.reinforcement, army.full_strength - before)) > 0:
            line.reinforcements += army.change_strength(gained)
            tell("reinforced", army.name, before=before, gained=gained, after=army.strength)
