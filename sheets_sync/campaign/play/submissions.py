"""Merging the books' rows and the pages' answers into one submission for each slot.

A page's answer names the opponent it is for. A row does not, so the first replay that reads it ties
it to an opponent, and the ledger remembers that for as long as the row is unchanged.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from rules.slots import Answer, Slot
from rules.submissions import BadRows, Submission, Submissions
from rules.transcript import Transcript
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Problem
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal import records
from sheets_sync.journal.answers import rows_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _

NOT_READ = _("this row does not count, since {setting} is on. Answer on your page, and clear it.")


class Precedence:
    """Precedence decides whether a row or a page's answer counts. The caller adds its `records`."""

    def __init__(self, ledger: Ledger, parsed: ParsedInput) -> None:
        self._ledger, self._parsed, inbox = ledger, parsed, ledger.inbox
        self._is_links_only = ledger.settings[LINKS_ONLY]
        self.pages = {  # the pages' answers that count
            slot: page
            for slot, page in inbox.answers(ledger.game).items()
            if page.answer and slot.player in ledger.names.playing
        }
        self.overriding: set[Slot] = set()  # those of them to which a row gives way
        self.corrections: set[Slot] = set()  # the rows that can only alter a settled answer
        self.records: list[records.Record] = []  # what the ledger must remember of this
        self._dropped: set[Slot] = set()
        self._notices: list[Problem] = []

        # A row that gave way is forgotten once it changes, or its old text would give way again.
        for row, old in inbox.overridden.items():
            if old and old != self._digest(row) and not parsed.bad_rows.may_be_for(row):
                self.records.append(records.Overridden(row, ""))
        rivals = {rival: slot for slot in self.pages if (rival := self._row_for(slot))}
        barred = {row for row in parsed.answers if self._is_barred(row.step, row.player)}
        for row in sorted(barred | rivals.keys()):
            self._weigh(row, rivals.get(row, row), is_barred=row in barred)
        if inbox.latest > inbox.taken:
            self.records.append(records.InboxRead(inbox.latest))

    @cached_property
    def rows(self) -> ParsedInput:
        """The books' rows that count. A barred row holds nobody up, even if it is a bad one."""
        parsed, bad = self._parsed.without(self._dropped), self._parsed.bad_rows
        bad_rows = BadRows(
            {it for it in bad.slots - self.pages.keys() if not self._is_barred(it.step, it.player)},
            {it for it in bad.unplaced if not self._is_barred(it.step, it.player)},
            {it for it in bad.tabs if not self._is_barred(*it)},
        )
        spare = {
            k: it for k, it in parsed.spare_rows.items() if it.owner or not self._is_links_only
        }
        notices = [*parsed.notices, *self._notices]
        return replace(parsed, bad_rows=bad_rows, spare_rows=spare, notices=notices)

    def _weigh(self, row: Slot, slot: Slot, *, is_barred: bool) -> None:
        """Decide between a row, which may lack its hex, and the page's answer in `slot`."""
        page, seen = self.pages.get(slot), self._digest(row)
        if seen != self._ledger.inbox.overridden.get(row):  # the row is new, or was edited
            if self._prevails(row, slot, is_barred):
                if is_barred:
                    self.corrections.add(row)
                if page:
                    self.records.append(records.Superseded(self.pages.pop(slot).number))
                return
            self.records.append(records.Overridden(row, seen))
        if is_barred and slot not in self._settled:
            message = NOT_READ.fill({"setting": LINKS_ONLY.word})
            self._notices.append(Problem("links-only", message, self._parsed.place(row)))
        self._dropped.update(self._with_parts(row))
        if page:
            self.overriding.add(slot)

    def _prevails(self, row: Slot, slot: Slot, is_barred: bool) -> bool:
        """Whether a new row counts: as a correction, or if the page's was for an old opponent."""
        if not (page := self.pages.get(slot)):
            return slot in self._settled
        if page.number > self._ledger.inbox.taken or self._only_repeats(row, slot):
            return False
        question = self._so_far.asked.get(slot)
        is_outdated = question is not None and question.against != page.against
        return slot in self._settled or (is_outdated and not is_barred)

    def _only_repeats(self, row: Slot, slot: Slot) -> bool:
        """Whether a row says what is settled, as after `restore`, while the page edits that."""
        settled = self._ledger.settled.get(slot)
        if not settled or settled.sealed or not settled.origin.is_typed:
            return False
        return self._parsed.answers[row] == settled.answer != self.pages[slot].answer

    def _is_barred(self, step: str, player: int | None) -> bool:
        """Whether Links only keeps the shared book from answering this step for this player."""
        return (
            self._is_links_only
            and step in self._ledger.game.player_steps
            and player not in self._parsed.order_book_owners
        )

    def _row_for(self, slot: Slot) -> Slot | None:
        """Return the row that answers a slot. It may leave out the hex of a player's only fight."""
        rows, bare = self._parsed.answers, slot.without_subject
        if slot in rows:
            return slot
        return bare if bare in rows and self._questions_alike[bare] <= 1 else None

    def _with_parts(self, row: Slot) -> list[Slot]:
        steps = self._ledger.game.form_of[row.step].steps
        return [row, *(row._replace(step=step.name) for step in steps if step.part_of == row.step)]

    def _digest(self, row: Slot) -> str:
        answers, parts = self._parsed.answers, self._with_parts(row)
        return "".join(row_digest(self._ledger, slot, answers.get(slot, ())) for slot in parts)

    @cached_property
    def _so_far(self) -> Transcript:
        """A replay with the GM's rows too, since his pairings aren't settled until the reveal."""
        game, rows = self._ledger.game, self._parsed.answers.items()
        by_gm = {slot: Submission(it) for slot, it in rows if slot.step not in game.player_steps}
        return game.replay(self._ledger.past, Submissions(by_gm)).transcript

    @cached_property
    def _settled(self) -> set[Slot]:
        """The settled slots that no correction has opened again, with and without their hexes."""
        slots = self._ledger.settled.keys() - {open.slot for open in self._so_far.questions}
        return slots | {slot.without_subject for slot in slots}

    @cached_property
    def _questions_alike(self) -> Counter[Slot]:
        return Counter(slot.without_subject for slot in self._so_far.asked)


