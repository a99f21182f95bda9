"""Time the pairing of a field with a bye or with sides, against that of an even field."""

import random
import time
from statistics import median

from benchmarks.timing import REPEATS, heading, row
from rules.bolt_action.entries import Entrant
from rules.bolt_action.forces import new_force
from rules.bolt_action.matching import match
from rules.bolt_action.settings import PairingMode, Settings
from rules.bolt_action.standings import best_first

ROUNDS = 1, 2, 6
# Each row's side, and whether allies may meet. The first field is the baseline.
FIELDS = {
    "256 players": ([None] * 256, False),
    "255 players": ([None] * 255, False),
    "Two sides of 128, in alternate rows": ("AB" * 128, False),
    "Two sides of 128, one below the other": ("A" * 128 + "B" * 128, False),
    "Sides of 160 and 95": ("A" * 160 + "B" * 95, False),
    "The same, with `Pair allies`": ("A" * 160 + "B" * 95, True),
    "Three sides of 85, in alternate rows": ("ABC" * 85, False),
    "Three sides of 85, one below the other": ("A" * 85 + "B" * 85 + "C" * 85, False),
}


def league(sides, settings, rng):
    """Play a league with random results, and yield the CPU seconds that each round's pairs take."""
    field = [new_force(n, Entrant(str(n), side), settings) for n, side in enumerate(sides, 1)]
    for _round in range(settings.rounds):
        start = time.process_time()
        pairs = match(field, field, best_first(field, settings), settings, ())
        yield time.process_time() - start
        for a, b in pairs:
            rng.choice([a, b]).victory_points += rng.choice([1, 3])
            for own, other in (a, b), (b, a):
                own.met[other.number] += 1
                own.pool -= rng.randint(0, 3)
        for force in set(field).difference(*pairs):
            force.byes += 1
            force.victory_points += settings.bye_points


def timed(mode):
    """Return each field's median seconds in each of the rounds. The fields take turns."""
    runs = {name: [] for name in FIELDS}
    for seed in range(REPEATS):
        for name, (sides, pair_allies) in FIELDS.items():
            settings = Settings(max(ROUNDS), pairing=mode, pair_allies=pair_allies)
            runs[name].append([*league(sides, settings, random.Random(seed))])
    return {name: [median(it[n - 1] for it in runs[name]) for n in ROUNDS] for name in FIELDS}


if __name__ == "__main__":
    swiss, round_robin = timed(PairingMode.SWISS), timed(PairingMode.ROUND_ROBIN)
    heading("Field", *(f"{mode} {n}" for mode in ("Swiss", "Round robin") for n in ROUNDS))
    (name, even), *others = ((name, swiss[name] + round_robin[name]) for name in FIELDS)
    row(name, *(f"{seconds:.2f} s" for seconds in even))
    for name, times in others:
        row(name, *(f"{it / plain:.2f}" for it, plain in zip(times, even, strict=True)))
