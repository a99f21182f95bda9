"""What the operating systems share: the command that starts `serve`, an interface, and helpers."""

import io
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.locale import Wording, _

TITLE = "sheets-sync"
TIMEOUT = 60  # seconds
# A server that failed, or found another running, is started again after this long. That is how it
# takes over when one that was started by hand is closed.
RETRY_MINUTES = 5
KEY = "GOOGLE_APPLICATION_CREDENTIALS"
PATH_VARIABLES = ("SHEETS_SYNC_HOME", "XDG_DATA_HOME", KEY)


class Launch:
    """The command that starts `serve` with no terminal, and so without a shell's variables."""

    def __init__(self, option: str, key: Path | None) -> None:
        """`option` is the flag that `serve` is given, and `key` the file named by --credentials."""
        given = {name: os.environ.get(name) for name in PATH_VARIABLES}
        if key:
            given[KEY] = str(key)
        paths = {name: str(Path(it).expanduser().absolute()) for name, it in given.items() if it}
        for path in sys.executable, *paths.values():
            if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in path):
                message = _(
                    "The path {path} holds a line break or a broken letter. Rename it.",
                    path=ascii(path),
                )
                raise SyncError("bad-path", message)
        self.option = option
        self.environment = paths
        # The path is not resolved, since a virtual environment's Python is a link to one that lacks
        # our packages. -P keeps files in the working folder from passing for modules.
        self.arguments = [sys.executable, "-P", "-m", "sheets_sync", "serve", option]

    @property
    def shell_line(self) -> str:
        """Return the command for sh, discarding its output, which has the secret console link."""
        exports = (f"export {name}={shlex.quote(it)}; " for name, it in self.environment.items())
        return f"{''.join(exports)}exec {shlex.join(self.arguments)} >/dev/null"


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
