"""Steps 2 to 4, for all armies together or for each front alone (F27).

In step 3, claims say which skirmishes and probes grow into division battles (F12 to F14, F30).
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from rules.fire_and_sword import reported_battles as reports
from rules.fire_and_sword.board import Army
from rules.fire_and_sword.combat import conclude, decide
from rules.fire_and_sword.division import fight_battles, take_losses_and_retreat
from rules.fire_and_sword.entries import DECISION, DIVISION, SKIRMISH, Decision, Level, Order
from rules.fire_and_sword.questions import BattleTerms, DecisionQuestion
from rules.fire_and_sword.settings import ProbeClaims
from rules.fire_and_sword.turn import Fight, Fighter, Front, Turn
from rules.hexes import Hex
from rules.questions import Fault
from rules.slots import Origin
from rules.transcript import Finding

Decisions = Mapping[Fight, reports.ReportableOrder]


def play_fronts(turn: Turn) -> bool:
    """Play each front, and return whether all are over. Battle losses and retreats wait for all."""
    turn.fronts = _fronts(turn) or [Front(turn.board.armies, turn.skirmishes)]
    steps = _fight_skirmishes, _decide_claims, fight_battles
    are_over = [all(step(turn, front) for step in steps) for front in turn.fronts]
    battles = {it.claim: it for front in turn.fronts for it in front.battles if it.claim}
    turn.battles = [battles[claim] for claim in sorted(battles, key=partial(_claim_order, turn))]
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


def _decide_claims(turn: Turn, front: Front) -> bool:
    """Turn skirmishes into division battles, or return False while a decision is awaited."""
    turn.begin(DECISION, front)
    standing = (fight for fight in front.skirmishes if all(army.hex for army in fight.armies))
    claims = sorted(standing, key=partial(_claim_order, turn))
    reports.hear_reported_battles(turn, front, are_known=_were_decided(turn, claims))
    victories = [fight for fight in front.skirmishes if fight.winner and fight in claims]
    decisions = {claim: _decision(turn, claim, victories) for claim in victories}
    if not _reveal(turn, front, claims, decisions):
        return False
    agree = [reports.compare_with_reports(turn.referee, [order]) for order in decisions.values()]
    if not (all(agree) or turn.is_past):
        return False
    upheld = (reports.upholding_slot(turn, claim) for claim in claims)
    turn.referee.transcript.trail += [slot for slot in upheld if slot in turn.referee.settled]
    better_claims = dict(_with_better_claims(claims, _declined(decisions)))
    for claim in claims:
        names = [army.name for army in claim.armies]
        if claim.winner and claim not in better_claims:
            turn.tell("F12", "declined", claim.winner.army.name, hexes=claim.hexes)
        elif better := better_claims[claim]:
            busy = [army.name for army in claim.armies if any(army in it.armies for it in better)]
            turn.tell("F13", "lapsed", *names, hexes=claim.hexes, busy=busy)
        else:
            front.battles.append(_battle(turn, claim))
            turn.tell("F13", "battle-joined", *names, hexes=claim.hexes)
    return True


def decision_question(turn: Turn, claim: Fight) -> DecisionQuestion:
    winner = claim.winner
    assert winner
    slot, loser = turn.decision_slot(claim), claim.against(winner).army
    armies = winner.army.strength, loser.strength
    return DecisionQuestion(
        slot, loser.name, winner.hex, claim.best, armies, against=loser.number, hex_optional=True
    )


def _claim_order(turn: Turn, claim: Fight) -> tuple[bool, bool, int, Hex, Hex, int]:
    """Return a claim's sort key: by victory, then by hexes, then by the winner's row (F13, F29)."""
    row = turn.board.armies.index(claim.claimant.army)
    is_upheld = reports.upholding_slot(turn, claim) in turn.referee.settled
    comes_last = claim.is_probe and turn.settings.probe_claims is ProbeClaims.LAST
    return not is_upheld, comes_last, claim.best.rank, claim.hexes[0], claim.hexes[-1], row


def _were_decided(turn: Turn, claims: Sequence[Fight]) -> bool:
    """Return whether the league had been told which of these claims gave battles."""
    referee, players = turn.referee, {army.number for claim in claims for army in claim.armies}
    is_news = any(
        s.round == turn.number and s.player in players for s in referee.transcript.settled
    )
    questions = (decision_question(turn, claim) for claim in claims if claim.winner)
    return not is_news and all(map(referee.was_settled, questions))


def _decision(turn: Turn, claim: Fight, victories: Sequence[Fight]) -> reports.ReportableOrder:
    question, hearing = decision_question(turn, claim), claim.battle_hearing
    reported = claim.decision or (reports.reported_fight(hearing) if hearing else None)
    unreported = (it.winner for it in victories if not (it.decision or it.battle_hearing))
    if reported and any(it and it.army.number == question.slot.player for it in unreported):
        question.hex_optional = False  # a row without a hex is for those others (F12)
    is_expected = not claim.decision and reports.may_be_reported(turn, claim)
    return reports.ReportableOrder(turn.referee, question, reported, is_expected=is_expected)


def _reveal(turn: Turn, front: Front, claims: Sequence[Fight], decisions: Decisions) -> bool:
    """Reveal the decisions and return True, or else ask for what is missing.

    They stay secret while a reported battle is at fault, so that a winner can still withdraw.
    """
    referee = turn.referee
    missing = [claim for claim, order in decisions.items() if not order.given]
    # A report that does not count yet will bring its decision, which is therefore not asked for.
    unconfirmed = {
        claim: claim.battle_hearing
        for claim in missing
        if claim.battle_hearing and reports.may_be_reported(turn, claim)
    }
    are_all_in = len(missing) == len(unconfirmed)
    if are_all_in:
        _check_reported_battles(turn, front, claims, decisions)
    given = {order.question.slot: order.given for order in decisions.values() if order.given}
    if not (missing or front.is_held) and referee.reveal(given):
        return True
    for claim, order in decisions.items():
        is_reported = order.given and order.given.origin is Origin.REPORTED
        if not (is_reported or claim in unconfirmed):
            referee.leave_open([order.question], given)
    # No result is settled, even by a close, until its battle is sure to take place.
    for claim, hearing in unconfirmed.items() if are_all_in and not front.is_held else ():
        conclude(hearing, {decisions[claim].question.slot: decisions[claim].as_reported})
    return False


def _check_reported_battles(
    turn: Turn, front: Front, claims: Sequence[Fight], decisions: Decisions
) -> None:
    """Refuse each reported battle that can't take place."""
    declined = _declined(decisions)
    for claim in declined:
        if claim.battle_hearing and claim.decision and claim.decision.value is Order.WITHDRAW:
            slot = reports.reported_fight(claim.battle_hearing).question.slot
            reports.refuse_report(turn, front, Finding(slot, Fault("battle-declined", "battle")))
    for claim, better in _with_better_claims(claims, declined):
        if claim.battle_hearing and better:
            reports.refuse_as_lapsed(turn, front, claim, better)


