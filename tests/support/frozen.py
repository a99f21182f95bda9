"""The campaigns that releases stored, and their campaign files as any program may read them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath

import msgspec

from tests.support.club import Club
from tests.support.outside import ROOT

# The first release's campaigns.
FROZEN = ROOT / "tests/format_1"
CAMPAIGNS = sorted(folder.name for folder in FROZEN.iterdir() if folder.is_dir())
# Every release's campaigns, by name.
FOLDERS = {folder.name: folder for folder in sorted(ROOT.glob("tests/format_1*/*/"))}


def kept(name, file):
    return json.loads((FOLDERS[name] / file).read_text(encoding="utf-8"))


def holding(file):
    """Return the names of the campaigns that were stored with this file."""
    return [name for name, folder in FOLDERS.items() if (folder / file).exists()]


def unpack(name, folder, home):
    """Copy a campaign's books into `folder`, and its campaign file into `home`."""
    (home / "campaigns").mkdir(parents=True)
    for pattern, target in ("*.xlsx", folder), ("*.sqlite", home / "campaigns"):
        for file in FOLDERS[name].glob(pattern):
            shutil.copyfile(file, target / file.name)
    return Club(folder / "league.xlsx")


def relocate(home, folder):
    """Make it seem that the books have always been in `folder`. No check covers these records."""
    campaigns = home / "campaigns"
    for old in {record.get("book") for record in journal(campaigns)} - {None}:
        if (book := folder / PurePosixPath(old).name).exists():
            new = str(book.resolve())
            rewrite(campaigns, json.dumps(old), json.dumps(new))
            for database in _having("sightings", campaigns):
                database.execute("UPDATE sightings SET book = ? WHERE book = ?", (new, old))


def redirect_posts(home, address):
    """Give a stored outbox another webhook. The command for that would empty the outbox."""
    for database in _having("shelves", home / "campaigns"):
        found = database.execute("SELECT value FROM shelves WHERE name = 'discord'").fetchall()
        for (value,) in found:
            outbox = msgspec.msgpack.encode(msgspec.msgpack.decode(value) | {"address": address})
            database.execute("UPDATE shelves SET value = ? WHERE name = 'discord'", [outbox])


def _having(table, folder):
    """Yield each campaign file that has this table, open for writing."""
    for file in folder.glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as database, database:
            if database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchall():
                yield database


def rewrite(folder, old, new):
    for database in _having("journal", folder):
        database.execute("UPDATE journal SET record = replace(record, ?, ?)", (old, new))


def journal(folder):
    """The records of the campaign files in a folder."""
    records = []
    for file in sorted(folder.glob("*.sqlite")):
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            for kind, text in database.execute("SELECT kind, record FROM journal ORDER BY n"):
                records.append(record := json.loads(text))
                assert (record["v"], record["kind"]) == (1, kind)
    return records
