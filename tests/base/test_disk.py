"""Files that a virus scanner or a sync client holds, as Windows reports them."""

import errno
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from sheets_sync import SyncError
from sheets_sync.base import disk


@pytest.fixture
def held(monkeypatch):
    """Return a function that makes the first tries at each target fail, and returns the waits."""
    waits, tries, replace = [], [], os.replace

    def arrange(times, suffix="", code=errno.EACCES, meanwhile=lambda: None):
        def refusing(source, target):
            tries.append(target)
            if str(target).endswith(suffix) and tries.count(target) <= times:
                meanwhile()
                raise OSError(code, os.strerror(code), str(source))
            replace(source, target)

        monkeypatch.setattr(os, "replace", refusing)
        monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=waits.append))
        return waits

    return arrange


@pytest.mark.parametrize("code", [errno.EACCES, errno.EBUSY])
def test_a_book_and_its_backup_are_waited_for(league, held, home, code):
    waits = held(3, code=code)
    assert (league.sync().status, "Merry" in league.text("Standings")) == (0, True)
    assert ([path.name for path in home.glob("backups/*/*")], len(waits)) == (["000001.xlsx"], 6)


def test_a_book_that_stays_held_is_left_as_it_was(league, held):
    before, waits = league.path.read_bytes(), held(99, "league.xlsx")
    with pytest.raises(SyncError, match="Close it if it is open"):
        league.sync()
    assert (league.path.read_bytes(), sum(waits) < 5) == (before, True)
    assert not list(league.path.parent.glob(".*"))


def test_a_save_that_arrives_during_the_wait_is_kept(league, held):
    held(1, "league.xlsx", meanwhile=lambda: league.type(Orders="1 | Ola | Attack"))
    assert len(league.sync().waiting) == 3
    assert league.rows("Orders")[1] == [1, "Ola", "Attack"]


def test_a_full_disk_is_not_waited_for(held):
    waits = held(1, code=errno.ENOSPC)
    with pytest.raises(OSError, match="No space"):
        disk.replace(Path("a"), Path("b"))
    assert waits == []
