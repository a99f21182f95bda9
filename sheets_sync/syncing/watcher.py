"""Syncing by itself: once the books have changed and then been quiet, or a time is due."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sheets_sync.base import clock
from sheets_sync.base.problems import SyncError
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import result_of
from sheets_sync.campaign.views.view import View
from sheets_sync.chat.outbox import OUTBOX
from sheets_sync.forms import words
from sheets_sync.forms.words import titles_of
from sheets_sync.journal import file
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import Synced, run

SECONDS_A_SHEET = 6  # a look costs 2 reads a sheet, so looking uses a third of Google's quota
SHORTEST_GOOGLE_PAUSE = 30  # seconds between looks


class Watcher:
    def __init__(self, address: str, opener: BookOpener, quiet: float) -> None:
        self._books, self._opener, self._quiet = [address], opener, quiet
        self._campaign: str | None = None
        self._seen: list[object] | None = None  # the fingerprints at the last look
        self._synced: list[object] | None = None  # and at the last complete sync
        self._left: list[object] | None = None  # the files' alone, after that sync wrote them
        self._next_sync: datetime | None = None

    @property
    def sheets(self) -> int:
        return sum(map(is_link, self._books))

    @property
    def pause(self) -> float:
        """The seconds to wait between looks."""
        for_google = max(SHORTEST_GOOGLE_PAUSE, SECONDS_A_SHEET * self.sheets) if self.sheets else 0
        return max(self._quiet, for_google)

    @property
    def is_as_left(self) -> bool:
        """Whether the books are files that nobody has saved since the last sync."""
        return self._left is not None and self._left == [*map(self._fingerprint, self._books)]

    def look(self) -> bool:
        """Look at the books, and return whether it is time for a sync."""
        last = self._seen
        self._seen = [*map(self._fingerprint, self._books), self._campaign_fingerprint()]
        # By the wall clock at each look, since a computer's sleep stops every timer.
        is_due = self._next_sync is not None and clock.now() >= self._next_sync
        return last is None or self._seen == last != self._synced or is_due

    def note(self, address: str, done: Synced) -> None:
        ledger = done.campaign.ledger
        self._next_sync = done.next_sync_at
        self._books, self._campaign = [address, *ledger.order_books], ledger.id
        # What was seen before the sync: an edit made during it still counts as new.
        self._synced = self._seen if done.is_complete else None
        are_files = done.is_complete and not self.sheets
        self._left = [*map(self._fingerprint, self._books)] if are_files else None

    def _campaign_fingerprint(self) -> object:
        """Return what another command may have changed, and the hour, since To do counts days."""
        with suppress(SyncError):
            if campaign := self._campaign:
                webhook = (outbox := OUTBOX.read(campaign)) and outbox.address
                return file.length(campaign), webhook, f"{clock.now():%Y-%m-%d %H}"
        return None

    def _fingerprint(self, address: str) -> object:
        """Return a value that changes when the book does, or None while it can't be read."""
        with suppress(SyncError, OSError):
            if not is_link(address):
                status = Path(address).expanduser().stat()
                return status.st_mtime_ns, status.st_size
            book = self._opener.open_known(address)
            written = {title for tab in words.WRITTEN_TABS for title in titles_of(tab, book.titles)}
            return {title: title in written or list(book.rows(title)) for title in book.titles}
        return None


def watch(address: str, opener: BookOpener, quiet: float) -> Iterator[View | SyncError]:
    """Sync for ever, accepting no changes. Yield each view or error that differs from the last."""
    watcher = Watcher(address, opener, quiet)
    last_news: object = None
    while True:
        if watcher.look():
            outcome: View | SyncError
            try:
                watcher.note(address, done := run(address, SyncRequest(), opener))
                outcome = done.view
                news: object = result_of(outcome)
            except SyncError as error:
                outcome, news = error, str(error)
            if news != last_news:
                last_news = news
                yield outcome
        time.sleep(watcher.pause)
