"""Postponing a battle at the wish of a player or of the GM (B23), and playing it late."""

from collections.abc import Sequence

from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import ORDER, POSTPONEMENT, RESULT, Postponement, Result
from rules.bolt_action.forces import PoolRound
from rules.bolt_action.questions import PostponementQuestion, ResultQuestion
from rules.referee import Referee
from rules.slots import Origin, Slot


def postpone(battle: Battle, referee: Referee, reports: Sequence[ResultQuestion]) -> bool:
    """Postpone an unfinished battle if anybody has asked to, and return whether it is postponed."""
    facing = zip(battle.seats, reports, reports[::-1], strict=True)
    questions = [_question(seat, own, others, referee) for seat, own, others in facing]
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


def _question(
    seat: Seat, own: ResultQuestion, others: ResultQuestion, referee: Referee
) -> PostponementQuestion:
    slot, row = own.slot._replace(step=POSTPONEMENT), referee.peek(others, Result)
    question = PostponementQuestion(slot, own.opponent, against=own.against)
    if not referee.was_settled(question):  # else it stays legal, even if a report has come since
        question.postponed = seat.force.postponed_round
        question.is_reported = bool(row and row.outcome) and not referee.is_early(others)
        question.may_be_reported = referee.submissions.in_doubt(others.slot)
    return question


def settle_postponed_last(battles: Sequence[Battle], referee: Referee) -> None:
    """Put postponed battles' new answers after the others: no player had been shown them."""
    new = referee.transcript.settled
    for battle in reversed(battles):
        if was_postponed(battle, referee):
            slots = [it for it in new if it.round == battle.round and it.player in battle.numbers]
            for slot in slots:
                new[slot] = new.pop(slot)


def was_postponed(battle: Battle, referee: Referee) -> bool:
    return any(battle.slot(POSTPONEMENT, seat) in referee.settled for seat in battle.seats)


def units_missing_as_played(battle: Battle, seat: Seat, referee: Referee) -> int:
    """Return how many units a player was short, without what postponed battles brought since.

    A postponed battle counts in its own round, and so alters the pool of every later one. But those
    were played by the pool as it stood. The order in which the answers were settled tells what that
    was, so the figure needs no record of its own (B27).
    """
    force = seat.force
    late = _settled_since(battle, seat, referee)
    if not late:
        return seat.units_missing
    pool, recoverable = force.starting_pool, 0
    for round in range(battle.round + 1):
        line = force.history.get(round) or PoolRound(round, force.name, pool)
        if line.order and (round, ORDER) not in late:
            pool += min(force.recovery_cap(line.order), recoverable)
            if round == battle.round:
                break
            pool, recoverable = pool - line.spent, line.lost
        if (round, RESULT) in late:
            recoverable = 0
        else:
            pool -= line.lost + line.absence
        pool += line.rulings
    return force.units_missing_at(pool)


def _settled_since(battle: Battle, seat: Seat, referee: Referee) -> set[tuple[int, str]]:
    """Return the round and step of each postponed order or result that came after this result."""
    rounds = seat.force.ever_postponed
    if not rounds:
        return set()
    in_order, result = [*referee.settled], battle.slot(RESULT, seat)
    before = in_order[: in_order.index(result)] if result in referee.settled else in_order
    steps = ((round, step) for round in rounds for step in (ORDER, RESULT))
    return {it for it in steps if Slot(*it, seat.force.number) not in before}
