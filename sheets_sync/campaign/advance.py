"""The first of a sync's three steps, which happens all in memory."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from types import MappingProxyType
from typing import NamedTuple

from rules.dice import keyed_die
from rules.slots import Origin, Settled, Slot
from rules.transcript import Transcript
from sheets_sync.base import clock
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Problem, SyncError, condensed
from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.clock import Clock
from sheets_sync.campaign.gm.changes import Change, changes_of
from sheets_sync.campaign.gm.edits import gm_edits
from sheets_sync.campaign.gm.effects import outcome_of, what_follows
from sheets_sync.campaign.gm.interventions import Intervention, close, postpone, uphold
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.gm.review import MOVED_ON, Review
from sheets_sync.campaign.play import books, opponents, setup
from sheets_sync.campaign.play.invitations import RowsOfPlayer, take_invitations
from sheets_sync.campaign.play.offers import Offers
from sheets_sync.campaign.play.submissions import Precedence
from sheets_sync.campaign.views.result import standing_json
from sheets_sync.forms.common import DICE_SEED
from sheets_sync.forms.features import without_features
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.rows import BookRows
from sheets_sync.forms.setup_reader import unusable
from sheets_sync.games.game import Game, Replay
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger, new_secret
from sheets_sync.locale import Wording, _


class Inputs(NamedTuple):
    """All that people have typed for a campaign."""

    game: Game  # as Setup names it
    shared: BookRows
    order_books: books.OrderBookRows = MappingProxyType({})
    is_stale: bool = False  # the books are out of reach, and this is what they held last
    revisions: Mapping[str, str] = MappingProxyType({})  # in each book's stamp, by its location
    last_seen: Callable[[], BookRows] | None = None  # the shared book's rows at the last sync
    rows_of_player: RowsOfPlayer | None = None
    problems: Sequence[Problem] = ()  # with the setting Rules, whose value in force counts


def advance(ledger: Ledger, inputs: Inputs, request: SyncRequest) -> Campaign:
    """Add to the ledger whatever the rows, the pages and the GM settle. Nothing is saved."""
    is_known = bool(ledger.log) and ledger.game is inputs.game
    is_first, was_started = ledger.is_new or not is_known, ledger.started
    as_made = ledger.past if is_known and ledger.is_new else None
    shown = opponents.Shown(ledger, inputs.revisions, request.may_pair_anew or not was_started)

    @cache
    def open_answers() -> dict[Slot, int]:
        parsed = books.read_answers(ledger, inputs.shared, inputs.order_books, ParsedInput())
        return opponents.open_answers(ledger, parsed, shown)

    if not is_known:
        ledger.begin(inputs.game)
    elif not (is_first or was_started) and open_answers():
        ledger.add(records.Started())

    review = Review(ledger, request, open_answers)
    if request.undo:
        review.undo()
    if is_known:  # else nothing has been offered yet
        review.consider(Offers(ledger, inputs.shared, inputs.order_books).all)
    parsed = _take_gm_tabs(ledger, inputs, review, is_first, takes_all=not is_known)
    if as_made:
        opponents.keep_pairs_as_made(ledger, as_made, parsed)
    rows = opponents.tied_rows(ledger, parsed, shown)
    remarks: list[Wording] = condensed(setup.edits_since(ledger, as_made)) if as_made else []
    if not was_started and (given := opponents.open_answers(ledger, parsed, shown)):
        if not ledger.started:
            ledger.add(records.Started())
        opponents.keep_answered_pairs(ledger, parsed, given)
        if is_first:
            remarks += opponents.untie_typed_pairs(ledger, parsed, rows, given)

    ledger.add(*opponents.overwritten_orders(ledger, parsed))
    precedence = Precedence(ledger, parsed, rows | opponents.gm_rows(ledger, parsed), review)
    play = _Play(precedence, review)
    replay = play.play_on()
    ledger.add(*opponents.rows_seen(ledger, parsed, rows, replay.transcript))
    open_answers.cache_clear()  # play has settled some

    parsed = precedence.parsed
    parsed.problems += [*inputs.problems, *play.clock.problems()]
    parsed.notices += [*precedence.notices(), *play.clock.notices()]
    last_seen = inputs.last_seen or (lambda: inputs.shared)
    parsed.notices += books.missing_places(ledger, parsed, replay.transcript, last_seen)
    books.note_what_is_not_read(ledger, parsed)
    offers = Offers(ledger, inputs.shared, inputs.order_books)  # the GM may have accepted some
    parsed.notices += offers.notices()
    if ledger.first_setup and not ledger.started:
        parsed.notices += setup.edits_since(ledger, ledger.first_setup)
    return Campaign(
        ledger,
        replay,
        parsed,
        changes=review.pending_with_warnings(),
        rejected=[*review.acceptable, *offers.rejected],
        remarks=[*review.remarks, *remarks, *play.remarks],
        now=play.now,
        preview_digest=play.preview_digest,
        outcome=play.outcome,
    )


def as_settled(ledger: Ledger) -> Campaign:
    """Return the campaign as the ledger alone has it."""
    replay = ledger.replay_settled()
    bad_rows = replay.transcript.submissions.bad_rows
    return Campaign(ledger, replay, ParsedInput(set(ledger.order_book_of), bad_rows=bad_rows))


def _take_gm_tabs(
    ledger: Ledger, inputs: Inputs, review: Review, is_first: bool, *, takes_all: bool
) -> ParsedInput:
    """Parse all rows, and take in the GM's. With `takes_all`, none of them is a change (W2)."""
    book = without_features(inputs.shared, ledger.unaccepted(inputs.game))
    parsed = setup.take_setup(ledger, book, review, is_first=is_first)
    parsed.is_stale = inputs.is_stale
    take_invitations(ledger, review.request, book, inputs.rows_of_player)
    books.read_answers(ledger, inputs.shared, inputs.order_books, parsed)
    typed = books.rulings_and_dice(ledger, parsed)
    if takes_all:
        ledger.settle({edit.slot: edit.new for edit in gm_edits(ledger, typed)})
    review.take_gm_rows(typed, parsed)
    if problems := setup.setup_problems(ledger, parsed):
        raise unusable(problems)
    if is_first:
        opponents.note_first_pairs(ledger, book)
    elif ledger.first_pairs is None:  # an earlier release counted every row that it saw
        opponents.note_first_pairs(ledger, inputs.last_seen() if inputs.last_seen else book)
    return parsed


