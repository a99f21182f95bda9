"""Hexes named by column letter and row number, in the four offset layouts."""

import math
from enum import Enum
from typing import NamedTuple

from rules.letters import column_name

# Clockwise on the page, in axial coordinates: from north, or north-west if rows are shifted.
DIRECTIONS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
PITCH = math.sqrt(3) / 2  # between staggered lines of hexes, where neighbours are 1 apart

Point = tuple[float, float]


class Hex(NamedTuple):
    column: int
    row: int

    def __str__(self) -> str:
        return f"{column_name(self.column)}{self.row}"


class Layout(Enum):
    EVEN_COLUMNS_LOW = "even columns low"
    ODD_COLUMNS_LOW = "odd columns low"
    EVEN_ROWS_RIGHT = "even rows right"
    ODD_ROWS_RIGHT = "odd rows right"

    def __init__(self, name: str) -> None:
        self.staggers_columns = "columns" in name
        self._shifted_parity = 1 if name.startswith("odd") else 0

    def is_shifted(self, hex: Hex) -> bool:
        return (hex.column if self.staggers_columns else hex.row) % 2 == self._shifted_parity

    def step(self, hex: Hex, direction: int) -> Hex:
        (q, r), (dq, dr) = self._axial(hex), DIRECTIONS[direction % 6]
        q, r = q + dq, r + dr
        return Hex(q, r + self._drift(q)) if self.staggers_columns else Hex(q + self._drift(r), r)

    def neighbours(self, hex: Hex) -> list[Hex]:
        return [self.step(hex, direction) for direction in range(6)]

    def direction(self, start: Hex, neighbour: Hex) -> int:
        return self.neighbours(start).index(neighbour)

    def distance(self, a: Hex, b: Hex) -> int:
        (q, r), (other_q, other_r) = self._axial(a), self._axial(b)
        dq, dr = q - other_q, r - other_r
        return max(abs(dq), abs(dr), abs(dq + dr))

    def centre(self, hex: Hex) -> Point:
        shift = 0.5 * self.is_shifted(hex)
        if self.staggers_columns:
            return hex.column * PITCH, hex.row + shift
        return hex.column + shift, hex.row * PITCH

    def corners(self, hex: Hex) -> list[Point]:
        (x, y), radius = self.centre(hex), 1 / math.sqrt(3)
        angles = (math.radians(60 * n + (0 if self.staggers_columns else 30)) for n in range(6))
        return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]

    def _axial(self, hex: Hex) -> tuple[int, int]:
        if self.staggers_columns:
            return hex.column, hex.row - self._drift(hex.column)
        return hex.column - self._drift(hex.row), hex.row

    def _drift(self, line: int) -> int:
        return (line + 1 - self._shifted_parity) // 2
