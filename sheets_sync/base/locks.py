"""A lock between processes and threads, which is released even if its holder is killed.

It is a transaction on an empty database: SQLite locks on every system, and is loaded anyway.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sheets_sync.base import home

ATTEMPT_TIMEOUT = 0.05  # seconds; short, because Ctrl-C can't interrupt an attempt


class LockHeld(sqlite3.OperationalError):
    """Another process or thread still held the lock when the timeout ran out."""

    sqlite_errorcode = sqlite3.SQLITE_BUSY


@contextmanager
def lock(name: str, timeout: float) -> Iterator[None]:
    path = home.folder("locks") / f"{home.digest(name)[:16]}.lock"
    give_up_at = time.monotonic() + timeout
    with closing(sqlite3.connect(path, timeout=ATTEMPT_TIMEOUT)) as database:
        while True:
            try:
                database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            if time.monotonic() >= give_up_at:
                raise LockHeld
        yield
