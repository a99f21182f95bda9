"""On Linux the log-in job is a systemd user unit, and the icon is a desktop entry."""

import re
from pathlib import Path

from platformdirs import user_config_path, user_data_path

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.desktop.system import RETRY_MINUTES, TITLE, Launch, System, call, succeeds, write
from sheets_sync.locale import _

UNIT = f"{TITLE}.service"
SYSTEMCTL = "systemctl", "--user"


class Linux(System):
    job_advice = _("To keep it running after you log out, run: loginctl enable-linger")
    icon_advice = _(
        "It is in the applications menu too. If the desktop won't start it, right-click it and "
        "allow launching."
    )

    def __init__(self) -> None:
        self._unit_file = user_config_path("systemd") / "user" / UNIT

    def job(self, launch: Launch) -> str:
        # Through a shell, since systemd refuses a program with a quote in its path.
        line = re.sub(r"[%$]", r"\g<0>\g<0>", re.sub(r'["\\]', r"\\\g<0>", launch.shell_line))
        return (
            f"[Unit]\nDescription={TITLE}\n\n"
            f'[Service]\nExecStart=/bin/sh -c "{line}"\n'
            f"Restart=on-failure\nRestartSec={RETRY_MINUTES}min\n\n"
            "[Install]\nWantedBy=default.target\n"
        )

    def has_job(self) -> bool:
        return self._unit_file.exists()

    def add_job(self, job: str) -> None:
        call(*SYSTEMCTL, "daemon-reload")  # without systemd, fail before writing anything
        write(self._unit_file, job)
        try:
            call(*SYSTEMCTL, "enable", "--now", UNIT)
        except SyncError:
            self.remove_job(stop=False)
            raise

    def remove_job(self, *, stop: bool) -> None:
        if stop:
            call(*SYSTEMCTL, "stop", UNIT)
        succeeds(*SYSTEMCTL, "disable", UNIT)  # if this fails, the leftover link starts nothing
        disk.remove(self._unit_file)
        succeeds(*SYSTEMCTL, "daemon-reload")

    def add_icon(self, launch: Launch, desktop: Path, svg: Path) -> Path:
        # Escaped as an argument, and then once more as a value.
        line = re.sub(r'["`$\\]', r"\\\g<0>", launch.shell_line).replace("%", "%%")
        entry = (
            f"[Desktop Entry]\nType=Application\nName={TITLE}\nIcon={svg}\n"
            f'Exec=/bin/sh -c "{line}"\nTerminal=false\nCategories=Game;\n'
        ).replace("\\", "\\\\")
        name = f"{TITLE}.desktop"
        for folder in user_data_path("applications"), desktop:  # GNOME shows no desktop icons
            write(folder / name, entry, 0o755)
        return desktop / name
