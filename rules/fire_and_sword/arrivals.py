"""Armies that arrive (F33) or return (F35), as a turn begins."""

from rules.fire_and_sword.board import Army, ArmyStatus
from rules.fire_and_sword.entries import ARRIVAL
from rules.fire_and_sword.turn import Turn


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
