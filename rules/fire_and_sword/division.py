"""Step 4: division battles (F15 to F19)."""

from functools import partial

from rules.agreement import note_missing_orders
from rules.fire_and_sword import reported_battles as reports
from rules.fire_and_sword.combat import asks_for_dice, conclude, decide, must_be_rolled
from rules.fire_and_sword.entries import DIVISION, FIELD, ROLE, Fielding, Order, Outcome, RolePick
from rules.fire_and_sword.questions import BattleTerms, FieldingQuestion, RoleQuestion
from rules.fire_and_sword.turn import Fight, Fighter, Front, March, MarchKind, Turn
from rules.slots import Origin, Settled, entry_in

REVEALING_VICTORIES = (Outcome.STRATEGIC_VICTORY, Outcome.HISTORIC_VICTORY)  # F15


def fight_battles(turn: Turn, front: Front) -> bool:
    """Take the front's division battles as far as they go, and return whether all are over."""
    turn.begin(DIVISION, front)
    decided = [_fight(turn, battle) for battle in front.battles]
    return all(decided)


def take_losses_and_retreat(turn: Turn) -> None:
    """Take all the battles' losses off the armies, and then make each loser retreat (F19)."""
    turn.begin(DIVISION)
    turn.take_losses(turn.battles, "F19")
    for battle in turn.battles:
        if battle.winner and battle.against(battle.winner).army.hex:
            _retreat(turn, battle, battle.against(battle.winner))


def _fight(turn: Turn, battle: Fight) -> bool:
    """Take one battle from its Field orders to its result, and return whether it is over."""
    by_dice = must_be_rolled(turn, battle) or all(asks_for_dice(turn, battle))
    if not _field_divisions(turn, battle, by_dice):
        return False
    question = None if by_dice or battle.terms.is_fields_of_glory else _choose_role(turn, battle)
    is_over = decide(turn, battle)
    if question and not battle.terms.role and not is_over:
        turn.referee.ask_optional(question)
    return is_over


def _field_divisions(turn: Turn, battle: Fight, by_dice: bool) -> bool:
    """Reveal both divisions and return True, or else ask for the Field orders (F15).

    After a strategic or historic victory the loser's order is sealed first, and the winner is told
    of it before he gives his own.
    """
    referee, claim = turn.referee, battle.claim
    assert claim
    both = [_fielding_question(turn, battle, own, other) for own, other in battle.facing]
    questions = both
    hearing, is_expected = battle.battle_hearing, reports.may_be_reported(turn, battle)
    reported = [reports.reported_division(hearing, side) if hearing else None for side in (0, 1)]
    reportable = [
        reports.ReportableOrder(referee, question, division, is_expected=is_expected)
        for question, division in zip(both, reported, strict=True)
    ]
    orders = {it.question.slot: it.given for it in reportable if it.given}
    for question in both if by_dice else ():
        # An illegal order waits, although that shows the league that there is one (W7).
        if question.slot not in orders and not referee.has_any_answer(question):
            orders[question.slot] = question.by_default(Fielding(Order.FIELD))
    if len(orders) == len(questions):
        if not referee.reveal({question.slot: orders[question.slot] for question in both}):
            return False
        for fighter, order in zip(battle.fighters, reportable, strict=True):
            division = entry_in((order.entry or Fielding(Order.FIELD),), Fielding)
            fighter.strength = division.strength or fighter.army.strength
            fighter.roster = division.roster
        return reports.compare_with_reports(referee, reportable) or turn.is_past
    if hearing and is_expected:
        conclude(hearing)  # the report will bring the orders (F30)
        return False
    if claim.winner and claim.best in REVEALING_VICTORIES:
        for_winner, for_loser = both if claim.winner is claim.first else reversed(both)
        for_loser.shown_after = claim.best
        losers_order = orders.get(for_loser.slot)
        if not losers_order:
            questions = [for_loser, for_winner] if for_winner.slot in orders else [for_loser]
        elif _may_be_a_ruse(turn, claim, for_loser, losers_order):
            for_winner.awaits_confirmation = True
        elif referee.reveal({for_loser.slot: losers_order}, sealed=True):
            _inform_winner(turn, claim, claim.winner, entry_in(losers_order.answer, Fielding))
            questions = [for_winner]
        else:
            questions = []
    referee.leave_open(questions, orders)
    if not any(asks_for_dice(turn, battle)):  # since dice need no orders
        names = {army.number: army.name for army in turn.board.armies}
        note_missing_orders(referee, DIVISION, both, names)
    return False


def _may_be_a_ruse(turn: Turn, claim: Fight, for_loser: FieldingQuestion, order: Settled) -> bool:
    """Return whether the winner may have reported a victory only to learn this order (F26)."""
    is_unconfirmed = claim.winner is not None and claim.reporter is claim.winner.army
    is_from_before = order.origin is Origin.STANDING or turn.referee.is_early(for_loser)
    return is_unconfirmed and is_from_before and not order.sealed


def _fielding_question(turn: Turn, battle: Fight, own: Fighter, other: Fighter) -> FieldingQuestion:
    return FieldingQuestion(
        turn.slot(FIELD, own.army),
        against=other.army.number,
        opponent=other.army.name,
        army=own.army.strength,
        least=turn.settings.smallest_division(own.army.strength),
        needs_roster=turn.settings.needs_rosters,
        is_fields_of_glory=battle.terms.is_fields_of_glory,
    )


def _inform_winner(turn: Turn, claim: Fight, winner: Fighter, order: Fielding) -> None:
    """Tell the winner the loser's strength and, after a historic victory, his roster (F15)."""
    loser = claim.against(winner).army
    strength = order.strength or loser.strength
    confide = partial(turn.referee.confide, turn.number, "F15", to=winner.army, about=loser.number)
    if claim.best is Outcome.HISTORIC_VICTORY and order.roster:
        confide("learnt-roster", opponent=loser.name, strength=strength, roster=order.roster)
    else:
        confide("learnt-strength", opponent=loser.name, strength=strength)


def _choose_role(turn: Turn, battle: Fight) -> RoleQuestion | None:
    """Let whoever fields less choose to attack or defend, and return his question (F16)."""
    for own, other in battle.facing:
        if own.strength < other.strength:
            question = RoleQuestion(turn.slot(ROLE, own.army), against=other.army.number)
            pick = turn.referee.take_optional(question, RolePick)
            battle.terms = BattleTerms(chooser=own.army.name, role=pick.role if pick else None)
            return question
    return None


def _retreat(turn: Turn, battle: Fight, loser: Fighter) -> None:
    board, army = turn.board, loser.army
    start, threat = turn.start_of(army), turn.threat_to(loser, battle)
    end, straight = board.retreat(start, threat), board.away_from(start, threat)
    tell = partial(turn.tell, "F19", fight=battle)
    if not end:
        turn.break_army(army)
        tell("cut-off" if straight in board.towns else "driven-off", army.name, start=start)
        return
    army.hex = end
    turn.marches.append(March(turn.lines[army], start, end, MarchKind.RETREAT))
    if end == straight:
        tell("retreated", army.name, start=start, end=end)
    else:
        tell("retreated-aside", army.name, start=start, end=end, straight=straight)
