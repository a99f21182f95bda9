"""A player of the hex campaign who picks at random among the choices that he is offered."""

from rules.fire_and_sword import entries
from rules.fire_and_sword.entries import (
    PLAYED,
    Decision,
    Fielding,
    Movement,
    Order,
    Outcome,
    Result,
    Scouting,
)


def answers(question, rng):
    """By slot. A report comes with the opponent's, which agrees with it."""
    slot, facts = question.slot, question.facts
    match slot.step:
        case entries.SCOUTING:
            most = min(3, len(facts["hexes"]), facts["limit"] // facts["least"])
            hexes = rng.sample(facts["hexes"], rng.randint(0, most))
            parties = [
                Scouting(
                    Order.SCOUT,
                    hex,
                    rng.randint(facts["least"], facts["limit"] // len(hexes)),
                    "horse",
                )
                for hex in hexes
            ]
            return {slot: parties or [Scouting(Order.NO_SCOUTS)]}
        case entries.DECISION:
            return {slot: [Decision(rng.choice([Order.FIGHT, Order.WITHDRAW]))]}
        case entries.FIELD:
            return {slot: [Fielding(Order.FIELD, rng.randint(1, facts["army"]), "foot")]}
        case entries.MOVEMENT:
            moves = [Movement(Order.MOVE, hex) for hex in facts["hexes"]]
            return {slot: [rng.choice([*moves, *moves, Movement(Order.STAY)])]}
    outcome, reports = rng.choice([*PLAYED, Outcome.DICE, Outcome.DICE]), {}
    fight, is_skirmish = facts["fight"], slot.step == entries.SKIRMISH
    for fighter, its in (fight.first, outcome), (fight.second, outcome.mirror):
        own = slot._replace(player=fighter.army.number, subject=str(fighter.hex) * is_skirmish)
        loss = rng.randint(0, min(6, fighter.strength))
        reports[own] = [Result(its, rng.randint(0, 9), loss, 20 if is_skirmish else None)]
    return reports
