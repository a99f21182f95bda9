"""The interface that each operating system implements, and the helpers that they share."""

import io
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.desktop.launch import Launch
from sheets_sync.locale import Wording, _

TITLE = "sheets-sync"
TIMEOUT = 60  # seconds
# A server that failed, or found another running, is started again after this long. That is how it
# takes over when one that was started by hand is closed.
RETRY_MINUTES = 5


class System(Protocol):
    job_advice: Wording
    icon_advice: Wording | None

    def job(self, launch: Launch) -> str:
        """Return the log-in job's definition, in the system's own format."""

    def has_job(self) -> bool: ...

    def add_job(self, job: str) -> None:
        """Install and start the job. One that is running is left alone: it may be the caller."""

    def remove_job(self, *, stop: bool) -> None: ...

    def add_icon(self, launch: Launch, desktop: Path, svg: Path) -> Path: ...


def call(*command: str, environment: Mapping[str, str] | None = None) -> None:
    """Run one of the system's programs, and raise SyncError if it fails."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="oem" if os.name == "nt" else None,
            errors="replace",
            env={**os.environ, **(environment or {})},
            timeout=TIMEOUT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        reason = disk.reason(error)
    except subprocess.TimeoutExpired:
        reason = f"> {TIMEOUT} s"
    else:
        if not done.returncode:
            return
        reason = " ".join((done.stderr or done.stdout).split()) or str(done.returncode)
    message = _("{program} failed ({reason}).", program=command[0], reason=reason).with_cure(
        _(
            "Try again while logged in at this computer's own desktop, or start "
            "sheets-sync serve by hand."
        ),
        on_a_page=_("Try again while logged in at this computer's own desktop."),
    )
    raise SyncError("system-refused", message)


def succeeds(*command: str) -> bool:
    try:
        call(*command)
    except SyncError:
        return False
    return True


def write(path: Path, text: str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(mode)


def draw_icon(svg: Path, target: Path) -> None:
    """Convert the SVG icon to the picture format that the target's suffix names."""
    import resvg_py
    from PIL import Image

    png = resvg_py.svg_to_bytes(svg_path=str(svg), width=1024, height=1024, skip_system_fonts=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    Image.open(io.BytesIO(bytes(png))).save(target)
