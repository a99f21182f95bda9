"""Replacing a file that other people share, so that it is always whole."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import disk, paths
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.books.excel.backups import back_up
from sheets_sync.locale import _

SUFFIXES = (".xlsx", ".xlsm")


def lock_of(path: Path) -> Path | None:
    """The file by which Excel, LibreOffice or WPS Office says that it has this one open."""
    for book in path, paths.canonical(path):
        name = book.name
        # WPS may put its mark in place of the first letter or two.
        cut = [rest for rest in (name[1:], name[2:]) if not os.path.exists(book.parent / rest)]
        for lock in f"~${name}", f".~lock.{name}#", *(f".~{rest}" for rest in (name, *cut)):
            if os.path.exists(book.with_name(lock)):
                return book.with_name(lock)
    return None


def namesakes(path: Path) -> list[Path]:
    """The other workbooks beside it whose names begin the same, as every conflict copy's does."""
    stem = paths.caseless(path.stem)
    with suppress(OSError):
        return sorted(
            other
            for other in path.parent.iterdir()
            if other.suffix.lower() in SUFFIXES and paths.caseless(other.stem).startswith(stem)
            if os.path.isfile(other) and not paths.is_same_file(other, path)
        )
    return []


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = _(
            "The folder {folder} can't be made ({reason}). Name another.",
            folder=str(folder),
            reason=disk.reason(error),
        )
        raise SyncError("no-folder", message) from error


def replace(path: Path, old: bytes | None, new: bytes) -> None:
    """Put `new` in the file's place, provided that it still holds `old` (None: is not there)."""
    if old is not None:
        back_up(path, old)
    draft = path.with_name(f".{path.name}.sheets-sync")

    def swap() -> None:
        # Before each try: whoever held the book may have been bringing a newer one.
        if (path.read_bytes() if path.exists() else None) != old:
            raise BookChanged
        os.replace(draft, path)

    try:
        disk.remove(draft)
        with draft.open("xb") as file:
            if old is not None:
                _copy_access(path, draft)
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        disk.with_retries(swap)
    finally:
        with suppress(OSError):  # the next write removes it
            disk.remove(draft)


def _copy_access(path: Path, draft: Path) -> None:
    # Shared drives and memory sticks often have no owners or modes to copy.
    with suppress(OSError, AttributeError):
        status = path.stat()
        os.chown(draft, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copymode(path, draft)
