"""Laying out a campaign in a new or existing book, or in new files in the GM's Drive."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path

from rules.slots import PLAYER, Fact
from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Book, Draft
from sheets_sync.books.excel.files import make_folder
from sheets_sync.campaign.advance import Inputs, advance, as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import Invitation, SyncRequest
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.play.setup import take_setup
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms import words
from sheets_sync.forms.common import LANGUAGE, LINKS_ONLY
from sheets_sync.forms.context import Context, Names, SettingValues
from sheets_sync.forms.form import Setting, Values
from sheets_sync.forms.kinds import expect_type
from sheets_sync.games.game import Game, Rows, Way
from sheets_sync.intake.rows import book_rows, shared_rows
from sheets_sync.intake.stale_save import merge
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import NOTE, STRONG
from sheets_sync.locale import Joined, _, current_language
from sheets_sync.syncing import order_books
from sheets_sync.syncing.commit import commit
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.tabs import blank_forms
from sheets_sync.tabs.briefing import briefing_page
from sheets_sync.tabs.notice_board import NoticeBoard
from sheets_sync.tabs.results import log_page, result_pages
from sheets_sync.tabs.stamps import Stamp, Stamps, add_tabs, check_room, put_stamp, snapshot_mark
from sheets_sync.tabs.to_do import to_do_page

GOOGLE = "google"  # in place of a book's address
GO_ON = _("Nothing is lost.").with_cure(
    _("The same command finishes the league, and makes no second one."),
    on_a_page=_("Sending this form again finishes the league, and makes no second one."),
)
TOO_FEW = _("Type at least two names on {players}.", players=words.PLAYERS)
FIRST_SNAPSHOT = 1
KEPT = records.Public, records.SecretDrawn, records.OrderBook, records.Folder  # of a new campaign
# What players need most comes first, since a phone shows few tabs at a time.
FIRST_TABS = (
    words.HELP,
    words.TO_DO,
    words.ORDERS,
    words.RESULTS,
    words.STANDINGS,
    words.MAP,
    words.BATTLES,
    words.CHRONICLE,
)
Write = Callable[[str, list[Page]], None]  # writes tabs to the book at a location


class NewLeague:
    """A league that has been worked out in memory, and so is known to be playable."""

    def __init__(
        self, game: Game, rows: Rows, settings: Mapping[Setting[Fact], Fact], way: Way
    ) -> None:
        self.game, self.way = game, way
        names = Names()
        for number, row in enumerate(rows[game.form_of[PLAYER]], start=1):
            names.add(number, str(row["name"]))
        self.context = Context(names, SettingValues({LANGUAGE: current_language(), **settings}))
        self._help = blank_forms.help_page(game, way)
        put_stamp(self._help, None)
        self._forms = form_pages(game, self.context, rows, way)
        self._inputs, self.trial = shared_rows(Draft(self._forms)), Ledger()
        self._written = self._lay_out(self.trial, self._inputs)[0]

    @property
    def owners(self) -> list[int]:
        """The players who get an order book now. With fewer than two, the first sync makes them."""
        players = [*self.context.names.playing]
        return players if self.way is Way.ORDER_BOOKS and len(players) > 1 else []

    @property
    def fingerprint(self) -> str:
        """A text that is the same whenever the same league is asked for."""
        return repr([self.way, *(page.values() for page in self._forms)])

    def check_room(self, book: Book) -> None:
        check_room(book, [self._help, *self._written, *self._forms])

    def template(self) -> list[Page]:
        """Return the tabs of a book for anybody to copy, which therefore has no id and no Log."""
        del self._written[-1].rows[1:]
        return self._stamped(self._written, None)

    def write(
        self, location: str, folder: records.Folder | None, books: Mapping[int, str], write: Write
    ) -> Ledger:
        """Write the shared book and the order `books`, and keep what they show (W1)."""
        ledger, tabs = Ledger(), self.game.player_forms
        ledger.id = self.trial.id
        forms = {n: order_books.order_book_forms(self.trial, n) for n in books}
        rows = {books[n]: book_rows(Draft(forms[n]), tabs, is_order_book=True) for n in books}
        invitations = [Invitation(self.context.names[n], book) for n, book in books.items()]
        inputs = self._inputs._replace(order_books=rows)
        written, campaign = self._lay_out(ledger, inputs, invitations)
        stamp = Stamp(ledger.id, ledger.revision)
        written[0].add_gap()
        written[0].add_note(snapshot_mark(FIRST_SNAPSHOT), NOTE)
        if folder:
            ledger.add(folder)
        with file.locked(location):
            for player, book in books.items():
                briefing = briefing_page(campaign.seen_by(player), FIRST_SNAPSHOT)
                put_stamp(briefing, stamp)
                write(book, [briefing, *forms[player]])
            write(location, self._stamped(written, stamp))
            ledger.unsaved = [line for line in ledger.unsaved if isinstance(line.record, KEPT)]
            for name, seen in {SHARED_BOOK: inputs.shared, **rows}.items():
                ledger.add_snapshot(merge(name, seen, 0, "", {}).snapshot)
            commit(ledger, location)
        return ledger

    def _stamped(self, written: Sequence[Page], stamp: Stamp | None) -> list[Page]:
        for page in written:
            put_stamp(page, stamp)
        return in_order([self._help, *written, *self._forms])

    def _lay_out(
        self, ledger: Ledger, inputs: Inputs, invitations: Sequence[Invitation] = ()
    ) -> tuple[list[Page], Campaign]:
        """Return the written tabs as the first sync will make them, and fill the ledger's Log."""
        request = SyncRequest(dry_run=True, invitations=invitations)
        if len(self.context.names.playing) < 2:  # there is nothing to show yet
            ledger.begin(inputs.game)
            take_setup(ledger, inputs.shared, Review(ledger, request, dict), is_first=True)
            ledger.add(records.LaidOut())
            to_do, campaign = NoticeBoard(words.TO_DO, _("Who"), []).page, as_settled(ledger)
            to_do.add_note(TOO_FEW, STRONG)
            return [to_do, log_page(campaign.seen_by(LEAGUE))], campaign
        try:
            campaign = advance(ledger, inputs, request)
        except SyncError as error:
            message = _("Nothing was written, since a campaign could not start from such a book:")
            raise error.reworded(message) from None
        ledger.add(records.LaidOut())
        view = campaign.seen_by(LEAGUE)
        return [to_do_page(view), *result_pages(view)], campaign


