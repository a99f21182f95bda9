"""A sync has three steps: advance the campaign in memory, commit it, and publish it.

`run` and `run_for_pages` take those steps, which are methods of `Books`.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sheets_sync.base.disk import same_location
from sheets_sync.base.problems import FAILED, Problem, SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.books.links import is_link
from sheets_sync.campaign.advance import Inputs, advance, as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import DecisionNeeded, Decisions, SyncRequest
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.chat.outbox import post_news
from sheets_sync.forms import words
from sheets_sync.forms.common import SETUP
from sheets_sync.forms.rows import BookRows
from sheets_sync.intake.rows import check_shared_book, shared_rows
from sheets_sync.intake.stale_save import last_seen
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import LINKS
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.locale import Joined, Wording, _, set_language
from sheets_sync.syncing.commit import commit, commit_order_book, commit_shown_on_pages
from sheets_sync.syncing.identity import campaign_of
from sheets_sync.syncing.open_book import LOST, OpenBook, open_order_book, order_book_rows
from sheets_sync.syncing.opener import BookOpener, location_of, side_by_side
from sheets_sync.syncing.order_books import folder_for, make_order_book
from sheets_sync.syncing.publish import lay_out, publish, write_briefings, write_last_briefing
from sheets_sync.syncing.roster import Roster
from sheets_sync.tabs.stamps import Stamp, Stamps

ATTEMPTS = 4
IN_THE_BIN = _("It is in the bin of the GM's Google Drive. Restore it there, within 30 days.")
OUT_OF_REACH = _("It is out of reach.")
Show = Callable[[Campaign], None]  # puts a campaign on the server's pages
Steps = Callable[["Books", SyncRequest], "Synced"]


class Synced(NamedTuple):
    campaign: Campaign
    is_complete: bool = False  # every book was read and written
    next_sync_at: datetime | None = None  # when the clock or the outbox needs another sync
    trouble: SyncError | None = None  # why the shared book is behind the pages
    changed_files: Sequence[str] = ()  # the order books that are files, if their Briefing changed

    @property
    def view(self) -> View:
        return self.campaign.seen_by(LEAGUE)


class OrderBooksMade(Exception):
    """Players have joined and were given order books, so the sync must start again to read them."""


class Books:
    """A campaign's shared book and order books, each opened once to be read and then written."""

    def __init__(
        self, stamps: Stamps, ledger: Ledger, opener: BookOpener, remarks: list[Wording]
    ) -> None:
        self.stamps, self.ledger, self.opener = stamps, ledger, opener
        self.remarks = remarks  # for the GM, including those of this sync's earlier attempts
        self.revision = stamps.stamp.revision if stamps.stamp else ""
        self._inputs = shared_rows(stamps.book, ledger)  # before a stale save is merged
        self._order_books: dict[str, OpenBook] = {}  # those that could be read, by location

    def advance(self, request: SyncRequest) -> Campaign:
        ledger, game, rows = self.ledger, self._inputs.game, self._inputs.shared
        is_cure = request.republish or request.moved
        self._shared = OpenBook(SHARED_BOOK, self.stamps, rows, ledger, may_be_old=is_cure)
        if request.restart:
            self._shared.merge = self._shared.merge.as_shown(rows)
        for name, location in request.invitations:  # the book goes on where his last one left off
            for snapshot in ledger.snapshots_of(ledger.names.number(name) or 0).values():
                ledger.add_snapshot(snapshot._replace(book=location))
        invited = [invitation.order_book for invitation in request.invitations]
        inputs = self._with_order_books([*ledger.order_books, *invited])
        books = {SHARED_BOOK: self._shared, **self._order_books}.items()
        seen = ledger.snapshots.get(SHARED_BOOK)
        inputs = inputs._replace(
            shared=self._shared.merge.rows,
            rows_of_player=partial(order_book_rows, ledger, opener=self.opener),
            revisions={name: it.stamps.stamp.revision for name, it in books if it.stamps.stamp},
            last_seen=partial(last_seen, game.all_forms, seen) if seen else None,
        )
        ledger.has_links = LINKS.read(ledger.id) is not None
        self._roster = Roster(ledger, any(map(rows.tabs.get, game.player_forms)))
        campaign = advance(ledger, inputs, request)
        self.remarks += campaign.remarks
        campaign.remarks, campaign.news_from = self.remarks, ledger.length_at(self.revision)
        self._shared.add_shared_book_notices(campaign)
        for player, order_book in self._by_player().items():
            order_book.add_order_book_notices(campaign, player)
        return campaign

    def commit(self, campaign: Campaign, request: SyncRequest) -> None:
        """Lay out the tabs first, so that a book with no room is refused with nothing saved."""
        ledger, stamps = self.ledger, self.stamps
        self._pages, last_change = lay_out(campaign, stamps, self._shared.merge.snapshot.number)
        stamp = Stamp(ledger.id, ledger.revision)
        ours = bool(ledger.published) or request.republish
        campaign.narration.problems.extend(stamps.fit(self._pages, stamp, ours=ours))
        for book in self._shared, *self._by_player().values():
            ledger.add_snapshot(book.merge.snapshot)
        commit(ledger, stamps.book.location, last_change)
        if sum(map(self._give_order_book, self._roster.owed_a_book(ledger))):
            self._retire_order_books()  # now, since the next attempt will not open them
            raise OrderBooksMade

    def publish(self) -> None:
        publish(self._shared, self._pages, self.ledger)

    def publish_briefings(self, campaign: Campaign) -> tuple[bool, list[str]]:
        self._retire_order_books()
        return write_briefings(campaign, self._by_player())

    def _with_order_books(self, locations: Sequence[str]) -> Inputs:
        """Read the order books, with as few requests to Google as will do."""
        ledger, opener, inputs, shared = self.ledger, self.opener, self._inputs, self.stamps.book
        if sheets := [*filter(is_link, locations)]:
            opener.progress(_("Reading the order books on Google…"))
            with suppress(SyncError):  # each book will report it
                opener.sign_in_for(sheets[0], is_ours=ledger.has_drive_files)
        in_the_bin: set[str] = set()
        try:
            in_the_bin.update(opener.drive.in_the_bin() if ledger.has_drive_files else ())
        except SyncError as error:
            remark = _("Drive's bin could not be checked for the league's sheets. {reason}")
            self.remarks.append(remark.fill(reason=error.wording))
        if shared.location in in_the_bin:
            problem = Problem("in-the-bin", Joined(": ", _("Shared book"), IN_THE_BIN))
            inputs = inputs._replace(problems=[*inputs.problems, problem])
        is_polish = words.SETUP.polish in shared.titles  # forms keep their first language
        tabs = (form.tab for form in inputs.game.player_forms)
        titles = [str(words.BRIEFING), *(tab.polish if is_polish else tab.english for tab in tabs)]
        read = partial(open_order_book, ledger, inputs.game, opener=opener, titles=titles)
        unreadable: dict[str, Wording] = {}
        for location, book in side_by_side(read, {it: it for it in locations}).items():
            if isinstance(book, SyncError):
                unreadable[location] = LOST.get(book.code) or book.wording
            elif location in in_the_bin:  # where the tool can open it, but its player can't
                unreadable[location] = IN_THE_BIN
            else:
                self._order_books[location] = book
        rows = {location: book.merge.rows for location, book in self._order_books.items()}
        return inputs._replace(order_books={**unreadable, **rows})

    def _retire_order_books(self) -> None:
        """Say in each book that was withdrawn or replaced, or has no owner, that it is not read."""
        for location, book in self._order_books.items():
            if not any(same_location(it, location) for it in self.ledger.order_book_of.values()):
                write_last_briefing(book.stamps, self.ledger)

    def _give_order_book(self, player: int) -> bool:
        """Make an order book for a player who has joined, and return whether that went well."""
        ledger, name = self.ledger, self.ledger.names[player]
        try:
            folder = folder_for(ledger, self.stamps.book.location, self.opener)
            book, notes = make_order_book(ledger, player, folder, None, self.opener)
        except SyncError as error:
            remark = _("No order book could be made for {player}. {reason}", player=name)
            remark = remark.fill(reason=error.wording)
            self.remarks.append(remark.with_cure(_("Then give him one with sheets-sync invite.")))
            return False
        commit_order_book(ledger, player, book, folder)
        remark = _("{player} has a new order book, to be given to nobody else.", player=name)
        self.remarks.append(remark.with_cure(_("See sheets-sync links."), _("See Share.")))
        self.remarks += notes
        return True

    def _by_player(self) -> dict[int, OpenBook]:
        owned, books = self.ledger.order_book_of.items(), self._order_books
        return {player: books[location] for player, location in owned if location in books}


