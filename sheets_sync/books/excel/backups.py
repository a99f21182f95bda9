"""Keep a copy of each workbook, in the GM's folder, from before each of its last few writes."""

import errno
import os
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.locale import _

BACKUPS_KEPT = 5


def check_writable(book: Path) -> None:
    folder = _folder(book, create=False)
    nearest = next(filter(os.path.exists, (folder, *folder.parents)), folder)
    if not os.access(nearest, os.W_OK):
        raise _refusal(book, os.strerror(errno.EACCES))


def back_up(book: Path, data: bytes) -> None:
    try:
        folder = _folder(book, create=True)
        older = sorted(folder.glob("[0-9]" * 6 + ".*"))
        number = int(older[-1].name[:6]) + 1 if older else 1
        disk.write_private(folder / f"{number:06}{book.suffix}", data)
    except OSError as error:
        raise _refusal(book, disk.reason(error)) from error
    for backup in older[: 1 - BACKUPS_KEPT]:
        with suppress(OSError):  # the GM may have it open; a later write removes it
            backup.unlink()


def _folder(book: Path, *, create: bool) -> Path:
    return home.folder("backups", f"{book.stem[:40]}-{home.digest(str(book))[:8]}", create=create)


def _refusal(book: Path, reason: str) -> SyncError:
    message = _(
        "No backup could be saved ({reason}), so {file} is as it was. Make sure "
        "that the disk has room and that the backups folder can be written, and "
        "try again.",
        file=book.name,
        reason=reason,
    ).with_cure(_("It is in the data folder that sheets-sync --help names."))
    return SyncError("no-backup", message)
