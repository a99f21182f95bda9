"""Starting `serve` with no terminal: at log-in, or from an icon."""

import platform
from pathlib import Path

from platformdirs import user_desktop_path

from sheets_sync.base import disk
from sheets_sync.desktop.linux import Linux
from sheets_sync.desktop.macos import MacOS
from sheets_sync.desktop.system import Launch, System
from sheets_sync.desktop.windows import Windows
from sheets_sync.locale import Wording, _

ICON = Path(__file__).parents[1] / "report" / "static" / "icon.svg"


def job_text(key: Path | None) -> str:
    """Return the log-in job's definition, in the system's own format."""
    return _system().job(Launch("--no-input", key))


def is_installed() -> bool:
    return _system().has_job()


def install(key: Path | None) -> list[Wording]:
    with disk.writing():
        _system().add_job(job_text(key))
    done = _(
        "From now on the server starts whenever you log in. One that is running already goes on "
        "as it is."
    )
    return [done, _system().job_advice]


def remove(*, stop: bool) -> Wording:
    """Remove the log-in job. The console must not `stop` the job's server, which may be its own."""
    if not is_installed():
        return _("Autostart was not on.")
    with disk.writing():
        _system().remove_job(stop=stop)
    return _("The server no longer starts when you log in.")


def add_shortcut(key: Path | None) -> list[Wording]:
    system, launch, desktop = _system(), Launch("--open", key), user_desktop_path()
    with disk.writing():
        desktop.mkdir(parents=True, exist_ok=True)
        icon = system.add_icon(launch, desktop, ICON)
    done = _("This icon opens the console: {file}", file=str(icon))
    return [done, *filter(None, [system.icon_advice])]


def _system() -> System:
    systems: dict[str, type[System]] = {"Windows": Windows, "Darwin": MacOS}
    return systems.get(platform.system(), Linux)()
