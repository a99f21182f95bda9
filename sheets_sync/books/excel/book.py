"""An ExcelBook is a workbook file as a Book. Any fault in the file becomes a SyncError."""

import hashlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from sheets_sync.base import disk, limits
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import Grid, Rows
from sheets_sync.books.excel import files
from sheets_sync.books.excel.package import TooLarge
from sheets_sync.books.excel.workbook import StrictWorkbook, Workbook
from sheets_sync.layout.page import Page
from sheets_sync.locale import Wording, _

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # the first bytes of an .xls file or an encrypted workbook
SAVE_AS = _("Open it, and use Save As or Export to make an Excel Workbook (.xlsx) of it.")
NO_SPREADSHEET = _("Give the spreadsheet itself, as an Excel Workbook (.xlsx).")
# What else a file may be, and what to do then. Its bytes tell, since its name may be misleading.
OTHER_FILES = {
    rb"PK.*backup\.json": (_("a backup"), _("Bring it in, and go on from the workbook in it.")),
    rb"PK.*META-INF/manifest\.xml": (_("an OpenDocument file (.ods)"), SAVE_AS),
    rb"PK.*Index(/Document\.iwa|\.zip)": (_("a file of Apple's Numbers"), SAVE_AS),
    rb"PK.*xl/workbook\.bin": (_("a binary Excel file (.xlsb)"), SAVE_AS),
    rb"PK.*word/document\.xml|%PDF|\{\\rtf": (_("a document"), NO_SPREADSHEET),
    rb'\{.*"doc_id"': (_("a shortcut to a Google Sheet"), _("Open it, and give the sheet's link.")),
    rb"(\xef\xbb\xbf)?\s*<": (_("a web page or an XML file"), SAVE_AS),
    rb"\xff\xfe|\xfe\xff|[^\0-\x08]+\Z": (_("plain text, such as a .csv file"), SAVE_AS),
}
# All the ways in which zipfile and lxml, or a value out of place, show that a file is damaged.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError),
    *(etree.LxmlError, LookupError, ValueError),
)
REFUSALS = {
    "no-file": _("There is no file {file}.").with_cure(
        _(
            "Check the name; sheets-sync new makes a book, and sheets-sync restore brings back a "
            "lost one."
        )
    ),
    "unreadable-file": _(
        "{file} cannot be read ({reason}). Check the name, and close it if it is open."
    ),
    "not-a-workbook": _("{file} is not a workbook but {kind}. {advice}"),
    "encrypted-or-old": _(
        "{file} is encrypted with a password, or is an old .xls file: save it as an "
        "Excel Workbook (.xlsx) without a password."
    ),
    "strict-workbook": _(
        "{file} is a Strict Open XML workbook: use Save As and choose the ordinary "
        "Excel Workbook (.xlsx)."
    ),
    "damaged-file": _(
        "{file} is not a workbook, or is damaged or cut short: let it finish copying, "
        "or open it and save it again as an Excel Workbook (.xlsx)."
    ),
    "too-large": _(
        "{file} is too large: the limit is {packed} MB, or {unpacked} MB unpacked with "
        "{tab} MB on one tab, and no more styles or cells in a row than Excel allows. Move "
        "pictures and unrelated data to another file.",
        packed=limits.FILE_SIZE // limits.MEGABYTE,
        unpacked=limits.UNPACKED_SIZE // limits.MEGABYTE,
        tab=limits.FILLED_TAB_SIZE // limits.MEGABYTE,
    ),
    "file-open": _(
        "{file} is open in a spreadsheet program, whose next save would undo "
        "this. Close it and try again."
    ).with_cure(_("If nobody has it open, delete {lock} or add --ignore-lock.")),
    "read-only": _("{file} cannot be written: check that its folder exists and is not read-only."),
    "not-written": _(
        "{file} could not be saved ({reason}) and is as it was. Close it if it is "
        "open, make sure that the disk has room, and try again."
    ),
}


