"""The drawn map's ground: true hexes, and for the built-in map, Moldavia beneath them."""

from collections.abc import Iterator, Mapping, Sequence

from rules.fire_and_sword import moldavia
from rules.hexes import Hex, Layout, Point
from sheets_sync.games.fire_and_sword.atlas import HexAtlas
from sheets_sync.games.fire_and_sword.start import is_built_in, town_name
from sheets_sync.games.fire_and_sword.symbols import TEXT, castle, label
from sheets_sync.layout.drawing import FAINT, INK, PAPER, Attribute, Box, Element, points, tag
from sheets_sync.layout.lettering import cut, text_width, within
from sheets_sync.locale import _

HEX, MARGIN = 96, 44  # pixels
# From the middle of a hex. A counter fits between its label and its value.
LABEL_Y, CASTLE_Y, VALUE_Y, TOWN_Y = -39, -3, 18, 33
ABROAD, BORDERLAND, WALLS = "#d9d5c3", "#e8e2cc", "#a3916a"
WATER, RIVER_INK, FRONTIER = "#7fb0cf", "#2a6288", "#8d5a2b"
RIVER_NAMES = {
    "Dniester": _("Dniester"),
    "Danube": _("Danube"),
    "Prut": _("Prut"),
    "Siret": _("Siret"),
}
LANDS = (
    (_("COMMONWEALTH"), (48.72, 29.0)),
    (_("TRANSYLVANIA"), (46.2, 25.2)),
    (_("WALLACHIA"), (45.2, 26.6)),
    (_("BUDJAK"), (45.85, 29.45)),
)
MOST_EDITS = 8  # a map with this many hexes added or removed is still Moldavia


def is_moldavia(towns: Mapping[Hex, str | None], layout: Layout) -> bool:
    """Return whether the map has nearly Moldavia's outline, or most of its hexes and towns."""
    built_in = moldavia.hexes(layout)
    missing = built_in.keys() - towns.keys()
    if len(missing) + len(towns.keys() - built_in.keys()) <= MOST_EDITS:
        return True
    in_place = [is_built_in(hex, towns.get(hex), layout) for hex, town in built_in.items() if town]
    return 3 * len(missing) <= len(built_in) and 2 * sum(in_place) > len(in_place)


