"""Start hexes on any map: in camps some marches apart, or within a party's reach of the enemy."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from rules.hexes import Hex, Layout, Point

CAMP_RADIUS = 2.7  # in hexes from the middle of the map, so a turn or two of marching
# Penalties added to a start hex's squared distance from its camp. Each outweighs the next.
NEXT_TO_ENEMY, NO_RETREAT, BENT, CROWDED, ON_THE_EDGE = 100_000, 10_000, 1000, 200, 40
# Pairs that start this far apart, each in a straight line, have the most games and even chances.
APART = 3


class Approach(NamedTuple):
    """Two hexes that don't touch, and one between them where their parties can meet."""

    own: Hex
    between: Hex
    other: Hex


class StartArea:
    """The middle part of a map, large enough for the armies. `sides` gives each army's side."""

    def __init__(self, hexes: Collection[Hex], layout: Layout, sides: Sequence[Hashable]) -> None:
        self.map, self.layout, self.sides = hexes, layout, sides
        xs, ys = zip(*map(layout.centre, hexes), strict=True)
        self.middle = fmean(xs), fmean(ys)
        central_first = sorted(hexes, key=partial(self.distance_squared, self.middle))
        near = set(central_first[: 100 + 4 * len(sides)])
        self.around = {hex: layout.neighbours(hex) for hex in hexes if hex in near}
        self.edges = {hex: sum(n not in hexes for n in ring) for hex, ring in self.around.items()}

    def distance_squared(self, point: Point, hex: Hex) -> float:
        """Return the squared distance, rounded so that every machine breaks ties alike."""
        return round(math.dist(point, self.layout.centre(hex)) ** 2, 6)

    def camp_points(self, radius: float) -> dict[Hashable, Point]:
        """Return a point for each side, spaced evenly round the middle, the first to the north."""
        sides, (x, y) = dict.fromkeys(self.sides), self.middle
        angles = {side: math.tau * n / len(sides) for n, side in enumerate(sides)}
        return {s: (x + radius * math.sin(a), y - radius * math.cos(a)) for s, a in angles.items()}

    def cost(self, camp: Point, hex: Hex) -> float:
        return self.distance_squared(camp, hex) + ON_THE_EDGE * self.edges[hex]

    def can_all_retreat(self, starts: Sequence[Hex]) -> bool:
        """Return whether each army can meet an enemy, and retreat from wherever it does (F19)."""
        armies = dict(zip(starts, self.sides, strict=True))
        for start, side in armies.items():
            reached = {it for hex in armies if armies[hex] != side for it in self.around[hex]}
            places = reached.intersection(self.around[start], self.map) - armies.keys()
            behind = (self.layout.step(start, self.layout.direction(it, start)) for it in places)
            if not places or not all(hex in self.map for hex in behind):
                return False
        return True

    def camps(self) -> dict[Hashable, Hex]:
        radius = max(CAMP_RADIUS, math.sqrt(len(self.sides)) * 0.8, len(set(self.sides)) * 0.7)
        camps: dict[Hashable, Hex] = {}
        for side, point in self.camp_points(radius).items():
            free = self.around.keys() - camps.values()
            camps[side] = min(sorted(free), key=partial(self.cost, point))
        return camps


def in_camps(area: StartArea, camps: Mapping[Hashable, Hex]) -> list[Hex]:
    """Return each army's start hex: near its camp, and as far from the enemy's as the camp is."""
    distance = area.layout.distance
    free = list(area.around)
    starts = []
    for side in area.sides:
        camp = camps[side]
        others = (hex for hex in camps.values() if hex != camp)
        enemy = min(others, key=partial(distance, camp), default=camp)
        front = distance(camp, enemy)
        start = min(free, key=lambda hex: distance(hex, camp) + abs(distance(hex, enemy) - front))
        free.remove(start)
        starts.append(start)
    return starts


def in_contact(area: StartArea) -> list[Hex]:
    """Return each army's start hex: enemies in pairs, with a free hex between each pair (F7)."""
    apart = _in_pairs(_Placement(area, has_room=True))
    # On a crowded map, keeping the pairs apart would push some armies against its edge.
    return apart if area.can_all_retreat(apart) else _in_pairs(_Placement(area, has_room=False))


