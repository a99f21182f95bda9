"""Merging the books' rows and the pages' answers into one submission for each slot.

A page's answer names the opponent it is for. A row does not, so the first replay that reads it ties
it to an opponent, and the ledger remembers that for as long as the row is unchanged.
"""

from collections.abc import Iterator

from rules.slots import Answer, Slot
from rules.submissions import Submission, Submissions
from rules.transcript import Transcript
from sheets_sync.campaign.play.precedence import Precedence, row_digest
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.records import TOO_EARLY, Copies, OpponentMeant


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
    if meant.against == TOO_EARLY:
        return Submission(answer, is_early=True)
    return Submission(answer, meant.against)


def opponents_meant(ledger: Ledger, transcript: Transcript) -> Iterator[OpponentMeant]:
    """Yield a record for each unsettled row that is newly tied, or was tied and has changed."""
    submissions = transcript.submissions
    tied = {slot for slot, it in submissions.by_slot.items() if it.against or it.is_early}
    for slot in sorted((tied | ledger.opponents_meant.keys()) - transcript.used):
        submission = submissions.at(slot)
        if submission.is_from_page:
            continue
        old = ledger.opponents_meant.get(slot, untied := OpponentMeant(slot, 0, ""))
        against = TOO_EARLY if submission.is_early else submission.against or 0
        new = OpponentMeant(slot, against, row_digest(ledger, slot, submission.answer))
        if new.against and new != old:
            yield new
        elif old.against and new.digest != old.digest and not submissions.in_doubt(slot):
            yield untied


def copies_seen(ledger: Ledger, rows: ParsedInput, transcript: Transcript) -> Iterator[Copies]:
    """Yield a record for each row typed once more, unless it is renewing a set-aside answer."""
    asked_again = {slot.without_subject for slot in transcript.set_aside}
    for slot, copies in sorted(rows.copies.items()):
        if copies > ledger.copies.get(slot, 1) and slot.without_subject not in asked_again:
            yield Copies(slot, copies)
