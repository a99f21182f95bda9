"""The benchmarks' shared tools: a campaign to start from, a timed process, and the baseline."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

REPEATS = 7
# openpyxl is quicker to start without numpy and Pillow, which it does not need for this.
BASELINE = """
import sys
sys.modules["numpy"] = sys.modules["PIL"] = None
import openpyxl
openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])
"""
CLUB, LARGE = "Club league: 8 players, 6 rounds", "Large league: 64 players, 20 rounds"


class Case(NamedTuple):
    name: str
    rules: str
    players: int
    rounds: int  # in the campaign
    played: int  # rounds that are finished once the timed sync has run


@contextmanager
def copies(case: Case) -> Iterator[Callable[[], Path]]:
    """Yield a function that resets the book and the GM's folder, and returns the book's path."""
    with tempfile.TemporaryDirectory() as temporary:
        work, ready = Path(temporary, "work"), Path(temporary, "ready")
        book = work / "league.xlsx"
        work.mkdir()
        os.environ["SHEETS_SYNC_HOME"] = str(work / "home")
        # In a process of its own: a child's peak memory starts from its parent's.
        measure("-m", "benchmarks.campaigns", book, *map(str, case[1:]))
        shutil.copytree(work, ready)

        def fresh() -> Path:
            shutil.rmtree(work)
            shutil.copytree(ready, work)
            return book

        yield fresh


def measure(*command: str | Path) -> tuple[float, float]:
    """Run one Python process, and return its seconds and its peak megabytes."""
    start = time.perf_counter()
    megabytes = peak_memory(subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL))
    return time.perf_counter() - start, megabytes


def peak_memory(process: subprocess.Popen) -> float:
    """Wait for the process to succeed, and return its peak memory in megabytes."""
    _pid, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, process.args
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def baseline(book: Path) -> float:
    return measure("-c", BASELINE, book, book.with_name("saved.xlsx"))[0]


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def row(*cells: str | int) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
