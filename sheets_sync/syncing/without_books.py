"""A sync for when the books are out of reach: the pages' answers, with the rows seen last."""

from sheets_sync.campaign.advance import Inputs, advance, as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.forms.common import LANGUAGE, SETUP
from sheets_sync.forms.rows import BookRows
from sheets_sync.intake.stale_save import last_seen
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.locale import Wording, _, speak
from sheets_sync.syncing.commit import commit_shown_on_pages
from sheets_sync.syncing.identity import no_campaign_file
from sheets_sync.syncing.sync import Show


def run_without_books(id: str, request: SyncRequest, show: Show) -> Campaign:
    with file.locked(id):
        if not (ledger := file.load(id)):
            raise no_campaign_file(id)
        speak(ledger.settings[LANGUAGE])
        if SHARED_BOOK not in ledger.snapshots:  # no sync has read it since it was adopted
            show(campaign := as_settled(ledger))
            return campaign
        campaign = advance(ledger, _last_seen(ledger), request)
        if not request.dry_run:
            file.commit(ledger)
            commit_shown_on_pages(ledger)
        show(campaign)
        return campaign


def _last_seen(ledger: Ledger) -> Inputs:
    game, seen = ledger.game, ledger.snapshots
    order_books: dict[str, BookRows | Wording] = {
        book: last_seen(game.player_forms, seen[book]) if book in seen else _("It is out of reach.")
        for book in ledger.order_books
    }
    shared = last_seen([SETUP, *game.all_forms], seen[SHARED_BOOK])
    return Inputs(game, shared, order_books, is_stale=True)
