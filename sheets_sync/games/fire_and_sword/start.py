"""The built-in map, and a start from which a new book is playable at once.

On any map, armies start in camps some marches apart, or within a party's reach of the enemy.
"""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from rules.fire_and_sword import moldavia
from rules.fire_and_sword.entries import MAP, MapHex
from rules.hexes import Hex, Layout, Point
from rules.letters import column_name
from rules.slots import Answer, Fact, Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import fold
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.form import Values
from sheets_sync.forms.kinds import expect_type
from sheets_sync.games.fire_and_sword.forms import HEXES, PLAYERS
from sheets_sync.games.fire_and_sword.settings import HEX_LAYOUT
from sheets_sync.games.game import AnswersBySlot, Opening, Rows
from sheets_sync.locale import Language, _, current_language

SIDES = (_("Commonwealth"), _("Ottomans"))
CAMPS = (Hex(5, 3), Hex(7, 8))  # the two sides' camps in Moldavia, each towards its own land
CAMP_RADIUS = 2.7  # in hexes from the middle of the map, so a turn or two of marching
# Penalties added to a start hex's squared distance from its camp. Each outweighs the next.
NEXT_TO_ENEMY, NO_RETREAT, ON_THE_EDGE = 100_000, 10_000, 40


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

    def camps(self) -> dict[Hashable, Hex]:
        radius = max(CAMP_RADIUS, math.sqrt(len(self.sides)) * 0.8, len(set(self.sides)) * 0.7)
        camps: dict[Hashable, Hex] = {}
        for side, point in self.camp_points(radius).items():
            free = self.around.keys() - camps.values()
            camps[side] = min(sorted(free), key=partial(self.cost, point))
        return camps


def town_name(town: moldavia.Town) -> str:
    return town.polish if current_language() is Language.POLISH else town.modern


def _built_in_map(layout: Layout) -> list[MapHex]:
    return [MapHex(hex, town and town_name(town)) for hex, town in moldavia.hexes(layout).items()]


def implied(settings: SettingValues, typed: AnswersBySlot) -> dict[Slot, Answer]:
    """Return the built-in map, a slot for each of its columns, unless the GM has typed a map."""
    columns: dict[Slot, Answer] = {}
    if not any(slot.step == MAP for slot in typed):
        for entry in _built_in_map(settings[HEX_LAYOUT]):
            slot = Slot(0, MAP, subject=column_name(entry.hex.column))
            columns[slot] = (*columns.get(slot, ()), entry)
    return columns


def is_built_in(hex: Hex, name: Fact, layout: Layout) -> bool:
    """Return whether Moldavia has this hex, with this town in either language."""
    if not (town := moldavia.hexes(layout).get(hex)):
        return hex in moldavia.hexes(layout) and name is None
    return fold(str(name)) in (fold(town.modern), fold(town.polish))


def carried_over(rows: Rows, settings: SettingValues) -> Rows:
    """Return the rows for a new season. An unedited Moldavia is left out, to be laid out anew."""
    layout, towns = settings[HEX_LAYOUT], _towns(rows[HEXES])
    is_untouched = len(towns) == len(moldavia.hexes(layout)) and all(
        is_built_in(hex, row["name"], layout)
        and (row["points"], row["reinforcement"]) == (None, None)
        for hex, row in towns.items()
    )
    # A first turn or a strength of 0 only kept an army off the map until it joined.
    armies: list[Values] = [
        {**row, "strength": row["strength"] or None, "first_turn": None} for row in rows[PLAYERS]
    ]
    return {PLAYERS: armies, HEXES: [] if is_untouched else rows[HEXES]}


def completed(rows: Rows, settings: SettingValues, opening: Opening | None) -> Rows:
    """Return a new book's rows, with a map, sides and start hexes where they are lacking."""
    layout = settings[HEX_LAYOUT]
    towns = _towns(rows.get(HEXES, [])) or {it.hex: it._asdict() for it in _built_in_map(layout)}
    armies: list[Values] = [
        {"side": str(SIDES[n % 2]), **row} for n, row in enumerate(rows[PLAYERS])
    ]
    if len(armies) > len(towns):
        message = _("The map has room for {most} armies at most.", most=len(towns))
        raise SyncError("bad-players", message)
    if opening or len(towns.keys() & {army.get("start_hex") for army in armies}) < len(armies):
        # A blank side stands alone (F1).
        sides = [fold(str(army["side"] or "")) or n for n, army in enumerate(armies)]
        starts = _starts(towns, layout, sides, opening)
        armies = [{**army, "start_hex": hex} for army, hex in zip(armies, starts, strict=True)]
    return {PLAYERS: armies, HEXES: [*towns.values()]}


def _towns(rows: Sequence[Values]) -> Mapping[Hex, Values]:
    by_hex = {expect_type(row["hex"], Hex): row for row in rows}
    return {hex: by_hex[hex] for hex in sorted(by_hex)}


def _starts(
    hexes: Collection[Hex], layout: Layout, sides: Sequence[Hashable], opening: Opening | None
) -> list[Hex]:
    area = StartArea(hexes, layout, sides)
    distinct = list(dict.fromkeys(sides))
    if opening is Opening.IN_CONTACT:
        return _in_contact(area)
    if len(distinct) <= len(CAMPS) and set(hexes) == moldavia.hexes(layout).keys():
        return _in_camps(area, dict(zip(distinct, CAMPS, strict=False)))
    return _in_camps(area, area.camps())


def _in_camps(area: StartArea, camps: Mapping[Hashable, Hex]) -> list[Hex]:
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


def _in_contact(area: StartArea) -> list[Hex]:
    """Return each army's start hex: enemies in pairs, with a free hex between each pair (F7)."""
    placement = _Placement(area)
    sides = area.sides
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
    """The armies that are placed in contact so far. An army is its index in `StartArea.sides`."""

    def __init__(self, area: StartArea) -> None:
        self.area = area
        self.starts: dict[int, Hex] = {}
        self._side_on: dict[Hex, Hashable] = {}
        self._kept_free: set[Hex] = set()
        camps = area.camp_points(max(1, len(set(area.sides)) / 2))
        self._camp_of = [camps[side] for side in area.sides]
        self._approaches = {way: self._retreat_penalty(way) for way in self._all_approaches()}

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

    def _costs(self, army: int) -> dict[Hex, float]:
        """Return what each hex that is still free would cost as this army's start."""
        area, side = self.area, self.area.sides[army]
        enemies = (hex for hex, other in self._side_on.items() if other != side)
        touched = {near for hex in enemies for near in area.around[hex]}
        return {
            hex: area.cost(self._camp_of[army], hex) + NEXT_TO_ENEMY * (hex in touched)
            for hex in area.around
            if hex not in self._side_on and hex not in self._kept_free
        }

    def _all_approaches(self) -> Iterator[Approach]:
        around = self.area.around
        for between, ring in around.items():
            for own, other in permutations([hex for hex in ring if hex in around], 2):
                if other not in around[own]:
                    yield Approach(own, between, other)

    def _retreat_penalty(self, way: Approach) -> int:
        """Return the penalty for each of the two armies whose retreat would leave the map (F19)."""
        step, direction = self.area.layout.step, self.area.layout.direction
        behind = (step(hex, direction(way.between, hex)) for hex in (way.own, way.other))
        return NO_RETREAT * sum(hex not in self.area.map for hex in behind)