def run(address: str, request: SyncRequest, opener: BookOpener) -> Synced:
    """Sync for a command, and post the news. A book known to be unwritable settles nothing."""

    def steps(books: Books, request: SyncRequest) -> Synced:
        if not request.dry_run:
            books.stamps.book.check_writable()
        campaign = books.advance(_without_repeat(request, books))
        if request.dry_run:
            return Synced(campaign)
        books.commit(campaign, request)
        books.publish()
        is_complete, changed_files = books.publish_briefings(campaign)
        return Synced(campaign, is_complete, campaign.next_sync_at, None, changed_files)

    try:
        done = _with_books(steps, address, request, opener)
    except DecisionNeeded:
        # The GM is asked during a dry run, which locks nothing.
        decisions = Decisions()
        run(address, replace(request, dry_run=True, decisions=decisions), opener)
        return run(address, replace(request, dialogue=None, decisions=decisions), opener)
    if request.dry_run:
        return done
    retry_at = post_news(done.campaign)  # with the campaign unlocked, since Discord may be slow
    next_sync_at = min(filter(None, [done.next_sync_at, retry_at]), default=None)
    return done._replace(next_sync_at=next_sync_at)


def run_for_pages(
    address: str, request: SyncRequest, opener: BookOpener, show: Show = lambda campaign: None
) -> Synced:
    """Sync for the server, which posts the news itself. `show` comes before any book's write."""

    def steps(books: Books, request: SyncRequest) -> Synced:
        campaign = books.advance(request)
        if request.dry_run:
            return Synced(campaign)
        books.commit(campaign, request)
        commit_shown_on_pages(campaign.ledger)
        show(campaign)
        trouble = None
        try:
            books.publish()
        except SyncError as error:
            trouble = error
        is_complete = books.publish_briefings(campaign)[0] and not trouble
        return Synced(campaign, is_complete, campaign.next_sync_at, trouble)

    return _with_books(steps, address, request, opener)