def row_digest(ledger: Ledger, slot: Slot, answer: Answer) -> str:
    return digest(json.dumps(rows_of(ledger.game, slot, answer)))[:16] if answer else ""


def merge(ledger: Ledger, precedence: Precedence) -> Submissions:
    rows = precedence.rows
    by_slot = {slot: _from_row(ledger, rows, slot, it) for slot, it in rows.answers.items()}
    for slot in precedence.corrections & by_slot.keys():
        by_slot[slot] = by_slot[slot]._replace(can_only_correct=True)
    for slot, page in precedence.pages.items():
        by_slot[slot] = Submission(
            page.answer,
            page.against,
            is_from_page=True,
            overrides_row=slot in precedence.overriding,
            is_renewed=True,
        )
    return Submissions(by_slot, rows.bad_rows, rows.order_book_owners)


def _from_row(ledger: Ledger, rows: ParsedInput, slot: Slot, answer: Answer) -> Submission:
    if rows.copies.get(slot, 1) > ledger.copies.get(slot, 1):  # it was typed once more
        return Submission(answer, is_renewed=True)
    meant = ledger.opponents_meant.get(slot)
    if not (meant and meant.against and meant.digest == row_digest(ledger, slot, answer)):
        return Submission(answer)
    if meant.against == records.TOO_EARLY:
        return Submission(answer, is_early=True)
    return Submission(answer, meant.against)


def opponents_meant(ledger: Ledger, transcript: Transcript) -> Iterator[records.OpponentMeant]:
    """Yield a record for each unsettled row that is newly tied, or was tied and has changed."""
    submissions = transcript.submissions
    tied = {slot for slot, it in submissions.by_slot.items() if it.against or it.is_early}
    for slot in sorted((tied | ledger.opponents_meant.keys()) - transcript.used):
        submission = submissions.at(slot)
        if submission.is_from_page:
            continue
        old = ledger.opponents_meant.get(slot, untied := records.OpponentMeant(slot, 0, ""))
        against = records.TOO_EARLY if submission.is_early else submission.against or 0
        new = records.OpponentMeant(slot, against, row_digest(ledger, slot, submission.answer))
        if new.against and new != old:
            yield new
        elif old.against and new.digest != old.digest and not submissions.in_doubt(slot):
            yield untied


def copies_seen(
    ledger: Ledger, rows: ParsedInput, transcript: Transcript
) -> Iterator[records.Copies]:
    """Yield a record of each new copy of a row, which then renews nothing any more."""
    # While an answer is set aside, its copy must go on renewing it.
    asked_again = {slot.without_subject for slot in transcript.set_aside}
    for slot, copies in sorted(rows.copies.items()):
        if copies > ledger.copies.get(slot, 1) and slot.without_subject not in asked_again:
            yield records.Copies(slot, copies)