class _Play:
    """The replays of one sync. Each decision that settles something calls for another."""

    def __init__(self, precedence: Precedence, review: Review) -> None:
        self._ledger, self._precedence, self._review = review.ledger, precedence, review
        self._submissions, self._request = precedence.submissions, review.request
        self._secret = self._ledger.secret or new_secret()  # a reopened campaign needs a new one
        self.now = clock.now()
        self.remarks: list[Wording] = []
        self.outcome: Replay | None = None  # the preview of closing, postponing or upholding
        self._ordered_in: set[int] = set()  # the rounds in which this sync revealed an order
        self._has_displaced = False
        self._play()

    @property
    def clock(self) -> Clock:
        """The clock as things stand, since the GM may have changed its terms."""
        return Clock(self._ledger, self.replay, self._precedence.parsed, self.now)

    def play_on(self) -> Replay:
        """Settle all that can be settled, and return the last replay."""
        ledger, review, request = self._ledger, self._review, self._request
        self._apply_decisions()
        ledger.add(*self.clock.ticks(is_reset=request.reset_clock))
        overdue = self.clock.overdue()
        if not request.dry_run:
            ledger.add(*self.clock.lapses(overdue))
        intervention = self.clock.intervention(overdue, request.dry_run)
        if intervention.answers or intervention.released:
            self._carry_out(intervention)
            self._keep()
        # Replay once more after a correction, so that the next sync finds nothing to settle.
        is_corrected = self.transcript.edits or review.accepted
        if self._has_displaced or (self.transcript.settled and is_corrected):
            self._play()
            self._keep()
        review.leave_pending([*self._changes(), *self._precedence.changes()])
        if not request.dry_run:
            ledger.add(*self.clock.openings())
            ledger.add(*self.clock.timings(review.reopened))
            ledger.add(*self.clock.grace())
            ledger.add(*self.clock.reminders())
        if ledger.started:
            self._compare_rounds()
        return self.replay

    def _apply_decisions(self) -> None:
        """Carry out the GM's decisions on changes, and then to uphold, postpone and close."""
        ledger, review, request = self._ledger, self._review, self._request
        while review.consider(self._changes()):
            self._play()
        review.check_ids()
        previewed: list[object] = [review.first_revision]
        flags = {uphold: request.uphold, postpone: request.postpone, close: request.close}
        # Each acts on what the one before left, and is undone alone.
        for intervene in (it for it, is_asked in flags.items() if is_asked):
            self._keep()
            intervention = intervene(request, ledger, self.transcript)
            if request.dry_run or request.expected_digest:
                self.outcome = outcome_of(ledger, intervention.answers, self._submissions)
                previewed += sorted(intervention.answers.items()), self.outcome.transcript.held_back
            self._carry_out(intervention)
        decided = [change.digest for change in (*review.accepted, *review.rejected)]
        self.preview_digest = digest(repr([previewed, decided]))
        if request.expected_digest not in (None, self.preview_digest):
            raise SyncError(
                MOVED_ON, _("The campaign has moved on meanwhile, so nothing was done.")
            )
        if request.dry_run and (decided or self.outcome or request.undo):
            self.remarks += what_follows(ledger, self.outcome or self.replay)
        self._keep()

    def _play(self) -> None:
        ledger = self._ledger
        seed = ledger.settings[DICE_SEED] or self._secret
        dice = None if self._request.dry_run else partial(keyed_die, seed)
        self.replay = ledger.game.replay(ledger.past, self._submissions, dice)
        self.transcript: Transcript = self.replay.transcript

    def _keep(self) -> None:
        """Add to the ledger what the last replay settled."""
        ledger, new = self._ledger, self.transcript.settled
        rolled = any(settled.origin is Origin.ROLLED for settled in new.values())
        if ledger.secret is None and (rolled or not self.replay.state.finished):
            ledger.commit_to(self._secret)
        for slot, settled in new.items():
            old = ledger.settled.get(slot)
            displaces = old is not None and old != settled and not (old.sealed or settled.sealed)
            self._has_displaced |= displaces
            self._keep_opponent(slot, settled)
            if ledger.game.is_secret(slot):
                self._ordered_in.add(slot.round)
            # What takes the place of an answer that an acceptance displaced is undone with it.
            ledger.settle({slot: settled}, self._review.act if displaces else 0)
        # Before the start an edit begins the Log again, and the secret must outlast that.
        if self.replay.state.finished and ledger.secret and ledger.started:
            ledger.add(records.SecretShown(ledger.secret))
        # An order is early for a result that is now settled, which no later replay could tell.
        by_slot = self._submissions.by_slot
        for slot, submission in self.transcript.submissions.by_slot.items():
            if submission.is_early and ledger.game.is_secret(slot):
                by_slot[slot] = by_slot[slot]._replace(is_early=True)

    def _keep_opponent(self, slot: Slot, new: Settled) -> None:
        """Tie a row to its old opponent, if the settled answer that named him gives way (W1)."""
        old, by_slot = self._ledger.settled.get(slot), self._submissions.by_slot
        if not old or old.against == new.against or old.answer == new.answer:
            return
        for source in {slot, slot.without_subject} & by_slot.keys():
            if by_slot[source].answer == old.answer and not by_slot[source].is_renewed:
                by_slot[source] = by_slot[source]._replace(against=old.against)

    def _carry_out(self, intervention: Intervention) -> None:
        self.remarks.extend(intervention.remarks)
        if not self._request.dry_run:
            number = self._ledger.acts_ever + 1
            for slot, settled in intervention.answers.items():
                self._keep_opponent(slot, settled)
            self._ledger.settle(intervention.answers, number, intervention.act, intervention.time)
            for slot in self._precedence.release(intervention.released):
                self._submissions.by_slot[slot] = self._precedence.submissions.at(slot)
        self._play()

    def _changes(self) -> list[Change]:
        return changes_of(self._ledger, self.transcript.edits, self._precedence.parsed)

    def _compare_rounds(self) -> None:
        """Store finished rounds' standings, and say if they moved with no act or late order."""
        ledger = self._ledger
        for round, standings in enumerate(self.replay.position.by_round[1:], start=1):
            rows = [list(standing_json(standing).values()) for standing in standings]
            stored = ledger.rounds_ended.get(round)
            if stored and stored.acts == ledger.acts_ever:
                if stored.rows == [row[: len(stored.rows[0])] for row in rows]:
                    continue
                if round not in self._ordered_in:
                    ledger.add(records.Replayed(round))
                    self.remarks.append(describe.replayed_text(ledger, round))
            ledger.add(records.RoundEnded(round, ledger.acts_ever, rows))
