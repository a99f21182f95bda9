"""A backup as it is stored: a zip of a campaign file and its books. Its names never change."""

import io
import re
import zipfile
from pathlib import Path, PurePosixPath

import msgspec

from sheets_sync.base import disk, limits
from sheets_sync.base.problems import SyncError
from sheets_sync.books.excel.book import DAMAGE, REFUSALS
from sheets_sync.books.excel.files import SUFFIXES
from sheets_sync.locale import _

FORMAT = 1
CONTENTS, CAMPAIGN = "backup.json", "campaign.sqlite"
# The books are in two folders, since whoever shares a folder can read all that is in it.
SHARED, PRIVATE = "shared", "private"
# What a zip gains when its folder is looked into and zipped again, on a Mac or on Windows.
_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\.DS_Store|(\._|\.~|~\$)[^/]*|Thumbs\.db|desktop\.ini|)$")


class Version(msgspec.Struct):
    format: int  # the one field of backup.json that every later format has too


class Contents(Version):
    campaign: str
    book: str  # the shared book's name in the zip, or its link
    order_books: dict[str, str]  # names in the zip, by where the campaign file has them


def entry_name(folder: str, name: str) -> str:
    """Return a book's path within a backup, with a file name that every system allows."""
    path = PurePosixPath(name)
    suffix = path.suffix if path.suffix.lower() in SUFFIXES else SUFFIXES[0]
    return f"{folder}/{disk.file_stem(path.stem) or '_'}{suffix}"


def pack(contents: Contents, campaign_file: bytes, books: dict[str, bytes]) -> bytes:
    listing = msgspec.json.format(msgspec.json.encode(contents))
    entries = {CONTENTS: listing, CAMPAIGN: campaign_file, **books}
    _check_sizes({name: len(data) for name, data in entries.items()})
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in entries.items():
            package.writestr(name, data)
    return out.getvalue()


def unpack(backup: Path) -> tuple[Contents, bytes, dict[str, bytes]]:
    """Return what `pack` took, zipped or not. The books get names that are safe in a path."""
    try:
        source = _zipped(backup) if backup.is_dir() else backup.open("rb")
    except OSError as error:
        message = REFUSALS["unreadable-file"].fill(file=str(backup), reason=disk.reason(error))
        raise SyncError("unreadable-file", message) from error
    try:
        with source, zipfile.ZipFile(source) as package:
            entries = _entries(package)
            _check_sizes({name: entry.file_size for name, entry in entries.items()})
            text = _read(package, entries.pop(CONTENTS))
            if msgspec.json.decode(text, type=Version).format > FORMAT:
                message = _("This backup is from a newer sheets-sync. Upgrade the tool.")
                raise SyncError("newer-format", message)
            contents = msgspec.json.decode(text, type=Contents)
            names = _safe_names(contents)
            contents.book = names.get(contents.book, contents.book)
            contents.order_books = {at: names[name] for at, name in contents.order_books.items()}
            books = {safe: _read(package, _take(entries, name)) for name, safe in names.items()}
            if list(entries) != [CAMPAIGN]:
                raise damaged()
            return contents, _read(package, entries[CAMPAIGN]), books
    except (*DAMAGE, msgspec.DecodeError) as error:
        raise damaged() from error


def damaged() -> SyncError:
    message = _(
        "This is not a backup from sheets-sync, or it is damaged or was altered."
    ).with_cure(
        _("Copy it again as it was made, or make a new one with sheets-sync backup."),
        on_a_page=_("Copy it again, or download a new one under Share."),
    )
    return SyncError("bad-backup", message)


def _zipped(folder: Path) -> io.BytesIO:
    """Zip a backup that was unpacked, as Safari does unasked. No symbolic link is followed."""
    inner = [it.parent for it in folder.glob(f"*/{CONTENTS}")]
    top = (inner[0] if len(inner) == 1 and not (folder / CONTENTS).exists() else folder).resolve()
    found = top / CONTENTS, top / CAMPAIGN, *top.glob(f"{SHARED}/*"), *top.glob(f"{PRIVATE}/*")
    paths = {str(it.relative_to(top)): it for it in found if it.is_file() and it.resolve() == it}
    _check_sizes({name: path.stat().st_size for name, path in paths.items()})
    with zipfile.ZipFile(out := io.BytesIO(), "w") as package:
        for name, path in paths.items():
            package.writestr(name.encode(errors="replace").decode(), path.read_bytes())
    return out


def _entries(package: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Return the files by their paths from the folder of backup.json, which may be an inner one."""
    named = {entry.filename.replace("\\", "/"): entry for entry in package.infolist()}
    [top] = (name.removesuffix(CONTENTS) for name in named if name.split("/")[-1] == CONTENTS)
    return {name.removeprefix(top): it for name, it in named.items() if not _LITTER.search(name)}


def _take(entries: dict[str, zipfile.ZipInfo], book: str) -> zipfile.ZipInfo:
    """Pop a book's entry. Other zippers garble accents, so its folder and number may have to do."""
    start = re.findall(r"^\w+/(?:\d+-)?", book)[0]
    [name] = [book] if book in entries else (it for it in entries if it.startswith(start))
    return entries.pop(name)


def _safe_names(contents: Contents) -> dict[str, str]:
    """Return a safe name for each book's entry. Refuse names that no backup would have."""
    books = [(PRIVATE, name) for name in contents.order_books.values()]
    if not contents.book.startswith("https://"):
        books.append((SHARED, contents.book))
    safe = {name: entry_name(folder, name) for folder, name in books}
    if (
        not re.fullmatch("[0-9a-f]{8}", contents.campaign)
        or len(set(map(disk.caseless, safe.values()))) < len(books)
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


def _read(package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Read an entry, up to its declared size. zipfile holds to that for two methods only."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise damaged()
    with package.open(entry) as stream:
        return stream.read(entry.file_size + 1)
