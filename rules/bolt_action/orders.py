"""A battle's two orders: given ahead (B6 to B8), or at the table and reported (B22, B28)."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from rules.agreement import Answers, note_missing_orders
from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import ORDER, RESULT, Order, Result, Stance
from rules.bolt_action.questions import OrderQuestion
from rules.questions import Fault
from rules.referee import Referee
from rules.slots import Origin, Settled, Slot, entry_in
from rules.transcript import Edit, Finding

Stances = Mapping[int, Stance]  # by the player's number


class Orders:
    def __init__(
        self, battle: Battle, referee: Referee, questions: Sequence[OrderQuestion]
    ) -> None:
        self._battle, self._referee, self._questions = battle, referee, questions
        self._given = {q.slot: it for q in self._questions if (it := referee.read(q, secret=True))}
        self.are_revealed = False

    def reported_in(self, report: Result, reporter: int) -> Stances:
        """Return a report's orders. They count only together (B22), except at the table (B28)."""
        players = sorted(self._battle.numbers, key=lambda player: player != reporter)
        given = report.order, report.opponents_order
        orders = given if self._battle.is_at_the_table else report.orders or ()
        return {player: it for player, it in zip(players, orders, strict=False) if it}

    def agreed_in(self, reports: Sequence[Result] | None) -> Stances:
        """Return both orders from the reports that would settle the battle, if they give them."""
        return self.reported_in(reports[0], self._battle.numbers[0]) if reports else {}

    @property
    def were_revealed(self) -> bool:
        """Whether both orders were public before this replay."""
        return self.are_in and all(map(self._referee.was_settled, self._questions))

    @property
    def closed(self) -> list[int]:
        """The players whose order was awaited, and closed."""
        defaults = (slot.player for slot, it in self._given.items() if it.origin is Origin.DEFAULT)
        return [] if self._battle.is_at_the_table else [*defaults]

    def leave_unrevealed(self) -> None:
        """Drop what is wrong with the orders of a battle that was not fought: none counts (B29)."""
        slots, transcript = [it.slot for it in self._questions], self._referee.transcript
        transcript.problems = [it for it in transcript.problems if it.slot not in slots]

    @property
    def are_in(self) -> bool:
        return len(self._given) == len(self._questions)

    @property
    def can_come_from_report(self) -> bool:
        """Whether a report may give the orders: of silent players, or for two defaults (B22)."""
        if self.are_in:
            return all(given.origin is Origin.DEFAULT for given in self._given.values())
        missing = (question for question in self._questions if question.slot not in self._given)
        return all(map(self._referee.counts_as_unanswered, missing))

    def take(self, reported: Stances) -> None:
        """Take the reported orders for the players who gave none of their own."""
        if self.are_in:
            self._given = {}
        given = self._given | self.missing(reported)
        self._given = {question.slot: given[question.slot] for question in self._questions}

    def missing(self, reported: Stances) -> Answers:
        """Return the orders that nobody gave, each as reported, or else the default (B28)."""
        return {
            q.slot: _as_reported(q, it) if (it := reported.get(q.slot.player)) else q.by_default()
            for q in self._questions
            if q.slot not in self._given
        }

    def leave_optional(self) -> None:
        """Let each player give his order ahead, without awaiting it (B28)."""
        for question in self._questions:
            if question.slot in self._given:
                self._referee.leave_open([question], self._given)
            else:
                self._referee.ask_optional(question)

    def reveal(self) -> bool:
        """Reveal both orders and return True, or else ask for those that are missing."""
        self.are_revealed = self.are_in and self._referee.reveal(self._given)
        if self.are_revealed:
            return True
        self._referee.leave_open(self._questions, self._given)
        note_missing_orders(self._referee, RESULT, self._questions, self._battle.names)
        return False

    def revealed(self, reported: Stances) -> list[Order]:
        """Return the orders that count: one that the GM overruled gives way to the reported one."""
        return [
            Order(reported[slot.player])
            if slot.player in reported and given.origin is Origin.OVERRULED
            else entry_in(given.answer, Order)
            for slot, given in self._given.items()
        ]

    def carry_out(self, reports: Sequence[Result] | None) -> None:
        """Apply both orders: recover points (B7), and pay for fortifications (B8)."""
        battle, origins = self._battle, [given.origin for given in self._given.values()]
        battle.has_reported_orders = Origin.REPORTED in origins or (
            battle.is_at_the_table and Origin.DEFAULT in origins
        )
        orders = self.revealed(self.agreed_in(reports))
        tell = partial(self._referee.tell, battle.round, about=battle.numbers)
        for n, (seat, order) in enumerate(zip(battle.seats, orders, strict=True)):
            force, lost = seat.force, seat.force.recoverable
            seat.order, seat.fortifications = order, len(order.fortifications)
            seat.units_missing = force.units_missing(order.order)
            if reports and origins[n] is not Origin.TYPED and not seat.attacks:
                seat.fortifications = reports[n].fortifications or 0
            pool_round = force.carry_out(battle.round, order.order, seat.fortifications)
            if lost:
                back = pool_round.recovered
                tell("B7", "recovered", force.name, order=order.order, recovered=back, lost=lost)
            if seat.fortifications:
                tell("B8", "fortified", force.name, spent=pool_round.spent)

    def contradictions(self, source: Slot, report: Result) -> Iterator[tuple[Finding, Settled]]:
        """Yield a finding, with the player's own order, wherever the report gives him another."""
        for slot, (given, reported) in self._differences(source, report).items():
            if given.origin is Origin.TYPED:
                column = "order" if slot.player == source.player else "opponents_order"
                own, other = (entry_in(it.answer, Order).order for it in (given, reported))
                facts = {"player": self._battle.names[slot.player], "reported": other, "own": own}
                fault = Fault("order-contradicted", column, facts, other_column="order")
                yield Finding(source, fault, slot), given

    def overruled_by(self, source: Slot, report: Result) -> Answers:
        """Return the orders as they would be settled if the GM upheld this report (B24)."""
        before = [q.slot for q in self._questions if self._referee.was_settled(q)]
        return {
            slot: given._replace(origin=Origin.OVERRULED) if given.origin.is_typed else reported
            for slot, (given, reported) in self._differences(source, report).items()
            if slot in before or slot in self._referee.transcript.settled
        }

    def offer_changes(self, source: Slot, report: Result) -> None:
        """Offer the GM a change where the report differs from a default or a reported order."""
        for slot, (given, reported) in self._differences(source, report).items():
            if not given.origin.is_typed:
                self._referee.transcript.edits.append(Edit(slot, source, given.answer, reported))

    def _differences(self, source: Slot, report: Result) -> dict[Slot, tuple[Settled, Settled]]:
        """Return each order that the report contradicts, with the one that it gives instead."""
        reported = self.reported_in(report, source.player)
        return {
            q.slot: (given, _as_reported(q, stance))
            for q in self._questions
            if (stance := reported.get(q.slot.player)) and (given := self._given.get(q.slot))
            if entry_in(given.answer, Order).order is not stance
        }


def _as_reported(question: OrderQuestion, stance: Stance) -> Settled:
    return Settled((Order(stance),), Origin.REPORTED, question.against)


def order_question(battle: Battle, own: Seat, other: Seat) -> OrderQuestion:
    force = own.force
    return OrderQuestion(
        battle.slot(ORDER, own),
        against=other.force.number,
        opponent=other.force.name,
        attack_recovers=force.recovery(Stance.ATTACK),
        defend_recovers=force.recovery(Stance.DEFEND),
        attack_wins=force.settings.attack_victory_points,
        defend_wins=force.settings.defend_victory_points,
        budget=force.fortification_budget,
        units_missing={stance: force.units_missing(stance) for stance in Stance},
        edition=force.edition,
        is_optional=battle.is_at_the_table,
    )
