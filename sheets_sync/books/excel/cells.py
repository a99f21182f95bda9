"""Reading a worksheet's cells.

openpyxl gives a formula or its value but never both, leaves escapes undecoded, and walks every
formatted row of an empty tab. This reader does the one thing that a sync needs, in one pass.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import IO

from lxml import etree

from rules.letters import column_number
from sheets_sync.base import limits
from sheets_sync.books.book import Moment, Row, UnreadableCell, Value, parse_area
from sheets_sync.books.excel.package import Element, TooLarge, tag
from sheets_sync.layout.page import Area

CHUNK, BITE = 1 << 16, 1 << 11
ROW, CELL, MERGE = tag("row"), tag("c"), tag("mergeCell")
FORMULA, VALUE, INLINE, TEXT, RUN = tag("f"), tag("v"), tag("is"), tag("t"), tag("r")

_ROW_END = re.compile(rb".*(?:row>|<(?:\w+:)?row [^<>]*/>)", re.DOTALL)
_NUMBERED_ROW = re.compile(rb'\s*<(\w+:|)row [^<>]*\br="')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def filled_xml(stream: IO[bytes]) -> Iterator[bytes]:
    """A worksheet's XML, less long stretches of rows that are formatted but empty."""
    held, total = b"", 0
    while chunk := stream.read(CHUNK):
        whole = _ROW_END.match(held + chunk)
        cut = whole.end() if whole else len(held) + len(chunk)
        rows, held = (held + chunk)[:cut], (held + chunk)[cut:]
        if whole and (start := _NUMBERED_ROW.match(rows)):
            marks = [b"<" + start[1] + name for name in (b"v", b"is", b"f")]
            if not any(mark in rows for mark in [*marks, b"sheetData"]):
                continue
        total += len(rows)
        if total > limits.FILLED_TAB_SIZE:
            raise TooLarge
        yield rows
    yield held


def elements(chunks: Iterable[bytes], *tags: str) -> Iterator[Element]:
    """Each such element once it is complete. It is then dropped, to keep memory small."""
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False)
    # By bites, since a written tab is often read for its first row alone.
    for bite in (it[n : n + BITE] for it in chunks for n in range(0, len(it), BITE)):
        parser.feed(bite)
        for _event, element in parser.read_events():
            yield element
            element.clear()
            if (parent := element.getparent()) is not None and parent[0] is not element:
                del parent[0]
    parser.close()


def shared_strings(stream: IO[bytes]) -> list[str]:
    strings, size = [], 0
    for item in elements(iter(lambda: stream.read(CHUNK), b""), tag("si")):
        strings.append(text := _text(item))
        size += len(text)
        if len(strings) > limits.CELLS or size > limits.FILLED_TAB_SIZE:
            raise TooLarge
    return strings


def numbered(row: Element) -> Iterator[tuple[int, Element]]:
    """A row's cells with their columns, which some writers leave to be counted."""
    column = 0
    for cell in row.iterchildren(CELL):
        name = cell.get("r")
        column = column_number(name.rstrip("0123456789")[:3]) if name else column + 1
        yield column, cell


class CellReader:
    def __init__(self, strings: list[str], date_styles: set[str], epoch: datetime) -> None:
        self._strings, self._date_styles, self._epoch = strings, date_styles, epoch

    def rows(self, stream: IO[bytes], merges: list[Area]) -> Iterator[tuple[int, Row]]:
        """The filled rows. Merged areas, which come last, are added to `merges`."""
        number = 0
        for element in elements(filled_xml(stream), ROW, MERGE):
            if element.tag == MERGE:
                merges.append(parse_area(element.get("ref", "")))
                continue
            number = int(element.get("r") or number + 1)
            values = ((n, self._value(cell)) for n, cell in numbered(element) if len(cell))
            if row := {column: value for column, value in values if value != ""}:
                yield number, row

    def _value(self, cell: Element) -> Value:
        kind, stored, has_formula = cell.get("t", "n"), None, False
        for child in cell:
            if child.tag == INLINE:
                return _text(child)
            if child.tag == VALUE:
                stored = child.text or ""
            has_formula |= child.tag == FORMULA
        if not stored:
            gives_empty_text = kind == "str" and stored is not None
            return UnreadableCell.FORMULA if has_formula and not gives_empty_text else ""
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return stored in ("1", "true")
        if kind == "d":
            return Moment(stored.removesuffix("T00:00:00"))
        if kind != "n":
            return decoded(stored)
        number = float(stored)
        if cell.get("s") in self._date_styles:
            return self._moment(number)
        return int(number) if number.is_integer() else number

    def _moment(self, days: float) -> Moment:
        try:
            moment = self._epoch + timedelta(seconds=round(days * 86400))
        except (OverflowError, ValueError):
            return Moment(days)
        return Moment(
            f"{moment:%H:%M}"
            if 0 <= days < 1
            else f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
        )


def _text(item: Element) -> str:
    """Plain or rich text, without the phonetic hints that Excel may add."""
    runs = (
        child.text if child.tag == TEXT else child.findtext(TEXT)
        for child in item.iterchildren(TEXT, RUN)
    )
    return decoded("".join(filter(None, runs)))


def decoded(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
