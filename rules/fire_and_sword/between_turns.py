"""What happens as a turn begins or ends: arrivals (F33, F35), towns (F34) and rulings (F23)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from rules.fire_and_sword.board import Army, ArmyStatus, HexValue
from rules.fire_and_sword.entries import ARRIVAL, Award, MapHex, Ruling
from rules.fire_and_sword.settings import Settings
from rules.fire_and_sword.turn import Turn
from rules.hexes import Hex
from rules.questions import Fault, blank
from rules.slots import RULING, Answer, Slot, entry_in


def bring_in_armies(turn: Turn) -> None:
    """Put each army whose turn has come on its start hex, if that is free."""
    waiting = (it for it in turn.board.armies if it.is_coming or it.status is ArmyStatus.BROKEN)
    due = [army for army in waiting if army.due and army.due <= turn.number]
    if due:
        turn.begin(ARRIVAL)
        for army in due:
            _bring_in(turn, army)
        turn.break_the_weak()


def _bring_in(turn: Turn, army: Army) -> None:
    hex, line = army.start_hex, turn.lines[army]
    is_returning = army.status is ArmyStatus.BROKEN
    rule = "F35" if is_returning else "F33"
    if holder := turn.board.army_on(hex):
        turn.tell(rule, "kept-waiting", army.name, hex=hex, holder=holder.name)
        return
    if is_returning:
        line.reinforcements += army.change_strength(turn.settings.return_strength - army.strength)
    army.take_the_field(hex)
    line.hex_before = hex
    code = "returned" if is_returning else "arrived"
    turn.tell(rule, code, army.name, hex=hex, strength=army.strength)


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


def ruling_faults(answer: Answer) -> Iterator[Fault]:
    ruling = entry_in(answer, Ruling)
    if ruling.what is Award.RETIRE:
        return
    if ruling.value is None:
        yield blank("value")
    elif isinstance(ruling.value, Hex) != (ruling.what is Award.HEX):
        yield Fault("needs-hex" if ruling.what is Award.HEX else "needs-number", "value")


def apply_rulings(turn: Turn, rulings: Sequence[tuple[Slot, Ruling]]) -> None:
    turn.begin(RULING)
    armies = {army.number: army for army in turn.board.armies}
    for slot, ruling in rulings:
        if ruling.round != turn.number or not (army := armies.get(ruling.player)):
            continue
        turn.referee.transcript.trail.append(slot)
        match ruling.what, ruling.value:
            case Award.RETIRE, _:
                army.hex, army.off_the_map_as, army.due = None, ArmyStatus.RETIRED, None
                turn.tell("F23", "retired", army.name)
            case _, Hex() as hex if hex == army.hex or turn.board.is_free(hex):
                army.hex = hex
                turn.tell("F23", "placed", army.name, value=hex)
            case _, Hex() as hex:
                turn.referee.refuse(slot, Fault("hex-not-free", "value", {"hex": hex}))
            case what, int(value):
                if what is Award.STRENGTH:
                    turn.lines[army].rulings += army.change_strength(value)
                elif what is Award.BIG_POINTS:
                    army.big_points += value
                else:
                    army.small_points += value
                turn.tell("F23", "ruled", army.name, what=what, value=value, reason=ruling.reason)
    turn.break_the_weak()
