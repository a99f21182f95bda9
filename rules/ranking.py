"""Places, for players and for sides."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rules.slots import Player

T = TypeVar("T")
P = TypeVar("P", bound=Player)


def placed(items: Iterable[T], merit: Callable[[T], tuple[int, ...]]) -> list[tuple[int, T]]:
    """Return the items with their places, best first. Equals share one: 1, 1, 3."""
    ranked = sorted(items, key=merit, reverse=True)
    merits = [merit(item) for item in ranked]
    return [(merits.index(merit(item)) + 1, item) for item in ranked]


def by_side(players: Iterable[P]) -> dict[str, list[P]]:
    sides: dict[str, list[P]] = {}
    for player in players:
        if player.side is not None:
            sides.setdefault(player.side, []).append(player)
    return sides
