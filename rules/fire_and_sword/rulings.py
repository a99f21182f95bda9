"""The GM's rulings, at the end of a turn (F23)."""

from collections.abc import Iterator, Sequence

from rules.fire_and_sword.board import ArmyStatus
from rules.fire_and_sword.entries import Award, Ruling
from rules.fire_and_sword.turn import Turn
from rules.hexes import Hex
from rules.questions import Fault, blank
from rules.slots import RULING, Answer, Slot, entry_in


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
