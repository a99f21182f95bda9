"""Fighting one battle, from the orders through the scenario to the score."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from rules.agreement import Hearing
from rules.bolt_action import entries, results
from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import PLAYED, SCENARIO, Outcome, Result, Roll, ScenarioPick, Stance
from rules.bolt_action.forces import Encounter
from rules.bolt_action.orders import Orders, Stances, order_question
from rules.bolt_action.postponing import postpone, units_missing_as_played
from rules.bolt_action.questions import PlayedQuestion, ResultQuestion, ScenarioQuestion
from rules.dice import roll_name
from rules.editions import Edition
from rules.questions import Fault, Question
from rules.referee import NotRolled, Referee
from rules.slots import HAND_DICE, ROLL, Slot, entry_in

SCENARIO_DIE = roll_name(Roll.SCENARIO)


def fight(battle: Battle, referee: Referee) -> bool:
    """Fight the battle if it is open (B5), and return whether it is over or postponed."""
    battle.is_open = all(seat.force.is_ready_for(battle.round) for seat in battle.seats)
    if len(battle.seats) == 1:
        if battle.is_open:
            _give_bye(battle, referee)
        return battle.is_open
    questions = _result_questions(battle, referee)
    if battle.is_open:
        return _Fight(battle, referee, questions).play() or postpone(battle, referee, questions)
    for question in questions:
        referee.peek(question, Result)  # so that a paired battle's report is not too early (B21)
    return False


def _result_questions(battle: Battle, referee: Referee) -> list[ResultQuestion]:
    """Make both questions. Call it once a replay: a page's answer needs what the hearing adds."""
    first, second = (order_question(battle, own, other) for own, other in battle.facing)
    questions = [
        ResultQuestion(
            own.slot._replace(step=entries.RESULT),
            own.opponent,
            (own, other),
            battle.settings,
            needs_confirmation=battle.settings.confirmation,
            against=own.against,
        )
        for own, other in ((first, second), (second, first))
    ]
    for question in questions:
        question.is_new = not all(map(referee.was_settled, questions))
    return questions


def _give_bye(battle: Battle, referee: Referee) -> None:
    (seat,) = battle.seats
    points = seat.victory_points = battle.settings.bye_points
    seat.force.win(battle.round, points)
    seat.force.byes_scored += 1
    referee.tell(battle.round, "B4", "bye", seat.force.name, about=battle.numbers, points=points)


