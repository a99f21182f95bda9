"""The first of a sync's three steps, which happens all in memory."""

from collections.abc import Sequence
from itertools import product
from types import MappingProxyType
from typing import NamedTuple

from rules.submissions import BadRows, Submissions
from sheets_sync.base import clock
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.clock.notices import clock_notices, clock_problems
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.play import answers
from sheets_sync.campaign.play.offers import offer_notices, offers, typed_features
from sheets_sync.campaign.play.settling import play_on
from sheets_sync.campaign.play.setup import check_setup, take_setup
from sheets_sync.campaign.play.submissions import Precedence
from sheets_sync.forms.features import Feature, without_features
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.rows import BookRows
from sheets_sync.games.game import Game
from sheets_sync.journal.ledger import Ledger


class Inputs(NamedTuple):
    """All that people have typed for a campaign."""

    game: Game  # as Setup names it
    shared: BookRows
    order_books: answers.OrderBookRows = MappingProxyType({})
    is_stale: bool = False  # the books are out of reach, and this is what they held last

    def without(self, features: Sequence[Feature]) -> "Inputs":
        order_books = {
            location: without_features(book, features) if isinstance(book, BookRows) else book
            for location, book in self.order_books.items()
        }
        return self._replace(
            shared=without_features(self.shared, features), order_books=order_books
        )


def advance(ledger: Ledger, inputs: Inputs, request: SyncRequest) -> Campaign:
    """Add to the ledger whatever the rows, the pages and the GM settle. Nothing is saved."""
    was_started, old_revision = ledger.started, ledger.revision
    review = Review(ledger, request)
    if request.undo:
        review.undo()
    as_typed = inputs.shared, inputs.order_books
    if ledger.log and ledger.game is inputs.game:  # else nothing has been offered yet
        review.consider(offers(ledger, typed_features(ledger, *as_typed)))
    inputs = inputs.without(ledger.unaccepted(inputs.game))
    parsed = take_setup(ledger, inputs.game, inputs.shared, review)
    parsed.is_stale = inputs.is_stale
    answers.read_order_books(ledger, inputs.order_books, parsed)
    answers.read_shared_book(ledger, inputs.shared, parsed, review)
    check_setup(ledger, parsed)
    precedence = Precedence(ledger, parsed)
    parsed, now = precedence.rows, clock.now()
    replay, remarks = play_on(ledger, precedence, review, now)
    parsed.problems += clock_problems(ledger, replay, parsed, now)
    parsed.notices += clock_notices(ledger, replay, now)
    answers.note_what_is_not_read(ledger, parsed)
    # The features are looked for again, since the GM may just have accepted some.
    parsed.notices += offer_notices(ledger, list(typed_features(ledger, *as_typed)))
    if not was_started and ledger.revision == old_revision:
        ledger.drop_unsaved_log()
    return Campaign(
        ledger,
        replay,
        parsed,
        changes=review.pending_with_warnings(),
        remarks=[*review.remarks, *remarks],
        now=now,
        preview_digest=review.preview_digest,
        outcome=review.outcome,
    )


def as_settled(ledger: Ledger) -> Campaign:
    """Return the campaign as the ledger alone has it.

    Every tab counts as unreadable, so that no default or standing order settles anything new.
    """
    bad_rows = BadRows(tabs=set(product(ledger.game.form_of, ledger.names.playing)))
    parsed = ParsedInput(set(ledger.order_book_of), bad_rows=bad_rows)
    nothing = Submissions({}, bad_rows, parsed.order_book_owners)
    return Campaign(ledger, ledger.game.replay(ledger.past, nothing), parsed)
