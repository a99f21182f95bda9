"""A backup as it is stored: a zip of a campaign file and its books. Its names never change."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from sheets_sync.base import disk, limits
from sheets_sync.base.file_names import file_stem
from sheets_sync.base.paths import caseless
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.book import DAMAGE, REFUSALS
from sheets_sync.books.excel.files import SUFFIXES
from sheets_sync.locale import _

FORMAT = 1
CONTENTS, CAMPAIGN = "backup.json", "campaign.sqlite"
# The books are in two folders, since whoever shares a folder can read all that is in it.
SHARED, PRIVATE = "shared", "private"


class Version(msgspec.Struct):
    format: int  # the one field of backup.json that every later format has too


class Contents(Version):
    campaign: str
    book: str  # the shared book's name in the zip, or its link
    order_books: dict[str, str]  # names in the zip, by where the campaign file has them


class Archive(NamedTuple):
    contents: Contents
    campaign_file: bytes
    books: dict[str, bytes]  # by name in the zip


def entry_name(folder: str, name: str) -> str:
    """Return a book's path within a backup, with a file name that every system allows."""
    path = PurePosixPath(name)
    suffix = path.suffix if path.suffix.lower() in SUFFIXES else SUFFIXES[0]
    return f"{folder}/{file_stem(path.stem) or '_'}{suffix}"


def pack(archive: Archive) -> bytes:
    contents = msgspec.json.format(msgspec.json.encode(archive.contents))
    entries = {CONTENTS: contents, CAMPAIGN: archive.campaign_file, **archive.books}
    _check_sizes({name: len(data) for name, data in entries.items()})
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in entries.items():
            package.writestr(name, data)
    return out.getvalue()


def unpack(backup: Path) -> Archive:
    """Read a backup, and give its books names that are safe to put into a path."""
    try:
        source = backup.open("rb")
    except OSError as error:
        message = REFUSALS["unreadable-file"].fill(
            {"file": str(backup), "reason": disk.reason(error)}
        )
        raise SyncError("unreadable-file", message) from error
    try:
        with source, zipfile.ZipFile(source) as package:
            _check_sizes({entry.filename: entry.file_size for entry in package.infolist()})
            text = _read(package, CONTENTS)
            if msgspec.json.decode(text, type=Version).format > FORMAT:
                message = _("This backup is from a newer sheets-sync. Upgrade the tool.")
                raise SyncError("newer-format", message)
            contents = msgspec.json.decode(text, type=Contents)
            names = _safe_names(contents, package.namelist())
            contents.book = names.get(contents.book, contents.book)
            contents.order_books = {at: names[name] for at, name in contents.order_books.items()}
            books = {safe: _read(package, name) for name, safe in names.items()}
            return Archive(contents, _read(package, CAMPAIGN), books)
    except (*DAMAGE, msgspec.DecodeError) as error:
        raise damaged() from error


def damaged() -> SyncError:
    message = _(
        "This file is not a backup from sheets-sync, or it is damaged or was altered."
    ).with_cure(
        _("Copy it again as it was made, or make a new one with sheets-sync backup."),
        on_a_page=_("Copy it again, or download a new one under Share."),
    )
    return SyncError("bad-backup", message)


def _safe_names(contents: Contents, entries: list[str]) -> dict[str, str]:
    """Return a safe name for each book's entry. Refuse entries that no backup would have."""
    books = [(PRIVATE, name) for name in contents.order_books.values()]
    if not contents.book.startswith("https://"):
        books.append((SHARED, contents.book))
    safe = {name: entry_name(folder, name) for folder, name in books}
    if (
        not re.fullmatch("[0-9a-f]{8}", contents.campaign)
        or sorted(entries) != sorted([CONTENTS, CAMPAIGN, *safe])
        or len(set(map(caseless, safe.values()))) < len(books)
        or not all(re.fullmatch(rf"{folder}/[^/\\]+", name) for folder, name in books)
        or not all(name.lower().endswith(SUFFIXES) for name in safe)
    ):
        raise damaged()
    return safe


def _check_sizes(sizes: dict[str, int]) -> None:
    if sum(sizes.values()) > limits.UNPACKED_SIZE or any(
        size > limits.FILE_SIZE for name, size in sizes.items() if name != CAMPAIGN
    ):
        message = _(
            "A backup holds at most {all} MB, and {book} MB in one book. Move pictures and "
            "unrelated data out of the books, and make it again.",
            all=limits.UNPACKED_SIZE // limits.MEGABYTE,
            book=limits.FILE_SIZE // limits.MEGABYTE,
        )
        raise SyncError("too-large", message)


def _read(package: zipfile.ZipFile, name: str) -> bytes:
    """Read an entry, up to its declared size. zipfile holds to that for two methods only."""
    entry = package.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged()
    with package.open(entry) as stream:
        return stream.read(entry.file_size + 1)
