"""Syncing by itself, for as long as the terminal stays open."""

import time
from collections.abc import Iterator

from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.result import result_of
from sheets_sync.campaign.views.view import View
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run
from sheets_sync.syncing.watcher import Watcher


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
