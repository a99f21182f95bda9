"""The principality of Moldavia about 1650: a reconstruction, good to 10 or 20 km.

The border and rivers follow Natural Earth (public domain). Town positions are from GeoNames
(CC BY 4.0). Places are (latitude, longitude).
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rules.hexes import Hex, Layout, Point

HEX_KM = 40  # between a hex's opposite sides
KM_PER_DEGREE = 111.2
MID_LATITUDE = 47.0


class Town(NamedTuple):
    modern: str
    polish: str
    place: Point


# fmt: off
BORDER = (
    (47.73, 24.93), (48.10, 24.99), (48.39, 25.58), (48.68, 25.64), (48.55, 26.45),
    (48.59, 26.72), (48.63, 27.37), (48.47, 27.50), (48.24, 28.35), (48.13, 28.33),
    (47.80, 29.00), (47.14, 29.14), (47.07, 29.36), (46.70, 29.20), (46.30, 28.75),
    (45.80, 28.60), (45.62, 28.15), (45.42, 28.15), (45.41, 27.82), (45.68, 27.20),
    (45.66, 26.52), (45.80, 26.38), (46.02, 26.47), (46.15, 26.25), (46.32, 26.30),
    (46.41, 26.02), (46.67, 26.00), (46.68, 25.83), (46.92, 25.86), (47.14, 25.39),
    (47.10, 25.07), (47.48, 25.09),
)
RIVERS = {
    "Dniester": (
        (48.65, 25.72), (48.47, 26.55), (48.58, 27.42), (48.22, 28.35), (47.80, 29.00),
        (47.14, 29.14), (47.07, 29.36), (46.98, 29.29), (46.33, 30.26),
    ),
    "Danube": (
        (44.83, 27.81), (45.41, 28.06), (45.23, 28.75), (45.41, 29.22), (45.27, 29.72),
    ),
    "Prut": (
        (48.45, 25.56), (48.29, 25.93), (48.26, 26.61), (48.13, 27.04), (47.67, 27.30),
        (46.97, 28.08), (46.62, 28.25), (46.01, 28.08), (45.46, 28.21),
    ),
    "Siret": (
        (47.95, 26.07), (47.65, 26.47), (47.25, 26.75), (46.92, 27.00), (46.55, 26.97),
        (46.10, 27.23), (45.55, 27.50), (45.40, 28.02),
    ),
}
RIVER_LABELS = {
    "Dniester": (47.43, 29.36), "Danube": (45.16, 28.62), "Prut": (45.98, 28.22),
    "Siret": (46.38, 26.96),
}
# The capital comes first. If two towns share a hex, the earlier one names it.
TOWNS = (
    Town("Iași", "Jassy", (47.17, 27.60)),
    Town("Suceava", "Suczawa", (47.63, 26.25)),
    Town("Khotyn", "Chocim", (48.51, 26.49)),
    Town("Chernivtsi", "Czerniowce", (48.29, 25.93)),
    Town("Soroca", "Soroki", (48.16, 28.28)),
    Town("Orhei", "Orgiejów", (47.39, 28.83)),
    Town("Chișinău", "Kiszyniów", (47.01, 28.86)),
    Town("Botoșani", "Botoszany", (47.75, 26.67)),
    Town("Dorohoi", "Dorohoi", (47.95, 26.40)),
    Town("Țuțora", "Cecora", (47.13, 27.78)),
    Town("Ștefănești", "Stefanowce", (47.79, 27.20)),
    Town("Bacău", "Bakow", (46.57, 26.91)),
    Town("Roman", "Roman", (46.92, 26.93)),
    Town("Târgu Neamț", "Neamț", (47.20, 26.37)),
    Town("Vaslui", "Vaslui", (46.63, 27.73)),
    Town("Huși", "Huși", (46.67, 28.06)),
    Town("Bârlad", "Bârlad", (46.23, 27.67)),
    Town("Fălciu", "Fălciu", (46.30, 28.14)),
    Town("Tecuci", "Tecuci", (45.85, 27.43)),
    Town("Focșani", "Fokszany", (45.70, 27.18)),
    Town("Galați", "Gałacz", (45.44, 28.05)),
    Town("Câmpulung", "Kimpulung", (47.53, 25.57)),
)
NEIGHBOURS = (
    Town("Bender", "Bender", (46.83, 29.48)),
    Town("Izmail", "Izmaił", (45.35, 28.84)),
    Town("Brăila", "Braiła", (45.27, 27.97)),
    Town("Kamianets", "Kamieniec Podolski", (48.68, 26.59)),
    Town("Mohyliv", "Mohylów", (48.44, 27.80)),
)
# fmt: on


def project(place: Point) -> Point:
    """Return a place's point in the plane of `Layout.centre`. The map begins at column A, row 1."""
    latitude, longitude = place
    south = 48.68 - latitude
    east = (longitude - 24.93) * math.cos(math.radians(MID_LATITUDE))
    scale = KM_PER_DEGREE / HEX_KM
    return 1.05 + east * scale, 1.3 + south * scale


@cache
def hexes(layout: Layout) -> dict[Hex, Town | None]:
    """Return every hex that is at least partly inside the border, with its town (F2)."""
    border = [project(place) for place in BORDER]
    grid = [Hex(column, row) for column in range(1, 14) for row in range(1, 14)]
    inside = [hex for hex in grid if _overlap(layout.corners(hex), border)]
    towns = {
        min(grid, key=lambda hex: math.dist(layout.centre(hex), project(town.place))): town
        for town in reversed(TOWNS)
    }
    return {hex: towns.get(hex) for hex in inside}


def _edges(polygon: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(polygon, [*polygon[1:], polygon[0]], strict=True)


def _overlap(small: Sequence[Point], large: Sequence[Point]) -> bool:
    """Return whether the small polygon lies inside the large one, or their edges cross."""
    far_away = (-1.0, -1.0)
    crossings = sum(_segments_cross(small[0], far_away, *edge) for edge in _edges(large))
    return crossings % 2 == 1 or any(
        _segments_cross(*a, *b) for a in _edges(small) for b in _edges(large)
    )


def _segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    def turns_left(p: Point, q: Point, r: Point) -> bool:
        return (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])

    return turns_left(a, c, d) != turns_left(b, c, d) and turns_left(a, b, c) != turns_left(a, b, d)
