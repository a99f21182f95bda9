"""The kinds of cell that name hexes: one, several in order, or a range such as A1:K10."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rules.fire_and_sword.campaign import WIDEST_MAP
from rules.fire_and_sword.entries import Order, Ranking
from rules.hexes import Hex
from rules.letters import column_number
from rules.slots import Fact
from sheets_sync.base import limits
from sheets_sync.base.text import fold, key, shorten
from sheets_sync.books.book import Value
from sheets_sync.forms.context import NO_CONTEXT, Context, Names
from sheets_sync.forms.form import Cells
from sheets_sync.forms.kinds import Choice, Kind, Stored, Unreadable, expect_type
from sheets_sync.forms.numbers import Number
from sheets_sync.games.fire_and_sword.words import HEXES_TAB
from sheets_sync.layout.page import Check, FromColumn, MaxLength
from sheets_sync.locale import Joined, Language, Showable, _, in_language, show

_NAME = r"(?:he(?:x|ks) )?([a-z]{1,2})[ .-]{0,3}0*([1-9]\d{0,2})"
_AREA = re.compile(rf"{_NAME}(?: ?(?::|-|\.\.\.?| to | do ) ?{_NAME})?", re.ASCII)
_HEX = re.compile(_NAME, re.ASCII)
_BETWEEN_HEXES = re.compile(r"[;,>\n]|\b(?:or|lub|albo)\b|(?<=\d)\s")


class HexName(Kind[Hex]):
    description = _("a hex, like D6")

    def parse(self, text: str, context: Context) -> Hex:
        if found := _HEX.fullmatch(fold(text)):
            return Hex(column_number(found[1].upper()), int(found[2]))
        message = _(
            "'{typed}' is not a hex. Type just one, as a letter and a number like D6 (the "
            "limit is ZZ999).",
            typed=shorten(text),
        )
        raise Unreadable("not-a-hex", message)

    def load(self, stored: Stored) -> Hex:
        return self.parse(expect_type(stored, str), NO_CONTEXT)

    def check(self, context: Context) -> Check:
        # Hexes may hold ranges, or nothing, so a hex that it does not list may well be legal.
        return FromColumn(str(HEXES_TAB), limits.LISTED_HEXES, warns=False)


class HexOrRanking(Kind[Hex | Ranking]):
    """The Hex cell of Orders, in which a Move may rank several hexes, and end with Stay (F31)."""

    description = _("a hex, like D6; for a Move also several, like F5; G4; Stay")
    _hex, _stay = HexName(), Choice([Order.STAY])

    def in_row(self, selected: Fact) -> Kind[Fact]:
        return self if selected is Order.MOVE else self._hex

    def parse(self, text: str, context: Context) -> Hex | Ranking:
        ranked: list[Hex | Order] = []
        for part in filter(key, _BETWEEN_HEXES.split(text)):
            if Order.STAY in ranked:
                message = _("nothing can follow Stay. Put it last, as in F5; G4; Stay.")
                raise Unreadable("stay-not-last", message)
            is_stay = self._stay.recognises(part)
            ranked.append(Order.STAY if is_stay else self._hex.parse(part.strip(), context))
        first = ranked[0] if ranked else self._hex.parse(text, context)
        return first if isinstance(first, Hex) and not ranked[1:] else tuple(ranked)

    def recognises(self, value: Value) -> bool:
        return self._hex.recognises(value)

    def dump(self, value: Fact) -> Stored:
        with in_language(Language.ENGLISH):
            return show(self.shown(value, NO_CONTEXT.names))

    def load(self, stored: Stored) -> Hex | Ranking:
        return self.parse(expect_type(stored, str), NO_CONTEXT)

    def shown(self, value: Fact, names: Names) -> Showable:
        return Joined("; ", *value) if type(value) is tuple else value

    def check(self, context: Context) -> Check:
        return self._hex.check(context)


class HexOrRange(HexName):
    """A cell of the Hexes tab. `hex_by_hex` has spread its range already, unless it is too big."""

    description = _("a hex, like D6, or a range, like A1:K10")

    def parse(self, text: str, context: Context) -> Hex:
        if not (area := rectangle(text)):
            message = _(
                "'{typed}' is not a hex or a range. Type one hex, like D6, or two corners, like "
                "A1:K10 (the limit is ZZ999).",
                typed=shorten(text),
            )
            raise Unreadable("not-a-hex", message)
        if area.size > 1:
            message = _(
                "the range {typed} is too large: the limit is {most} columns and rows, and {hexes} "
                "hexes in all ranges together. Type a smaller one.",
                typed=shorten(text),
                most=WIDEST_MAP,
                hexes=limits.ROWS,
            )
            raise Unreadable("range-too-large", message)
        return next(area.hexes())

    def recognises(self, value: Value) -> bool:
        return rectangle(value) is not None

    def check(self, context: Context) -> Check:
        return MaxLength(20)


class NumberOrHex(Kind[int | Hex]):
    description = _("a number, or a hex")
    _number, _hex = Number(-limits.NUMBER), HexName()

    def parse(self, text: str, context: Context) -> int | Hex:
        return (self._hex if _HEX.fullmatch(fold(text)) else self._number).parse(text, context)

    def load(self, stored: Stored) -> int | Hex:
        return stored if isinstance(stored, int) else self._hex.load(stored)

    def check(self, context: Context) -> Check:
        return MaxLength(10)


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