def new(league: NewLeague, address: str, opener: BookOpener, chosen: Path | None = None) -> Ledger:
    """Add the league's tabs to a book, and make its order books, in the `chosen` folder if any."""
    has_order_books = league.way is Way.ORDER_BOOKS
    if is_google(address):
        if chosen:
            message = _("On Google, order books go to your Drive.")
            raise SyncError("bad-options", message.with_cure(_("Give --order-books no folder.")))
        return _new_on_google(league, None, opener)
    if has_order_books and not chosen and order_books.goes_to_drive(address, opener):
        return _new_on_google(league, address, opener)
    book = opener.open(address, create=True)
    league.check_room(book)

    def write(location: str, pages: list[Page]) -> None:
        if location == book.location:
            add_tabs(book, pages)
        else:
            order_books.fill(location, pages, opener)

    if not has_order_books:
        return league.write(book.location, None, {}, write)
    if chosen and order_books.is_beside(str(chosen), book.location):
        message = _(
            "{folder} is inside the shared book's folder, so sharing that would show everybody the "
            "orders. Name another folder for the order books, or none.",
            folder=str(chosen),
        )
        raise SyncError("shared-folder", message)
    trial = league.trial
    folder = location_of(str(chosen)) if chosen else order_books.own_folder(trial, book.location)
    make_folder(Path(folder))
    paths: dict[int, str] = {}
    for player in league.owners:
        paths[player] = order_books.new_path(trial, player, folder, opener, paths.values())
    new_files = [path for path in map(Path, paths.values()) if not path.exists()]
    try:
        return league.write(book.location, records.Folder(folder), paths, write)
    except BaseException:
        for path in filter(Path.exists, new_files):
            disk.remove(path)
        raise


