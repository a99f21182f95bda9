"""The campaign file: SQLite, in the GM's folder. Its journal of records is append-only."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from sqlite3 import connect

from rules.slots import Settled, Slot
from sheets_sync.base import disk, home, locks
from sheets_sync.base.problems import SyncError, ignoring
from sheets_sync.journal import records
from sheets_sync.journal.inbox import LONG_AGO, Inbox, InboxRow, UptimeInterval
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.snapshots import Snapshot
from sheets_sync.locale import _

TIMEOUT = 60  # seconds to wait for another sync of the same campaign
SCHEMA = """
CREATE TABLE IF NOT EXISTS journal (n INTEGER PRIMARY KEY, kind TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS sightings (
    book TEXT, number INTEGER, found_at INTEGER, fingerprint TEXT, is_written INTEGER,
    shown BLOB, kept BLOB, PRIMARY KEY (book, number)
);
CREATE TABLE IF NOT EXISTS shelves (name TEXT PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS inbox (n INTEGER PRIMARY KEY, rules TEXT, record TEXT);
CREATE TABLE IF NOT EXISTS uptime (start TEXT PRIMARY KEY, until TEXT);
CREATE TABLE IF NOT EXISTS visits (player INTEGER, start TEXT, until TEXT, UNIQUE (player, start));
"""
STORE_VALUE = "INSERT OR REPLACE INTO shelves VALUES (?, ?)"
# Records that a move or an idle sync adds, with no news in them.
UPKEEP = records.Located, records.OrderBook, records.Published, records.LastChange, records.Ticked


def path_of(campaign: str, *, create: bool = False) -> Path:
    return home.folder("campaigns", create=create) / f"{campaign}.sqlite"


def load(campaign: str | None) -> Ledger | None:
    return read(path_of(campaign)) if campaign else None


def require(campaign: str) -> Ledger:
    if ledger := load(campaign):
        return ledger
    raise missing(campaign)


def missing(campaign: str) -> SyncError:
    name = path_of(campaign).name
    message = _("This book's campaign file, {file}, is not on this computer.", file=name).with_cure(
        _(
            "Copy it over from the campaigns folder of the computer that ran the campaign, or "
            "rebuild it from the book with sheets-sync adopt."
        ),
        on_a_page=_("Rebuild it from the book, or bring in a backup."),
    )
    return SyncError("no-campaign-file", message)


def read_unless_damaged(path: Path) -> Ledger | None:
    """Read a campaign file, for a caller to whom a damaged one is as good as none."""
    with ignoring("damaged-campaign"):
        return read(path)
    return None


def read(path: Path) -> Ledger | None:
    try:
        with _reading(path) as database:
            journal = _in_order(database, "record", "journal")
            snapshots = _select(database, "*", "sightings", "ORDER BY number")
            rows = _in_order(database, "rules, record", "inbox")
            uptime = _select(database, "*", "uptime")
            visits = _select(database, "*", "visits")
        intervals = (UptimeInterval(*map(datetime.fromisoformat, times)) for times in uptime)
        inbox = Inbox([*map(InboxRow._make, rows)], intervals)
        for player, *times in visits:
            inbox.visits[player].append(UptimeInterval(*map(datetime.fromisoformat, times)))
        lines = [records.read(text) for _n, text in journal]
        return Ledger(lines, map(Snapshot._make, snapshots), inbox) if lines else None
    except records.NewerFormat:
        message = _("The campaign file is for a newer sheets-sync. Upgrade the tool.")
        raise SyncError("newer-format", message) from None
    except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
        message = _("The campaign file {file} is damaged.", file=path.name).with_cure(
            _("Copy it back from a backup, or rebuild it from the book with sheets-sync adopt."),
            on_a_page=_("Rebuild it from the book, or bring in a backup."),
        )
        raise SyncError("damaged-campaign", message) from error


def campaign_at(location: str) -> str | None:
    """Return the id of the campaign whose book is at this location."""
    return next(
        (id for id, book in locations().items() if disk.same_location(book, location)), None
    )


def campaigns() -> list[str]:
    return sorted(path.stem for path in home.folder("campaigns", create=False).glob("*.sqlite"))


def locations() -> dict[str, str]:
    """Return where each campaign's book is, for those that have one."""
    return {campaign: book for campaign in campaigns() if (book := location(campaign))}


def successor(campaign: str) -> str | None:
    """Return the campaign that has taken over this one's books, and has them still."""
    for other in locations():
        with suppress(SyncError):
            if (ledger := load(other)) and campaign in ledger.predecessors:
                return other
    return None


def location(campaign: str) -> str | None:
    with suppress(sqlite3.Error, ValueError, LookupError), _reading(path_of(campaign)) as database:
        # Not as a record: a newer version's campaign must be found, to be refused.
        last = "WHERE kind = 'location' ORDER BY n DESC LIMIT 1"
        book = json.loads(_select(database, "record", "journal", last)[0][0])["book"]
        return book if isinstance(book, str) else None
    return None


def length(campaign: str) -> int:
    """Return the number of records in the journal, which only grows."""
    return _last(campaign, "journal")


def last_inbox_number(campaign: str) -> int:
    return _last(campaign, "inbox")


def _last(campaign: str, table: str) -> int:
    rows = query(campaign, "n", table, "ORDER BY n DESC LIMIT 1")
    return rows[0][0] if rows else 0


def commit(
    ledger: Ledger, stored_values: Iterable[tuple[str, bytes]] = (), *, afresh: bool = False
) -> None:
    """Save what is unsaved. `afresh`, it replaces the journal, the snapshots and the inbox rows."""
    if not ledger.unsaved and not ledger.unsaved_snapshots:
        return
    with writing(ledger.id) as database:
        if afresh:
            database.execute("DELETE FROM journal")
            database.execute("DELETE FROM sightings")
            database.executemany("REPLACE INTO inbox VALUES (?, ?, ?)", ledger.inbox.rows)
        lines, snapshots = [(it.kind, it.text) for it in ledger.unsaved], ledger.unsaved_snapshots
        database.executemany("INSERT INTO journal (kind, record) VALUES (?, ?)", lines)
        database.executemany("REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?)", snapshots)
        database.executemany(STORE_VALUE, stored_values)
    ledger.stored += len(ledger.unsaved)
    ledger.unsaved, ledger.unsaved_snapshots = [], []


def receive(ledger: Ledger, answers: Mapping[Slot, Settled]) -> int:
    """Store answers from a page, all or none. Return the last one's number."""
    game = ledger.game
    with writing(ledger.id) as database:
        for slot, settled in answers.items():
            text = records.write(records.record_of(game, slot, settled), "").text
            database.execute("INSERT INTO inbox (rules, record) VALUES (?, ?)", [game.name, text])
        return int(database.execute("SELECT max(n) FROM inbox").fetchone()[0])


def note_uptime(campaign: str, interval: UptimeInterval, player: int = 0) -> None:
    """Store an interval for which the server ran, or in which this player fetched his page."""
    with writing(campaign) as database:
        times = [time.isoformat() for time in interval]
        if player:
            database.execute("INSERT OR REPLACE INTO visits VALUES (?, ?, ?)", [player, *times])
        else:
            database.execute("INSERT OR REPLACE INTO uptime VALUES (?, ?)", times)


def inherit_visits(successor: Ledger, former: Ledger) -> None:
    """Store the last visit of each player who has opened his page, under his new number."""
    for old, name in former.names.playing.items():
        if (player := successor.names.number(name)) and former.inbox.has_opened(former.game, old):
            note_uptime(successor.id, max(former.inbox.visits.get(old, [LONG_AGO])), player)


def stored_values(campaign: str) -> dict[str, bytes]:
    rows = query(campaign, "name, value", "shelves", "WHERE value IS NOT NULL")
    return {row[0]: row[1] for row in rows}


def set_aside(campaign: str) -> None:
    """Keep a campaign file that is about to be replaced, under a name that is not looked for."""
    if path_of(campaign).exists():
        disk.replace(path_of(campaign), old_path(campaign))


def old_path(campaign: str) -> Path:
    path = path_of(campaign)
    return path.with_suffix(f".{len(list(path.parent.glob(f'{campaign}.*.old'))) + 1}.old")


@contextmanager
def locked(name: str) -> Iterator[None]:
    with ExitStack() as held:
        with saving():
            held.enter_context(locks.lock(name, TIMEOUT))
        yield


def query(campaign: str, columns: str, table: str, clause: str, *values: str) -> list[sqlite3.Row]:
    with saving(), _reading(path_of(campaign)) as database:
        return _select(database, columns, table, clause, *values)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Read in one transaction, so no lock is needed. A missing file has no tables."""
    with closing(connect(path if path.exists() else ":memory:")) as database:
        database.execute("BEGIN")
        yield database


@contextmanager
def writing(campaign: str) -> Iterator[sqlite3.Connection]:
    """Write in one transaction."""
    with saving(), closing(connect(path_of(campaign, create=True))) as database:
        database.executescript(SCHEMA)
        with database:
            yield database


def _select(
    database: sqlite3.Connection, columns: str, table: str, clause: str = "", *values: str
) -> list[sqlite3.Row]:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
        return []  # the file is older than the table, or its first sync was cut short
    return database.execute(f"SELECT {columns} FROM {table} {clause}", values).fetchall()


def _in_order(database: sqlite3.Connection, columns: str, table: str) -> list[sqlite3.Row]:
    """Return a long table's rows, each after its number.

    They are fetched as one, since sqlite3 would wait for the server's other threads at every row.
    """
    whole = _select(database, f"json_group_array(json_array(n, {columns}))", table)
    return sorted(json.loads(whole[0][0])) if whole else []


@contextmanager
def saving() -> Iterator[None]:
    """Turn a failure of the disk or the database into a message for the GM."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            message = _("Another sync of this campaign is running. Try again when it has finished.")
            raise SyncError("busy", message) from error
        message = _(
            "The campaign file could not be saved ({reason}). Make sure that the disk has room "
            "and that your data folder can be written, and try again.",
            reason=getattr(error, "strerror", None) or str(error),
        )
        raise SyncError("campaign-not-saved", message) from error


def write_copy(campaign: str, copy: Path) -> None:
    """Copy a campaign file as it stands at one commit, whatever tables it has."""
    path = path_of(campaign)
    with saving(), closing(connect(path)) as source, closing(connect(copy)) as target:
        source.backup(target)


def is_sound(copy: Path) -> bool:
    with suppress(sqlite3.Error, ValueError), closing(connect(copy)) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return False


def is_behind(copy: Path, copied: Ledger) -> bool:
    """Return whether this computer's campaign file knows something that the copy does not."""
    path = path_of(copied.id)
    own = read_unless_damaged(path)
    if own is None or not is_sound(path):
        return False
    here, there = _history(own), _history(copied)
    # Other tables change in place, so only a longer history shows that the copy's rows are later.
    return not (here < there or (here == there and _other_rows(path) <= _other_rows(copy)))


def _history(ledger: Ledger) -> set[object]:
    seen = (snapshot for book in ledger.snapshots.values() for snapshot in book.values())
    return {
        *(line.text for line in ledger.journal if not isinstance(line.record, UPKEEP)),
        *((snapshot.number, snapshot.packed_rows) for snapshot in seen),
        *ledger.inbox.rows,
    }


def _other_rows(path: Path) -> set[object]:
    """Return the rows of the tables that `_history` leaves out. Uptime and visits are no news."""
    with closing(connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            (table, row)
            for (table,) in tables
            if table not in ("journal", "sightings", "uptime", "visits")
            for row in database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
        }
