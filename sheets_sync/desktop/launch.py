"""Build the command that starts `serve` without a terminal, and so without a shell's variables."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from sheets_sync.base.problems import SyncError
from sheets_sync.locale import _

KEY = "GOOGLE_APPLICATION_CREDENTIALS"
PATH_VARIABLES = ("SHEETS_SYNC_HOME", "XDG_DATA_HOME", KEY)


class Launch:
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

    @property
    def windowless_python(self) -> str:
        return str(Path(sys.executable).with_name("pythonw.exe"))

    @property
    def windows_arguments(self) -> str:
        """Return Python's arguments, which set the variables, as no task or shortcut can."""
        # Windows would expand %NAME% and $(Arg0), and has no way to escape them.
        paths = ascii(self.environment).replace("%", r"\x25").replace("$", r"\x24")
        code = f"import os; os.environ.update({paths}); import sheets_sync.__main__"
        return subprocess.list2cmdline(["-P", "-c", code, "serve", self.option])
