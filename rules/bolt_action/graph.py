"""The cheapest ways to pair nodes. `Edges` has each node's neighbours, with what each costs."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain, product
from math import inf

import networkx

Edges = Mapping[int, Mapping[int, int]]


class _Graph(networkx.Graph):  # type: ignore[type-arg, explicit-any]
    """A graph with fast edge look-up: networkx's views would take most of the matching's time."""

    @cached_property
    def _edges_at(self) -> dict[int, object]:
        return dict(self.adjacency())

    def __getitem__(self, node: int) -> object:  # type: ignore[override]
        return self._edges_at[node]


def cheapest_matching(edges: Edges) -> set[tuple[int, int]]:
    """Return the cheapest matching that leaves no node out. There must be one."""
    owners, prices = cheapest_assignment(edges)
    # A sum taken off all of a node's edges comes off every such matching alike. These sums make
    # the likely edges free, so that networkx has little left to search for.
    rebate = {a: edges[a][b] + prices[b] - prices[a] for b, a in owners.items()}

    def is_free(a: int, b: int) -> bool:
        return 2 * edges[a].get(b, inf) == rebate[a] + rebate[b]

    if pairs := _from_cycles(owners, is_free):
        return pairs  # all are free, so no matching is cheaper
    # networkx tries the last node first, and its first edge. Those who chose each other go last,
    # so that they are paired at once, and the hard cases are not searched again for each of them.
    graph = _Graph()
    graph.add_edges_from(sorted(owners.items(), key=lambda edge: owners[edge[1]] == edge[0]))
    graph.add_weighted_edges_from(
        (a, b, rebate[a] + rebate[b] - 2 * cost)
        for a in edges
        for b, cost in edges[a].items()
        if a < b
    )
    return networkx.max_weight_matching(graph, maxcardinality=True)


def _from_cycles(
    owners: dict[int, int], is_free: Callable[[int, int], bool]
) -> set[tuple[int, int]]:
    """Pair the neighbours in each cycle of an assignment, whose edges are all free.

    Two cycles of odd length are joined by a free edge. If one is left over, return no pairs.
    """
    unvisited, in_pairs, odd = dict(owners), list[int](), list[list[int]]()
    while unvisited:
        cycle = [next(iter(unvisited))]
        while (node := unvisited.pop(cycle[-1])) != cycle[0]:
            cycle.append(node)
        links = ((it, a, b) for it in odd for a, b in product(it, cycle) if is_free(a, b))
        if len(cycle) % 2 == 0:
            in_pairs += cycle
        elif link := next(links, None):
            # The two are laid end to end, so that the free edge's nodes become a pair.
            other, last, first = link
            odd.remove(other)
            end, start = other.index(last) + 1, cycle.index(first)
            in_pairs += *other[end:], *other[:end], *cycle[start:], *cycle[:start]
        else:
            odd.append(cycle)
    return set() if odd else set(zip(in_pairs[::2], in_pairs[1::2], strict=True))


def cheapest_assignment(edges: Edges) -> tuple[dict[int, int], dict[int, float]]:
    """Give each node a neighbour of its own at the least cost, by the Hungarian method.

    Return each taken neighbour's owner, and prices at which no owner would rather have another.
    """
    owners: dict[int, int] = {}
    prices: dict[int, float] = dict.fromkeys(chain(*edges.values()), 0)
    # Served in order, a side in the last rows would find all the others paired among themselves.
    for newcomer in sorted(edges, key=lambda node: node % 16):
        # This is Dijkstra's search for the cheapest chain of swaps that ends at a free neighbour.
        # Of equals, `min` takes the first, and a free one ends the search.
        ahead = dict.fromkeys(sorted(prices, key=owners.__contains__), inf)
        reached: dict[int, float] = {}
        before: dict[int, int | None] = {}
        so_far: float = 0
        node, last = newcomer, None
        while True:
            costs = edges[node]
            for other, best in ahead.items():
                if other in costs and (cost := so_far + costs[other] + prices[other]) < best:
                    ahead[other], before[other] = cost, last
            last = min(ahead, key=ahead.__getitem__)
            reached[last] = total = ahead.pop(last)
            if last not in owners:
                break
            node = owners[last]
            so_far = total - edges[node][last] - prices[last]
        for other, cost in reached.items():
            prices[other] += total - cost
        while (earlier := before[last]) is not None:
            owners[last], last = owners[earlier], earlier
        owners[last] = newcomer
    return owners, prices
