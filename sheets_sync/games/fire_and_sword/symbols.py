"""The symbols on the drawn map. Sizes are in pixels, before any zoom."""

import math

from rules.hexes import Point
from sheets_sync.layout.drawing import INK, PAPER, Attribute, Box, Element, moved, points, tag
from sheets_sync.layout.lettering import text_width
from sheets_sync.locale import Showable

TEXT = 12  # the smallest font that is legible on a phone
WHITE, DRAWN = "#fff", "#5f5a4e"
# The sides' colours and shapes are in the same order as on the Map tab.
COLOURS = ("#b3261e", "#1f5fa8", "#2a722e", "#6f42a1", "#8a5f00", "#006f62", "#b0347c", "#4d4d4d")
SHAPES = ((24, 0), (4, 45), (3, -90), (4, 0))  # corners, and the angle of the first
# A counter and its name, from the middle of a hex. They stay inside it, so armies never overlap.
COUNTER = Box(0, -21.5, 48, 21)
NAME_Y, LONGEST_NAME = -3.5, 84
MARK, CROSS = Box(0, 0, 23, 23), 13


def colour(side: int) -> str:
    return COLOURS[side % len(COLOURS)]


def label(
    text: Showable, at: Point, size: int = TEXT, fill: str = INK, **style: Attribute
) -> Element:
    """Draw text centred on a point."""
    x, y = at[0], at[1] + 0.36 * size
    return tag("text", text, x=x, y=y, font_size=size, fill=fill, text_anchor="middle", **style)


def outlined(*labels: Element) -> Element:
    """Outline labels in the paper's colour, so that they are legible over any drawing."""
    return tag(
        "g", *labels, stroke=PAPER, stroke_width=3, stroke_linejoin="round", paint_order="stroke"
    )


def _rectangle(box: Box, **style: Attribute) -> Element:
    x, y = box.x - box.width / 2, box.y - box.height / 2
    return tag("rect", x=x, y=y, width=box.width, height=box.height, rx=3, **style)


def _polygon(corners: int, first: float, *radii: float) -> str:
    """Return the points of a regular polygon, or of a star if there are two radii."""
    angles = (math.radians(first + 360 * n / corners) for n in range(corners))
    polar = ((radii[n % len(radii)], angle) for n, angle in enumerate(angles))
    return points((radius * math.cos(angle), radius * math.sin(angle)) for radius, angle in polar)


def _badge(side: int) -> Element:
    """Draw a side's shape, for those who can't tell colours; a number once shapes run out."""
    is_hollow, shape = divmod(side, len(SHAPES))
    if is_hollow > 1:
        return label(side + 1, (0, 0), fill=WHITE)
    outline = _polygon(*SHAPES[shape], 5.5 if shape else 4.5)
    fill = "none" if is_hollow else WHITE
    return tag("polygon", points=outline, fill=fill, stroke=WHITE, stroke_width=1.4)


def flag(side: int) -> Element:
    return tag("g", _rectangle(Box(0, 0, 26, 21), fill=colour(side)), _badge(side))


def name_box(name: str) -> Box:
    return Box(0, NAME_Y, max(COUNTER.width, text_width(name, TEXT, bold=True) + 8), 15)


def _name(name: str, at: Point, fill: str) -> Element:
    """Draw a name at its measured width, since a browser may not have our font."""
    length = text_width(name, TEXT, bold=True)
    fit: dict[str, Attribute] = {"textLength": length, "lengthAdjust": "spacingAndGlyphs"}
    return label(name, at, TEXT, fill, font_weight="bold", **fit)


def counter(side: int, name: str, strength: int) -> list[Element]:
    plate = name_box(name)
    size = 16 if strength < 100 else TEXT
    return [
        _rectangle(COUNTER, fill=colour(side), stroke=colour(side)),
        moved((-14, COUNTER.y), _badge(side)),
        label(strength, (8, COUNTER.y), size, WHITE, font_weight="bold"),
        _rectangle(plate, fill=WHITE, stroke=colour(side)),
        _name(name, plate.middle, INK),
    ]


def broken_counter_box(name: str) -> Box:
    return Box(0, 0, text_width(name, TEXT, bold=True) + 8 + CROSS, 16)


def broken_counter(side: int, name: str) -> list[Element]:
    """Draw the counter that marks where an army broke."""
    box = broken_counter_box(name)
    return [
        _rectangle(box, fill=INK, stroke=colour(side), stroke_width=2),
        moved((CROSS / 2 + 2 - box.width / 2, 0), _cross()),
        _name(name, (CROSS / 2, 0), WHITE),
    ]


def broken_counter_key() -> Element:
    return tag("g", _rectangle(Box(0, 0, 26, 16), fill=INK), _cross())


def _cross() -> Element:
    return tag("path", d="M-4-4 4 4M-4 4 4-4", stroke=WHITE, stroke_width=2)


def mark(number: int | None, fill: str, *, is_battle: bool) -> Element:
    """Draw a fight's numbered mark: a star for a division battle, else a disc."""
    edge, ink = (INK, INK) if fill == WHITE else (WHITE, WHITE)
    outline = _polygon(20, -90, 14.5, 10) if is_battle else _polygon(24, 0, 10)
    return tag(
        "g",
        tag("polygon", points=outline, fill=fill, stroke=edge, stroke_width=1.3),
        label(number, (0, 0), TEXT, ink, font_weight="bold"),
    )


def connector(start: Point, bend: Point, end: Point, stroke: str) -> Element:
    """Draw the curve from a fight's mark to one of its armies."""
    path = f"M{points([start])} Q{points([bend, end])}"
    return tag(
        "g",
        tag("path", d=path, stroke=WHITE, stroke_width=5),
        tag("path", d=path, stroke=stroke, stroke_width=2.2),
        fill="none",
    )


def arrow(start: Point, end: Point, stroke: str, width: float, dashes: str | None) -> Element:
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def at(along: float, aside: float = 0) -> Point:
        return start[0] + dx * along - dy * aside, start[1] + dy * along + dx * aside

    head = 5 + 1.4 * width
    shaft = points([start, at(length - head + 1)])
    barbs = at(length - head, head * 0.6), at(length - head, -head * 0.6)
    return tag(
        "g",
        tag("polyline", points=shaft, stroke=stroke, stroke_width=width, stroke_dasharray=dashes),
        tag("polygon", points=points([end, *barbs]), fill=stroke),
        opacity=0.75,
    )


def castle(at: Point, fill: str) -> Element:
    walls = "m-8 6v-11h3.2v3h3.2v-6h3.2v6h3.2v-3h3.2v11h-6v-4h-4v4z"
    return tag("path", d=f"M{points([at])}{walls}", fill=fill)
