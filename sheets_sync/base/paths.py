"""Name files, and tell whether two paths are one. Most disks of macOS and Windows ignore case."""

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

LONGEST_STEM = 160  # bytes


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
