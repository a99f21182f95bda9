"""On Windows the log-in job is a Task Scheduler task, and the icon is a shortcut."""

import filecmp
import getpass
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

from sheets_sync.base import disk, home
from sheets_sync.base.problems import SyncError
from sheets_sync.desktop import system
from sheets_sync.desktop.system import RETRY_MINUTES, TITLE, Launch, System
from sheets_sync.locale import Joined, Wording, _

# By default a task needs mains power, runs at low priority, and is ended after three days.
# A log-on trigger for anybody but oneself needs an administrator.
TASK = """\
<Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <UserId>{user}</UserId>
    </LogonTrigger>
    <RegistrationTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
    </RegistrationTrigger>
  </Triggers>
  <Principals>
    <Principal id="GM">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="GM">
    <Exec>
      <Command>"{python}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""
# This script fills in a shortcut. It avoids WScript.Shell, which loses letters outside the system's
# code page. Values come as environment variables, so that none needs quoting.
FILL_SHORTCUT = (
    "$ErrorActionPreference = 'Stop'; "
    "$folder = (New-Object -ComObject Shell.Application).NameSpace($env:LINK_FOLDER); "
    "$link = $folder.ParseName($env:LINK_NAME).GetLink; "
    "$link.Path = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS; "
    "$link.SetIconLocation($env:LINK_ICON, 0); $link.Save()"
)
OPENS_A_WINDOW = _(
    "A black window will open with it, and closing that stops the server. uv before 0.12.4 causes "
    "this: update uv, then uninstall sheets-sync and install it again. Your campaigns are kept."
)


class Windows(System):
    job_advice: Wording = _("It runs on battery too, but not while the computer sleeps.")
    icon_advice: Wording | None = None

    def __init__(self) -> None:
        self._python = Path(sys.executable).with_name("pythonw.exe")  # which opens no window
        with suppress(OSError):
            if filecmp.cmp(self._python.with_name("python.exe"), self._python, shallow=False):
                self.job_advice = Joined(" ", self.job_advice, OPENS_A_WINDOW)
                self.icon_advice = OPENS_A_WINDOW

    def job(self, launch: Launch) -> str:
        user = "\\".join(filter(None, [os.environ.get("USERDOMAIN"), getpass.getuser()]))
        python, arguments = escape(str(self._python)), escape(_arguments(launch))
        return TASK.format(
            minutes=RETRY_MINUTES, user=escape(user), python=python, arguments=arguments
        )

    def has_job(self) -> bool:
        return system.succeeds(*_schtasks("/query"))

    def add_job(self, job: str) -> None:
        path = home.folder("desktop") / "task.xml"
        path.write_text(f'<?xml version="1.0" encoding="UTF-16"?>\n{job}', encoding="utf-16")
        system.call(*_schtasks("/create"), "/xml", str(path), "/f")  # creating it also starts it

    def remove_job(self, *, stop: bool) -> None:
        if stop:
            system.succeeds(*_schtasks("/end"))  # it may not be running
        system.call(*_schtasks("/delete"), "/f")

    def add_icon(self, launch: Launch, desktop: Path, svg: Path) -> Path:
        link, icon = desktop / f"{TITLE}.lnk", home.folder("desktop").absolute() / "icon.ico"
        system.draw_icon(svg, icon)
        values = {
            "LINK_FOLDER": str(desktop),
            "LINK_NAME": link.name,
            "LINK_TARGET": str(self._python),
            "LINK_ARGUMENTS": _arguments(launch),
            "LINK_ICON": str(icon),
        }
        link.write_bytes(b"")  # the script can edit a shortcut, but not create one
        try:
            system.call("powershell", "-NoProfile", "-Command", FILL_SHORTCUT, environment=values)
        except SyncError:
            disk.remove(link)
            raise
        return link


def _arguments(launch: Launch) -> str:
    """Return Python's arguments, which set the variables, as no task or shortcut can."""
    # Windows would expand %NAME% and $(Arg0), and has no way to escape them.
    paths = ascii(launch.environment).replace("%", r"\x25").replace("$", r"\x24")
    code = f"import os; os.environ.update({paths}); import sheets_sync.__main__"
    return subprocess.list2cmdline(["-P", "-c", code, "serve", launch.option])


def _schtasks(action: str) -> list[str]:
    """Return the command for our task, whose name has the user's, as all users share one list."""
    return ["schtasks", action, "/tn", f"{TITLE} ({getpass.getuser()})"]
