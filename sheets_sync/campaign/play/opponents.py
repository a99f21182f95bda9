"""Tying each row to the opponent that its player was shown, and keeping those pairs (W1, W2).

A row does not name its opponent. But the stamp of the copy that it was typed in says how far the
Log had got, and so whom that copy showed. The ledger keeps the tie while the row is unchanged.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from rules.slots import Answer, Origin, Past, Settled, Slot
from rules.submissions import Submission
from rules.transcript import Transcript
from sheets_sync.base.home import digest
from sheets_sync.campaign import describe
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import BookRows
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.locale import Wording, _


class Shown:
    """The opponents that the books showed when this sync found them.

    `revisions` has each book's stamp. Without `may_pair_anew`, a book that is up to date needs no
    replay, since this sync's own will have the same opponents.
    """

    def __init__(self, ledger: Ledger, revisions: Mapping[str, str], may_pair_anew: bool) -> None:
        self._ledger, self._may_pair_anew = ledger, may_pair_anew
        self._latest = ledger.revision
        self._revisions = {book: it for book, it in revisions.items() if it in ledger.revisions}
        self._books = ledger.order_book_of
        self._replays: dict[str, tuple[Ledger, Transcript]] = {}

    def opponent_for(self, slot: Slot) -> int | None:
        """Return whom the row is against: its own player, if that is nobody who plays now."""
        ledger = self._ledger
        revision = self._revisions.get(self._books.get(slot.player) or SHARED_BOOK, self._latest)
        if not revision or (revision == self._latest and not self._may_pair_anew):
            return None
        if revision not in self._replays:
            then = ledger.at_revision(revision)
            self._replays[revision] = then, then.replay_settled().transcript
        then, transcript = self._replays[revision]
        if then.game is not ledger.game:
            return None
        opponent = _opponent_in(ledger, transcript, slot)
        if any(then.stand_ins[it] != ledger.stand_ins[it] for it in (slot.player, opponent)):
            return slot.player
        # Before the start, a number goes with its row when another name is typed there.
        if not opponent or ledger.names.number(then.names[slot.player]) != slot.player:
            return None
        return opponent if ledger.names.number(then.names[opponent]) == opponent else slot.player


class SettledRows:
    """The settled answers, by the slots of the rows that may give them: with a hex, or without."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._without_hex = ledger, defaultdict[Slot, list[Settled]](list)
        for slot, settled in ledger.settled.items():
            if slot.subject and slot.player:
                self._without_hex[slot.without_subject].append(settled)

    def repeats(self, slot: Slot, answer: Answer) -> bool:
        return any(answer == settled.answer for settled in self._at(slot))

    def is_public(self, slot: Slot, against: int | None) -> bool:
        """Whether the slot has a revealed answer against this opponent, or any if he is unknown."""
        return any(not it.sealed and against in (None, 0, it.against) for it in self._at(slot))

    def _at(self, slot: Slot) -> list[Settled]:
        settled = self._ledger.settled.get(slot)
        return [settled] if settled else self._without_hex.get(slot, [])


def row_digest(ledger: Ledger, slot: Slot, answer: Answer) -> str:
    return digest(json.dumps(records.rows_of(ledger.game, slot, answer)))[:16] if answer else ""


def tied_rows(ledger: Ledger, parsed: ParsedInput, shown: Shown) -> dict[Slot, Submission]:
    """Return the players' rows, each with the opponent that it is for, if he is known."""
    settled, rows = SettledRows(ledger), {}
    for slot, answer in parsed.answers.items():
        if slot.step not in ledger.game.player_steps:
            continue
        meant = ledger.opponents_meant.get(slot)
        if _is_typed_once_more(ledger, parsed, slot):
            rows[slot] = Submission(answer, shown.opponent_for(slot), is_renewed=True)
        elif meant and meant.digest == row_digest(ledger, slot, answer):
            against = max(meant.against, 0) or shown.opponent_for(slot)
            is_early = meant.is_early or meant.against == records.TOO_EARLY
            rows[slot] = Submission(answer, against, is_early=is_early, is_renewed=meant.is_renewed)
        else:  # a settled answer names its opponent itself
            against = None if settled.repeats(slot, answer) else shown.opponent_for(slot)
            rows[slot] = Submission(answer, against)
    return rows


