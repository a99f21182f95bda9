"""Automatic pairing against every pairing there is, on small fields (B3, B4, B26)."""

import random
from itertools import combinations

import networkx
import pytest

from rules.bolt_action.entries import Entrant
from rules.bolt_action.forces import new_force
from rules.bolt_action.graph import cheapest_matching
from rules.bolt_action.matching import fixtures, match, order_for_next_season
from rules.bolt_action.settings import PairingMode, Settings
from rules.bolt_action.standings import best_first
from rules.ranking import by_side

AUTOMATIC = PairingMode.SWISS, PairingMode.ROUND_ROBIN
# A letter is a player's side, and a dot is a player without one.
FIELDS = "........", ".......", "AAAABBBB", "AAAABBB", "AAAAAABB", "AAABBCC", "AAAAABC", "AABBCCDD"


def field_of(sides, settings):
    return [
        new_force(n, Entrant(f"P{n}", side.strip(".") or None), settings)
        for n, side in enumerate(sides, 1)
    ]


def pairings(players, settings):
    """Yield every way to pair some of the players."""
    if not players:
        yield []
        return
    first, *others = players
    yield from pairings(others, settings)
    for other in others:
        if settings.pair_allies or not first.is_ally(other):
            for rest in pairings([it for it in others if it is not other], settings):
                yield [(first, other), *rest]


def byes_of(pairs, players):
    return [force for force in players if not any(force in pair for pair in pairs)]


def faults(pairs, free, ranking, settings):
    """Return what counts against a pairing, the weightiest first."""
    byes = byes_of(pairs, free)
    first = len(byes), sum(a.is_ally(b) for a, b in pairs)
    earlier_byes = sum(force.byes for force in byes)
    rematches = sum(a.met[b.number] for a, b in pairs)
    places = -sum(map(ranking.index, byes))
    if settings.pairing is PairingMode.SWISS:
        gaps = sum(abs(a.score - b.score) for a, b in pairs)
        apart = sum((ranking.index(a) - ranking.index(b)) ** 2 for a, b in pairs)
        return *first, earlier_byes, rematches, places, gaps, apart
    return *first, rematches, earlier_byes, places


def off_the_list(pairs, planned):
    return len({*map(frozenset, pairs)} - {*map(frozenset, planned)})


@pytest.mark.parametrize("pair_allies", [False, True])
@pytest.mark.parametrize("mode", AUTOMATIC)
@pytest.mark.parametrize("sides", FIELDS)
def test_no_pairing_is_better(sides, mode, pair_allies):
    rng, settings = random.Random(sides), Settings(pairing=mode, pair_allies=pair_allies)
    field = field_of(rng.sample(sides, len(sides)), settings)
    for round in range(1, 9):
        # In some rounds the GM has typed a pair or a bye.
        typed = rng.sample(field, rng.choice([0, 0, 1, 2]) if round > 1 else 0)
        free, ranking = [it for it in field if it not in typed], best_first(field, settings)
        pairs = match(free, field, ranking, settings, ())
        assert pairs == match(free, field, ranking, settings, ())
        every = [(faults(it, free, ranking, settings), it) for it in pairings(free, settings)]
        found, best = faults(pairs, free, ranking, settings), min(it for it, _pairs in every)
        assert (found, pairs) in every
        if mode is PairingMode.SWISS or not (lists := fixtures(field, [*by_side(field).values()])):
            assert found == best
        else:  # keeping to one round of the fixture list comes before the bye's place
            equals = [(it[-1], other) for it, other in every if it[:-1] == best[:-1]]
            assert found[:-1] == best[:-1]
            assert any(
                (off_the_list(pairs, planned), found[-1])
                == min((off_the_list(other, planned), places) for places, other in equals)
                for planned in lists
            )
        for force in byes_of(pairs, free):
            force.byes += 1
        for a, b in [*pairs, *combinations(typed, 2)]:
            a.met[b.number] += 1
            b.met[a.number] += 1
        for force in field:
            force.victory_points += rng.choice([0, 0, 1, 3])


def first_round(entrants, settings):
    """Return the names in each pair, and in each bye."""
    field = [new_force(n, entrant, settings) for n, entrant in enumerate(entrants, 1)]
    pairs = match(field, field, best_first(field, settings), settings, ())
    byes = [[force] for force in byes_of(pairs, field)]
    return {frozenset(force.name for force in it) for it in (*pairs, *byes)}


def next_season(entrants, settings, old):
    order = order_for_next_season(entrants, settings, lambda *names: frozenset(names) in old)
    assert sorted(order) == list(range(len(entrants)))
    return [entrants[n] for n in order]


@pytest.mark.parametrize("pair_allies", [False, True])
@pytest.mark.parametrize("mode", AUTOMATIC)
@pytest.mark.parametrize("sides", [*FIELDS, "..", "...", "AAB", "ABC", "AABB", "AAAB"])
def test_a_next_season_repeats_no_more_than_the_field_forces(sides, mode, pair_allies):
    rng, settings = random.Random(sides), Settings(pairing=mode, pair_allies=pair_allies)
    entrants = [Entrant(it.name, it.side) for it in field_of(sides, settings)]
    for season in range(6):
        old = first_round(entrants, settings)
        if season == 3 and len(entrants) > 4:
            entrants.remove(rng.choice(entrants))
        entrants = next_season(entrants, settings, old)
        field = [new_force(n, entrant, settings) for n, entrant in enumerate(entrants, 1)]

        def repeats(pairs, field=field, old=old):
            byes = byes_of(pairs, field)
            return (
                len(byes),
                sum(a.is_ally(b) for a, b in pairs),
                sum(frozenset([force.name]) in old for force in byes),
                sum(frozenset([a.name, b.name]) in old for a, b in pairs),
            )

        found = repeats(match(field, field, field, settings, ()))
        assert found == min(map(repeats, pairings(field, settings)))


@pytest.mark.parametrize("mode", AUTOMATIC)
def test_own_pools_still_decide_the_bye_of_a_next_season(mode):
    """P2 is last in the standings, and the two with larger pools are first (B4, B17)."""
    pools, settings = [9, 0, None, 9, None, None, None], Settings(pairing=mode)
    entrants = [Entrant(f"P{n}", None, pool) for n, pool in enumerate(pools, 1)]
    old = first_round(entrants, settings)
    repeated = old & first_round(next_season(entrants, settings, old), settings)
    level = [{"P1", "P4"}] if mode is PairingMode.SWISS else []
    assert repeated == set(map(frozenset, [{"P2"}, *level]))


@pytest.mark.parametrize("highest", [1, 3, 50])
def test_a_larger_matching_costs_what_networkx_alone_finds(highest):
    """Few different costs give many ties, and so cycles of every length in the assignment."""
    rng = random.Random(highest)
    for size in [*range(2, 32, 2)] * 4:
        graph = networkx.complete_graph(size)
        for a, b in graph.edges:
            graph[a][b]["weight"] = rng.randint(0, highest)
        edges = {a: {b: it["weight"] for b, it in graph[a].items()} for a in graph}
        pairs, best = cheapest_matching(edges), networkx.min_weight_matching(graph)
        assert networkx.is_perfect_matching(graph, pairs)
        assert sum(edges[a][b] for a, b in pairs) == sum(edges[a][b] for a, b in best)