def form_pages(game: Game, context: Context, rows: Rows, way: Way) -> list[Page]:
    """Return every tab that people fill, with these rows and prefilled ones for later rounds."""
    pages, players = [blank_forms.setup_page(game, context)], list[Fact](context.names.playing)

    def in_turn(row: Values) -> tuple[int, int]:
        return expect_type(row["round"], int), players.index(row["player"])

    rounds = blank_forms.rounds_to_prefill(game, context, players=len(players))
    for form in game.shared_forms(way):
        given = rows.get(form, [])
        taken = {(row.get("round"), row.get("player")) for row in given}
        spare = blank_forms.prefilled(form, rounds, context.names.playing)
        spare = [row for row in spare if (row["round"], row["player"]) not in taken]
        by_round = sorted([*given, *spare], key=in_turn) if spare else given
        pages.append(blank_forms.form_page(form, by_round, context))
    return pages


def in_order(pages: Sequence[Page]) -> list[Page]:
    rank = {tab: n for n, tab in enumerate(FIRST_TABS)} | {words.LOG: len(FIRST_TABS) + 1}
    return sorted(pages, key=lambda page: rank.get(page.tab, len(FIRST_TABS)))


def is_google(address: str) -> bool:
    return address.strip().lower() == GOOGLE


def _new_on_google(league: NewLeague, named_sheet: str | None, opener: BookOpener) -> Ledger:
    """Make a folder, the order books and, unless the GM has named one, the league's sheet.

    Running it again finishes a try that broke off.
    """
    named, trial = opener.open(named_sheet) if named_sheet else None, league.trial
    drive, done, steps = opener.drive, count(1), 3 * (len(league.owners) + 1)
    opener.google.address()  # protections need it, and a faulty set-up shows before a file is made

    def write(location: str, pages: list[Page]) -> None:
        is_named = named and named.location == location
        opener.open_sheet(location).lay_out(pages, is_ours=not is_named)
        opener.count_steps(next(done), steps)

    with order_books.attempt(f"{league.fingerprint} {named and named.location}") as mark:
        stamp = named and Stamps(named).stamp
        if named and not (stamp and stamp.campaign == _campaign_id(mark, named.location)):
            league.check_room(named)
        try:
            folder = drive.folder(name := order_books.league_name(trial), f"{mark} folder")
            sheet = named.location if named else drive.sheet(name, mark, folder)
            trial.id = _campaign_id(mark, sheet)
            if not (ledger := file.load(trial.id)):
                books = {}
                for player in league.owners:
                    books[player] = order_books.new_sheet(trial, player, folder, mark, opener)
                    opener.count_steps(next(done), steps)
                made = records.Folder(folder, None if named else sheet)
                ledger = league.write(sheet, made, books, write)
            # Sharing comes last, so that nobody ever finds a tab that is not yet protected.
            takes_rows = league.way is not Way.ORDER_BOOKS and not ledger.settings[LINKS_ONLY]
            for book in filter(None, [*ledger.order_books, ledger.made_sheet]):
                drive.share(book, "writer" if takes_rows or book != ledger.made_sheet else "reader")
                opener.count_steps(next(done), steps)
        except SyncError as error:
            is_made = error.code == "google-sharing"
            where = _("They are in {folder}.", folder=folder) if is_made else None
            raise error.partway(Joined(" ", where, GO_ON)) from error
    opener.count_steps(steps, steps)
    return ledger


def _campaign_id(mark: str, sheet: str) -> str:
    """Return an id by which a later try knows this one's tabs and campaign file."""
    return home.digest(f"{mark} {sheet}")[:8]