def _in_pairs(placement: "_Placement") -> list[Hex]:
    sides = placement.area.sides
    waiting = list(range(len(sides)))
    left_over = []
    while waiting:
        # The largest sides first, so that as few as possible are left without an opponent.
        size = Counter(sides[army] for army in waiting)
        first, *rest = sorted(waiting, key=lambda army: -size[sides[army]])
        second = next((army for army in rest if sides[army] != sides[first]), None)
        waiting.remove(first)
        if second is not None and placement.add_pair(first, second):
            waiting.remove(second)
        else:
            left_over.append(first)
    for army in left_over:
        placement.add_one(army)
    return [placement.starts[army] for army in range(len(sides))]


class _Placement:
    """The armies that `in_contact` has placed so far. An army is its index in `StartArea.sides`."""

    def __init__(self, area: StartArea, *, has_room: bool) -> None:
        self.area, self._has_room = area, has_room
        self.starts: dict[int, Hex] = {}
        self._side_on: dict[Hex, Hashable] = {}
        self._kept_free: set[Hex] = set()
        self._crowding = Counter[Hex]()
        camps = area.camp_points(max(1, len(set(area.sides)) / 2))
        self._camp_of = [camps[side] for side in area.sides]
        self._approaches = {way: self._penalty(way) for way in self._all_approaches()}

    def add_pair(self, first: int, second: int) -> bool:
        """Place two enemies at the ends of the cheapest approach. Return False if none is free."""
        own, other = self._costs(first), self._costs(second)
        ways = {
            way: penalty + own[way.own] + other[way.other]
            for way, penalty in self._approaches.items()
            if way.own in own and way.between in own and way.other in own
        }
        if best := min(ways, key=ways.__getitem__, default=None):
            self._put(first, best.own)
            self._put(second, best.other)
            self._kept_free.add(best.between)
        return best is not None

    def add_one(self, army: int) -> None:
        """Place an army facing an enemy who is placed already, or else wherever there is room."""
        own, side = self._costs(army), self.area.sides[army]
        ways = {
            way: penalty + own[way.own] + NO_RETREAT / 2 * (way.between in self._kept_free)
            for way, penalty in self._approaches.items()
            if way.own in own
            and way.between not in self._side_on
            and self._side_on.get(way.other, side) != side
        }
        if best := min(ways, key=ways.__getitem__, default=None):
            self._put(army, best.own)
            self._kept_free.add(best.between)
        else:
            free = own or [hex for hex in self.area.around if hex not in self._side_on]
            self._put(army, min(free, key=partial(self.area.distance_squared, self.area.middle)))

    def _put(self, army: int, hex: Hex) -> None:
        self.starts[army] = hex
        self._side_on[hex] = self.area.sides[army]
        for other in self.area.around if self._has_room else ():
            self._crowding[other] += max(0, APART - self.area.layout.distance(hex, other))

    def _costs(self, army: int) -> dict[Hex, float]:
        """Return what each hex that is still free would cost as this army's start."""
        area, side = self.area, self.area.sides[army]
        enemies = (hex for hex, other in self._side_on.items() if other != side)
        touched = {near for hex in enemies for near in area.around[hex]}
        return {
            hex: area.cost(self._camp_of[army], hex)
            + NEXT_TO_ENEMY * (hex in touched)
            + CROWDED * self._crowding[hex]
            for hex in area.around
            if hex not in self._side_on and hex not in self._kept_free
        }

    def _all_approaches(self) -> Iterator[Approach]:
        around = self.area.around
        for between, ring in around.items():
            for own, other in permutations([hex for hex in ring if hex in around], 2):
                if other not in around[own]:
                    yield Approach(own, between, other)

    def _penalty(self, way: Approach) -> int:
        """Return the penalties for a bend, and for each retreat that would leave the map (F19)."""
        step, direction = self.area.layout.step, self.area.layout.direction
        behind = (step(hex, direction(way.between, hex)) for hex in (way.own, way.other))
        is_bent = direction(way.own, way.between) != direction(way.between, way.other)
        off_the_map = sum(hex not in self.area.map for hex in behind)
        return NO_RETREAT * off_the_map + BENT * (is_bent and self._has_room)
