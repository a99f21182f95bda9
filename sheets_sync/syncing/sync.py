"""The main job, in three steps: advance the campaign in memory, commit it, publish it."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.books.book import Book, BookChanged
from sheets_sync.campaign.advance import Inputs, advance
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import DecisionNeeded, Decisions, SyncRequest
from sheets_sync.campaign.views.result import SyncResult, result_of
from sheets_sync.campaign.views.view import LEAGUE, View
from sheets_sync.chat.outbox import post_news
from sheets_sync.forms import words
from sheets_sync.forms.form import Closing
from sheets_sync.intake.shared_book import shared_rows
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import SHARED_BOOK
from sheets_sync.layout.page import Page
from sheets_sync.locale import Language, Wording, _, speaking
from sheets_sync.syncing.commit import commit, commit_shown_on_pages
from sheets_sync.syncing.identity import campaign_of
from sheets_sync.syncing.open_book import OpenBook
from sheets_sync.syncing.opener import BookOpener, location_of
from sheets_sync.syncing.order_books import OrderBooks
from sheets_sync.syncing.publish import brief, publish, write_last_briefing, written_pages
from sheets_sync.tabs.stamps import Stamp, Stamps

ATTEMPTS = 4
Show = Callable[[Campaign], None]


class Synced(NamedTuple):
    campaign: Campaign
    is_complete: bool  # every book was read and written
    next_call: datetime | None = None  # when the clock or the outbox needs another sync
    trouble: SyncError | None = None  # why the book is behind the pages

    @property
    def view(self) -> View:
        return self.campaign.seen_by(LEAGUE)


def sync(
    book: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    close: Closing | None = None,
    close_for: Sequence[str] = (),
    postpone: Sequence[str] = (),
    uphold: Sequence[str] = (),
    round: int | None = None,
    accept: Sequence[str] = (),
    reject: Sequence[str] = (),
    accept_changes: bool = False,
    republish: bool = False,
    restart: bool = False,
    moved: bool = False,
    reset_clock: bool = False,
    ignore_lock: bool = False,
    credentials: str | os.PathLike[str] | None = None,
) -> SyncResult:
    """Sync a workbook or a Google Sheet, as `sheets-sync sync` does with the same request.

    It never prompts, though in a terminal a first Google sign-in opens a browser. It raises
    `SyncError` where the command would exit with 2 or 3.
    """
    request = SyncRequest(
        dry_run=dry_run,
        close=close,
        close_for=close_for,
        postpone=postpone,
        uphold=uphold,
        round=round,
        accept=accept,
        reject=reject,
        accept_changes=accept_changes,
        republish=republish,
        restart=restart,
        moved=moved,
        reset_clock=reset_clock,
    )
    key = Path(credentials) if credentials else None
    opener = BookOpener(key, ignore_lock, may_ask=bool(sys.stdin and sys.stdin.isatty()))
    with speaking(Language.ENGLISH):
        return result_of(run(os.fspath(book), request, opener).view)


def run(address: str, request: SyncRequest, opener: BookOpener, show: Show | None = None) -> Synced:
    """The GM is asked during a dry run, which locks nothing, and the sync then takes his word.

    `show` puts the campaign on the pages as soon as it is saved. Play then goes on even if the
    book can't be written, and posting the news is left to the server.
    """
    opener.sign_in_for(address)
    try:
        done = _run(address, request, opener, show)
    except DecisionNeeded:
        word = Decisions()
        _run(address, replace(request, dry_run=True, word=word), opener, None)
        done = _run(address, replace(request, prompt=None, word=word), opener, show)
    if show or request.dry_run:
        return done
    # With the campaign unlocked, since Discord may be slow.
    calls = filter(None, [done.next_call, post_news(done.campaign)])
    return done._replace(next_call=min(calls, default=None))


def _run(address: str, request: SyncRequest, opener: BookOpener, show: Show | None) -> Synced:
    """Start again if somebody saves the book meanwhile."""
    remarks: list[Wording] = []
    # Locked before it is read, or the second of two syncs would work from a stale copy.
    with nullcontext() if request.dry_run else file.locked(location_of(address)):
        for _attempt in range(ATTEMPTS):
            try:
                return _sync_once(opener.open(address), request, opener, remarks, show)
            except BookChanged:
                request = request.carried_out()
    message = _("The book keeps being saved by somebody else. Sync again when they have finished.")
    raise SyncError("book-busy", message, status=FAILED)


def _sync_once(
    book: Book, request: SyncRequest, opener: BookOpener, remarks: list[Wording], show: Show | None
) -> Synced:
    typed, stamps = shared_rows(book), Stamps(book)
    if not (request.dry_run or show):
        book.check_writable()
    with campaign_of(book.location, stamps.stamp, request, remarks) as ledger:
        shown = stamps.stamp.revision if stamps.stamp else ""
        if not show:
            request = _without_repeat(request, ledger, shown, remarks)
        shared = OpenBook.read(SHARED_BOOK, stamps, typed.shared, ledger)
        invited = (invitation.order_book for invitation in request.invitations)
        order_books = OrderBooks([*ledger.order_books, *invited], ledger, typed.game, opener)

        campaign = advance(ledger, Inputs(typed.game, shared.merge.rows, order_books.rows), request)
        remarks += campaign.remarks
        campaign.remarks, campaign.news_from = remarks, ledger.length_at(shown)
        shared.tell_of_shared_book(campaign)
        private = order_books.by_player(ledger)
        for player, order_book in private.items():
            order_book.tell_of_order_book(campaign, player)
        if request.dry_run:
            return Synced(campaign, is_complete=False)

        # Laid out first, since a book with no room for them is refused with nothing saved.
        pages = _laid_out(campaign, stamps, shared, request.republish)
        commit(ledger, book.location, (it.merge.snapshot for it in (shared, *private.values())))

        if show:
            commit_shown_on_pages(ledger)
            show(campaign)
        trouble = None
        try:
            publish(shared, pages, ledger)
        except SyncError as error:
            if not show:
                raise
            trouble = error
        are_all_briefed = _brief_all(campaign, order_books, private)
        return Synced(campaign, are_all_briefed and not trouble, campaign.next_call, trouble)


def _laid_out(campaign: Campaign, stamps: Stamps, shared: OpenBook, republish: bool) -> list[Page]:
    ledger = campaign.ledger
    pages = written_pages(campaign, stamps, shared.merge.snapshot.number)
    stamp, ours = Stamp(ledger.id, ledger.revision), bool(ledger.published) or republish
    campaign.narration.problems.extend(stamps.fit(pages, stamp, ours=ours))
    return pages


def _brief_all(
    campaign: Campaign, order_books: OrderBooks, private: Mapping[int, OpenBook]
) -> bool:
    """Whether every player who has an order book got his briefing."""
    ledger = campaign.ledger
    for order_book in order_books.given_up(ledger):
        write_last_briefing(order_book, ledger)
    briefed = [brief(campaign, player, order_book) for player, order_book in private.items()]
    return sum(briefed) == sum(map(bool, ledger.order_book_of.values()))


def _without_repeat(
    request: SyncRequest, ledger: Ledger, shown: str, remarks: list[Wording]
) -> SyncRequest:
    """A word of the GM's that is run again after a failure must not take the next step too."""
    # The stamp alone won't do: a write too large for one request may have broken off after it.
    arrived = min(ledger.length_at(shown), ledger.length_at(ledger.published))
    unpublished = [line.record for line in ledger.log[arrived:]]
    acts = (record.act for record in unpublished if isinstance(record, records.Answered))
    is_repeat = not request.acts.isdisjoint(map(ledger.acts.get, acts))
    undone = any(isinstance(record, records.Undone) for record in unpublished)
    if is_repeat or (request.undo and undone):
        message = _(
            "Your last word had not reached the book, so this one was not carried out. "
            "Look at {to_do}, and repeat it if you mean to.",
            to_do=words.TO_DO,
        )
        remarks.append(message)
        return request.without_acts()
    return request