class _Fight:
    """An open battle of two players, with the questions that ask for their reports."""

    def __init__(self, battle: Battle, referee: Referee, questions: list[ResultQuestion]) -> None:
        self.battle, self.referee, self.questions = battle, referee, questions
        self.orders = Orders(battle, referee, questions[0].orders)
        self.tell = partial(referee.tell, battle.round, about=battle.numbers)
        self.has_absence_rule = referee.edition >= Edition.THIRD  # B29

    def play(self) -> bool:
        """Take the battle as far as the answers allow, and return whether it is over."""
        for seat, question in zip(self.battle.seats, self.questions[0].orders, strict=True):
            seat.would_miss = question.units_missing
        if not (hearing := self._reveal_orders()):
            return False
        if self.orders.are_revealed:
            reports = self._carry_out(hearing)
        else:
            self.orders.leave_unrevealed()
            reports = hearing.conclude()
        if reports:
            self.battle.reporter = self.battle.names.get(hearing.reporter or 0)
            self._finish(reports)
        return bool(reports)

    def _reveal_orders(self) -> Hearing[Result] | None:
        """Return the reports' hearing, once the orders are revealed (B6) or not needed (B29).

        The reports are heard after the reveal, or before it if they are to give the orders (B22).
        """
        orders = self.orders
        if (self.battle.is_at_the_table and not orders.are_in) or self._may_need_no_orders():
            return self._hear_before_orders()
        reported = self._reported_stances()
        if not (reported and orders.can_come_from_report):
            if not orders.reveal():
                return None
            return self._hear(it.order for it in orders.revealed(reported))
        hearing = self._hear(reported.values())  # not their own orders, which are still secret
        if agreed := orders.agreed_in(hearing.reports):
            orders.take(agreed)
        elif not (orders.are_in or hearing.reports):
            hearing.conclude()
            return None
        return hearing if orders.reveal() else None

    def _hear(self, orders: Iterable[Stance | None], needs_orders: bool = False) -> Hearing[Result]:
        settings = self.battle.settings
        counts_pins = settings.pin_scoring and Stance.ATTACK not in orders
        for question in self.questions:
            question.margin = settings.winning_margin if counts_pins else None
            question.needs_orders = needs_orders
        return Hearing(self.referee, *self.questions)

    def _may_need_no_orders(self) -> bool:
        """Return whether a row says that the battle was not fought, before any reveal (B29)."""
        referee, questions = self.referee, self.questions
        if not self.has_absence_rule or self.orders.were_revealed:
            return False
        rows = (referee.peek(it, Result) for it in questions if not referee.is_early(it))
        is_settled = all(map(referee.was_settled, questions))  # then a later order changes nothing
        return not results.was_fought(*rows) and (is_settled or not self.orders.are_in)

    def _hear_before_orders(self) -> Hearing[Result] | None:
        """Await a result that brings the orders (B28) or needs none. Return its hearing, if in."""
        referee, orders, is_at_the_table = self.referee, self.orders, self.battle.is_at_the_table
        reported: dict[int, Stance] = {}  # by any row, even an unfinished one
        for question in self.questions:
            if (row := referee.peek(question, Result)) and not referee.is_early(question):
                reported |= orders.reported_in(row, question.slot.player)
        hearing = self._hear(reported.values(), needs_orders=is_at_the_table)
        if hearing.reports:
            if self.has_absence_rule and not results.was_fought(*hearing.reports):
                return hearing
            agreed = orders.agreed_in(hearing.reports)
            # An order that can't be read must be mended first.
            if orders.can_come_from_report and (agreed or is_at_the_table):
                orders.take(agreed)
            return hearing if orders.reveal() else None
        closing = hearing.closing(lacking=("order", "opponents_order"))
        if closing and is_at_the_table:
            closed = (entry_in(it.answer, Result) for it in closing.values())
            if not self.has_absence_rule or results.was_fought(*closed):
                closing |= orders.missing(reported)
        hearing.conclude(closing=closing)
        orders.leave_optional()
        return None

    def _reported_stances(self) -> Stances:
        """Return the orders in a report that may come to count, or in a settled one's edit."""
        reported = [question for question in self.questions if self.referee.peek(question, Result)]
        for ignore_settled, question in product((False, True), reported):
            row = self.referee.peek(question, Result, ignore_settled=ignore_settled)
            if row and row.orders and (len(reported) > 1 or not self.referee.is_early(question)):
                return self.orders.reported_in(row, question.slot.player)
        return {}

    def _carry_out(self, hearing: Hearing[Result]) -> tuple[Result, Result] | None:
        """Carry out the revealed orders, choose the scenario, and return any reports that count."""
        orders = self.orders
        for slot in (question.slot for question in self.questions if hearing.counts(question)):
            for finding, order in orders.contradictions(slot, hearing.rows[slot]):
                hearing.contradict(finding, order.answer)
        orders.carry_out(hearing.reports)
        pick = self._choose_scenario(hearing.full_reports())
        for question, seat in zip(self.questions, self.battle.seats, strict=True):
            player, question.units_missing = seat.force.number, seat.units_missing
            question.pick = pick if pick and pick.slot.player == player else None
            if len(orders.closed) == 1 and self.has_absence_rule:
                question.closes_as = Outcome.FORFEIT if player in orders.closed else Outcome.VICTORY
        if reports := hearing.conclude(orders.overruled_by):
            self._offer_reported_orders(reports)
        elif pick:
            self.referee.ask_optional(pick)
        return reports

    def _choose_scenario(self, reports: Sequence[Question]) -> ScenarioQuestion | None:
        """Set the scenario: by the die (B10, B12), by a pick (B11), or by full reports (B22).

        Return the attacker's question if he has yet to pick it.
        """
        battle, referee = self.battle, self.referee
        asked = (PlayedQuestion(q.slot._replace(step=PLAYED), against=q.against) for q in reports)
        played = [pick for it in asked if (pick := referee.take_optional(it, ScenarioPick))]
        die_slot = Slot(battle.round, ROLL, min(battle.numbers), SCENARIO_DIE, 1)
        question = _attackers_pick(battle)
        is_played = played or (battle.has_reported_orders and referee.edition >= Edition.THIRD)
        if question and (pick := referee.take_optional(question, ScenarioPick)):
            battle.scenario = pick.scenario
        elif not question and (not is_played or die_slot in referee.settled):
            with suppress(NotRolled):
                self._roll_scenario()
        if played and played[0].scenario != battle.scenario:
            battle.scenario, battle.is_scenario_reported = played[0].scenario, True
        return None if battle.scenario else question

    def _roll_scenario(self) -> None:
        """Roll for the scenario. The GM may give the die under either player, but not two dice."""
        battle, referee, settings = self.battle, self.referee, self.battle.settings
        slots = [Slot(battle.round, HAND_DICE, n, SCENARIO_DIE) for n in sorted(battle.numbers)]
        given = [slot for slot in slots if slot in referee.settled]
        dice = {referee.roll(slot.round, Roll.SCENARIO, slot.player) for slot in given or slots[:1]}
        if len(dice) > 1:
            referee.refuse(slots[0], Fault("two-dice", "die_1"), slots[1])
            return
        names = settings.battle_scenarios if battle.attackers else settings.defence_scenarios
        battle.die = die = dice.pop()
        battle.scenario = names[(die - 1) * len(names) // 6]  # the names share the six faces
        rule, players = "B10" if battle.attackers else "B12", battle.names.values()
        self.tell(rule, "scenario-rolled", *players, die=die, scenario=battle.scenario)

    def _offer_reported_orders(self, reports: Sequence[Result]) -> None:
        """Offer a report's orders as changes. A corrected report is first: the GM decides both."""
        slots = [question.slot for question in self.questions]
        edits = (edit for edit in self.referee.transcript.edits if edit.slot in slots)
        corrected = [(edit.slot, entry_in(edit.new.answer, Result)) for edit in edits]
        rows = zip(slots, reports, strict=True)
        typed = [(slot, report) for slot, report in rows if slot in self.referee.submissions]
        for slot, report in (corrected or typed)[:1]:
            self.orders.offer_changes(slot, report)

    def _finish(self, reports: tuple[Result, Result]) -> None:
        battle, was_fought = self.battle, results.was_fought(*reports)
        for seat in battle.seats:
            missing = units_missing_as_played(battle, seat, self.referee) if was_fought else 0
            seat.units_missing = missing
            if missing:
                self.tell("B27", "understrength", seat.force.name, missing=missing)
        is_forfeit = any(report.outcome is Outcome.FORFEIT for report in reports)
        for (seat, opposite), own, other in zip(battle.facing, reports, reports[::-1], strict=True):
            outcome = results.outcome(own, other, self.questions[0].margin)
            seat.result, seat.outcome = own, outcome
            self._score(seat, own.units_lost or 0)
            difference = (other.units_lost or 0) - (own.units_lost or 0)
            seat.force.encounters.append(Encounter(opposite.force, outcome, difference, is_forfeit))

    def _score(self, seat: Seat, units_lost: int) -> None:
        """Give the player his victory points, and make him pay for his losses (B15) or absence."""
        force, settings, tell = seat.force, self.battle.settings, self.tell
        if seat.outcome is Outcome.VICTORY:
            is_minor = seat.order and not seat.attacks
            points = settings.defend_victory_points if is_minor else settings.attack_victory_points
            seat.victory_points = points
            if not seat.order:
                tell("B29", "won-by-forfeit", force.name, points=points)
            elif is_minor:
                tell("B14", "minor-victory", force.name, points=points)
            else:
                tell("B14", "major-victory", force.name, points=points)
        elif seat.outcome is Outcome.DRAW and settings.draw_points:
            seat.victory_points = settings.draw_points
            tell("B31", "drew", force.name, points=seat.victory_points)
        force.win(self.battle.round, seat.victory_points)
        paid = force.pay_for(self.battle.round, units_lost)
        if paid < units_lost:
            tell("B16", "forgiven", force.name, lost=units_lost, paid=paid)
        elif paid:
            tell("B15", "paid", force.name, before=force.pool + paid, paid=paid, after=force.pool)
        stayed_home = seat.outcome in entries.STAYED_HOME and self.has_absence_rule
        if stayed_home and (paid := force.pay_for_absence(self.battle.round)):
            name, before, share, after = force.name, force.pool + paid, force.share, force.pool
            tell("B29", "stayed-home", name, share=share, before=before, paid=paid, after=after)


def _attackers_pick(battle: Battle) -> ScenarioQuestion | None:
    for own, other in battle.facing:
        if own.attacks and not other.attacks:
            listed = battle.settings.attacker_defender_scenarios
            return ScenarioQuestion(battle.slot(SCENARIO, own), listed, against=other.force.number)
    return None
