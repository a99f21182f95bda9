"""Making a league's files in the GM's Drive, so that running it again finishes a broken-off try."""

from itertools import count
from typing import TYPE_CHECKING

from sheets_sync.base import home
from sheets_sync.base.problems import SyncError
from sheets_sync.commands.new import NewLeague
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.games.game import Way
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Page
from sheets_sync.locale import Joined, _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.order_books import attempt, league_name, new_sheet
from sheets_sync.tabs.stamps import Stamps

if TYPE_CHECKING:
    from sheets_sync.books.google.drive import Role

GOOGLE = "google"  # in place of a book's address
GO_ON = _("Nothing is lost.").with_cure(
    _("The same command finishes the league, and makes no second one."),
    on_a_page=_("Sending this form again finishes the league, and makes no second one."),
)


def is_google(address: str) -> bool:
    return address.strip().lower() == GOOGLE


def new_on_google(league: NewLeague, named_sheet: str | None, opener: BookOpener) -> Ledger:
    """Make a folder, the order books and, unless the GM has named one, the league's sheet."""
    named, name = opener.open(named_sheet) if named_sheet else None, league_name(league.trial)
    drive, done, steps = opener.drive, count(1), 3 * (len(league.owners) + 1)
    opener.google.address()  # protections need it, and a faulty set-up shows before a file is made

    def write(location: str, pages: list[Page]) -> None:
        is_named = named and named.location == location
        opener.open_sheet(location).lay_out(pages, is_ours=not is_named)
        opener.count_steps(next(done), steps)

    with attempt(f"{league.fingerprint} {named and named.location}") as mark:
        stamp = named and Stamps(named).stamp
        if named and not (stamp and stamp.campaign == _campaign_id(mark, named.location)):
            league.check_room(named)
        try:
            folder = drive.folder(name, f"{mark} folder")
            sheet = named.location if named else drive.sheet(name, mark, folder)
            league.trial.id = _campaign_id(mark, sheet)
            if not (ledger := file.load(league.trial.id)):
                order_books = {}
                for player in league.owners:
                    order_books[player] = new_sheet(league.trial, player, folder, mark, opener)
                    opener.count_steps(next(done), steps)
                made = records.Folder(folder, None if named else sheet)
                ledger = league.write(sheet, made, order_books, write)
            # Sharing comes last, so that nobody ever finds a tab that is not yet protected.
            for book, role in _roles(ledger, league.way).items():
                drive.share(book, role)
                opener.count_steps(next(done), steps)
        except SyncError as error:
            where = (
                _("They are in {folder}.", folder=folder)
                if error.code == "google-sharing"
                else None
            )
            raise error.partway(Joined(" ", where, GO_ON)) from error
    opener.count_steps(steps, steps)
    return ledger


def _campaign_id(mark: str, sheet: str) -> str:
    """Return an id by which a later try knows this one's tabs and campaign file."""
    return home.digest(f"{mark} {sheet}")[:8]


def _roles(ledger: Ledger, way: Way) -> "dict[str, Role]":
    """Return what each link allows. The league's sheet is edited only if players type there."""
    roles: dict[str, Role] = dict.fromkeys(ledger.order_books, "writer")
    if ledger.made_sheet:
        takes_rows = way is not Way.ORDER_BOOKS and not ledger.settings[LINKS_ONLY]
        roles[ledger.made_sheet] = "writer" if takes_rows else "reader"
    return roles
