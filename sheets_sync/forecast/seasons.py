"""Playing many seasons on all cores, and averaging their figures.

Each worker is this module, run as a program. One of `multiprocessing` would show a traceback if
Ctrl-C came while it was starting, and could outlive a server that is stopped.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from math import inf, sqrt
from subprocess import PIPE

from sheets_sync.games.model import CHANCES, Estimate, Estimates, Figure, Model

MOST_WORKERS = 8
ENOUGH = 10  # seasons with a figure, for their spread to give a margin


def estimates(model: Model, seasons: int, seed: str, count: Callable[[int], None]) -> Estimates:
    """Return each figure's mean. Seasons are added up in order, so the cores make no difference."""
    sums = defaultdict[tuple[str, str], list[float]](lambda: [0, 0, 0])
    for done, figures in enumerate(_played(model, seasons, seed), 1):
        for name, subject, value in figures:
            for power in range(3):
                sums[name, subject][power] += value**power
        if done % 10 == 0 or done == seasons:
            count(done)
    found = {}
    for (name, subject), (size, total, squares) in sums.items():
        variance = max(0, squares - total**2 / size) / (size - 1) if size >= ENOUGH else inf
        if name in CHANCES:
            # What has never happened may yet, so two wins and two losses are added to the count.
            chance = (total + 2) / (size + 4)
            variance = 0 if model.is_over else chance * (1 - chance)
        found[name, subject] = Estimate(total / size, 2 * sqrt(variance / size))
    return found


def _played(model: Model, seasons: int, seed: str) -> Iterator[Sequence[Figure]]:
    size = min(os.cpu_count() or 1, MOST_WORKERS, seasons)
    command = [sys.executable, "-P", "-m", __name__]
    with ExitStack() as running:
        workers = []
        for _ in range(size):
            # In a group of its own, it is spared the Ctrl-C that has this process kill it.
            group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows's way
            worker = subprocess.Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
                creationflags=group,
            )
            workers.append(running.enter_context(worker))
            running.callback(worker.kill)
        for first, worker in enumerate(workers):
            assert worker.stdin
            pickle.dump((model, seed, range(first, seasons, size)), worker.stdin)
            worker.stdin.flush()
        for number in range(seasons):
            worker = workers[number % size]
            assert worker.stdout
            try:
                yield pickle.load(worker.stdout)
            except EOFError:
                raise RuntimeError(worker.communicate()[1].decode(errors="replace")) from None


def _work() -> None:
    model, seed, numbers = pickle.load(sys.stdin.buffer)
    gc.set_threshold(20_000)  # a season is all garbage at its end, and none before
    for number in numbers:
        pickle.dump([*model.season(f"{seed!a} {number}", number)], sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _work()
