"""Steps 2 and 3: the skirmishes (F8 to F11), and which of them grow into battles (F12 to F14)."""

from functools import partial

from rules.fire_and_sword import events
from rules.fire_and_sword.combat import decide
from rules.fire_and_sword.entries import DECISION, SKIRMISH, Decision, Level, Order
from rules.fire_and_sword.questions import BattleTerms, DecisionQuestion
from rules.fire_and_sword.settings import ProbeClaims
from rules.fire_and_sword.turn import Fight, Fighter, Front, Turn
from rules.hexes import Hex
from rules.slots import entry_in


def fight_skirmishes(turn: Turn, front: Front) -> bool:
    """Decide the front's skirmishes and take their losses, or return False while any is open."""
    turn.begin(SKIRMISH, front)
    decided = [decide(turn, fight) for fight in front.skirmishes]
    if all(decided):
        turn.take_losses(front.skirmishes, "F11")
    return all(decided)


def decide_claims(turn: Turn, front: Front) -> bool:
    """Turn skirmishes into division battles, or return False while a decision is awaited."""
    turn.begin(DECISION, front)
    claims = [f for f in front.skirmishes if f.first.army.hex and f.second.army.hex]
    victories = {claim: claim.winner for claim in claims if claim.winner}
    questions = [_decision_question(turn, claim, winner) for claim, winner in victories.items()]
    orders = turn.referee.secret_orders(questions)
    if orders is None:
        return False
    decisions = dict(zip(victories, (entry_in(o, Decision).order for o in orders), strict=True))
    for claim in sorted(claims, key=partial(claim_order, turn)):
        names = [army.name for army in claim.armies]
        engaged = [army for battle in front.battles for army in battle.armies]
        if decisions.get(claim) is Order.WITHDRAW:
            turn.tell("F12", events.Declined(victories[claim].army.name, claim.hexes))
        elif busy := [army.name for army in claim.armies if army in engaged]:
            turn.tell("F13", events.Lapsed(names, claim.hexes, busy))
        else:
            first, second = (Fighter(f.army, f.hex, 0) for f in claim.fighters)
            terms = BattleTerms(is_fields_of_glory=claim.winner is None)
            front.battles.append(Fight(Level.DIVISION, first, second, claim=claim, terms=terms))
            turn.tell("F13", events.BattleJoined(names, claim.hexes))
    return True


def _decision_question(turn: Turn, claim: Fight, winner: Fighter) -> DecisionQuestion:
    slot = turn.slot(DECISION, winner.army, winner.hex)
    loser = claim.against(winner).army
    return DecisionQuestion(
        slot, loser.name, winner.hex, claim.best, against=loser.number, hex_optional=True
    )


def claim_order(turn: Turn, claim: Fight) -> tuple[bool, int, Hex, Hex, int]:
    """Return a claim's sort key: by victory, then by hexes, then by the winner's row (F13, F29)."""
    row = turn.board.armies.index((claim.winner or claim.first).army)
    comes_last = claim.is_probe and turn.settings.probe_claims is ProbeClaims.LAST
    return comes_last, claim.best.rank, claim.hexes[0], claim.hexes[-1], row