def _declined(decisions: Decisions) -> list[Fight]:
    return [claim for claim, order in decisions.items() if order.entry == Decision(Order.WITHDRAW)]


def _with_better_claims(
    claims: Sequence[Fight], declined: Collection[Fight]
) -> Iterator[tuple[Fight, list[Fight]]]:
    """Yield each claim that is pressed, with the earlier ones that take its armies (F13)."""
    joined: list[Fight] = []
    for claim in (claim for claim in claims if claim not in declined):
        better = [it for it in joined if not set(it.armies).isdisjoint(claim.armies)]
        joined += [] if better else [claim]
        yield claim, better


def _battle(turn: Turn, claim: Fight) -> Fight:
    first, second = (Fighter(it.army, it.hex, 0) for it in claim.fighters)
    terms = BattleTerms(is_fields_of_glory=claim.winner is None)
    battle = Fight(Level.DIVISION, first, second, claim=claim, terms=terms)
    battle.battle_hearing = claim.battle_hearing
    for own, other in claim.facing:  # a row that names no hex means the battle that he has
        given = turn.referee.submissions.at(turn.slot(DIVISION, own.army))
        row = reports.reported_battle(turn, own.army)
        if row and not battle.battle_hearing and given.is_for(other.army.number):
            battle.battle_hearing = reports.hear_battle(turn, claim)
    return battle
