"""One campaign on the server: the worker that syncs it, and what its pages show meanwhile."""

import logging
import threading
import time
from collections.abc import Iterable, Mapping
from functools import partial

from rules.slots import Settled, Slot
from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.chat.poster import Poster
from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import Synced, run_for_pages, run_without_books
from sheets_sync.syncing.watcher import Watcher
from sheets_sync.web.page_cache import LONGEST_LAG, PageCache
from sheets_sync.web.uptime import Uptime

QUIET = 2  # seconds for which a file must be unchanged
TIMEOUT = 4  # seconds for which a request waits for the sync that it needs
RETRY = 5  # seconds between tries at a book that is behind; thrice that for Google
READS_PER_SHEET = 2  # requests to Google in one sync
# After these refusals another copy may be the real book, so nothing is settled till the GM chooses.
MAY_BE_A_COPY = ("log-ahead", "copy-of-book", "replaced-campaign", "campaign-lives-here")
OWN_FAULT = _("sheets-sync met a fault of its own. Please report it, with server/serve.log.")

log = logging.getLogger("sheets_sync")


class CampaignWorker:
    """The thread that syncs one campaign when a player answers, a book changes or a time comes."""

    def __init__(self, ledger: Ledger, opener: BookOpener) -> None:
        self.address = ledger.location or ""
        self.page_cache = PageCache(as_settled(ledger))
        self.trouble: SyncError | None = None
        self._opener, self._watcher = opener, Watcher(self.address, opener, QUIET)
        self._last_sent: dict[tuple[str, int], int] = {}  # inbox numbers, by campaign and player
        self._is_behind = True  # the book may lag the pages, so the worker keeps trying
        self._has_synced = self._is_stopping = False
        self._not_before = 0.0  # Google is left alone until then, after a failure
        self._seconds_a_sync = 0.0  # that the last one with the books took
        self.uptime, self._poster = Uptime(), Poster()
        self._lock = threading.Lock()  # held for a sync
        self._news = threading.Event()  # set, and replaced, after each sync
        self._wake = threading.Event()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._wake.set()
        self._worker.start()

    @property
    def id(self) -> str:
        return self.page_cache.campaign.ledger.id

    def current_id(self) -> str:
        """Return the campaign's id, or its successor's after --restart, even if not yet shown."""
        if file.location(id := self.id):
            return id
        return file.campaign_at(self.address) or file.successor(id) or id

    def current(self, player: int = 0) -> PageCache:
        """Return the pages, once they have the player's answers and what commands have settled."""

        def is_current() -> bool:
            ledger = self.page_cache.campaign.ledger
            # A campaign file that is lost has no length, and no sync would bring it back.
            has_all_records = file.length(ledger.id) in (ledger.stored, 0)
            is_replaced = not ledger.location and ledger.id != self.current_id()
            is_up_to_date = self._has_synced and has_all_records and not is_replaced
            return is_up_to_date and not self.is_behind_for(player, ledger)

        end, news = time.monotonic() + TIMEOUT, self._news
        if not is_current():
            if not self._lock.locked():
                self._wake.set()
            while news.wait(end - time.monotonic()):
                news = self._news
                if is_current():
                    break
        return self.page_cache

    def is_behind_for(self, player: int, ledger: Ledger) -> bool:
        """Return whether the player has sent an answer that this ledger has not taken."""
        return self._count_waiting([player], ledger) > 0

    def receive(self, ledger: Ledger, player: int, new: Mapping[Slot, Settled]) -> None:
        """Save a player's answers in the inbox, and wake the worker."""
        self._last_sent[ledger.id, player] = file.receive(ledger, new)
        self._wake.set()

    def carry_out(self, request: SyncRequest) -> Synced:
        """Sync with the GM's decision, on the caller's thread."""
        with self._lock:
            try:
                done = self._sync_books(request)
            except SyncError:
                self._wake.set()  # if the book is at fault, the worker notes that
                raise
        if not request.dry_run:
            self._poster.send(done.campaign)
            self._poster.wait()  # so that the remarks include any trouble with Discord
        return done

    def stop(self) -> None:
        """Stop the worker, after any sync that is under way."""
        self._is_stopping = True
        self._wake.set()
        self._worker.join()
        self._poster.thread.shutdown()  # after it has tried all the news

    def _work(self) -> None:
        while True:
            retry = RETRY * (3 if self._watcher.sheets else 1)
            is_woken = self._wake.wait(retry if self._is_behind else self._watcher.pause)
            self._wake.clear()
            try:
                self.uptime.note(self.id, is_last=self._is_stopping)
                if self._is_stopping:
                    return
                is_needed = is_woken or self._is_behind or self._poster.needs_a_sync
                if is_needed or (self._may_read() and self._watcher.look()):
                    with self._lock:
                        self._sync()
            except Exception:
                log.exception("The sync of campaign %s failed", self.id)
                self.trouble = SyncError("internal-error", OWN_FAULT, status=FAILED)
                self._is_behind = True
            self._announce()

    def _sync(self) -> None:
        try:
            if self._may_read():
                self._take_answers()
                self._poster.send(self._sync_books(SyncRequest()).campaign)
                return
        except SyncError as error:
            self._note_trouble(error)
        self._is_behind = True
        may_be_a_copy = self.trouble is not None and self.trouble.code in MAY_BE_A_COPY
        try:
            request = SyncRequest(dry_run=may_be_a_copy)
            campaign = run_without_books(self.current_id(), request, self._show)
            if not may_be_a_copy:
                self._poster.send(campaign)
        except SyncError as error:
            self._note_trouble(self.trouble or error)

    def _take_answers(self) -> None:
        """Sync without the books, which is far quicker, for as long as answers keep coming."""
        end = time.monotonic() + LONGEST_LAG
        pause_end = 0.0
        while time.monotonic() < end and self._has_seen_all_rows() and not self._is_stopping:
            self._wake.clear()
            ledger = self.page_cache.campaign.ledger
            if waiting := self._count_waiting(ledger.names.playing, ledger):
                run_without_books(self.id, SyncRequest(), partial(self._show, is_rush=waiting > 1))
                # An answer that came during a sync with the books would wait as long as this.
                pause_end = time.monotonic() + self._seconds_a_sync
            elif not self._wake.wait(pause_end - time.monotonic()):
                return

    def _count_waiting(self, players: Iterable[int], ledger: Ledger) -> int:
        """Return how many of these players have sent an answer that the ledger has not taken."""
        sent = (self._last_sent.get((ledger.id, player), 0) for player in players)
        if not (untaken := [number for number in sent if number > ledger.inbox.taken]):
            return 0
        last = file.last_inbox_number(ledger.id)  # `adopt` loses the answers beyond it
        return sum(number <= last for number in untaken)

    def _has_seen_all_rows(self) -> bool:
        """Return whether the last snapshots say all that reading the books would."""
        campaign = self.page_cache.campaign
        is_as_left = file.length(self.id) == campaign.ledger.stored and self._watcher.is_as_left
        return is_as_left and not (self._is_behind or campaign.parsed.bad_rows.tabs)

    def _sync_books(self, request: SyncRequest) -> Synced:
        self.address = file.location(self.current_id()) or self.address  # it may have moved
        start = time.thread_time()
        done = run_for_pages(self.address, request, self._opener, self._show)
        if not request.dry_run:
            self._seconds_a_sync = time.thread_time() - start
            self._watcher.note(self.address, done)
            self._is_behind = done.trouble is not None
            self._note_trouble(done.trouble)
        return done

    def _may_read(self) -> bool:
        """Return whether the books can be read without waiting for Google's quota or outage."""
        if not (sheets := self._watcher.sheets):
            return True
        has_waited = time.monotonic() >= self._not_before
        return has_waited and self._opener.google.reads.has_room_for(READS_PER_SHEET * sheets)

    def _note_trouble(self, trouble: SyncError | None) -> None:
        if str(trouble) != str(self.trouble):
            log.info("Campaign %s: %s", self.id, trouble or "synced")
        self.trouble = trouble
        self._not_before = time.monotonic() + RETRY if trouble else 0

    def _show(self, campaign: Campaign, *, is_rush: bool = False) -> None:
        self.page_cache = PageCache(campaign, self.page_cache, is_rush=is_rush)
        self._announce()

    def _announce(self) -> None:
        """Wake the requests that wait. They share no lock, or they would read the file in turn."""
        self._has_synced = True
        self._news, news = threading.Event(), self._news
        news.set()
