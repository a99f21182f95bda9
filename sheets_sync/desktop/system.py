"""What each operating system offers, and how its own programs are called."""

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
# Until a server that failed, or found its place taken, is tried again. It then takes over from one
# that was started by hand and has been closed.
RETRY_MINUTES = 5


class System(Protocol):
    job_advice: Wording
    icon_advice: Wording | None

    def job(self, launch: Launch) -> str:
        """The text that describes the job to the system."""

    def has_job(self) -> bool: ...

    def add_job(self, job: str) -> None:
        """And start it. One that runs is left running: it may be the caller."""

    def remove_job(self, *, stop: bool) -> None: ...

    def add_icon(self, launch: Launch, desktop: Path, svg: Path) -> Path: ...


def call(*command: str, environment: Mapping[str, str] | None = None) -> None:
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
    """In the format that the target's suffix names."""
    import io

    import resvg_py
    from PIL import Image

    png = resvg_py.svg_to_bytes(svg_path=str(svg), width=1024, height=1024, skip_system_fonts=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    Image.open(io.BytesIO(bytes(png))).save(target)
