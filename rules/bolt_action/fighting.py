"""Fighting one battle, from the orders to the score."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product

from rules.agreement import Hearing
from rules.bolt_action import results, scenarios
from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import RESULT, STAYED_HOME, Outcome, Result, Stance
from rules.bolt_action.forces import Encounter
from rules.bolt_action.orders import Orders, Stances, agreed_stances, order_questions, stances_in
from rules.bolt_action.questions import ResultQuestion
from rules.bolt_action.understrength import units_missing_as_played
from rules.editions import Edition
from rules.referee import Referee
from rules.slots import entry_in


def fight(battle: Battle, referee: Referee, questions: Sequence[ResultQuestion]) -> bool:
    """Take an open battle as far as the answers allow, and return whether it is over."""
    if len(battle.seats) == 1:
        _give_bye(battle, referee)
        return True
    for seat, question in zip(battle.seats, questions[0].orders, strict=True):
        seat.would_miss = question.units_missing
    orders = Orders(battle, referee, questions[0].orders)
    if not (hearing := _reveal_orders(battle, referee, orders, questions)):
        return False
    if orders.are_revealed:
        reports = _play(battle, referee, orders, hearing, questions)
    else:
        orders.leave_unrevealed()
        reports = hearing.conclude()
    if not reports:
        return False
    was_fought = results.was_fought(*reports)
    for seat in battle.seats:
        seat.units_missing = units_missing_as_played(battle, seat, referee) if was_fought else 0
        if seat.units_missing:
            tell = partial(referee.tell, battle.round, about=battle.numbers)
            tell("B27", "understrength", seat.force.name, missing=seat.units_missing)
    battle.reporter = battle.names.get(hearing.reporter or 0)
    for (seat, opposite), own, other in zip(battle.facing, reports, reports[::-1], strict=True):
        seat.result, seat.outcome = own, results.outcome(own, other, questions[0].margin)
        _score(battle, seat, own.units_lost or 0, referee)
        difference = (other.units_lost or 0) - (own.units_lost or 0)
        is_forfeit = Outcome.FORFEIT in (own.outcome, other.outcome)
        seat.force.encounters.append(
            Encounter(opposite.force, seat.outcome, difference, is_forfeit)
        )
    return True


def _play(
    battle: Battle,
    referee: Referee,
    orders: Orders,
    hearing: Hearing[Result],
    questions: Sequence[ResultQuestion],
) -> tuple[Result, Result] | None:
    """Carry out the revealed orders, choose the scenario, and return any reports that count."""
    for question in filter(hearing.counts, questions):
        for finding, order in orders.contradictions(question.slot, hearing.rows[question.slot]):
            hearing.contradict(finding, order.answer)
    orders.carry_out(hearing.reports)
    pick = scenarios.choose(battle, referee, hearing.full_reports())
    for question, seat in zip(questions, battle.seats, strict=True):
        player, question.units_missing = seat.force.number, seat.units_missing
        question.pick = pick if pick and pick.slot.player == player else None
        if len(orders.closed) == 1 and referee.edition >= Edition.THIRD:  # B29
            question.closes_as = Outcome.FORFEIT if player in orders.closed else Outcome.VICTORY
    if reports := hearing.conclude(orders.overruled_by):
        _offer_reported_orders(referee, orders, questions, reports)
    elif pick:
        referee.ask_optional(pick)
    return reports


def result_questions(battle: Battle, referee: Referee) -> list[ResultQuestion]:
    """Make both questions. Call it once a replay: a page's answer needs what the hearing adds."""
    first, second = order_questions(battle)
    questions = [
        ResultQuestion(
            battle.slot(RESULT, own),
            other.force.name,
            orders,
            own.force.settings,
            needs_confirmation=own.force.settings.confirmation,
            against=other.force.number,
        )
        for (own, other), orders in zip(
            battle.facing, [(first, second), (second, first)], strict=True
        )
    ]
    for question in questions:
        question.is_new = not all(map(referee.was_settled, questions))
    return questions


def _give_bye(battle: Battle, referee: Referee) -> None:
    (seat,) = battle.seats
    points = seat.victory_points = seat.force.settings.bye_points
    seat.force.win(battle.round, points)
    seat.force.byes_scored += 1
    referee.tell(battle.round, "B4", "bye", seat.force.name, about=battle.numbers, points=points)


def _reveal_orders(
    battle: Battle, referee: Referee, orders: Orders, questions: Sequence[ResultQuestion]
) -> Hearing[Result] | None:
    """Return the hearing of the reports, once the orders are revealed (B6) or not needed (B29).

    The reports are heard after the reveal, or before it if they are to give the orders (B22).
    """
    if (battle.is_at_the_table and not orders.are_in) or _may_need_none(referee, orders, questions):
        return _hear_before_orders(battle, referee, orders, questions)
    hear = partial(_hear, referee, questions)
    reported = _reported_stances(battle, referee, questions)
    if not (reported and orders.can_come_from_report):
        return hear([it.order for it in orders.revealed(reported)]) if orders.reveal() else None
    hearing = hear([*reported.values()])  # not the players' own orders, which are still secret
    if agreed := agreed_stances(hearing.reports, battle):
        orders.take(agreed)
    elif not (orders.are_in or hearing.reports):
        hearing.conclude()
        return None
    return hearing if orders.reveal() else None


