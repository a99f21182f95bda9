"""Measure how a sync's time grows with the number of rows."""

from benchmarks.sync import timed
from benchmarks.timing import Case

if __name__ == "__main__":
    cases = (Case("", "bolt-action", 64, rounds, rounds) for rounds in (8, 80))
    small, large = (timed(case, with_baseline=False)[0] for case in cases)
    print(f"Ten times the rows (64 players, 8 and 80 rounds): {large / small:.1f} times the time.")
