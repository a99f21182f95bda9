"""Steps 2 to 4, for all armies together or for each front alone (F27)."""

from functools import partial

from rules.fire_and_sword.board import Army
from rules.fire_and_sword.claims import claim_order, decide_claims
from rules.fire_and_sword.combat import decide
from rules.fire_and_sword.division import fight_battles, take_losses_and_retreat
from rules.fire_and_sword.entries import SKIRMISH
from rules.fire_and_sword.turn import Front, Turn


def play_fronts(turn: Turn) -> bool:
    """Play each front, and return whether all are over. Battle losses and retreats wait for all."""
    turn.fronts = _fronts(turn) or [Front(turn.board.armies, turn.skirmishes)]
    steps = _fight_skirmishes, decide_claims, fight_battles
    are_over = [all(step(turn, front) for step in steps) for front in turn.fronts]
    battles = {it.claim: it for front in turn.fronts for it in front.battles if it.claim}
    turn.battles = [battles[claim] for claim in sorted(battles, key=partial(claim_order, turn))]
    if all(are_over):
        take_losses_and_retreat(turn)
    return all(are_over)


def _fight_skirmishes(turn: Turn, front: Front) -> bool:
    """Decide the skirmishes and take their losses (F11), or return False while any is open."""
    turn.begin(SKIRMISH, front)
    decided = [decide(turn, fight) for fight in front.skirmishes]
    if all(decided):
        turn.take_losses(front.skirmishes, "F11")
    return all(decided)


def _fronts(turn: Turn) -> list[Front]:
    """Group the armies that the turn's fights link, or return [] if fronts are not separate."""
    linked: list[set[Army]] = []
    for fight in turn.skirmishes if turn.settings.separate_fronts else ():
        joined = [group for group in linked if not group.isdisjoint(fight.armies)]
        linked = [group for group in linked if group not in joined]
        linked.append(set(fight.armies).union(*joined))
    fronts = (
        Front(
            [army for army in turn.board.armies if army in group],
            [fight for fight in turn.skirmishes if fight.first.army in group],
        )
        for group in linked
    )
    return sorted(fronts, key=lambda front: turn.skirmishes.index(front.skirmishes[0]))
