"""Automatic pairing (B3, B4, B26), as a best matching on a graph of who may meet whom."""

from collections.abc import Container, Sequence
from itertools import combinations

from rules.bolt_action.fixtures import Pair, fixtures
from rules.bolt_action.forces import Force
from rules.bolt_action.settings import PairingMode, Settings
from rules.ranking import by_side

Cost = tuple[int, ...]  # of a pair: a number for each criterion, the most important first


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
    sides = list(by_side(field).values())
    if len(sides) < 2 or any(force.side is None for force in field):
        sides = []
    rank = {force: n for n, force in enumerate(filter(set(field).__contains__, ranking))}

    def are_allies(a: Force, b: Force) -> bool:
        return bool(sides) and a.is_ally(b)

    pairs = [
        pair for pair in combinations(free, 2) if settings.pair_allies or not are_allies(*pair)
    ]

    def bye_cost(a: Force, b: Force) -> Cost:
        # Whoever is left out gets the bye, so it is cheap to pair those with byes or high places.
        return -a.byes - b.byes, rank[a] + rank[b]

    # If nobody is left out, those costs add up alike in every matching, and only slow the search.
    has_bye = bool(sides) or len(free) % 2 == 1

    def swiss(a: Force, b: Force) -> Cost:
        byes, places = bye_cost(a, b) if has_bye else (0, 0)
        gap = abs(a.score - b.score)
        return are_allies(a, b), byes, a.met[b.number], places, gap, (rank[a] - rank[b]) ** 2

    if settings.pairing is PairingMode.SWISS:
        return _cheapest(free, {pair: swiss(*pair) for pair in pairs})

    def meetings(a: Force, b: Force) -> int:
        return a.met[b.number] + ((a.number, b.number) in booked)

    def round_cost(planned: Sequence[Pair]) -> Cost:
        costs = [(meetings(a, b), (a in free) != (b in free), *bye_cost(a, b)) for a, b in planned]
        return tuple(map(sum, zip(*costs, strict=True)))

    # Taking any fresh opponents can leave a later round with none, so follow a fixture list.
    planned = {frozenset(pair) for pair in min(fixtures(field, sides), key=round_cost, default=[])}

    def round_robin(a: Force, b: Force) -> Cost:
        byes, places = bye_cost(a, b)
        return are_allies(a, b), meetings(a, b), byes, frozenset((a, b)) not in planned, places

    return _cheapest(free, {pair: round_robin(*pair) for pair in pairs})


def _cheapest(forces: Sequence[Force], costs: dict[Pair, Cost]) -> list[Pair]:
    """Return the largest matching with the least summed costs, compared criterion by criterion."""
    if not costs:
        return []
    from rules.bolt_action.graph import heaviest_matching  # networkx is slow to import

    weights = dict.fromkeys(costs, 0)
    for criterion in zip(*costs.values(), strict=True):
        highest = max(criterion)
        scale = (highest - min(criterion)) * (len(forces) // 2) + 1
        for pair, cost in zip(costs, criterion, strict=True):
            weights[pair] = weights[pair] * scale + highest - cost
    index = {force: n for n, force in enumerate(forces)}
    edges = [(index[a], index[b], weight + 1) for (a, b), weight in weights.items()]
    matching = heaviest_matching(len(forces), edges)
    return [(forces[a], forces[b]) for a, b in sorted(map(sorted, matching))]
