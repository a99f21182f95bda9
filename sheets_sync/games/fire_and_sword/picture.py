"""The drawn map: the armies and what they did, turn by turn, with a legend."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from statistics import fmean

from rules.fire_and_sword.turn import ArmyTurn, MarchKind
from rules.hexes import Hex, Point
from sheets_sync.forms import words
from sheets_sync.games.fire_and_sword import symbols
from sheets_sync.games.fire_and_sword.atlas import VALUES_KEY, HexAtlas, Scene, SceneFight
from sheets_sync.games.fire_and_sword.sentences import EVENTS
from sheets_sync.games.fire_and_sword.symbols import DRAWN, TEXT, WHITE, arrow, colour
from sheets_sync.games.fire_and_sword.terrain import FRONTIER, HEX, Terrain
from sheets_sync.games.position import versus
from sheets_sync.layout.drawing import INK, Box, Element, Frame, LegendEntry, Picture, moved, tag
from sheets_sync.layout.lettering import short_names, within
from sheets_sync.locale import Joined, Wording, _

PARTY = (2.0, "2 3")  # an arrow's width and dashes
MARCHES = {
    MarchKind.MOVE: (6.0, None),
    MarchKind.RETREAT: (6.0, "5 3"),
    MarchKind.FAILED_MOVE: (4.0, "1 3"),
}
FOUGHT_OVER = "#f0a73c"
CREDIT = _(
    "Moldavia about 1650, a reconstruction. Border and rivers: Natural Earth. Towns: "
    "GeoNames (CC BY 4.0)."
)
STEP = 3  # pixels between the spots that are tried
RIM = 4  # pixels kept clear inside a hex's edge
BENDS = (0.12, -0.12, 0.35, -0.35, 0.6, -0.6, 0.9, -0.9)  # of a connector, the slightest first
LANE = 21  # how far a vertical arrow runs to one side, to miss the hexes' labels
UNDER_NAMES = 17  # how far a horizontal arrow runs below the middle, to miss the armies' names


def picture(atlas: HexAtlas, backdrop: str | None, *, present_only: bool) -> Picture:
    terrain = Terrain(atlas, backdrop)
    armies = atlas.scenes[-1].armies
    fits = within(symbols.LONGEST_NAME, TEXT, bold=True)
    labels = short_names([army.name for army in armies], fits)
    scenes = atlas.scenes[-1:] if present_only else atlas.scenes
    middle = terrain.width / 2, terrain.height / 2
    spots = [terrain.centre(army.hex_after) for army in armies if army.hex_after] or [middle]
    return Picture(
        terrain.width,
        terrain.height,
        tag("g", *terrain.ground()),
        tag("g", symbols.outlined(*terrain.lettering()), pointer_events="none"),
        [_frame(scene, terrain, labels) for scene in scenes],
        [*map(_side, atlas.scenes[-1].alliances)],
        [*_legend(atlas)],
        CREDIT if terrain.is_moldavia else None,
        focus=min(spots, key=lambda spot: sum(math.dist(spot, other) for other in spots)),
    )


def _side(armies: Sequence[ArmyTurn]) -> LegendEntry:
    side, names = armies[0].side, Joined(", ", *(army.name for army in armies))
    return LegendEntry(symbols.flag(armies[0].alliance), side or names, [names] if side else [])


def _legend(atlas: HexAtlas) -> Iterator[LegendEntry]:
    yield LegendEntry(symbols.mark(None, WHITE, is_battle=False), _("Skirmish or probe"))
    yield LegendEntry(symbols.mark(None, WHITE, is_battle=True), _("Division battle"))
    yield LegendEntry(symbols.connector((-18, 4), (0, -8), (18, 4), INK), _("Who fought there"))
    yield LegendEntry(symbols.broken_counter_key(), _("Broken or retired army"))
    if atlas.values:
        yield LegendEntry(symbols.castle((0, 0), FRONTIER), VALUES_KEY)
    for style, name in (
        (PARTY, _("Scouting party")),
        (MARCHES[MarchKind.MOVE], _("Movement")),
        (MARCHES[MarchKind.RETREAT], _("Retreat")),
        (MARCHES[MarchKind.FAILED_MOVE], _("Failed move")),
    ):
        yield LegendEntry(arrow((-18, 0), (18, 0), INK, *style), name)


def _frame(scene: Scene, terrain: Terrain, labels: Mapping[str, str]) -> Frame:
    arrangement = _Arrangement(scene, terrain, labels)
    sides = {army.name: army.alliance for army in scene.armies}
    # A battle shares the mark of the skirmish that led to it.
    fights = dict(enumerate((it for it in scene.fights if not it.led_to_battle), start=1))
    spots = {n: arrangement.place_mark(fight) for n, fight in fights.items()}

    def mark(n: int) -> Element:
        fight = fights[n]
        fill = colour(sides[fight.winner]) if fight.winner else DRAWN if fight.outcome else WHITE
        return symbols.mark(n, fill, is_battle=fight.is_battle)

    def connectors(n: int) -> Iterator[Element]:
        for name in fights[n].armies:
            yield symbols.connector(*arrangement.connector(spots[n], name), colour(sides[name]))

    def entry(n: int) -> LegendEntry:
        title = Joined(": ", fights[n].hexes, versus(*fights[n].armies))
        return LegendEntry(mark(n), title, [*_description(fights[n], scene, labels)])

    def piece(army: ArmyTurn) -> Element:
        label = labels[army.name]
        if army.hex_after:
            at = terrain.centre(army.hex_after)
            parts = symbols.counter(army.alliance, label, army.after)
        else:
            at = arrangement.armies[army.name][0].middle
            parts = symbols.broken_counter(army.alliance, label)
        numbers = Joined(" ", *(n for n, fight in fights.items() if army.name in fight.armies))
        return moved(at, *parts, data_army=army.name, data_label=label, data_fight=numbers)

    fought_over = sorted({hex for fight in fights.values() for hex in fight.hexes})
    below = [
        tag("g", *map(terrain.shape, fought_over), fill=FOUGHT_OVER, fill_opacity=0.33),
        *_arrows(scene, arrangement),
        *(tag("g", *connectors(n), data_fight=n, class_="ties") for n in fights),
    ]
    above = [
        *(piece(army) for army in scene.armies if army.name in arrangement.armies),
        *(moved(spots[n], mark(n), data_fight=n, class_="mark") for n in fights),
    ]
    return Frame(
        Joined(" ", words.TURN, scene.turn) if scene.turn else _("The start"),
        # Neither layer takes a tap, so that it reaches the hex beneath.
        tag("g", *below, pointer_events="none"),
        tag("g", *above, pointer_events="none"),
        [*map(entry, fights)],
    )


def _description(fight: SceneFight, scene: Scene, labels: Mapping[str, str]) -> Iterator[Wording]:
    """Yield what came of a fight. Short names will do, since its title has the whole ones."""
    for it in scene.fights:
        if (it.hexes, it.armies) == (fight.hexes, fight.armies):
            yield _result(it, labels)
    for army in scene.armies:
        if scene.broke_in(army, fight):
            yield Joined(": ", _("Broken army"), labels[army.name])
    for army, start, end, going in scene.marches:
        if fight.is_battle and going is MarchKind.RETREAT and army.name in fight.armies:
            player = labels[army.name]
            yield EVENTS["retreated"].fill(player=player, start=start, end=end)


def _result(fight: SceneFight, labels: Mapping[str, str]) -> Wording:
    if not fight.outcome:
        return _("{fight}: still to be played.", fight=fight.name)
    return _(
        "{fight}: {outcome}. Losses: {first} and {second}.",
        fight=fight.name,
        outcome=Joined(" ", fight.outcome, fight.winner and f"({labels[fight.winner]})"),
        first=fight.losses[0],
        second=fight.losses[1],
    )


class _Arrangement:
    """The positions of a turn's counters, marks and arrows, such that none covers another."""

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


def _arrows(scene: Scene, arrangement: _Arrangement) -> Iterator[Element]:
    marched = {(it.army, it.end) for it in scene.marches}
    fought = {(army, hex) for it in scene.fights for army in it.armies for hex in it.hexes}
    for (army, start, end), entered in scene.parties.items():
        if (army, end) not in marched and (army.name, end) not in fought:
            ends = arrangement.arrow_ends(start, end, 0.85 if entered else 0.6)
            yield arrow(*ends, colour(army.alliance), *PARTY)
    for army, start, end, going in scene.marches:
        ends = arrangement.arrow_ends(start, end, 0.65 if going is MarchKind.FAILED_MOVE else 0.95)
        yield arrow(*ends, colour(army.alliance), *MARCHES[going])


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
