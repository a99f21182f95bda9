"""A Box is the rectangle that something takes up in a drawing."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.hexes import Point


class Box(NamedTuple):
    x: float  # x and y are those of its middle
    y: float
    width: float
    height: float

    @property
    def middle(self) -> Point:
        return self.x, self.y

    def moved(self, by: Point) -> "Box":
        return self._replace(x=self.x + by[0], y=self.y + by[1])

    def hits(self, others: Iterable["Box"]) -> bool:
        return any(
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
            for other in others
        )
