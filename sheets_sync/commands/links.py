"""The links to a campaign's pages, and cards that carry them."""

from pathlib import Path

import segno
from markupsafe import Markup

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import Invitation, player_number
from sheets_sync.commands.invite import invite
from sheets_sync.commands.ledgers import synced_ledger
from sheets_sync.forms.common import NAME
from sheets_sync.journal import server_settings
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import links_of
from sheets_sync.locale import Wording, _
from sheets_sync.report.templating import render
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.order_books import how_to_share


class Handout:
    """What the GM gives out: the paths of the pages, and the books."""

    def __init__(self, ledger: Ledger) -> None:
        tokens, settings = links_of(ledger), server_settings.remembered()
        self.campaign = ledger.settings[NAME] or ledger.game.title
        self.start = settings.players_url or ""  # of every link; empty with no network
        self.league = f"/l/{tokens.league}"
        self.players = {name: f"/p/{tokens.players[n]}" for n, name in ledger.names.playing.items()}
        self.sheet, self.order_books = ledger.sheet, ledger.order_books_by_name
        self.has_pages = not settings.is_local_only

    @property
    def advice(self) -> Wording | None:
        return how_to_share(self.order_books.values())

    def on_card(self, player: str | None = None) -> str | None:
        """Return what a player's card leads to, or the league's; None if that is a page."""
        book = self.order_books.get(player, "") if player else self.sheet or ""
        return book if is_link(book) and not self.has_pages else None


def reset(ledger: Ledger, name: str, opener: BookOpener) -> tuple[Ledger, list[Wording]]:
    """Replace a player's link, and his order book on Google. Return the new ledger, and notes."""
    links_of(ledger, player := player_number(ledger.context, name))
    book = ledger.order_book_of.get(player)
    if not (book and ledger.location):
        return ledger, []
    # It is closed first, so that nothing is typed there after its rows have been read.
    if not (is_link(book) and _may_be_ours(ledger, opener) and opener.drive.stop_sharing(book)):
        note = _("The order book of {player} stays as it is. If it has leaked too, share it anew.")
        return ledger, [note.fill(player=name)]
    try:
        *_done, notes = invite(ledger.location, lambda _ledger: [Invitation(name, "")], opener)
    except SyncError as error:
        raise error.partway(_("The old order book is closed. Try again, for a new one.")) from error
    return synced_ledger(ledger.location, opener), notes


def _may_be_ours(ledger: Ledger, opener: BookOpener) -> bool:
    """Return whether the tool may have made the order books. An adopted campaign does not say."""
    from sheets_sync.books.google.sign_in import OWN_FILES

    account = opener.google.account
    return not account.email and (ledger.has_drive_files or not account.lacks(OWN_FILES))


def give_out(handout: Handout) -> None:
    """Remember the address that the links were given out with, to warn the GM if it changes."""
    if handout.start:
        server_settings.remember(given_out=handout.start)


def save_cards(handout: Handout, path: Path) -> None:
    if not handout.start and not all(map(handout.on_card, [None, *handout.players])):
        raise SyncError("no-network", next(server_settings.remembered().warnings()))
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        message = _("{file} is there already. Name a file like cards.html.", file=path.name)
        raise SyncError("file-exists", message)
    with disk.writing(path):
        disk.write_private(path, render("cards.html", handout=handout, qr=qr).encode())
    give_out(handout)


def qr(link: str) -> Markup:
    code = segno.make_qr(link, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR"))
