"""A Picture is a drawn map, in parts that a web page and a chat's picture each assemble."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from sheets_sync.layout.drawing import Element, tag
from sheets_sync.locale import Wording

SYMBOL_SIZE = 40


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
    width: int
    height: int
    ground: Element
    lettering: Element
    frames: Sequence[Frame]  # the oldest first
    sides: Sequence[LegendEntry]
    legend: Sequence[LegendEntry]
    credit: Wording | None
    focus: tuple[float, float]  # where the armies stand thickest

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
