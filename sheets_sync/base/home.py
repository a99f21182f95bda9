"""Find the GM's private folder of campaign files, backups and sign-ins, away from shared books."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def folder(*names: str, create: bool = True) -> Path:
    chosen = os.environ.get("SHEETS_SYNC_HOME")
    path = Path(chosen).expanduser() if chosen else _default_folder()
    if create and names:
        for depth in range(len(names) + 1):
            path.joinpath(*names[:depth]).mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.joinpath(*names)


@contextmanager
def scratch() -> Iterator[Path]:
    """Yield a temporary folder, as private as the campaign files and on the same disk."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=folder("scratch"), ignore_cleanup_errors=True) as path:
        yield Path(path)


def _default_folder() -> Path:
    from platformdirs import user_data_path

    path = user_data_path("sheets-sync", appauthor=False)
    return _on_windows(path) if sys.platform == "win32" else path


def _on_windows(in_app_data: Path) -> Path:
    """Return a folder outside AppData, unless the GM already has one in AppData.

    Microsoft Store Python diverts AppData to a folder of its own, which uninstalling deletes.
    """
    outside = Path.home() / ".sheets-sync"
    diverted = "Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local/sheets-sync"
    places = [outside, in_app_data, *sorted(in_app_data.parent.glob(diverted), reverse=True)]
    in_use = [place for place in places if os.path.isdir(place / "campaigns")]
    # Resolving gives the path under which Explorer shows a diverted folder.
    return next(filter(os.path.isdir, [*in_use, *places]), outside).resolve()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
