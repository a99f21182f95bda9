"""When a campaign's pages could be reached, so that nobody is closed for an outage (C4)."""

from contextlib import suppress
from datetime import timedelta

from sheets_sync.base import clock
from sheets_sync.base.problems import SyncError
from sheets_sync.journal import file
from sheets_sync.journal.inbox import UptimeInterval

HEARTBEAT = timedelta(minutes=5)


class Uptime:
    def __init__(self) -> None:
        self._interval: UptimeInterval | None = None

    def note(self, campaign: str, *, is_last: bool) -> None:
        """Once a heartbeat. A gap, as after sleep, begins a new spell."""
        start = now = clock.now()
        if self._interval and timedelta() <= (gap := now - self._interval.end) < 2 * HEARTBEAT:
            if gap < HEARTBEAT and not is_last:
                return
            start = self._interval.start
        self._interval = UptimeInterval(start, now)
        with suppress(SyncError):
            if file.path_of(campaign).exists():  # else it is lost, and must look so
                file.note_uptime(campaign, self._interval)
