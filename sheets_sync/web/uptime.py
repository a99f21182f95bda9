"""When the pages were up, and when each player fetched his."""

from contextlib import suppress
from datetime import timedelta

from sheets_sync.base import clock
from sheets_sync.base.problems import SyncError
from sheets_sync.journal import file
from sheets_sync.journal.inbox import LONGEST_UNVISITED, UptimeInterval

HEARTBEAT = timedelta(minutes=5)


class Uptime:
    """Records when the pages are up and fetched, so that an outage closes nobody (C4)."""

    def __init__(self) -> None:
        self._intervals: dict[tuple[str, int], UptimeInterval] = {}  # by player; the server is 0

    def note(self, campaign: str, player: int = 0, *, is_last: bool = False) -> None:
        """Extend the server's interval, or a player's, once a heartbeat. A gap begins a new one."""
        start = now = clock.now()
        old = self._intervals.get((campaign, player))
        longest_gap = LONGEST_UNVISITED if player else 2 * HEARTBEAT
        if old and timedelta() <= (gap := now - old.end) < longest_gap:
            if gap < HEARTBEAT and not is_last:
                return
            start = old.start
        new = self._intervals[campaign, player] = UptimeInterval(start, now)
        with suppress(SyncError):
            if file.path_of(campaign).exists():  # a lost file must not be made anew, empty
                file.note_uptime(campaign, new, player)
