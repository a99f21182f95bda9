"""Settling a battle by two reports that agree, by one for both, or by the GM's decision."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic

from rules.questions import Fault, Question
from rules.referee import Referee
from rules.reports import ReportQuestion
from rules.slots import Answer, E, Origin, Settled, Slot, entry_in
from rules.transcript import Dispute, Edit, Finding

Answers = dict[Slot, Settled]


class Hearing(Generic[E]):
    """Weighs the two players' reports of one battle. Only `conclude` settles or asks anything."""

    def __init__(
        self, referee: Referee, first: ReportQuestion[E], second: ReportQuestion[E]
    ) -> None:
        self.referee, self.questions = referee, (first, second)
        self._facing = (first, second), (second, first)
        # An answer that came from the opponent's report is worked out anew in each replay.
        self._spoken_for = [own.slot for own, other in self._facing if self._had_no_say(own, other)]
        self.rows = {q.slot: row for q in self.questions if (row := self._row(q))}
        for own, other in self._facing:
            own.opponents_report = self.rows.get(other.slot)
            referee.transcript.opposite[own.slot] = other.slot
        for own in [own for own, other in self._facing if self._is_illegal(other)]:
            own.opponents_report = None  # so that it is neither confirmed, nor relied on
        self._given = {
            q.slot: answer
            for q in self.questions
            if (answer := referee.read(q, ignore_settled=q.slot in self._spoken_for))
        }
        if referee.transcript.set_aside:  # reading may have put another row in force
            self.rows = {q.slot: row for q in self.questions if (row := self._row(q))}
        self._dispute = self._disagreement(self.rows)
        self._contradicted: dict[Slot, Answer] = {}
        self._weigh()

    def _weigh(self) -> None:
        self._answers = self._settling()
        # Both reports, each completed from the other; None if the battle can't be settled.
        self.reports = self._as_they_count(self._answers) if self._answers else None

    @property
    def reporter(self) -> int | None:
        """The player whose full report settles the battle alone, if there is one."""
        answers = self._answers or {}
        return next((it.against for it in answers.values() if it.origin is Origin.REPORTED), None)

    def is_new(self, question: ReportQuestion[E]) -> bool:
        """Whether the question has a row that counts, and is not settled yet."""
        return self.counts(question) and not self._is_settled(question)

    def counts(self, question: ReportQuestion[E]) -> bool:
        """Whether the question has a legal row that is neither held as early nor overruled."""
        given = self._given.get(question.slot)
        is_held = self._is_early(question) and len(self._given) == 1
        return given is not None and given.origin is not Origin.OVERRULED and not is_held

    def full_reports(self) -> list[ReportQuestion[E]]:
        """Return the questions whose own full reports are among what would be settled."""
        answers = self._answers or {}
        return [
            q
            for q in self.questions
            if (it := answers.get(q.slot)) and it.origin in (Origin.TYPED, Origin.UPHELD)
            if q.is_full(entry_in(it.answer, q.kind))
        ]

    def contradict(self, finding: Finding, answer: Answer) -> None:
        """Note that a report disputes the `answer` in another slot, such as an order."""
        if finding.other and not self._dispute:
            self._dispute, self._contradicted = finding, {finding.other: answer}
            self._weigh()

    def conclude(
        self,
        overrules: Callable[[Slot, E], Answers] = lambda slot, report: {},
        closing: Answers | None = None,
    ) -> tuple[E, E] | None:
        """Settle the battle and return its reports, or leave its questions open.

        `overrules` gives the other answers that upholding a row would replace. `closing` is what
        closing would settle, if that is more than the reports.
        """
        referee, answers = self.referee, self._answers
        if self._dispute:
            self._open_dispute(self._dispute, overrules)
        if answers is None:
            given = {} if self._dispute else self._counting
            referee.leave_open(self.questions, given, closing or self.closing())
            return None
        referee.settle(answers)
        if any(answer.origin is Origin.OVERRULED for answer in answers.values()):
            edits = referee.transcript.edits
            edits[:] = [edit for edit in edits if not self._gives_in(edit, answers)]
        for question in self.questions:
            if answers[question.slot].origin is Origin.REPORTED and not self._dispute:
                referee.ask_optional(question)
        return self.reports

    def _gives_in(self, edit: Edit, answers: Answers) -> bool:
        """Whether an edit only brings an overruled row into line, which is no change (B24)."""
        if edit.slot not in answers or answers[edit.slot].origin is not Origin.OVERRULED:
            return False
        return self._as_they_count(answers | {edit.slot: edit.new}) == self._as_they_count(answers)

    def _had_no_say(self, own: ReportQuestion[E], other: ReportQuestion[E]) -> bool:
        """Whether a player's settled answer came from the other's report, not from himself."""
        origin, others = self.referee.origin(own), self.referee.origin(other)
        if origin is Origin.DEFAULT and others and others.is_typed:  # a full report, accepted late
            return other.is_full(entry_in(self.referee.settled[other.slot].answer, other.kind))
        return origin is Origin.REPORTED

    def _row(self, question: ReportQuestion[E]) -> E | None:
        is_spoken_for = question.slot in self._spoken_for
        return self.referee.peek(question, question.kind, ignore_settled=is_spoken_for)

    def _is_illegal(self, question: ReportQuestion[E]) -> bool:
        row = None if self.referee.was_settled(question) else self.rows.get(question.slot)
        return row is not None and not all(fault.is_blank for fault in question.faults((row,)))

    def _is_full(self, question: ReportQuestion[E]) -> bool:
        return question.slot in self._given and question.is_full(self.rows[question.slot])

    def _is_settled(self, question: Question) -> bool:
        return self._given.get(question.slot) == self.referee.settled.get(question.slot)

    def _is_early(self, own: ReportQuestion[E]) -> bool:
        return self._is_full(own) and not self._is_settled(own) and self.referee.is_early(own)

    def _has_stood(self, own: ReportQuestion[E], other: Question) -> bool:
        """Whether the `own` report had settled the battle alone before this replay."""
        return other.slot in self._spoken_for and self._is_full(own) and self._is_settled(own)

    @property
    def _counting(self) -> Answers:
        """The legal rows, but for an early full report, which waits to be renewed or confirmed."""
        early = [q.slot for q in self.questions if self._is_early(q)]
        return {slot: answer for slot, answer in self._given.items() if slot not in early}

    def _disagreement(self, rows: Mapping[Slot, E]) -> Finding | None:
        if len(rows) < 2 or any(it.origin is Origin.OVERRULED for it in self._given.values()):
            return None
        # Where one report counts already, the fault is with the other.
        own, other = self._facing[self._has_stood(*self.questions)]
        fault = own.disagreement(rows[own.slot], rows[other.slot], self._has_stood(other, own))
        if fault is None or (fault.pardonable and self._given == self._closed_as_they_are()):
            return None
        return Finding(own.slot, fault, other.slot)

    def _agreeing_edits(self) -> list[Slot]:
        """Return the slots of the edited reports, if the two agree as they now are (B21)."""
        kind, edits = self.questions[0].kind, self.referee.transcript.edits
        edited = {it.slot: entry_in(it.new.answer, kind) for it in edits if it.slot in self.rows}
        return [] if self._contradicted or self._disagreement(self.rows | edited) else [*edited]

    def _closed_as_they_are(self) -> Answers | None:
        """Return what closing would settle if it kept both rows, or None if there are not two."""
        closed = {slot: it._replace(origin=Origin.DEFAULT) for slot, it in self._given.items()}
        return closed if len(closed) == 2 else None

    def _settling(self) -> Answers | None:
        """Return what the two slots would be settled with now; None if the battle must wait."""
        # Settled reports that agree go on counting while one of them disputes an order.
        have_stood = bool(self._contradicted) and all(map(self._is_settled, self.questions))
        if len(self._given) == 2 and (have_stood or not self._dispute):
            return self._given
        for own, other in self._facing:
            is_opposed = self._dispute and (self._contradicted or not self._is_early(other))
            waits = own.needs_confirmation or is_opposed or self._may_object(other, own)
            if self._has_stood(own, other) or (
                self._is_full(own) and not self._is_early(own) and not waits
            ):
                return self._for_both(own, other, self._given[own.slot])
        return None

    def _may_object(self, other: Question, own: Question) -> bool:
        """Whether the opponent may have given a report that can't be read.

        A whole unreadable tab counts only if an undo has left the `own` report settled alone.
        """
        is_unseen = self._is_settled(own) and self.referee.submissions.in_doubt(other.slot)
        return is_unseen or self.referee.has_bad_row(other)

    def _for_both(self, own: ReportQuestion[E], other: Question, given: Settled) -> Answers:
        """Return both slots' answers as one player's full report gives them."""
        turned = own.turned(own.report(given.answer[0]))
        answers = {own.slot: given, other.slot: Settled((turned,), Origin.REPORTED, other.against)}
        return {question.slot: answers[question.slot] for question in self.questions}

    def _as_they_count(self, answers: Mapping[Slot, Settled]) -> tuple[E, E]:
        """Return the two reports among these answers, each completed from the other."""
        rows = {q.slot: q.report(answers[q.slot].answer[0]) for q in self.questions}
        for own, other in self._facing:
            if answers[own.slot].origin is Origin.OVERRULED and answers[other.slot].origin.is_typed:
                rows[own.slot] = own.filled(own.turned(rows[other.slot]), rows[own.slot])
        one, another = (
            own.completed(rows[own.slot], rows[other.slot]) for own, other in self._facing
        )
        return one, another

    def closing(self, lacking: Sequence[str] = ()) -> Answers:
        """Return what closing would settle (B20, F25).

        A lone full report stands. A missing or unfinished row mirrors the other if it can. A row
        that is only `lacking` these cells counts as finished.
        """
        if self._dispute:
            return (self._dispute.fault.pardonable and self._closed_as_they_are()) or {}
        given, mirrors = self._counting, {}
        rows = {q.slot: self.rows.get(q.slot) for q in self.questions if not self._is_early(q)}
        for q in self.questions:
            faults = [*q.faults((row,))] if (row := rows.get(q.slot)) else []
            if row and faults and all(it.is_blank and it.column in lacking for it in faults):
                given.setdefault(q.slot, Settled((row,), Origin.TYPED, q.against))
        for own, other in self._facing:
            if len(given) == 1 and own.slot in given and own.is_full(self.rows[own.slot]):
                return self._for_both(own, other, given[own.slot])
            if own.slot not in given:
                report = rows.get(other.slot)
                mirrors[own.slot] = report and own.closed_against(report, rows.get(own.slot))
        if not all(mirrors.values()):
            mirrors = {}
        return {
            q.slot: given.get(q.slot) or q.by_default(mirrors.get(q.slot)) for q in self.questions
        }

    def _open_dispute(self, finding: Finding, overrules: Callable[[Slot, E], Answers]) -> None:
        upholding = {}
        for own, other in self._facing:
            answers = self._upholding(own, other)
            reports = zip(self.questions, self._as_they_count(answers), strict=True)
            faults = [fault for q, report in reports for fault in q.faults((report,))]
            if all(fault.is_blank and fault.column != own.columns[0] for fault in faults):
                row = self.rows.get(own.slot)
                upholding[own.slot.player] = answers | (overrules(own.slot, row) if row else {})
        versions = {slot: (row,) for slot, row in self.rows.items()} | self._contradicted
        self.referee.transcript.problems.append(finding)
        first, second = (question.slot for question in self.questions)
        dispute = Dispute((first, second), finding, versions, upholding, self.reporter or 0)
        self.referee.transcript.disputes.append(dispute._replace(ended_by=self._agreeing_edits()))

    def _upholding(self, own: ReportQuestion[E], other: ReportQuestion[E]) -> Answers:
        """Return what upholding `own` settles: both rows as typed, so neither is a change (B24)."""
        answers = {
            q.slot: Settled((self.rows[q.slot],), origin, q.against)
            for q, origin in ((own, Origin.UPHELD), (other, Origin.OVERRULED))
            if q.slot in self.rows
        }
        for one, another in self._facing:
            if another.slot not in answers:
                return self._for_both(one, another, answers[one.slot])
        return answers