class ExcelBook:
    def __init__(self, path: Path, *, create: bool = False, ignore_lock: bool = False) -> None:
        self._given_path, self._path = path, disk.canonical(path)
        self._ignore_lock = ignore_lock
        self.location = str(self._path)
        self._is_new = create and not self._path.exists()
        self.original_bytes = None if self._is_new else self._load()
        self.fingerprint = hashlib.sha256(self.original_bytes or b"").hexdigest()[:16]
        if self._is_new and path.suffix.lower() != ".xlsx":
            message = _("A new book is an .xlsx file: ask for {file}.", file=path.stem + ".xlsx")
            raise SyncError("not-a-workbook", message)
        if path.suffix.lower() not in files.SUFFIXES:
            raise self._other_file() or self._refusal(
                "not-a-workbook", kind=_("a file of another type"), advice=SAVE_AS
            )
        with self._explaining_errors():
            self._workbook = Workbook(
                _blank_workbook() if self.original_bytes is None else self.original_bytes
            )
        self.titles = [] if self._is_new else self._workbook.titles

    def rows(self, title: str) -> Rows:
        with self._explaining_errors():
            yield from self._workbook.rows(title, [])

    def grid(self, title: str, most_rows: int = limits.CELLS) -> Grid:
        with self._explaining_errors():
            return self._workbook.grid(title, most_rows)

    def columns_with_formulas(self, title: str) -> set[int]:
        with self._explaining_errors():
            return self._workbook.columns_with_formulas(title)

    def read_whole(self) -> bool:
        return False  # a file is always read whole

    def check_writable(self) -> None:
        if not self._ignore_lock and (lock := files.lock_file_of(self._given_path)):
            raise self._refusal("file-open", lock=lock.name)
        needed = [self._path.parent] if self._is_new else [self._path.parent, self._path]
        if not all(os.access(path, os.W_OK) for path in needed):
            raise self._refusal("read-only")
        if not self._is_new:
            files.check_backup_folder(self._path)

    def write(self, pages: Sequence[Page]) -> bool:
        with self._explaining_errors():
            data = self._workbook.with_pages(pages, is_new=self._is_new)
        if data is None:
            return False
        self.check_writable()
        try:
            files.replace(self._path, self.original_bytes, data)
        except OSError as error:
            raise self._refusal("not-written", reason=disk.reason(error)) from error
        return True

    def _load(self) -> bytes:
        if os.path.isdir(self._path):  # as a file of Numbers may be
            advice = SAVE_AS if self._path.suffix == ".numbers" else NO_SPREADSHEET
            raise self._refusal("not-a-workbook", kind=_("a folder"), advice=advice)
        try:
            with self._path.open("rb") as file:
                data = file.read(limits.FILE_SIZE + 1)
        except FileNotFoundError:
            raise self._refusal("no-file") from None
        except OSError as error:
            raise self._refusal("unreadable-file", reason=disk.reason(error)) from error
        if len(data) > limits.FILE_SIZE:
            raise self._refusal("too-large")
        if data.startswith(OLE_SIGNATURE):
            raise self._refusal("encrypted-or-old")
        return data

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (TooLarge, MemoryError):
            raise self._refusal("too-large") from None
        except StrictWorkbook:
            raise self._refusal("strict-workbook") from None
        except DAMAGE as error:
            if "huge" in str(error).lower():  # libxml2's word for a text of over 10 MB
                raise self._refusal("too-large") from None
            raise self._other_file() or self._refusal("damaged-file") from error

    def _other_file(self) -> SyncError | None:
        for pattern, (kind, advice) in OTHER_FILES.items():
            if re.match(pattern, self.original_bytes or b"", re.DOTALL):
                return self._refusal("not-a-workbook", kind=kind, advice=advice)
        return None

    def _refusal(self, code: str, **facts: Wording) -> SyncError:
        return SyncError(code, REFUSALS[code].fill(facts, file=self._given_path.name))


def _blank_workbook() -> bytes:
    import openpyxl

    blank, out = openpyxl.Workbook(), io.BytesIO()
    blank.properties.creator = "sheets-sync"
    blank.save(out)
    return out.getvalue()
