"""Build SVG as element trees, so that players' text can never become markup."""

from collections.abc import Iterable

from lxml import etree
from lxml.builder import E

from sheets_sync.layout.lettering import FONT_FAMILY, FONTS
from sheets_sync.locale import Showable, Wording, show

Element = etree._Element
Attribute = Showable | float

INK, PAPER, FAINT = "#2b2418", "#f6eed8", "#6b6349"
LARGEST_PNG = 3000  # pixels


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


def points(line: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in line)


def moved(at: tuple[float, float], *children: Element, **attributes: Attribute) -> Element:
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