class Terrain:
    """A Terrain draws what stays the same every turn, and knows where each hex is in pixels."""

    def __init__(self, atlas: HexAtlas, backdrop: str | None) -> None:
        self.layout, self._backdrop = atlas.layout, backdrop
        self.is_moldavia = is_moldavia(atlas.towns, self.layout)
        # The GM's picture stands in for our drawing of the country.
        is_drawn = self.is_moldavia and not backdrop
        self._country = moldavia.hexes(self.layout) if is_drawn else {}
        self._towns = {hex: self._town(hex, name) for hex, name in atlas.towns.items()}
        self._values = {hex: str(value) for hex, value in atlas.values.items()}
        framed = (*self._towns, *self._country)
        corners = (corner for hex in framed for corner in self.layout.corners(hex))
        xs, ys = zip(*corners, strict=True)
        self._north_west = min(xs), min(ys)
        self.width = round((max(xs) - min(xs)) * HEX) + 2 * MARGIN
        self.height = round((max(ys) - min(ys)) * HEX) + 2 * MARGIN

    def _town(self, hex: Hex, name: str | None) -> str | None:
        """Return a hex's town as it is drawn: translated if built in, else cut to fit."""
        town = moldavia.hexes(self.layout).get(hex) if self.is_moldavia else None
        if town and (not name or is_built_in(hex, name, self.layout)):
            return town_name(town) if name or self._country else None
        return name and cut(" ".join(name.split()), within(HEX - 14, TEXT))

    def _pixel(self, point: Point) -> Point:
        x, y = point[0] - self._north_west[0], point[1] - self._north_west[1]
        return MARGIN + x * HEX, MARGIN + y * HEX

    def _place(self, place: Point) -> Point:
        return self._pixel(moldavia.project(place))

    def centre(self, hex: Hex) -> Point:
        return self._pixel(self.layout.centre(hex))

    def shape(self, hex: Hex, **style: Attribute) -> Element:
        return tag("polygon", points=points(map(self._pixel, self.layout.corners(hex))), **style)

    def label_boxes(self, hex: Hex) -> Iterator[Box]:
        """Yield the boxes that a hex's label, its value and its town's name take up."""
        if hex in self._towns:
            texts = str(hex), self._values.get(hex), self._towns[hex]
            for text, y in zip(texts, (LABEL_Y, VALUE_Y, TOWN_Y), strict=True):
                if text:
                    yield Box(0, y, text_width(text, TEXT) + 4, TEXT).moved(self.centre(hex))

    def ground(self) -> Iterator[Element]:
        yield tag("rect", width=self.width, height=self.height, fill=ABROAD)
        yield tag("g", *map(self.shape, self._towns), fill=BORDERLAND if self._country else PAPER)
        if self._country:
            yield from self._border_and_rivers()
            removed = (hex for hex in self._country if hex not in self._towns)
            yield tag("g", *map(self.shape, removed), fill=ABROAD, fill_opacity=0.8)
        if self._backdrop:
            size = {"width": self.width - 2 * MARGIN, "height": self.height - 2 * MARGIN}
            # It is paled, so that the marks read on any picture.
            look: dict[str, Attribute] = {"preserveAspectRatio": "none", "opacity": 0.75}
            yield tag("image", href=self._backdrop, x=MARGIN, y=MARGIN, **size, **look)
        else:
            towns = (self.centre(hex) for hex, name in self._towns.items() if name)
            yield from (castle((x, y + CASTLE_Y), WALLS) for x, y in towns)
        yield tag(
            "g",
            *(self.shape(hex, data_hex=hex) for hex in self._towns),
            fill="none",
            stroke=INK,
            stroke_opacity=0.6 if self._backdrop else 0.22,
            pointer_events="all",
        )

    def _border_and_rivers(self) -> Iterator[Element]:
        border = points(map(self._place, moldavia.BORDER))
        line = {"points": border, "stroke": FRONTIER, "stroke_linejoin": "round"}
        yield tag("polygon", **line, fill=PAPER, stroke_width=10, stroke_opacity=0.18)
        for course in moldavia.RIVERS.values():
            path = _smooth_path([self._place(place) for place in course])
            yield tag(
                "path", d=path, fill="none", stroke=WATER, stroke_width=3, stroke_linecap="round"
            )
        yield tag("polygon", **line, fill="none", stroke_width=1.5, stroke_dasharray="9 3 2 3")

    def lettering(self) -> Iterator[Element]:
        for hex, name in self._towns.items():
            x, y = self.centre(hex)
            yield label(hex, (x, y + LABEL_Y), fill=FAINT)
            if value := self._values.get(hex):
                yield label(value, (x, y + VALUE_Y), fill=FRONTIER, font_weight="bold")
            if name:
                yield label(name, (x, y + TOWN_Y))
        if not self._country:
            return
        for land, place in LANDS:
            yield label(land, self._place(place), 15, FAINT, letter_spacing=4, stroke="none")
        for river, place in moldavia.RIVER_LABELS.items():
            yield label(RIVER_NAMES[river], self._place(place), fill=RIVER_INK, letter_spacing=1)
        taken = [box for hex in self._towns for box in self.label_boxes(hex)]
        for town in moldavia.NEIGHBOURS:
            x, y = self._place(town.place)
            name = town_name(town)
            boxes = (Box(x, y + dy, text_width(name, TEXT), TEXT) for dy in (-11, 11))
            box = next((box for box in boxes if not box.hits(taken)), None)
            if box and not Box(x, y, 8, 8).hits(taken):  # the map's own towns come first
                yield tag("circle", cx=x, cy=y, r=3, fill=FAINT)
                yield label(name, box.middle, fill=FAINT)


def _smooth_path(course: Sequence[Point]) -> str:
    """Return an SVG path that curves through the points."""

    def handle(at: Point, before: Point, after: Point) -> Point:
        return at[0] + (after[0] - before[0]) / 8, at[1] + (after[1] - before[1]) / 8

    padded = [course[0], *course, course[-1]]
    stretches = zip(padded, padded[1:], padded[2:], padded[3:], strict=False)
    curves = (points([handle(b, a, c), handle(c, d, b), c]) for a, b, c, d in stretches)
    return f"M{points(course[:1])} C{' '.join(curves)}"
