"""Postponing an open battle, at the wish of a player or of the GM (B23)."""

from collections.abc import Sequence
from dataclasses import replace

from rules.bolt_action.battle import Battle
from rules.bolt_action.entries import POSTPONEMENT, Postponement, Result
from rules.bolt_action.questions import PostponementQuestion, ResultQuestion
from rules.referee import Referee
from rules.slots import Origin


def postpone(battle: Battle, referee: Referee, reports: Sequence[ResultQuestion]) -> bool:
    """Postpone an unfinished battle if anybody has asked to, and return whether it is postponed."""
    questions = _questions(battle, referee, reports)
    allowed = [question for question in questions if question.is_allowed]
    requested = [question for question in allowed if referee.take_optional(question, Postponement)]
    if not requested:
        for question in questions:
            referee.transcript.postponable[question.slot] = question.by_default()
            if question.is_allowed:
                referee.ask_optional(question)
            else:
                referee.read(question)  # to report the fault, if he has typed Postponed
        return False
    battle.is_postponed = True
    referee.postpone(battle.round, battle.numbers)
    for seat, question in zip(battle.seats, questions, strict=True):
        seat.force.recoverable = 0  # the battle has cost nothing yet, so nothing comes back
        # Until it is played he can't postpone another, unless this was the GM's or the clock's act.
        if question in requested and referee.origin(question) is not Origin.DEFAULT:
            seat.force.postponed_round = battle.round
    return True


def _questions(
    battle: Battle, referee: Referee, reports: Sequence[ResultQuestion]
) -> list[PostponementQuestion]:
    questions = []
    for (own, other), others_report in zip(battle.facing, reports[::-1], strict=True):
        row = referee.peek(others_report, Result)
        question = PostponementQuestion(
            battle.slot(POSTPONEMENT, own),
            other.force.name,
            own.force.postponed_round,
            is_reported=bool(row and row.outcome) and not referee.is_early(others_report),
            may_be_reported=referee.submissions.in_doubt(others_report.slot),
            against=other.force.number,
        )
        if referee.was_settled(question):  # it stays legal, even if a report has come since
            question = replace(question, postponed=None, is_reported=False, may_be_reported=False)
        questions.append(question)
    return questions
