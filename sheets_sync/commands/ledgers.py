"""Finding the ledger of the book that a command names."""

from contextlib import suppress

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _, speak
from sheets_sync.syncing import identity
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.sync import run
from sheets_sync.tabs.stamps import Stamps


def synced_ledger(address: str, opener: BookOpener) -> Ledger:
    """The book's campaign as it is stored, in its language. A book that has none is synced."""
    known = file.living_at(location_of(address))
    ledger = (known and file.load(known)) or run(address, SyncRequest(), opener).campaign.ledger
    speak(ledger.settings[LANGUAGE])
    return ledger


def stored_ledger(address: str, opener: BookOpener) -> Ledger:
    """With no sync, since the book may be gone. One that a restart has left goes by its id."""
    campaign = address if address in file.campaigns() else file.living_at(location_of(address))
    if campaign is None:
        with suppress(SyncError):
            stamp = Stamps(opener.open(address)).stamp
            campaign = stamp.campaign if stamp else None
    if campaign is None:
        message = _(
            "No campaign on this computer was run from that book. Give the book's name or link "
            "as it was at the last sync, even if the book is gone."
        )
        raise SyncError("no-campaign", message)
    if ledger := file.load(campaign):
        return ledger
    raise identity.no_campaign_file(campaign)
