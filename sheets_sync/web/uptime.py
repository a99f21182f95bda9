"""Recording when a campaign's pages are up, so that the clock closes nobody for an outage (C4)."""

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
        """Extend the interval of uptime, once a heartbeat. A gap, as of sleep, begins a new one."""
        start = now = clock.now()
        if self._interval and timedelta() <= (gap := now - self._interval.end) < 2 * HEARTBEAT:
            if gap < HEARTBEAT and not is_last:
                return
            start = self._interval.start
        self._interval = UptimeInterval(start, now)
        with suppress(SyncError):
            if file.path_of(campaign).exists():  # a lost file must not be made anew, empty
                file.note_uptime(campaign, self._interval)
