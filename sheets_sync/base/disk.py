"""Name, compare and change files.

Most disks of macOS and Windows ignore case, and a virus scanner or a cloud drive may hold a file
for a moment.
"""

import errno
import os
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from sheets_sync.base.problems import FAILED, SyncError
from sheets_sync.locale import Phrase, _

RETRY_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds
LONGEST_STEM = 160  # bytes

T = TypeVar("T")


def canonical(path: Path) -> Path:
    """Return the real path, spelt as on the disk. On macOS, resolve() keeps the case as typed."""
    root, *names = Path(os.path.realpath(path)).parts
    found = Path(root)
    for name in names:
        found /= _name_on_disk(found / name)
    return found


def same_location(a: str | None, b: str) -> bool:
    """Return whether two locations are one book, even in another case or with the file gone."""
    if a == b:
        return True
    if a is None or not os.path.isabs(a) or caseless(a) != caseless(b):
        return False  # the case of a link matters
    if os.path.exists(a) or os.path.exists(b):
        return is_same_file(Path(a), Path(b))
    for folder, other in zip(Path(a).parents, Path(b).parents, strict=True):
        if os.path.exists(folder):
            return is_same_file(folder, other) and _ignores_case(folder)
    return False


def caseless(name: str) -> str:
    """Normalise a name as macOS does, which ignores case and how an accent is encoded."""
    return unicodedata.normalize("NFD", name).casefold()


def is_same_file(a: Path, b: Path) -> bool:
    with suppress(OSError):
        return os.path.samefile(a, b)
    return False


def file_stem(text: str) -> str:
    """Return a stem that every system allows and none hides. It may be empty."""
    from pathvalidate import sanitize_filename  # slow to import, and no usual sync needs it

    encodable = text.encode(errors="replace").decode()  # a Linux name need not be UTF-8
    return sanitize_filename(encodable.strip(" ."), "_", max_len=LONGEST_STEM, fs_encoding="utf-8")


def _name_on_disk(path: Path) -> str:
    if _ignores_case(path):
        with suppress(OSError):
            names = [n for n in os.listdir(path.parent) if caseless(n) == caseless(path.name)]
            if len(names) == 1:
                return names[0]
    return path.name


def _ignores_case(path: Path) -> bool:
    """Return whether this file or folder is found under the opposite letter case too."""
    for part in path, *path.parents:
        if (opposite := part.name.swapcase()) != part.name:
            return is_same_file(part, part.with_name(opposite))
    return False


def with_retries(action: Callable[[], T]) -> T:
    for seconds in RETRY_WAITS:
        try:
            return action()
        except OSError as error:
            # Windows reports a held file as a lack of permission.
            if not isinstance(error, PermissionError) and error.errno != errno.EBUSY:
                raise
        time.sleep(seconds)
    return action()


def replace(source: Path, target: Path) -> None:
    with_retries(lambda: os.replace(source, target))


def remove(path: Path) -> None:
    with_retries(lambda: path.unlink(missing_ok=True))


def write_private(path: Path, data: bytes) -> None:
    """Write the file whole or not at all, and let only this user read it."""
    temporary = path.with_name(".sheets-sync-draft")
    remove(temporary)
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    replace(temporary, path)


def reason(error: OSError) -> str:
    """Return the system's description of the error, without the file's path."""
    return error.strerror or str(error) or type(error).__name__


@contextmanager
def writing(path: Path | None = None) -> Iterator[None]:
    """Turn a failure to write into a refusal that names `path`, or else the file that failed."""
    try:
        yield
    except OSError as error:
        raise SyncError("not-written", _message(path or error.filename, error)) from error


def system_error(error: OSError) -> SyncError:
    return SyncError("system-error", _message(error.filename, error), status=FAILED)


def _message(path: Path | str | None, error: OSError) -> Phrase:
    # A write that fails, unlike an open, does not name its file.
    if not path:
        return _("The system reports: {reason}. Mend that and try again.", reason=reason(error))
    return _("{file}: {reason}. Mend that and try again.", file=str(path), reason=reason(error))