def _hear(
    referee: Referee,
    questions: Sequence[ResultQuestion],
    stances: Sequence[Stance | None],
    *,
    needs_orders: bool = False,
) -> Hearing[Result]:
    for question in questions:
        counts_pins = question.settings.pin_scoring and Stance.ATTACK not in stances
        question.margin = question.settings.winning_margin if counts_pins else None
        question.needs_orders = needs_orders
    return Hearing(referee, *questions)


def _may_need_none(referee: Referee, orders: Orders, questions: Sequence[ResultQuestion]) -> bool:
    """Return whether a row says that the battle was not fought, before any reveal (B29)."""
    if referee.edition < Edition.THIRD or orders.were_revealed:
        return False
    rows = (referee.peek(it, Result) for it in questions if not referee.is_early(it))
    is_settled = all(map(referee.was_settled, questions))  # then a later order changes nothing
    return not results.was_fought(*rows) and (is_settled or not orders.are_in)


def _hear_before_orders(
    battle: Battle, referee: Referee, orders: Orders, questions: Sequence[ResultQuestion]
) -> Hearing[Result] | None:
    """Await a result that brings the orders (B28) or needs none. Return its hearing, if in."""
    reported: dict[int, Stance] = {}  # by any row, even an unfinished one
    for question in questions:
        if (row := referee.peek(question, Result)) and not referee.is_early(question):
            reported |= stances_in(row, question.slot.player, battle)
    hearing = _hear(referee, questions, [*reported.values()], needs_orders=battle.is_at_the_table)

    def needs_none(reports: Iterable[Result]) -> bool:
        return referee.edition >= Edition.THIRD and not results.was_fought(*reports)

    if hearing.reports and needs_none(hearing.reports):
        return hearing
    if hearing.reports:
        agreed = agreed_stances(hearing.reports, battle)
        # An order that can't be read must be mended first.
        if orders.can_come_from_report and (agreed or battle.is_at_the_table):
            orders.take(agreed)
        return hearing if orders.reveal() else None
    closing = hearing.closing(lacking=("order", "opponents_order"))
    closed = (entry_in(it.answer, Result) for it in closing.values())
    if closing and battle.is_at_the_table and not needs_none(closed):
        closing |= orders.missing(reported)
    hearing.conclude(closing=closing)
    orders.leave_optional()
    return None


def _reported_stances(
    battle: Battle, referee: Referee, questions: Sequence[ResultQuestion]
) -> Stances:
    """Return the orders in a report that may come to count, or in a settled one's correction."""
    reported = [question for question in questions if referee.peek(question, Result)]
    for ignore_settled, question in product((False, True), reported):
        row = referee.peek(question, Result, ignore_settled=ignore_settled)
        if row and row.orders and (len(reported) > 1 or not referee.is_early(question)):
            return stances_in(row, question.slot.player, battle)
    return {}


def _offer_reported_orders(
    referee: Referee, orders: Orders, questions: Sequence[ResultQuestion], reports: Sequence[Result]
) -> None:
    """Offer a report's orders as changes. A corrected report goes first: the GM decides both."""
    slots = [question.slot for question in questions]
    edits = (edit for edit in referee.transcript.edits if edit.slot in slots)
    corrected = [(edit.slot, entry_in(edit.new.answer, Result)) for edit in edits]
    rows = zip(slots, reports, strict=True)
    typed = [(slot, report) for slot, report in rows if slot in referee.submissions]
    for slot, report in (corrected or typed)[:1]:
        orders.offer_changes(slot, report)


def _score(battle: Battle, seat: Seat, units_lost: int, referee: Referee) -> None:
    """Give the player his victory points, and make him pay for his losses (B15) or his absence."""
    force, settings = seat.force, seat.force.settings
    tell = partial(referee.tell, battle.round, about=battle.numbers)
    if seat.outcome is Outcome.VICTORY:
        is_minor = seat.order and not seat.attacks
        points = settings.defend_victory_points if is_minor else settings.attack_victory_points
        seat.victory_points = points
        if seat.order:
            tell("B14", "minor-victory" if is_minor else "major-victory", force.name, points=points)
        else:
            tell("B29", "won-by-forfeit", force.name, points=points)
    elif seat.outcome is Outcome.DRAW and settings.draw_points:
        seat.victory_points = settings.draw_points
        tell("B31", "drew", force.name, points=seat.victory_points)
    force.win(battle.round, seat.victory_points)
    paid = force.pay_for(battle.round, units_lost)
    if paid < units_lost:
        tell("B16", "forgiven", force.name, lost=units_lost, paid=paid)
    elif paid:
        tell("B15", "paid", force.name, before=force.pool + paid, paid=paid, after=force.pool)
    stayed_home = seat.outcome in STAYED_HOME and referee.edition >= Edition.THIRD
    if stayed_home and (paid := force.pay_for_absence(battle.round)):
        before, share, after = force.pool + paid, force.share, force.pool
        tell("B29", "stayed-home", force.name, share=share, before=before, paid=paid, after=after)
