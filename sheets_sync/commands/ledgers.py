"""Finding this computer's campaigns, and the ledger of the book that a command names."""

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _, set_language
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.sync import run
from sheets_sync.tabs.stamps import Stamps


def campaign_at(address: str) -> str | None:
    return file.campaign_at(location_of(address))


def check_campaign_file(campaign: str) -> None:
    if not file.location(campaign):
        file.require(campaign)


def stored_campaigns() -> tuple[dict[str, str], list[SyncError]]:
    """Return each campaign's book by its id, and the errors of files too damaged to name one."""
    books, errors = file.locations(), []
    for campaign in file.campaigns():
        try:
            if campaign not in books:
                file.load(campaign)
        except SyncError as error:
            errors.append(error)
    return books, errors


def is_unfinished(campaign: str) -> bool:
    """Return whether a campaign goes on. One whose book went before its first sync does not."""
    if not (ledger := file.load(campaign)):
        return False
    if ledger.is_new:
        return not ledger.has_lost_its_book
    return not ledger.replay_settled().state.finished


def synced_ledger(address: str, opener: BookOpener) -> Ledger:
    """Return the book's stored ledger, syncing it if it never was, and switch to its language."""
    if not (ledger := file.load(campaign_at(address))) or ledger.is_new:
        ledger = run(address, SyncRequest(), opener).campaign.ledger
    set_language(ledger.language)
    return ledger


def stored_ledger(address: str, opener: BookOpener) -> Ledger:
    """Return a ledger with no sync, since the book may be gone. `address` may be an id."""
    campaign = address if address in file.campaigns() else campaign_at(address)
    if campaign is None:
        try:
            stamp = Stamps(opener.open(address)).stamp
            campaign = stamp.campaign if stamp else None
        except SyncError as error:
            if error.code in ("not-a-workbook", "encrypted-or-old", "strict-workbook"):
                raise
    if campaign is None:
        message = _(
            "No campaign on this computer was run from that book. Give the book's name or link "
            "as it was at the last sync, even if the book is gone."
        )
        raise SyncError("no-campaign", message)
    return file.require(campaign)


def to_invite_again(ledger: Ledger) -> list[Wording]:
    """Return a note on the players whose order books this computer does not know, if any."""
    lacking = [ledger.names[player] for player, book in ledger.order_book_of.items() if not book]
    note = _("Invite these players to an order book again: {players}.", players=lacking)
    return [note] if lacking else []
