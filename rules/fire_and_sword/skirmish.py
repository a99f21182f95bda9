"""Steps 2 and 3: the skirmishes (F8 to F11), and which of them grow into battles (F12 to F14)."""

from typing import Any

from rules.fire_and_sword.combat import decide
from rules.fire_and_sword.entries import DECISION, SKIRMISH, Decision, Level, Order
from rules.fire_and_sword.turn import Fight, Fighter, Turn
from rules.referee import Ask


def skirmish(turn: Turn) -> bool:
    turn.begin(SKIRMISH)
    decided = [decide(turn, fight) for fight in turn.skirmishes]
    if all(decided):
        turn.take_losses(turn.skirmishes, "F11")
    return all(decided)


def press_claims(turn: Turn) -> bool:
    turn.begin(DECISION)
    claims = [f for f in turn.skirmishes if f.first.army.hex and f.second.army.hex]
    victories = {claim: claim.winner for claim in claims if claim.winner}
    orders = turn.referee.secret_orders([_decision_of(turn, *won) for won in victories.items()])
    if orders is None:
        return False
    declined = [c for c, (o,) in zip(victories, orders, strict=True) if o.order is Order.WITHDRAW]
    for claim in sorted(claims, key=_precedence):
        armies = [claim.first.army, claim.second.army]
        facts: dict[str, Any] = {"players": armies, "hexes": claim.hexes, "outcome": claim.best}
        engaged = [f.army for battle in turn.battles for f in (battle.first, battle.second)]
        if claim in declined:
            turn.tell("F12", "declined", player=victories[claim].army, **facts)
        elif busy := [army for army in armies if army in engaged]:
            turn.tell("F13", "lapsed", busy=busy, **facts)
        else:
            first, second = (Fighter(f.army, f.hex, 0) for f in (claim.first, claim.second))
            turn.battles.append(Fight(Level.DIVISION, first, second, claim=claim))
            turn.tell("F13", "battle", **facts)
    return True


def _decision_of(turn: Turn, claim: Fight, winner: Fighter) -> Ask[Decision]:
    """F12."""
    loser = claim.against(winner).army
    facts = {"opponent": loser, "hex": winner.hex, "outcome": claim.best}
    slot, default = turn.slot(DECISION, winner.army, winner.hex), Decision(Order.WITHDRAW)
    return Ask(slot, lambda decision: (), facts, default, loser.number, hex_optional=True)


def _precedence(claim: Fight) -> tuple[Any, ...]:
    """F13."""
    winner = claim.winner or claim.first
    return claim.best.rank, claim.hexes[0], claim.hexes[-1], winner.army.number
