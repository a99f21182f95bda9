"""Build SVG as element trees, so that players' text can never become markup."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

from lxml import etree
from lxml.builder import E

from rules.hexes import Point
from sheets_sync.layout.lettering import FONT_FAMILY, FONTS
from sheets_sync.locale import Showable, Wording, show

Element = etree._Element
Attribute = Showable | float

INK, PAPER, FAINT = "#2b2418", "#f6eed8", "#6b6349"
LARGEST_PNG = 3000  # pixels
SYMBOL_SIZE = 40


def tag(name: str, /, *children: Element | Showable, **attributes: Attribute) -> Element:
    """Return an SVG element. `stroke_width=2` gives stroke-width="2", and `class_` gives class."""
    element = E(name, *(it if isinstance(it, Element) else show(it) for it in children))
    for key, value in attributes.items():
        if value is not None:
            text = _decimal(value) if isinstance(value, float) else show(value)
            element.set(key.rstrip("_").replace("_", "-"), text)
    return element


def _decimal(number: float) -> str:
    return f"{number:.1f}" if abs(number) > 1 else f"{number:.2f}"


def points(line: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in line)


def moved(at: Point, *children: Element, **attributes: Attribute) -> Element:
    return tag("g", *children, transform=f"translate({points([at])})", **attributes)


def svg(title: Wording, width: int, height: int, *children: Element) -> Element:
    return tag(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        font_family=FONT_FAMILY,
        role="img",
        aria_label=title,
    )


def source(drawing: Element) -> str:
    return etree.tostring(drawing, encoding="unicode")


def png(drawing: Element) -> bytes:
    import resvg_py

    longest = max(int(drawing.attrib[side]) for side in ("width", "height"))
    # resvg drops text silently when it has no font, so ours comes with the package.
    return bytes(
        resvg_py.svg_to_bytes(
            svg_string=source(drawing), font_dirs=[str(FONTS)], zoom=min(2, LARGEST_PNG / longest)
        )
    )


class Box(NamedTuple):
    """The rectangle that something takes up in a drawing."""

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


class LegendEntry(NamedTuple):
    """An entry beside the map: a symbol, drawn around (0, 0), and what it stands for."""

    symbol: Element
    title: Wording
    lines: Sequence[Wording] = ()


class Frame(NamedTuple):
    """The layers that one round draws over the map."""

    name: Wording
    below: Element  # drawn under the map's lettering
    above: Element  # drawn over it
    fights: Sequence[LegendEntry]  # numbered from 1, as `data-fight` is in the drawing


class Picture(NamedTuple):
    """A drawn map, in parts that a web page and a chat's picture each assemble."""

    width: int
    height: int
    ground: Element
    lettering: Element
    frames: Sequence[Frame]  # the oldest first
    sides: Sequence[LegendEntry]
    legend: Sequence[LegendEntry]
    credit: Wording | None
    focus: Point  # where the armies stand thickest

    def layers(self) -> list[Element]:
        """Return the layers, the lowest first. All frames are there, but only the last shows."""

        def framed(parts: Sequence[Element]) -> list[Element]:
            last = len(parts) - 1
            return [
                tag("g", deepcopy(part), data_frame=n, display=None if n == last else "none")
                for n, part in enumerate(parts)
            ]

        return [
            deepcopy(self.ground),
            *framed([frame.below for frame in self.frames]),
            deepcopy(self.lettering),
            *framed([frame.above for frame in self.frames]),
        ]