def open_answers(ledger: Ledger, parsed: ParsedInput, shown: Shown) -> dict[Slot, int]:
    """Return the opponent of each answer that is not public yet, or 0 if it has none.

    An illegal order in an order book is left out, since it must look like a missing one.
    """
    given, settled = tied_rows(ledger, parsed, shown), SettledRows(ledger)
    for slot, page in ledger.inbox.answers(ledger.game).items():
        if page.answer:
            given[slot] = Submission(page.answer, page.against, is_from_page=True)
    found = {s: it.against or 0 for s, it in given.items() if not settled.is_public(s, it.against)}
    if parsed.order_book_owners or parsed.withdrawn:
        submissions = parsed.submissions({s: it._replace(against=None) for s, it in given.items()})
        transcript = ledger.game.replay(ledger.past, submissions).transcript
        blanks = (open.blank_cell for open in transcript.questions if open.blank_cell)
        for slot, _fault, _other in (*transcript.problems, *blanks):
            if submissions.is_private(slot) and ledger.game.is_secret(slot):
                found.pop(slot, None)
    return found


def overwritten_orders(ledger: Ledger, parsed: ParsedInput) -> Iterator[records.Overwritten]:
    """Yield a record of each unrevealed order in the shared book that is not as it was seen."""
    settled, round = SettledRows(ledger), len(ledger.rounds_ended) + 1
    for slot, seen in ledger.opponents_meant.items():
        form, answer = ledger.game.form_of.get(slot.step), parsed.answers.get(slot)
        if not (form and form.is_secret and form.leads_its_row(slot.step) and answer):
            continue
        is_private = seen.is_private or slot.player in parsed.order_book_owners
        if is_private or ledger.settings[LINKS_ONLY] or parsed.bad_rows.may_be_for(slot):
            continue
        is_changed = seen.digest not in ("", row_digest(ledger, slot, answer))
        is_told = ledger.overwritten.get(slot) == round
        if is_changed and not is_told and not settled.is_public(slot, seen.against):
            yield records.Overwritten(slot, round)


def rows_seen(
    ledger: Ledger, parsed: ParsedInput, rows: Mapping[Slot, Submission], transcript: Transcript
) -> Iterator[records.Record]:
    """Yield what the ledger must remember of the rows that this sync has left unsettled."""
    settled = SettledRows(ledger)
    for slot, row in rows.items():
        old = ledger.opponents_meant.get(slot)
        if parsed.bad_rows.may_be_for(slot) and old:
            continue
        if _is_typed_once_more(ledger, parsed, slot):
            yield records.Copies(slot, parsed.copies[slot])
        elif not old and settled.repeats(slot, row.answer):
            continue
        is_settled = settled.repeats(slot, row.answer) and not row.is_renewed
        against = row.against or transcript.submissions.at(slot).against
        new = records.OpponentMeant(
            slot,
            against or (0 if is_settled else _opponent_in(ledger, transcript, slot)),
            row_digest(ledger, slot, row.answer),
            is_early=row.is_early or transcript.submissions.at(slot).is_early,
            is_renewed=row.is_renewed,
            is_private=slot.player in parsed.order_book_owners,
        )
        if new != old:
            yield new
    for slot, old in ledger.opponents_meant.items():
        # A row that is cleared and typed again is a new one. Its digest tells if it is another.
        gone = records.OpponentMeant(slot, 0, old.digest, is_private=old.is_private)
        if slot not in rows and gone != old and not parsed.bad_rows.may_be_for(slot):
            yield gone


def _is_typed_once_more(ledger: Ledger, parsed: ParsedInput, slot: Slot) -> bool:
    return parsed.copies.get(slot, 1) > ledger.copies.get(slot, 1)