def note_full_reports(referee: Referee, reports: Iterable[Slot]) -> None:
    """Point out the full reports that have no battle yet, and may have the wrong round (B21)."""
    transcript = referee.transcript
    early = {*filter(referee.note_if_early, reports)} - {it.slot for it in transcript.problems}
    # Other advice on such a row would be about a battle that it may not mean.
    transcript.notices = [it for it in transcript.notices if it.slot not in early]
    for slot in sorted(early):
        referee.notice(slot, Fault("report-too-early", "round"))


def note_missing_orders(
    referee: Referee, step: str, orders: Sequence[Question], names: Mapping[int, str]
) -> None:
    """Tell whoever has reported a battle which of its `orders` are still awaited."""
    open_slots = {question.slot for question in referee.transcript.awaited}
    awaited = [names[order.slot.player] for order in orders if order.slot in open_slots]
    for order in orders if awaited else ():
        slot = order.slot._replace(step=step)
        report, old = referee.submissions.at(slot), referee.settled.get(slot)
        if old and old.answer == report.answer:
            report = report._replace(against=report.against or old.against)
        is_reported = report.answer or referee.submissions.has_bad_row(slot)
        if is_reported and report.is_for(order.against):
            referee.notice(slot, Fault("result-without-orders", "outcome", {"players": awaited}))
