"""The referee fetches answers and dice for a game's rules, and keeps the transcript."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import Enum

from rules import slots
from rules.dice import Die, RolledByHand, roll_name
from rules.hexes import Hex
from rules.questions import Fault, Question
from rules.slots import Answer, E, Fact, Origin, Past, Player, Settled, Slot, entries_in, entry_in
from rules.submissions import Submission, Submissions
from rules.transcript import Edit, Event, Finding, OpenQuestion, Status, Transcript

Dice = Callable[[Slot], int]
Players = Callable[[Question], Answer]  # imagined ones, who may also leave a question unanswered


class NotRolled(Exception):
    """A dry run has come to a die that nobody has rolled yet."""


class Referee:
    """A Referee serves one replay. If `dice` is None, it reveals and rolls nothing new.

    A question's "source" is the slot at which its answer was submitted. That is the question's own
    slot, or the same without its hex, where a row may leave the hex out. Imagined `players` answer
    each question as it is asked, so that one replay plays a whole season.
    """

    def __init__(
        self,
        past: Past,
        submissions: Submissions,
        dice: Dice | None,
        players: Players | None = None,
    ) -> None:
        self.settled, self.edition = past.settled, past.edition
        # A copy, since the replay marks the rows that came too early.
        self.submissions = replace(submissions, by_slot=dict(submissions.by_slot))
        self.transcript = Transcript(self.submissions)
        self._past, self._dice, self._players = past, dice, players
        self._has_standing_orders = any(slot.round == slots.EVERY for slot in submissions.by_slot)
        self._consulted: dict[Slot, Question | None] = {}  # each source, with what asked for it
        self._blank_cells: dict[Slot, Finding] = {}
        self._secret_edits: dict[Slot, Edit] = {}  # held back until their slots are revealed

    def players(self, kind: type[E]) -> list[tuple[Slot, E]]:
        """Return the players in the order of their rows. A slot's `nth` is the player's number."""
        return [(slot, entry_in(self.settled[slot].answer, kind)) for slot in self._past.players()]

    def in_force(self, step: str, kind: type[E]) -> list[tuple[Slot, E]]:
        """Return the GM's settled entries for a step, in the order in which he made them."""
        made = sorted(slot for slot in self.settled if slot.step == step)
        return [(s, entry) for s in made for entry in entries_in(self.settled[s].answer, kind)]

    def rows(self, step: str, kind: type[E]) -> list[tuple[Slot, E]]:
        """Return all that is submitted for a one-entry step, whether or not the rules ask."""
        answers = self.submissions.of_step(step).items()
        return [(slot, entry_in(answer, kind)) for slot, answer in answers]

    def was_settled(self, question: Question) -> bool:
        """Whether the question had an answer before this replay, and for the same opponent."""
        old = self.settled.get(question.slot)
        return old is not None and old.against == question.against

    def origin(self, question: Question) -> Origin | None:
        """Return the origin of the answer that the question had before this replay, if any."""
        return self.settled[question.slot].origin if self.was_settled(question) else None

    def peek(self, question: Question, kind: type[E], *, ignore_settled: bool = False) -> E | None:
        """Return the entry that `read` would look at, without checking or using it."""
        source, old = self._source(question), self.settled.get(question.slot)
        if old and self._is_in_force(question) and not ignore_settled:
            answer = old.answer
        elif old and old.against != question.against and self._only_repeats(source, old):
            return None
        else:
            answer = self._answer_for(question, source)
        return entry_in(answer, kind) if answer else None

    def read(
        self, question: Question, *, secret: bool = False, ignore_settled: bool = False
    ) -> Settled | None:
        """Return the settled answer if it still stands, or else the submitted one if it is legal.

        This settles nothing: the caller does. An edit of a `secret` answer waits for its reveal.
        """
        slot, source = question.slot, self._source(question)
        submission, answer = self.submissions.at(source), self._answer_for(question, source)
        new = Settled(answer, Origin.TYPED, question.against)
        old = None if ignore_settled else self.settled.get(slot)
        if old and self._still_fits(question, old):
            if answer != old.answer and not set(answer) <= set(old.answer):
                self._propose(question, Edit(slot, source, old.answer, new), old, secret)
            return old
        if not submission.is_for(question.against):
            self.transcript.set_aside.append(slot)
            return None
        if not old and answer and source != slot and not secret:
            old = self._settled_for_another_hex(source)
        if old:
            self.transcript.set_aside.append(slot)
        if not answer or submission.can_only_correct:
            return None if self.submissions.in_doubt(source) else self._standing_order(question)
        if not self._is_legal(question, source, answer):
            return None
        if old and self._only_repeats(source, old):
            # The row was written for another battle. The GM may accept it for this one, unless
            # it is a private order, which the proposal would show to the league.
            if not (secret and self.submissions.is_private(slot)):
                self.transcript.edits.append(Edit(slot, source, old.answer, new))
            return None
        return new

    def offer(self, question: Question) -> None:
        """Put a row to the GM at once, unless `read` has compared it with a settled answer."""
        slot = question.slot
        answer, old = self._answer_at(slot), self.settled.get(slot, Settled(()))
        if not ((old.answer and slot in self._consulted) or set(answer) <= set(old.answer)):
            edit = Edit(slot, slot, old.answer, Settled(answer))
            self._propose(question, edit, old, secret=False)

    def take_optional(self, question: Question, kind: type[E]) -> E | None:
        """Read and settle an answer that counts as soon as it is given, and is never awaited."""
        if not (given := self.read(question)):
            return None
        self.settle({question.slot: given})
        return entry_in(given.answer, kind)

    def counts_as_unanswered(self, question: Question) -> bool:
        """Whether a question that has no legal answer is to be treated as not answered at all.

        A private answer that is illegal must look to the league just like a missing one. A
        standing order is no answer.
        """
        slot = self._source(question)
        if self.submissions.is_private(slot) and not self.submissions.at(slot).is_held:
            return not self.submissions.bad_rows.has_tab_of(slot)
        return not (slot in self.submissions or self.submissions.in_doubt(slot))

    def has_any_answer(self, question: Question) -> bool:
        """Whether anything is given for the question, be it illegal, unreadable or standing."""
        given = self.submissions
        return any(slot in given or given.in_doubt(slot) for slot in _sources(question))

    def has_bad_row(self, question: Question) -> bool:
        return self.submissions.has_bad_row(self._source(question))

    def is_early(self, question: Question) -> bool:
        """Whether the question's row is unchanged since a sync saw it, too soon to be asked."""
        return self.submissions.at(self._source(question)).is_early

    def note_as_early(self, slot: Slot) -> None:
        """Mark the slot's row as early. A page's answer never is: a page has only open forms."""
        if slot in self.submissions and not self.submissions.at(slot).is_from_page:
            self.submissions.by_slot[slot] = self.submissions.at(slot)._replace(is_early=True)

    def tie(self, slot: Slot, opponent: int) -> None:
        """Tie the slot's row to the opponent whom its own cells point to."""
        self.submissions.by_slot[slot] = self.submissions.at(slot)._replace(against=opponent)

    def note_if_early(self, source: Slot) -> bool:
        """Mark a full report whose battle is not known yet. Return whether it came too early."""
        question = self._consulted.get(source)
        if question and (question.slot in self.transcript.settled or self._is_in_force(question)):
            return False
        if not question and self.submissions.at(source).against is None:
            self.note_as_early(source)
        return self.submissions.at(source).is_early

    def settle(self, answers: Mapping[Slot, Settled]) -> None:
        for slot, answer in answers.items():
            if self.settled.get(slot) != answer:
                self.transcript.settled[slot] = answer
            self.transcript.trail.append(slot)

    def reveal(self, answers: Mapping[Slot, Settled], *, sealed: bool = False) -> bool:
        """Settle secret orders, or return False in a dry run. `sealed` keeps them secret."""
        to_settle = {}
        for slot, answer in answers.items():
            public = self.settled.get(slot) == answer and not answer.sealed
            to_settle[slot] = answer._replace(sealed=sealed and not public)
        if self._dice is None and any(self.settled.get(s) != a for s, a in to_settle.items()):
            self.transcript.held_back = True
            return False
        self.settle(to_settle)
        if not sealed:
            self.transcript.edits += filter(None, map(self._secret_edits.get, answers))
        return True

    def secret_orders(
        self,
        questions: Sequence[Question],
        *,
        needs_an_answer: bool = False,
        optional: Sequence[Question] = (),
    ) -> list[Answer] | None:
        """Reveal everybody's orders together and return them, or None while any is awaited.

        With `needs_an_answer` somebody must answer himself, or standing orders would play for ever.
        Nobody is awaited for the `optional` ones among the questions. Their defaults are
        returned, but not settled, so an order that comes later still counts.
        """
        given = {q.slot: answer for q in questions if (answer := self.read(q, secret=True))}
        standing = sum(answer.origin is Origin.STANDING for answer in given.values())
        if needs_an_answer and standing == len(questions):
            given = {slot: it for slot, it in given.items() if it == self.settled.get(slot)}
        left_out = {q.slot: q for q in optional if q.slot not in given}
        if len(given) + len(left_out) == len(questions) and self.reveal(given):
            return [(given.get(q.slot) or q.by_default()).answer for q in questions]
        self.leave_open([q for q in questions if q.slot not in left_out], given)
        for question in left_out.values():
            self.ask_optional(question)
        return None

    def leave_open(
        self,
        questions: Sequence[Question],
        given: Mapping[Slot, Settled],
        closing: Mapping[Slot, Settled] | None = None,
    ) -> None:
        """Await the questions that have no `given` answer.

        `closing` is what closing any of them would settle. Without it, each gets its default.
        """
        for question in questions:
            slot = question.slot
            if slot not in given:
                default = {slot: question.by_default()} if question.default else {}
                closes_to = default if closing is None else closing
                self._open(question, Status.AWAITED, closes_to)
            elif given[slot] != self.settled.get(slot):
                self._open(question, Status.ANSWERED, {})

    def ask_optional(self, question: Question) -> None:
        """Open a question that may be answered, but holds nothing up."""
        self._open(question, Status.OPTIONAL, {})

    def postpone(self, round: int, players: Sequence[int]) -> None:
        """Mark these players' open questions of a round as postponed."""
        self.transcript.questions = [
            it._replace(is_postponed=True)
            if it.slot.round == round and it.slot.player in players
            else it
            for it in self.transcript.questions
        ]

    def roll(
        self,
        round: int,
        roll: Enum,
        player: int,
        hex: Hex | None = None,
        *,
        nth: int = 1,
        hex_optional: bool = False,
    ) -> int:
        """Return the GM's die if he gave one, else the die rolled before, else a new one."""
        for name in [roll_name(roll, hex), *([roll_name(roll)] if hex_optional else [])]:
            by_hand = Slot(round, slots.HAND_DICE, player, name)
            if given := self.settled.get(by_hand):
                self._consulted[by_hand] = None
                row = given.answer[0]
                assert isinstance(row, RolledByHand)
                if nth <= len(row.dice) and (value := row.dice[nth - 1]):
                    self.transcript.trail.append(by_hand)
                    return value
        slot = Slot(round, slots.ROLL, player, roll_name(roll, hex), nth)
        if not (die := self.settled.get(slot)):
            if self._dice is None:
                self.transcript.held_back = True
                raise NotRolled
            die = Settled((Die(self._dice(slot)),), Origin.ROLLED)
        self.settle({slot: die})
        return entry_in(die.answer, Die).value

    def tell(
        self, round: int, rule: str, code: str, *players: str, about: Sequence[int], **facts: Fact
    ) -> Event:
        """Record an event that the whole league may see."""
        self.transcript.trail.append(event := Event(round, rule, code, players, facts, about))
        return event

    def confide(
        self, round: int, rule: str, code: str, *, to: Player, about: int, **facts: Fact
    ) -> None:
        """Tell one player something of another's sealed order."""
        self.transcript.trail.append(Event(round, rule, code, [to.name], facts, [about], to.number))

    def refuse(self, slot: Slot, fault: Fault, other: Slot | None = None) -> None:
        self.transcript.problems.append(Finding(slot, fault, other))

    def notice(self, slot: Slot, fault: Fault) -> None:
        self.transcript.notices.append(Finding(slot, fault))

    def unread(self, step: str) -> list[Slot]:
        """Return the slots of a step that have an answer for which the rules never asked."""
        given = self.settled if step == slots.HAND_DICE else self.submissions.by_slot
        return [slot for slot in given if slot.step == step and slot not in self._consulted]

    def _open(self, question: Question, status: Status, closing: Mapping[Slot, Settled]) -> None:
        blank = self._blank_cells.get(question.slot) if status is Status.AWAITED else None
        held = next((it for it in _sources(question) if self.submissions.at(it).is_held), None)
        open = OpenQuestion(question, status, {} if held else closing, blank, held=held)
        self.transcript.questions.append(open)

    def _source(self, question: Question) -> Slot:
        """Return the question's source, and note that the question was asked."""
        source = question.slot
        if self._players and self.transcript.asked.get(source) is not question:
            is_open = not (source in self.submissions or self.was_settled(question))
            if is_open and not question.is_in_a_report and (answer := self._players(question)):
                self.submissions.by_slot[source] = Submission(answer)
        if question.hex_optional and not (
            source in self.submissions or source in self.submissions.bad_rows.slots
        ):
            source = source.without_subject
        self._consulted[source] = self.transcript.asked[question.slot] = question
        return source

    def _answer_at(self, source: Slot) -> Answer:
        return () if self.submissions.in_doubt(source) else self.submissions.at(source).answer

    def _answer_for(self, question: Question, source: Slot) -> Answer:
        """Return the submitted answer, unless it was given against another opponent."""
        given = self.submissions.by_slot.get(source)
        return self._answer_at(source) if given and given.is_for(question.against) else ()

    def _only_repeats(self, source: Slot, old: Settled) -> bool:
        """Whether the submission is still the row from which the `old` answer was settled."""
        given = self.submissions.at(source)
        return given.answer == old.answer and not old.sealed and not given.is_renewed

    def _is_in_force(self, question: Question) -> bool:
        return self.was_settled(question) and question.slot not in self.transcript.set_aside

    def _standing_order(self, question: Question) -> Settled | None:
        """Return what a standing order answers for a player with no row for the round (F28)."""
        if not self._has_standing_orders:
            return None
        every = question.slot._replace(round=slots.EVERY)
        source = every if every in self.submissions else every.without_subject
        answer = tuple(map(question.under_standing_order, self._answer_at(source)))
        is_legal = answer and self._is_legal(question, source, answer)
        return Settled(answer, Origin.STANDING, question.against) if is_legal else None

    def _settled_for_another_hex(self, source: Slot) -> Settled | None:
        """Return what a row without a hex has settled already, for a hex it no longer means."""
        answer = self.submissions.at(source).answer
        alike = ((slot, old) for slot, old in self.settled.items() if old.answer == answer)
        return next((old for slot, old in alike if slot.without_subject == source), None)

    def _propose(self, question: Question, edit: Edit, old: Settled, secret: bool) -> None:
        """Put an edit of a settled answer to the GM, if it is legal."""
        if old.origin is Origin.DEFAULT and (faults := list(question.faults(edit.new.answer))):
            self.notice(edit.source, Fault("too-late", faults[0].column))
        elif not self._is_legal(question, edit.source, edit.new.answer):
            return
        elif secret:
            self._secret_edits[question.slot] = edit
        else:
            self.transcript.edits.append(edit)

    def _still_fits(self, question: Question, old: Settled) -> bool:
        """Whether a settled answer still fits. A fault that does not void it gets a notice."""
        is_by_the_gm = old.origin in (Origin.DEFAULT, Origin.UPHELD, Origin.OVERRULED)
        faults = [] if is_by_the_gm else list(question.faults(old.answer))
        if old.against != question.against or any(not fault.pardonable for fault in faults):
            return False
        if faults and not faults[0].is_blank and not old.sealed:
            self.notice(question.slot, faults[0])
        return True

    def _is_legal(self, question: Question, source: Slot, answer: Answer) -> bool:
        """Whether the answer has no fault. A blank cell is awaited; any other is a problem."""
        faults = list(question.faults(answer))
        for fault in faults:
            if fault.is_blank:
                self._blank_cells.setdefault(question.slot, Finding(source, fault))
            elif fault.is_notice:
                self.notice(source, fault)
            else:
                self.refuse(source, fault)
        return not faults


def _sources(question: Question) -> list[Slot]:
    """Return the question's slot, and those of the standing orders that may answer it."""
    every = question.slot._replace(round=slots.EVERY)
    return [question.slot, every, every.without_subject]
