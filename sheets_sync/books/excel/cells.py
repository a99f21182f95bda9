"""Read a worksheet's cells.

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
from sheets_sync.books.book import DateText, Rows, UnreadableCell, Value, parse_area
from sheets_sync.books.excel.package import Element, TooLarge, markup_in, tag
from sheets_sync.layout.page import Area

READ_SIZE, PARSE_SIZE = 1 << 16, 1 << 11  # bytes at a time
ROW, CELL, MERGE = tag("row"), tag("c"), tag("mergeCell")
FORMULA, VALUE, INLINE, TEXT, RUN = tag("f"), tag("v"), tag("is"), tag("t"), tag("r")

_ROW_END = re.compile(rb".*(?:row>|<(?:\w+:)?row [^<>]*/>)", re.DOTALL)
_NUMBERED_ROW = re.compile(rb'\s*<(\w+:|)row [^<>]*\br="')
_ROW_OR_STRING = re.compile(rb"<(?:\w+:)?(?:row|si)[\s/>]")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def filled_xml(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield a worksheet's XML, skipping long stretches of rows that are formatted but empty."""
    leftover, total = b"", 0
    while chunk := stream.read(READ_SIZE):
        xml = leftover + chunk
        whole_rows = _ROW_END.match(xml)
        cut = whole_rows.end() if whole_rows else len(xml)
        rows, leftover = xml[:cut], xml[cut:]
        if whole_rows and (start := _NUMBERED_ROW.match(rows)):
            contents = [b"<" + start[1] + name for name in (b"v", b"is", b"f")]
            if not any(opening in rows for opening in [*contents, b"sheetData"]):
                continue
        total += len(rows)
        if total > limits.FILLED_TAB_SIZE:
            raise TooLarge
        yield rows
    yield leftover


def bounded(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Pass XML on, but refuse a huge row or shared string before it is parsed, which is whole."""
    markup = size = 0
    for chunk in chunks:
        is_next = _ROW_OR_STRING.search(chunk)
        markup, size = (0, 0) if is_next else (markup + markup_in(chunk), size + len(chunk))
        if markup > limits.ROW_MARKUP or size > limits.PART_SIZE:
            raise TooLarge
        yield chunk


def elements(chunks: Iterable[bytes], *tags: str) -> Iterator[Element]:
    """Yield each complete element with one of these tags, and then drop it to save memory."""
    parser, chunks = etree.XMLPullParser(tag=tags, resolve_entities=False), bounded(chunks)
    # In small pieces, since a written tab is often read for its first row alone.
    for piece in (it[n : n + PARSE_SIZE] for it in chunks for n in range(0, len(it), PARSE_SIZE)):
        parser.feed(piece)
        for _event, element in parser.read_events():
            yield element
            element.clear()
            parent = element.getparent()
            while parent is not None and parent[0] is not element:
                del parent[0]
    parser.close()


def shared_strings(stream: IO[bytes]) -> list[str]:
    strings, size = [], 0
    for item in elements(iter(lambda: stream.read(READ_SIZE), b""), tag("si")):
        strings.append(text := _text(item))
        size += len(text)
        if len(strings) > limits.CELLS or size > limits.FILLED_TAB_SIZE:
            raise TooLarge
    return strings


def cells_by_column(row: Element) -> Iterator[tuple[int, Element]]:
    """Yield a row's cells with their column numbers, which some programs leave to be counted."""
    column = 0
    for cell in row.iterchildren(CELL):
        name = cell.get("r")
        column = column_number(name.rstrip("0123456789")[:3]) if name else column + 1
        yield column, cell


class CellReader:
    def __init__(self, strings: list[str], date_styles: set[str], epoch: datetime) -> None:
        self._strings, self._date_styles, self._epoch = strings, date_styles, epoch

    def rows(self, stream: IO[bytes], merges: list[Area]) -> Rows:
        """Yield the filled rows. Merged areas, which come last, are appended to `merges`."""
        number = 0
        for element in elements(filled_xml(stream), ROW, MERGE):
            if element.tag == MERGE:
                merges.append(parse_area(element.get("ref", "")))
                continue
            number = int(element.get("r") or number + 1)
            values = ((n, self._value(cell)) for n, cell in cells_by_column(element) if len(cell))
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
            return DateText(stored.removesuffix("T00:00:00"))
        if kind != "n":
            return unescaped(stored)
        number = float(stored)
        if cell.get("s") in self._date_styles:
            return self._date_text(number)
        return int(number) if number.is_integer() else number

    def _date_text(self, days: float) -> DateText:
        try:
            moment = self._epoch + timedelta(seconds=round(days * 86400))
        except (OverflowError, ValueError):
            return DateText(days)
        if 0 <= days < 1:
            return DateText(f"{moment:%H:%M}")
        return DateText(f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00"))


def _text(item: Element) -> str:
    """Return a string item's plain or rich text, without the phonetic hints that Excel may add."""
    text = ""
    for child in item:
        if child.tag == TEXT:
            text += child.text or ""
        elif child.tag == RUN:
            text += child.findtext(TEXT, "")
    return unescaped(text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
