"""Secret orders that a report may give in their player's place (F30)."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.questions import Fault, Question
from rules.referee import Referee
from rules.slots import Answer, Entry, Fact, Origin, Settled, Slot
from rules.transcript import Dispute, Edit, Finding


class Reported(NamedTuple):
    """An order, as a report gives it."""

    order: Entry
    value: Fact  # what the report says
    column: str  # and in which cell
    question: Question  # which the report answers
    row: Entry


class ReportableOrder:
    """One player's order: his own, or else the one that a report gives, or else a standing one.

    While a report `is_expected` to give it, but does not count yet, no standing order answers.
    """

    def __init__(
        self, referee: Referee, question: Question, reported: Reported | None, *, is_expected: bool
    ) -> None:
        self.question, self.reported = question, reported
        question.is_in_a_report = reported is not None
        own = referee.read(question, secret=True)
        if own and own.origin is Origin.STANDING and not referee.was_settled(question):
            own = None if reported or is_expected else own
            is_open = True
        else:
            # What came from a report is worked out anew, so that it follows a correction.
            is_open = (
                own.origin is Origin.REPORTED if own else referee.counts_as_unanswered(question)
            )
        self.given = self.as_reported if is_open and reported and not is_expected else own

    @property
    def as_reported(self) -> Settled:
        assert self.reported
        return Settled((self.reported.order,), Origin.REPORTED, self.question.against)

    @property
    def entry(self) -> Entry | None:
        """The order that counts. One that the GM overruled gives way to the reported one."""
        if self.given and self.reported and self.given.origin is Origin.OVERRULED:
            return self.reported.order
        return self.given.answer[0] if self.given else None

    @property
    def own_value(self) -> Fact:
        """What the order that counts says in place of the report's value."""
        assert self.reported and self.entry
        return self.entry[self.reported.order.index(self.reported.value)]


def compare_with_reports(referee: Referee, orders: Sequence[ReportableOrder]) -> bool:
    """Compare one fight's revealed orders with its reports. Return whether none is disputed.

    A report that differs from a player's own order is a dispute. If it differs from a default or
    a standing order, it is a change for the GM.
    """
    versions: dict[Slot, Answer] = {}
    upholding: dict[int, dict[Slot, Settled]] = {}
    findings = []
    for order in orders:
        given, reported, slot = order.given, order.reported, order.question.slot
        if not (given and reported) or order.own_value == reported.value:
            continue
        source, opponent = reported.question.slot, reported.question.against
        if not given.origin.is_typed:
            referee.transcript.edits.append(Edit(slot, source, given.answer, order.as_reported))
        elif given.origin is Origin.TYPED:
            versions |= {source: (reported.row,), slot: given.answer}
            for player, origin in (source.player, Origin.OVERRULED), (opponent, Origin.UPHELD):
                upholding.setdefault(player, {})[slot] = given._replace(origin=origin)
            facts = {"reported": reported.value, "own": order.own_value}
            fault = Fault("order-contradicted", reported.column, facts, other_column="order")
            findings.append(Finding(source, fault, slot))
    if findings:
        first = findings[0]
        other = next(player for player in upholding if player != first.slot.player)
        slots = first.slot, first.slot._replace(player=other)
        referee.transcript.problems.append(first)
        referee.transcript.disputes.append(Dispute(slots, first, versions, upholding, 0))
    return not findings
