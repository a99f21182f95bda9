"""What some tests need from outside the project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
ALL_TESTS = bool(os.environ.get("SHEETS_SYNC_ALL_TESTS"))


def shared(pattern):
    """Outside files as test parameters; one skipped parameter where there are none."""
    missing = pytest.param(None, marks=pytest.mark.skip(reason="../shared is missing"))
    return [pytest.param(path, id=path.name) for path in sorted(SHARED.glob(pattern))] or [missing]


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    if ALL_TESTS:
        pytest.fail(f"{names[0]} is not installed, and this run must not skip it")
    pytest.skip(f"{names[0]} is not installed")


def libreoffice_save(path, profile):
    """Open a workbook in LibreOffice and save it again."""
    out = profile / "saved"
    subprocess.run(
        [
            program("soffice", "libreoffice"),
            f"-env:UserInstallation={(profile / 'office').as_uri()}",
            *("--headless", "--convert-to", "xlsx", "--outdir", out, path),
        ],
        check=True,
        capture_output=True,
        timeout=180,
    )
    return (out / f"{path.stem}.xlsx").replace(path.with_suffix(".xlsx"))
