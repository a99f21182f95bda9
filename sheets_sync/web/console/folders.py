"""Choosing a place on the GM's computer. A browser can't name one, so the console lists them."""

import os
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from platformdirs import user_documents_path

from sheets_sync.base import limits
from sheets_sync.base.disk import file_stem
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel import files
from sheets_sync.commands.bring_in import is_unpacked_backup
from sheets_sync.locale import _

MOST_ENTRIES = 200
# Other spreadsheets are listed too: choosing one tells how to make a workbook of it.
SPREADSHEETS = *files.SUFFIXES, ".ods", ".xls", ".xlsb", ".numbers", ".csv", ".gsheet"


def default() -> Path:
    return user_documents_path() / "sheets-sync"


def parse_path(path: str) -> Path:
    """Read a path, which Windows copies in quotes. `Path.expanduser` would raise at `~nobody`."""
    return Path(os.path.expanduser(path.strip().strip('"')))


class Listing:
    """What a folder holds, or else its nearest parent that exists. No file is opened."""

    def __init__(self, path: str | None) -> None:
        asked = parse_path(path).absolute() if path else default()
        self.folder = next((it for it in (asked, *asked.parents) if os.path.isdir(it)), Path.home())
        entries: list[Path] = []
        with suppress(OSError):
            shown = (it for it in self.folder.iterdir() if not it.name.startswith((".", "~$", "$")))
            entries = sorted(shown, key=lambda it: it.name.casefold())
        self.folders = [it for it in entries if os.path.isdir(it)][:MOST_ENTRIES]
        self.books = [it for it in entries if it.suffix.lower() in SPREADSHEETS][:MOST_ENTRIES]
        self.backups = [it for it in entries if it.suffix.lower() == ".zip"][:MOST_ENTRIES]
        self.backups += filter(is_unpacked_backup, (self.folder, *self.folders))


def require_absolute(folder: Path) -> Path:
    """Refuse a relative path, which would depend on where the server was started."""
    if not folder.is_absolute():
        message = _("Give the folder's whole path, such as {example}.", example=str(default()))
        raise SyncError("no-folder", message)
    return folder


def workbook_path(folder: Path, name: str) -> Path:
    stem = file_stem(name[: limits.NAME_LENGTH]) or "league"
    return require_absolute(folder) / f"{stem}.xlsx"


def unused_path(wanted: Path) -> Path:
    """Return the path, numbered if a file has it already."""
    numbered = (wanted.with_stem(f"{wanted.stem} {n}") for n in count(2))
    return next(path for path in chain([wanted], numbered) if not os.path.lexists(path))
