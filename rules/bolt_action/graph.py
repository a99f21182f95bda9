"""Maximum-weight matching, by networkx."""

from collections.abc import Iterable
from functools import cached_property

import networkx


class _Graph(networkx.Graph):  # type: ignore[type-arg, explicit-any]
    """A graph with fast edge look-up: networkx's views would take most of the matching's time."""

    @cached_property
    def _edges_at(self) -> dict[int, object]:
        return dict(self.adjacency())

    def __getitem__(self, node: int) -> object:  # type: ignore[override]
        return self._edges_at[node]


def heaviest_matching(nodes: int, edges: Iterable[tuple[int, int, int]]) -> set[tuple[int, int]]:
    graph = _Graph()
    graph.add_nodes_from(range(nodes))
    graph.add_weighted_edges_from(edges)
    return networkx.max_weight_matching(graph, maxcardinality=True)
