"""Running `watch` without waiting for it."""

import pytest

from sheets_sync import SyncError
from sheets_sync.campaign.views.result import result_of
from sheets_sync.syncing import watcher
from sheets_sync.syncing.opener import BookOpener


class Script:
    """Stands in for the time module: each sleep does the next thing."""

    def __init__(self, *steps, clock=None):
        self.steps, self.clock = list(steps), clock

    def sleep(self, seconds):
        if self.clock:
            self.clock.sleep(seconds)
        if not self.steps:
            raise KeyboardInterrupt
        if step := self.steps.pop(0):
            step()


def watched(club, script, monkeypatch):
    monkeypatch.setattr(watcher, "time", script)
    outcomes = []
    with pytest.raises(KeyboardInterrupt):
        for outcome in watcher.watch(club.address, BookOpener(), 1):
            outcomes.append(outcome.code if isinstance(outcome, SyncError) else result_of(outcome))
    return outcomes
