"""Time a whole forecast of 1,000 seasons, against the club league's baseline."""

from statistics import median

from benchmarks.timing import CLUB, REPEATS, Case, baseline, copies, heading, measure, row

CASES = {
    CLUB: ("bolt-action", "--players", "A,B,C,D,E,F,G,H", "--rounds", "6"),
    "Hex campaign: 6 armies, 8 turns": ("fire-and-sword", "--players", "A,B,C,D,E,F"),
}

if __name__ == "__main__":
    heading("Campaign", "Forecast", "Baseline", "Ratio", "Largest process")
    with copies(Case(CLUB, "bolt-action", 8, 6, 6)) as fresh:
        measure("-m", "sheets_sync", "sync", synced := fresh())
        for name, (rules, *options) in CASES.items():
            book = synced.with_name(f"{rules}.xlsx")
            measure("-m", "sheets_sync", "new", rules, book, "--preset", "club", *options)
            runs = [
                (*measure("-m", "sheets_sync", "forecast", book, "--json"), baseline(synced))
                for _ in range(REPEATS)
            ]
            seconds, megabytes, plain = zip(*runs, strict=True)
            time, base = median(seconds), median(plain)
            row(
                name,
                f"{time:.2f} s",
                f"{base:.2f} s",
                f"{time / base:.1f}",
                f"{max(megabytes):.0f} MB",
            )
