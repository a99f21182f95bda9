"""Replace a file that other people share, so that it is always whole, and back it up."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.locale import _

SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".ods", ".fods", ".xls", ".xlsb", ".xltx", ".numbers", ".csv", ".tsv", ".et")
BACKUPS_KEPT = 5  # of each workbook, in the GM's folder


def lock_file_of(path: Path) -> Path | None:
    """Return the file by which Excel, LibreOffice or WPS Office marks this one as open, if any."""
    for book in path, disk.canonical(path):
        name = book.name
        # WPS may put its mark in place of the first letter or two.
        tails = [tail for tail in (name[1:], name[2:]) if not os.path.exists(book.parent / tail)]
        for lock in f"~${name}", f".~lock.{name}#", *(f".~{tail}" for tail in (name, *tails)):
            if os.path.exists(book.with_name(lock)):
                return book.with_name(lock)
    return None


def similarly_named(path: Path) -> list[Path]:
    """Return the spreadsheets beside this one whose names start with its, like conflict copies."""
    stem = disk.caseless(path.stem)
    with suppress(OSError):
        return sorted(
            other
            for other in path.parent.iterdir()
            if other.suffix.lower() in SUFFIXES + UNREAD_SUFFIXES
            if disk.caseless(other.stem).startswith(stem)
            if os.path.isfile(other) or other.suffix == ".numbers"  # which may be a folder
            if not disk.is_same_file(other, path)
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
    """Write `new`, or raise BookChanged if the file no longer holds `old` (None for no file)."""
    if old is not None:
        back_up(path, old)
    temporary = path.with_name(f".{path.name}.sheets-sync")

    def swap() -> None:
        # Checked on each try, since whoever held the file may have been saving a newer book.
        if (path.read_bytes() if path.exists() else None) != old:
            raise BookChanged
        os.replace(temporary, path)

    try:
        disk.remove(temporary)
        with temporary.open("xb") as file:
            if old is not None:
                _copy_access(path, temporary)
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        disk.with_retries(swap)
    finally:
        with suppress(OSError):  # the next write removes it
            disk.remove(temporary)


def _copy_access(path: Path, temporary: Path) -> None:
    # Shared drives and memory sticks often have no owners or modes to copy.
    with suppress(OSError, AttributeError):
        status = path.stat()
        os.chown(temporary, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    with suppress(OSError):
        shutil.copymode(path, temporary)


def check_backup_folder(book: Path) -> None:
    folder = _backup_folder(book, create=False)
    nearest = next(filter(os.path.exists, (folder, *folder.parents)), folder)
    if not os.access(nearest, os.W_OK):
        raise _no_backup(book, os.strerror(errno.EACCES))


def back_up(book: Path, data: bytes) -> None:
    try:
        folder = _backup_folder(book, create=True)
        older = sorted(folder.glob("[0-9]" * 6 + ".*"))
        number = int(older[-1].name[:6]) + 1 if older else 1
        disk.write_private(folder / f"{number:06}{book.suffix}", data)
    except OSError as error:
        raise _no_backup(book, disk.reason(error)) from error
    for backup in older[: 1 - BACKUPS_KEPT]:
        with suppress(OSError):  # the GM may have it open; a later write removes it
            backup.unlink()


def _backup_folder(book: Path, *, create: bool) -> Path:
    return home.folder("backups", f"{book.stem[:40]}-{home.digest(str(book))[:8]}", create=create)


def _no_backup(book: Path, reason: str) -> SyncError:
    message = _(
        "No backup could be saved ({reason}), so {file} is as it was. Make sure "
        "that the disk has room and that the backups folder can be written, and "
        "try again.",
        file=book.name,
        reason=reason,
    ).with_cure(_("It is in the data folder that sheets-sync --help names."))
    return SyncError("no-backup", message)
