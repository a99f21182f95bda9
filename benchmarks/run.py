"""Times a whole sync that writes, beside a process that only loads and saves the same workbook.

Run it with `make benchmark`, on Linux or macOS. It prints the table in docs/speed.md.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

REPEATS = 7
# openpyxl is quicker to start without numpy and Pillow, which it does not need for this.
BASELINE = """
import sys
sys.modules["numpy"] = sys.modules["PIL"] = None
import openpyxl
openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])
"""


class Case(NamedTuple):
    name: str
    rules: str
    players: int
    rounds: int  # in the campaign
    played: int  # finished by the sync that is timed


CASES = (
    Case("Club league: 8 players, 6 rounds", "bolt-action", 8, 6, 6),
    Case("The same, pairing its last round", "bolt-action", 8, 6, 5),
    Case("Large league: 64 players, 20 rounds", "bolt-action", 64, 20, 20),
    Case("The same, pairing its last round", "bolt-action", 64, 20, 19),
    Case("Hex campaign: 16 armies, 40 turns", "fire-and-sword", 16, 40, 40),
    Case("Swiss pairing of 128 players, round 6", "bolt-action", 128, 6, 5),
)
SCALING = (Case("", "bolt-action", 64, 8, 8), Case("", "bolt-action", 64, 80, 80))


def measure(*command: Any) -> tuple[float, float]:
    """Seconds and peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, command
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - start, megabytes


def time_case(case: Case) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as temporary:
        work, ready = Path(temporary, "work"), Path(temporary, "ready")
        book = work / "league.xlsx"
        work.mkdir()
        os.environ["SHEETS_SYNC_HOME"] = str(work / "home")
        # In a process of its own: a child's peak memory starts from its parent's.
        measure("-m", "benchmarks.campaigns", book, *map(str, case[1:]))
        work.rename(ready)
        syncs, baselines = [], []
        for _ in range(REPEATS):
            shutil.rmtree(work, ignore_errors=True)
            shutil.copytree(ready, work)
            syncs.append(measure("-m", "sheets_sync", "sync", book))
            assert book.read_bytes() != (ready / book.name).read_bytes()
            baselines.append(measure("-c", BASELINE, book, work / "saved.xlsx")[0])
    return median(s for s, _mb in syncs), median(baselines), max(mb for _s, mb in syncs)


if __name__ == "__main__":
    for package in "rules", "sheets_sync":
        compileall.compile_dir(package, quiet=1)  # as installing does, and did for openpyxl
    print("| Campaign | Sync | Baseline | Ratio | Sync's memory |\n|---|---|---|---|---|")
    for case in CASES:
        sync, baseline, memory = time_case(case)
        print(
            f"| {case.name} | {sync:.2f} s | {baseline:.2f} s "
            f"| {sync / baseline:.2f} | {memory:.0f} MB |",
            flush=True,
        )
    small, large = (time_case(case)[0] for case in SCALING)
    print(
        f"\nTen times the rows (64 players, 8 and 80 rounds): {large / small:.1f} times the time."
    )
