"""On Hexes, a range such as A1:K10 stands for every hex of that rectangle."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rules.fire_and_sword.campaign import WIDEST_MAP
from rules.hexes import Hex
from rules.letters import column_number
from sheets_sync.base import limits
from sheets_sync.base.text import fold
from sheets_sync.books.book import Value
from sheets_sync.forms.form import Cells

HEX_PATTERN = r"(?:he(?:x|ks) )?([a-z]{1,2})[ .-]{0,3}0*([1-9]\d{0,2})"
_AREA = re.compile(rf"{HEX_PATTERN}(?: ?(?::|-|\.\.\.?| to | do ) ?{HEX_PATTERN})?", re.ASCII)


class Rectangle(NamedTuple):
    columns: range
    rows: range

    @property
    def size(self) -> int:
        return len(self.columns) * len(self.rows)

    def hexes(self) -> Iterator[Hex]:
        return map(Hex._make, product(self.columns, self.rows))


def rectangle(cell: Value | None) -> Rectangle | None:
    """Return the rectangle that a cell names by two opposite corners, or by a single hex."""
    if not isinstance(cell, str) or not (found := _AREA.fullmatch(fold(cell))):
        return None
    columns = [column_number(letters.upper()) for letters in found.groups()[::2] if letters]
    rows = [int(digits) for digits in found.groups()[1::2] if digits]
    return Rectangle(range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1))


def hex_by_hex(rows: Sequence[Cells]) -> Iterator[tuple[int, Cells]]:
    """Yield a row for each hex. A range that is too large stays whole, to be refused in its cell.

    Where rows overlap, a single hex wins, and then the smallest range that gives more than hexes.
    """
    best: dict[Hex, tuple[bool, int]] = {}  # the lowest rank among the rows that cover each hex
    claims: list[tuple[int, tuple[bool, int], list[Hex]]] = []
    room = limits.ROWS
    for n, row in enumerate(rows):
        area = rectangle(row.get("hex"))
        if not area or max(map(len, area)) > WIDEST_MAP or area.size > room:
            yield n, row
            continue
        room -= area.size
        rank = area.size > 1 and len(row) == 1, area.size
        claims.append((n, rank, hexes := list(area.hexes())))
        best |= {hex: min(rank, best.get(hex, rank)) for hex in hexes}
    for n, rank, hexes in claims:
        for hex in hexes:
            if best[hex] == rank:
                yield n, {**rows[n], "hex": str(hex)}
