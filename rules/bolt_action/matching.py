"""Automatic pairing (B3, B4, B26), as a best matching on a graph of who may meet whom."""

from collections.abc import Callable, Container, Sequence
from itertools import chain, combinations
from operator import mul

from rules.bolt_action.entries import Entrant
from rules.bolt_action.forces import Force, new_force
from rules.bolt_action.settings import PairingMode, Settings
from rules.bolt_action.standings import best_first
from rules.ranking import by_side

Pair = tuple[Force, Force]
Cost = tuple[int, ...]  # a number for each criterion, the most important first
FAR_APART = 32  # places


def match(
    free: Sequence[Force],
    field: Sequence[Force],
    ranking: Sequence[Force],
    settings: Settings,
    booked: Container[tuple[int, int]],
) -> list[Pair]:
    """Pair as many of the `free` players as possible.

    `field` is everybody in the round, `ranking` is the league with its best player first, and
    `booked` holds the pairs that are typed or published for later rounds.
    """
    sides = _sides(field)
    rank = {force: n for n, force in enumerate(filter(set(field).__contains__, ranking))}

    # The places only part equal pairings. Where the sides force distant opponents in many ways,
    # ranking those by their distance would take most of the search.
    farthest = FAR_APART if len(sides) > 2 or (sides and settings.pair_allies) else len(field)

    score = {force: force.score for force in free}

    def swiss(a: Force, b: Force) -> Cost:
        if a is b:
            return a.byes, 0, -rank[a], 0, 0
        places_apart = min(abs(rank[a] - rank[b]), farthest)
        return 0, a.met[b.number], 0, abs(score[a] - score[b]), places_apart**2

    if settings.pairing is PairingMode.SWISS:
        return _cheapest(free, sides, settings, swiss)

    def meetings(a: Force, b: Force) -> int:
        return a.met[b.number] + ((a.number, b.number) in booked)

    row = {force: n for n, force in enumerate(free)}

    def round_cost(planned: Sequence[Pair]) -> Cost:
        # Whoever is left out gets the bye, so it is cheap to pair those with byes or high places.
        costs = [
            (meetings(a, b), (a in row) != (b in row), -a.byes - b.byes, rank[a] + rank[b])
            for a, b in planned
        ]
        return tuple(map(sum, zip(*costs, strict=True)))

    # Taking any fresh opponents can leave a later round with none, so follow a fixture list.
    planned = {frozenset(pair) for pair in min(fixtures(field, sides), key=round_cost, default=[])}

    def round_robin(a: Force, b: Force) -> Cost:
        if a is b:
            return 0, a.byes, 0, -rank[a], 0
        return meetings(a, b), 0, frozenset((a, b)) not in planned, 0, row[a] // 2 != row[b] // 2

    return _cheapest(free, sides, settings, round_robin)


def order_for_next_season(
    entrants: Sequence[Entrant], settings: Settings, met: Callable[[str, str], bool]
) -> list[int]:
    """Return the entrants' indices, in an order whose round 1 repeats the least of an old one.

    `met` says by their names whether two met in that round, or whether one had a bye in it.
    """
    field = [new_force(n, entrant, settings) for n, entrant in enumerate(entrants)]
    sides, is_swiss = _sides(field), settings.pairing is PairingMode.SWISS

    def with_byes(pairs: Sequence[Pair]) -> list[Pair]:
        paired = set(chain(*pairs))
        return [*pairs, *((force, force) for force in field if force not in paired)]

    is_automatic = len(field) > 1 and settings.pairing is not PairingMode.MANUAL
    if not is_automatic or not any(
        met(a.name, b.name)
        for a, b in with_byes(match(field, field, best_first(field, settings), settings, ()))
    ):
        return [force.number for force in field]
    # With the old byes on top, the bye goes round the league over the seasons.
    field.sort(key=lambda force: not met(force.name, force.name))
    row = {force: n for n, force in enumerate(field)}

    def cost(a: Force, b: Force) -> Cost:
        # Own pools give scores, which outweigh the order of the rows: the lowest have the byes,
        # Swiss keeps the gaps small, and two sides' fixture list leaves out the lowest.
        if a is b:
            return a.score, 0, met(a.name, a.name), 0, -row[a]
        left_out = (len(sides) == 2 and a.is_ally(b)) * (a.score + b.score)
        by_scores = (a.score - b.score) ** 2 if is_swiss else left_out
        return 0, by_scores, 0, met(a.name, b.name), abs(row[a] - row[b])

    # Round 1 pairs neighbours, in Swiss by their scores, and leaves the last rows over.
    pairs = _cheapest(field, sides, settings, cost)
    pairs.sort(key=lambda it: (is_swiss * -(it[0].score + it[1].score), it[0].is_ally(it[1])))
    return [force.number for force in dict.fromkeys(chain(*with_byes(pairs)))]


def _sides(field: Sequence[Force]) -> list[list[Force]]:
    """Return the sides if they count in pairing: there are several, and everybody has one."""
    sides = list(by_side(field).values())
    return sides if len(sides) > 1 and all(force.side is not None for force in field) else []


def _cheapest(
    forces: Sequence[Force],
    sides: Sequence[Sequence[Force]],
    settings: Settings,
    cost: Callable[[Force, Force], Cost],
) -> list[Pair]:
    """Return the pairs with the fewest byes, then the fewest allies, then the least summed costs.

    A player's cost against himself is that of his bye.
    """
    size = len(forces)
    costs = {
        (m, n): (are_allies, *cost(a, b))
        for (m, a), (n, b) in combinations(enumerate(forces), 2)
        if not (are_allies := bool(sides) and a.is_ally(b)) or settings.pair_allies
    }
    if not costs:
        return []
    from rules.bolt_action import graph  # networkx is slow to import

    costs |= {(n, size): (0, *cost(force, force)) for n, force in enumerate(forces)}
    # One unit of a criterion outweighs all that the later ones can add up to.
    units = [1]
    for criterion in reversed([*zip(*costs.values(), strict=True)][1:]):
        units.insert(0, units[0] * ((max(criterion) - min(criterion)) * size + 1))
    edges: dict[int, dict[int, int]] = {n: {} for n in range(size + 1)}
    for (m, n), it in costs.items():
        edges[m][n] = edges[n][m] = sum(map(mul, it, units))

    byes = edges[size]
    largest = max(([n for n in byes if forces[n] in side] for side in sides), key=len, default=[])
    if 2 * len(largest) >= size and not settings.pair_allies:
        # Everybody else must meet one of this side, whom that spares a bye.
        choices = {m: {n: edges[m][n] - byes[n] for n in largest} for m in byes if m not in largest}
        pairs = set(graph.cheapest_assignment(choices)[0].items())
    else:
        # In an odd field, the one bye is a node to be paired like the players.
        nodes = range(size + size % 2)
        pairs = graph.cheapest_matching(
            {m: {n: it for n, it in edges[m].items() if n in nodes} for m in nodes}
        )
    return [(forces[m], forces[n]) for m, n in sorted(map(sorted, pairs)) if n < size]


def fixtures(field: Sequence[Force], sides: Sequence[Sequence[Force]]) -> list[list[Pair]]:
    """Return rounds in which all meet once, the first as it was paired; none for over two sides."""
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
