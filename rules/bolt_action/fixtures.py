"""Fixture lists for a round robin: rounds in which everybody meets exactly once."""

from collections.abc import Sequence

from rules.bolt_action.forces import Force

Pair = tuple[Force, Force]


def fixtures(field: Sequence[Force], sides: Sequence[Sequence[Force]]) -> list[list[Pair]]:
    """Return a fixture list that fits the first round as it was paired; none for over two sides."""
    if len(sides) > 2:
        return []
    first_pairs = [(a, b) for a in field for b in field if _met_first(a, b) and _met_first(b, a)]
    return _across(sides, dict(first_pairs)) if sides else _circle(field, first_pairs)


def _met_first(force: Force, opponent: Force) -> bool:
    return next(iter(force.met), None) == opponent.number


def _across(sides: Sequence[Sequence[Force]], met_first: dict[Force, Force]) -> list[list[Pair]]:
    """Return the rounds for two sides: the larger shifts along the smaller, one place a round."""
    few, many = sorted(sides, key=len)
    facing = [met_first[force] for force in few if met_first.get(force) in many]
    line = [*facing, *(force for force in many if force not in facing)]
    return [
        [(force, line[(n + shift) % len(line)]) for n, force in enumerate(few)]
        for shift in range(len(line))
    ]


def _circle(field: Sequence[Force], first_pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Return the rounds by the circle method. In an even field, one player stays at the hub."""
    seats = [force for a, b in first_pairs if field.index(a) < field.index(b) for force in (a, b)]
    seats += [force for force in field if force not in seats]
    hub = None if len(seats) % 2 else seats.pop()
    circle = [seats.pop(), *seats[::2], *seats[::-2]]
    size = len(circle)
    return [
        [(circle[(n - step) % size], circle[(n + step) % size]) for step in range(1, size // 2 + 1)]
        + ([(circle[n], hub)] if hub else [])
        for n in range(size)
    ]
