"""The rows that each sync saw in a book, settled or not. They have a table of their own."""

import math
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import field

from sheets_sync.books.book import DateText, UnreadableCell, Value

SHARED_BOOK = ""  # its name here, since it may move; an order book goes by its location


class SpecialCell(msgspec.Struct, omit_defaults=True):
    """A stored cell that is neither plain text nor a number."""

    moment: str | None = field(name="moment", default=None)  # None for one with nothing to read


class SeenRow(msgspec.Struct, array_like=True):
    number: int
    cells: dict[str, str | int | float | bool | SpecialCell]

    @classmethod
    def of(cls, number: int, cells: Mapping[str, Value]) -> "SeenRow":
        return cls(number, {column: _stored(value) for column, value in cells.items()})

    @property
    def values(self) -> dict[str, Value]:
        return {column: _value(stored) for column, stored in self.cells.items()}


class KeptRows(msgspec.Struct):
    """The rows that count for one slot, in place of those that a stale save put back."""

    tab: str = field(name="tab")
    slot: tuple[str, ...] = field(name="slot")
    rows: list[SeenRow] = field(name="rows")


RowsByTab = dict[str, list[SeenRow]]  # by the tab's English name


class Snapshot(NamedTuple):
    """The rows that one sync found in a book, stored whenever they have changed."""

    book: str
    number: int  # which the sync then wrote into the book
    number_found: int  # the snapshot number that the book had
    fingerprint: str  # of the file
    is_written: bool  # false if the write is known to have failed
    packed_rows: bytes
    packed_kept: bytes

    @property
    def rows(self) -> RowsByTab:
        return msgspec.json.decode(zlib.decompress(self.packed_rows), type=RowsByTab)

    @property
    def kept(self) -> list[KeptRows]:
        return msgspec.json.decode(zlib.decompress(self.packed_kept), type=list[KeptRows])

    def has_rows(self, packed_rows: bytes) -> bool:
        return zlib.decompress(self.packed_rows) == zlib.decompress(packed_rows)


def packed(rows: RowsByTab | Sequence[KeptRows]) -> bytes:
    return zlib.compress(msgspec.json.encode(rows))


def _stored(value: Value) -> str | int | float | bool | SpecialCell:
    if isinstance(value, UnreadableCell):
        return SpecialCell()
    if isinstance(value, DateText):
        return SpecialCell(str(value))
    if isinstance(value, str) and not value.isascii():
        return value.encode(errors="ignore").decode()  # half a surrogate pair can't be stored
    return value if not isinstance(value, float) or math.isfinite(value) else str(value)


def _value(stored: str | int | float | bool | SpecialCell) -> Value:
    if isinstance(stored, SpecialCell):
        return UnreadableCell.FORMULA if stored.moment is None else DateText(stored.moment)
    return stored
