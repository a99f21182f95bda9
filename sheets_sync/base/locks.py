"""A lock between processes and threads, which dies with whoever holds it.

It is a transaction on an empty database: SQLite locks on every system, and is loaded anyway.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sheets_sync.base import home

TRY = 0.05  # seconds, since Ctrl-C is not heard meanwhile


class Held(Exception):
    """Somebody else has it."""


@contextmanager
def lock(name: str, timeout: float) -> Iterator[None]:
    path, end = home.folder("locks") / f"{home.digest(name)[:16]}.lock", time.monotonic() + timeout
    with closing(sqlite3.connect(path, timeout=TRY)) as database:
        while not _takes(database):
            if time.monotonic() >= end:
                raise Held
        yield


def _takes(database: sqlite3.Connection) -> bool:
    try:
        database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
