"""Laying out a campaign in a new or existing book."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rules.slots import PLAYER, Fact
from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Book
from sheets_sync.books.draft import Draft
from sheets_sync.books.excel.files import make_folder
from sheets_sync.campaign.advance import Inputs, advance, as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import Invitation, SyncRequest
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.play.setup import take_setup
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms import words
from sheets_sync.forms.common import LANGUAGE
from sheets_sync.forms.context import Context, SettingValues
from sheets_sync.forms.form import Setting, Values
from sheets_sync.forms.kinds import expect_type
from sheets_sync.forms.names import Names
from sheets_sync.games.game import Game, Rows, Way
from sheets_sync.intake.rows import book_rows, shared_rows
from sheets_sync.intake.stale_save import merge
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.layout.page import Page
from sheets_sync.layout.styles import NOTE, STRONG
from sheets_sync.locale import _, current_language
from sheets_sync.syncing.commit import commit_new
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.order_books import fill, is_beside, new_path, order_book_forms, own_folder
from sheets_sync.tabs.blank_forms import (
    form_page,
    help_page,
    prefilled,
    rounds_to_prefill,
    setup_page,
)
from sheets_sync.tabs.briefing import briefing_page
from sheets_sync.tabs.notice_board import NoticeBoard
from sheets_sync.tabs.results import log_page, result_pages
from sheets_sync.tabs.stamps import Stamp, add_tabs, check_room, put_stamp, snapshot_mark
from sheets_sync.tabs.to_do import to_do_page

TOO_FEW = _("Type at least two names on {players}.", players=words.PLAYERS)
FIRST_SNAPSHOT = 1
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


class NewLeague:
    """A league that has been worked out in memory, and so is known to be playable."""

    def __init__(
        self, game: Game, rows: Rows, settings: Mapping[Setting[Fact], Fact], way: Way
    ) -> None:
        self.game, self.way = game, way
        self.context = _context_of(game, rows, settings)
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
        check_room(book, [help_page(self.game, self.way), *self._written, *self._forms])

    def template(self) -> list[Page]:
        """Return the tabs of a book for anybody to copy, which therefore has no id and no Log."""
        del self._written[-1].rows[1:]
        return self._stamped(self._written, None)

    def write(
        self,
        location: str,
        folder: records.Folder | None,
        order_books: Mapping[int, str],
        write: Callable[[str, list[Page]], None],
    ) -> Ledger:
        """Write every book, and keep what they show for the first sync to go by (W1)."""
        game, ledger, names = self.game, Ledger(), self.context.names
        ledger.id = self.trial.id
        forms = {n: order_book_forms(self.trial, n) for n in order_books}
        rows = {
            book: book_rows(Draft(forms[n]), game.player_forms, is_order_book=True)
            for n, book in order_books.items()
        }
        invitations = [Invitation(names[n], book) for n, book in order_books.items()]
        inputs = self._inputs._replace(order_books=rows)
        written, campaign = self._lay_out(ledger, inputs, invitations)
        stamp = Stamp(ledger.id, ledger.revision)
        written[0].add_gap()
        written[0].add_note(snapshot_mark(FIRST_SNAPSHOT), NOTE)
        if folder:
            ledger.add(folder)
        with file.locked(location):
            for player, book in order_books.items():
                briefing = briefing_page(campaign.seen_by(player), FIRST_SNAPSHOT)
                put_stamp(briefing, stamp)
                write(book, [briefing, *forms[player]])
            write(location, self._stamped(written, stamp))
            seen = {SHARED_BOOK: inputs.shared, **rows}.items()
            commit_new(ledger, location, [merge(name, it, 0, "", {}).snapshot for name, it in seen])
        return ledger

    def _stamped(self, written: Sequence[Page], stamp: Stamp | None) -> list[Page]:
        help = help_page(self.game, self.way)
        put_stamp(help, None)
        for page in written:
            put_stamp(page, stamp)
        return in_order([help, *written, *self._forms])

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


def new(league: NewLeague, address: str, opener: BookOpener, folder: Path | None = None) -> Ledger:
    """Add the league's tabs to a book. Its order books, if it has any, are files in the folder."""
    book = opener.open(address, create=True)
    league.check_room(book)

    def write(location: str, pages: list[Page]) -> None:
        if location == book.location:
            add_tabs(book, pages)
        else:
            fill(location, pages, opener)

    with _files_for(league, book.location, folder, opener) as (kept_in, order_books):
        return league.write(book.location, kept_in, order_books, write)


@contextmanager
def _files_for(
    league: NewLeague, shared_book: str, chosen: Path | None, opener: BookOpener
) -> Iterator[tuple[records.Folder | None, dict[int, str]]]:
    """Yield the order books' folder and paths, and remove the files again if anything fails."""
    if league.way is not Way.ORDER_BOOKS:
        yield None, {}
        return
    if chosen and is_beside(str(chosen), shared_book):
        message = _(
            "{folder} is inside the shared book's folder, so sharing that would show everybody the "
            "orders. Name another folder for the order books, or none.",
            folder=str(chosen),
        )
        raise SyncError("shared-folder", message)
    folder = location_of(str(chosen)) if chosen else own_folder(league.trial, shared_book)
    make_folder(Path(folder))
    paths: dict[int, str] = {}
    for player in league.owners:
        paths[player] = new_path(league.trial, player, folder, opener, paths.values())
    new_files = [path for path in map(Path, paths.values()) if not path.exists()]
    try:
        yield records.Folder(folder), paths
    except BaseException:
        for path in filter(Path.exists, new_files):
            disk.remove(path)
        raise


def _context_of(game: Game, rows: Rows, settings: Mapping[Setting[Fact], Fact]) -> Context:
    names = Names()
    for number, row in enumerate(rows[game.form_of[PLAYER]], start=1):
        names.add(number, str(row["name"]))
    return Context(names, SettingValues({LANGUAGE: current_language(), **settings}))


def form_pages(game: Game, context: Context, rows: Rows, way: Way) -> list[Page]:
    """Return every tab that people fill, with these rows and prefilled ones for later rounds."""
    pages, players = [setup_page(game, context)], list[Fact](context.names.playing)

    def in_turn(row: Values) -> tuple[int, int]:
        return expect_type(row["round"], int), players.index(row["player"])

    rounds = rounds_to_prefill(game, context, players=len(players))
    for form in game.shared_forms(way):
        given = rows.get(form, [])
        taken = {(row.get("round"), row.get("player")) for row in given}
        spare = prefilled(form, rounds, context.names.playing)
        spare = [row for row in spare if (row["round"], row["player"]) not in taken]
        by_round = sorted([*given, *spare], key=in_turn) if spare else given
        pages.append(form_page(form, by_round, context))
    return pages


def in_order(pages: Sequence[Page]) -> list[Page]:
    rank = {tab: n for n, tab in enumerate(FIRST_TABS)} | {words.LOG: len(FIRST_TABS) + 1}
    return sorted(pages, key=lambda page: rank.get(page.tab, len(FIRST_TABS)))