def _opponent_in(ledger: Ledger, transcript: Transcript, slot: Slot) -> int:
    """Return a row's opponent in a replay. An order during a bye waits for one, unlike a report."""
    opponent = transcript.opponent_for(slot)
    return 0 if opponent == slot.player and ledger.game.is_secret(slot) else opponent


def note_first_pairs(ledger: Ledger, book: BookRows) -> None:
    """Record the rows on Pairings that count without the GM's decision."""
    if form := ledger.game.pairings:
        parsed = ParsedInput()
        FormReader(form, ledger.context, ledger.game.faults, parsed).read(book.tabs[form])
        rows = [(slot, row_digest(ledger, slot, it)) for slot, it in parsed.answers.items()]
        ledger.add(records.FirstPairs(rows))


def keep_pairs_as_made(ledger: Ledger, as_made: Past, parsed: ParsedInput) -> None:
    """Spare a first sync the pairing that `new` has done, if it could only come out the same."""
    if ledger.game.pairings and not (ledger.first_pairs or parsed.problems):
        [step] = ledger.game.pairings.steps
        setup = [(slot, it) for slot, it in as_made.settled.items() if slot.step != step.name]
        if setup == [*ledger.settled.items()]:
            ledger.settle(as_made.settled)


def gm_rows(ledger: Ledger, parsed: ParsedInput) -> dict[Slot, Submission]:
    """Return the rows on Pairings. Any player could have typed a new one, so it is a change."""
    game, first = ledger.game, ledger.first_pairs or {}
    typed = parsed.answers_on(game.pairings) if game.pairings else {}
    is_by_hand, rows = game.is_paired_by_hand(ledger.settings), {}
    for slot, answer in typed.items():
        counts = is_by_hand or first.get(slot) == row_digest(ledger, slot, answer)
        rows[slot] = Submission(answer, can_only_correct=not counts)
    return rows


def keep_answered_pairs(ledger: Ledger, parsed: ParsedInput, answers: Mapping[Slot, int]) -> None:
    """As the campaign starts, bring back each shown pair that has an answer.

    An edit of Players may have broken it up, since no sync had seen that answer.
    """
    if not ledger.game.pairings:
        return
    [step] = ledger.game.pairings.steps
    fixed = {slot for slot, it in ledger.settled.items() if it.origin is Origin.TYPED}
    fixed |= {slot for slot, row in gm_rows(ledger, parsed).items() if not row.can_only_correct}
    pairs = []
    for slot, against in answers.items():
        if against not in (0, slot.player):
            own = Slot(slot.round, step.name, slot.player)
            entry = step.entry({"opponent": against})
            both = (own, entry), *step.twin(own, entry)
            pairs.append({its: Settled((it,), Origin.DEFAULT) for its, it in both})
    # Where two answered pairs share a player, the one that is shown now stays.
    for pair in sorted(pairs, key=lambda pair: not pair.items() <= ledger.settled.items()):
        if fixed.isdisjoint(pair):
            ledger.settle(pair)
            fixed.update(pair)


def untie_typed_pairs(
    ledger: Ledger, parsed: ParsedInput, rows: dict[Slot, Submission], answers: Mapping[Slot, int]
) -> Iterator[Wording]:
    """At a first sync, let rows mean the pair that is typed for their player. Yield remarks."""
    told = _("{battle} was shown, but the rows of {player} count for the pair that is typed.")
    typed, battles = gm_rows(ledger, parsed), {}
    opponents = {(slot.round, slot.player): it.answer[0][0] for slot, it in typed.items()}
    for slot, row in rows.items():
        if row.against and opponents.get((slot.round, slot.player), row.against) != row.against:
            rows[slot] = row._replace(against=None)
            if slot in answers and row.against != slot.player:
                battles[slot.round, slot.player] = describe.battle_title(ledger, slot, row.against)
    for (_round, player), battle in battles.items():
        yield told.fill(battle=battle, player=ledger.names[player])
