"""Time a whole sync that writes, against a process that only loads and saves the same book."""

from statistics import median

from benchmarks.timing import CLUB, LARGE, REPEATS, Case, baseline, copies, heading, measure, row

CASES = (
    Case(CLUB, "bolt-action", 8, 6, 6),
    Case("The same, pairing its last round", "bolt-action", 8, 6, 5),
    Case(LARGE, "bolt-action", 64, 20, 20),
    Case("The same, pairing its last round", "bolt-action", 64, 20, 19),
    Case("Hex campaign: 16 armies, 40 turns", "fire-and-sword", 16, 40, 40),
    Case("Swiss pairing of 128 players, round 6", "bolt-action", 128, 6, 5),
)


def timed(case: Case, *, with_baseline: bool = True) -> tuple[float, float, float]:
    syncs, baselines = [], []
    with copies(case) as fresh:
        for _ in range(REPEATS):
            before = (book := fresh()).read_bytes()
            syncs.append(measure("-m", "sheets_sync", "sync", book))
            assert book.read_bytes() != before
            baselines.append(baseline(book) if with_baseline else 0)
    return median(s for s, _mb in syncs), median(baselines), max(mb for _s, mb in syncs)


if __name__ == "__main__":
    heading("Campaign", "Sync", "Baseline", "Ratio", "Sync's memory")
    for case in CASES:
        sync, plain, memory = timed(case)
        row(case.name, f"{sync:.2f} s", f"{plain:.2f} s", f"{sync / plain:.2f}", f"{memory:.0f} MB")
