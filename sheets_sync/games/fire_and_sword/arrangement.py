"""The positions of one turn's counters, marks and arrows, chosen so that none covers another."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from statistics import fmean

from rules.hexes import Hex, Point
from sheets_sync.games.fire_and_sword import symbols
from sheets_sync.games.fire_and_sword.atlas import Scene, SceneFight
from sheets_sync.games.fire_and_sword.terrain import HEX, Terrain
from sheets_sync.layout.drawing import Box

STEP = 3  # pixels between the spots that are tried
RIM = 4  # pixels kept clear inside a hex's edge
BENDS = (0.12, -0.12, 0.35, -0.35, 0.6, -0.6, 0.9, -0.9)  # of a connector, the slightest first
LANE = 21  # how far a vertical arrow runs to one side, to miss the hexes' labels
UNDER_NAMES = 17  # how far a horizontal arrow runs below the middle, to miss the armies' names


class Arrangement:
    def __init__(self, scene: Scene, terrain: Terrain, labels: Mapping[str, str]) -> None:
        self._terrain = terrain
        self._marks: list[Box] = []
        self.armies: dict[str, list[Box]] = {}  # a counter and its name, or a broken counter
        for army in scene.armies:
            if army.hex_after:
                boxes = symbols.COUNTER, symbols.name_box(labels[army.name])
                self.armies[army.name] = [
                    box.moved(terrain.centre(army.hex_after)) for box in boxes
                ]
        for army in scene.armies:
            if hex := scene.broke_on(army):
                x, y = terrain.centre(hex)
                box = symbols.broken_counter_box(labels[army.name])
                self.armies[army.name] = [self._place(box, [hex], (x, y + 14))]

    def place_mark(self, fight: SceneFight) -> Point:
        """Place a fight's mark on its hex, towards its own armies and away from all others."""
        hexes = _mean([self._terrain.centre(hex) for hex in fight.hexes])
        armies = _mean([self.armies[name][0].middle for name in fight.armies])
        wanted = _towards(hexes, armies, min(math.dist(hexes, armies), HEX / 8))
        bystanders = [
            boxes[-1].middle
            for name, boxes in self.armies.items()
            if name not in fight.armies and math.dist(boxes[-1].middle, hexes) < 1.5 * HEX
        ]
        self._marks.append(self._place(symbols.MARK, fight.hexes, wanted, bystanders))
        return self._marks[-1].middle

    def connector(self, mark: Point, army: str) -> tuple[Point, Point, Point]:
        """Return the start, control point and end of a curve from a mark to an army."""
        x, y = mark
        end = self.armies[army][0].middle
        others = [
            *(box for name, boxes in self.armies.items() if name != army for box in boxes),
            *(box for box in self._marks if box.middle != mark),
        ]

        def crossings(bend: Point) -> int:
            along = (_curve(mark, bend, end, n / 16) for n in range(2, 16))
            return sum(Box(*point, 8, 8).hits(others) for point in along)

        dx, dy = end[0] - x, end[1] - y
        bends = [(x + dx / 2 - dy * bend, y + dy / 2 + dx * bend) for bend in BENDS]
        return mark, min(bends, key=crossings), end

    def arrow_ends(self, start: Hex, end: Hex, reach: float) -> tuple[Point, Point]:
        """Return the ends of an arrow that goes `reach` of the way, and misses the counters."""
        (x, y), (to_x, to_y) = self._terrain.centre(start), self._terrain.centre(end)
        # Each arrow keeps to its right, so that two opposite arrows can both be seen.
        aside = (LANE if abs(to_x - x) < 1 else STEP) / HEX
        dx, dy = (y - to_y) * aside, (to_x - x) * aside
        if abs(to_y - y) < 1:
            dy += UNDER_NAMES
        tail, tip = (x + dx, y + dy), (to_x + dx, to_y + dy)
        spots = [_towards(tail, tip, n) for n in range(2 * STEP, round(reach * HEX), STEP)]
        taken = [box for boxes in self.armies.values() for box in boxes]
        clear = [spot for spot in spots if not Box(*spot, 6, 6).hits(taken)]
        return (clear[0], clear[-1]) if len(clear) > 3 else (spots[0], spots[-1])

    def _place(
        self, box: Box, hexes: Sequence[Hex], wanted: Point, avoided: Sequence[Point] = ()
    ) -> Box:
        """Move the box to the best free spot: on the hexes, over their labels, or else nearby."""

        def cost(spot: Point) -> float:
            crowding = sum(max(0, HEX - math.dist(spot, other)) for other in avoided)
            return math.dist(spot, wanted) + crowding

        terrain = self._terrain
        taken = [*self._marks, *(it for boxes in self.armies.values() for it in boxes)]
        around = {near for hex in hexes for near in (hex, *terrain.layout.neighbours(hex))}
        labels = [it for hex in around for it in terrain.label_boxes(hex)]
        spots = sorted((spot for hex in hexes for spot in _spots(terrain.centre(hex))), key=cost)
        for obstacles in [*taken, *labels], taken:
            for spot in spots:
                if not box.moved(spot).hits(obstacles):
                    return box.moved(spot)
        return next(it for it in map(box.moved, _spiral(wanted)) if not it.hits(taken))


def _spots(middle: Point) -> Iterator[Point]:
    reach = HEX // 2 - RIM
    for dx, dy in product(range(-HEX // 2, HEX // 2, STEP), repeat=2):
        if math.hypot(dx, dy) <= reach:
            yield middle[0] + dx, middle[1] + dy


def _spiral(middle: Point) -> Iterator[Point]:
    for n in count():
        yield middle[0] + n / 2 * math.cos(n), middle[1] + n / 2 * math.sin(n)


def _mean(spots: Sequence[Point]) -> Point:
    return fmean(x for x, _y in spots), fmean(y for _x, y in spots)


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _curve(start: Point, bend: Point, end: Point, t: float) -> Point:
    """Return the point at `t` on a quadratic Bézier curve."""
    a, b, c = (1 - t) ** 2, 2 * t * (1 - t), t**2
    return a * start[0] + b * bend[0] + c * end[0], a * start[1] + b * bend[1] + c * end[1]
