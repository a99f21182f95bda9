"""Time a reveal and an unchanged page, against a process that only loads and saves the book."""

import time
from pathlib import Path
from statistics import median

from benchmarks.phones import TIMEOUT, served, writing
from benchmarks.timing import CLUB, LARGE, REPEATS, Case, baseline, copies, heading, row

CASES = Case(CLUB, "bolt-action", 8, 6, 5), Case(LARGE, "bolt-action", 64, 20, 19)
LOOKS = 20


def timed(book: Path, round: int) -> tuple[float, float]:
    """Return the seconds from the second order's post to its reveal, and for an unchanged page."""
    with served(book) as (_process, phones):
        (first := phones[1]).look()
        (second := phones[first.opponent]).look()
        wait = writing(book)
        first.send("orders", Round=round, Order="Defend")
        wait()
        first.look()
        revealed = f"Player {first.opponent}: Attack"
        assert revealed not in first.top

        wait, start = writing(book), time.perf_counter()
        second.send("orders", Round=round, Order="Attack")
        while not (first.look() and revealed in first.top):
            assert time.perf_counter() - start < TIMEOUT, "The orders were not revealed."
        reveal = time.perf_counter() - start

        wait()
        first.look()
        start = time.perf_counter()
        assert not any(first.look() for _ in range(LOOKS))
        return reveal, (time.perf_counter() - start) / LOOKS


if __name__ == "__main__":
    heading("Campaign", "Baseline", "Post to reveal", "Ratio", "Unchanged page", "Ratio")
    for case in CASES:
        with copies(case) as fresh:
            runs = [(*timed(book := fresh(), case.rounds), baseline(book)) for _ in range(REPEATS)]
        reveal, look, plain = map(median, zip(*runs, strict=True))
        cells = f"{reveal:.2f} s", f"{reveal / plain:.2f}", f"{look * 1000:.1f} ms"
        row(case.name, f"{plain:.2f} s", *cells, f"{look / plain:.3f}")