def run_without_books(id: str, request: SyncRequest, show: Show) -> Campaign:
    """Sync for the server while the books are out of reach."""
    with file.locked(id):
        ledger = file.require(id)
        set_language(ledger.language)
        campaign = _advance_without_books(ledger, request)
        if not request.dry_run:
            file.commit(ledger)
            commit_shown_on_pages(ledger)
        show(campaign)
        return campaign


def _with_books(steps: Steps, address: str, request: SyncRequest, opener: BookOpener) -> Synced:
    """Lock and read the book, and take the steps. Start again if somebody saves it meanwhile."""
    opener.sign_in_for(address)
    remarks: list[Wording] = []
    # Locked before it is read, or the second of two syncs would work from a stale copy.
    with nullcontext() if request.dry_run else file.locked(location_of(address)):
        for _attempt in range(ATTEMPTS):
            with suppress(BookChanged, OrderBooksMade):
                book = opener.open(address)
                check_shared_book(book)
                with campaign_of(stamps := Stamps(book), request, remarks) as ledger:
                    return steps(Books(stamps, ledger, opener, remarks), request)
            request = request.for_retry()
    message = _("The book keeps being saved by somebody else. Sync again when they have finished.")
    raise SyncError("book-busy", message, status=FAILED)


def _without_repeat(request: SyncRequest, books: Books) -> SyncRequest:
    """Drop a decision that the GM repeats after a failed write, lest it settle the next step."""
    ledger = books.ledger
    # The stamp alone won't do: a write too large for one request may have broken off after it.
    arrived = min(ledger.length_at(books.revision), ledger.length_at(ledger.published))
    unpublished = [line.record for line in ledger.log[arrived:]]
    acts = (record.act for record in unpublished if isinstance(record, records.Answered))
    is_repeat = not request.acts.isdisjoint(map(ledger.acts.get, acts))
    undone = any(isinstance(record, records.Undone) for record in unpublished)
    if is_repeat or (request.undo and undone):
        message = _(
            "Your last decision had not reached the book, so this one was not carried out. "
            "Look at {to_do}, and repeat it if you mean to.",
            to_do=words.TO_DO,
        )
        books.remarks.append(message)
        return request.without_acts()
    return request


def _advance_without_books(ledger: Ledger, request: SyncRequest) -> Campaign:
    """Advance on the rows that the last sync saw."""
    game, seen = ledger.game, ledger.snapshots
    if SHARED_BOOK not in seen:  # no sync has read the book since the campaign was adopted
        return as_settled(ledger)
    shared = last_seen([SETUP, *game.all_forms], seen[SHARED_BOOK])
    order_books: dict[str, BookRows | Wording] = {
        book: last_seen(game.player_forms, seen[book]) if book in seen else OUT_OF_REACH
        for book in ledger.order_books
    }
    ledger.has_links = LINKS.read(ledger.id) is not None
    return advance(ledger, Inputs(game, shared, order_books, is_stale=True), request)
