"""Turn a page into batchUpdate requests. None of them appends, so each can be sent twice."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from sheets_sync.books.book import Grid, cell_name, is_ours, reference_to
from sheets_sync.books.google.client import Reply, Request
from sheets_sync.layout.page import Area, Between, Check, FromColumn, MaxLength, OneOf, Page, Style
from sheets_sync.layout.text_size import pixels

LARGEST_BATCH = 1_900_000  # bytes; Google asks for less than 2 MB
LARGEST_REQUEST = 300_000
LONG_TAB = 300  # rows; a longer tab is rewritten only from its first row that differs
LEAST_ROWS = 1001  # of a new tab, so that a dropdown's range lies within it
LONGEST_LIST = 500  # values in a dropdown's own list
PROTECTION = "Written by sheets-sync"
_FORMAT = "userEnteredFormat"

T = TypeVar("T")
Editor = Callable[[], str | None]  # gives the caller's address, which may cost a request


class Tab:
    """A tab's id, size and other properties, from JSON in which Google leaves out every 0."""

    def __init__(self, properties: Reply, **sheet: Reply) -> None:
        size = properties.get("gridProperties", {})
        self.id: int = properties.get("sheetId", 0)
        self.rows: int = size.get("rowCount", 0)
        self.columns: int = size.get("columnCount", 0)
        self.frozen = size.get("frozenRowCount", 0), size.get("frozenColumnCount", 0)
        self.grid = Grid(properties["title"], merges=[*map(self._area, sheet.get("merges", []))])
        self._tables = [self._area(table["range"]) for table in sheet.get("tables", [])]
        covered = sheet.get("basicFilter", {}).get("range")
        self._filter = self._area(covered) if covered else None
        if self._filter and self._filter.bottom >= self.rows:  # then it may grow with the tab
            self._filter = self._filter._replace(bottom=sys.maxsize)
        self.protection_id = self.id or 1
        self.protection: Reply = {}  # the one that we added, if any
        for it in sheet.get("protectedRanges", []):
            # Either may be lost: a copy of the sheet gets new ids, and the owner may edit the text.
            its_id = it.get("protectedRangeId")
            if its_id == self.protection_id or it.get("description") == PROTECTION:
                self.protection = it

    def _area(self, range: Reply) -> Area:
        top, left = range.get("startRowIndex", 0) + 1, range.get("startColumnIndex", 0) + 1
        bottom = range.get("endRowIndex", self.rows)
        return Area(top, left, bottom, range.get("endColumnIndex", self.columns))

    def refuses(self, merge: Area) -> bool:
        """Return whether Google would refuse the merge here, which would fail the whole batch.

        A table allows none. A filter allows only those of one row that lie wholly within it.
        """
        if any(map(merge.overlaps, self._tables)):
            return True
        if (area := self._filter) and merge.overlaps(area):
            return merge.top < merge.bottom or merge.left < area.left or merge.right > area.right
        return False

    def range(self, area: Area) -> Request:
        return {
            "sheetId": self.id,
            "startRowIndex": area.top - 1,
            "endRowIndex": area.bottom,
            "startColumnIndex": area.left - 1,
            "endColumnIndex": area.right,
        }

    def set(self, fields: str, **properties: object) -> Request:
        update = {"properties": {"sheetId": self.id, **properties}, "fields": fields}
        return {"updateSheetProperties": update}

    def set_grid(self, **sizes: int) -> Request:
        return self.set(",".join(f"gridProperties.{name}" for name in sizes), gridProperties=sizes)

    def put(self, area: Area, rows: list[Request]) -> Request:
        update = {"range": self.range(area), "rows": rows, "fields": "userEnteredValue"}
        return {"updateCells": update}

    def paint(self, area: Area, style: Style | None, link: str | None = None) -> Request:
        cell = {_FORMAT: _cell_format(style, link)} if style else {}
        return {"repeatCell": {"range": self.range(area), "cell": cell, "fields": _FORMAT}}

    def check(self, area: Area, check: Check) -> Request:
        return {"setDataValidation": {"range": self.range(area), "rule": _check_rule(area, check)}}


def new_tab(page: Page, id: int, index: int) -> tuple[Tab, Request]:
    """Return an empty tab for the page, and the request that adds it."""
    grid = {
        "rowCount": max(len(page.rows) + 1, *(area.bottom for area, _ in page.checks), LEAST_ROWS),
        "columnCount": max(26, page.last_own_column(1)),
        "frozenRowCount": 1,
        "frozenColumnCount": page.frozen,
        "hideGridlines": page.is_written,
    }
    properties = {"sheetId": id, "title": page.title, "index": index, "gridProperties": grid}
    properties["tabColorStyle"] = _colour(page.colour)
    return Tab(properties), {"addSheet": {"properties": properties}}


def update_tab(tab: Tab, page: Page, editor: Editor, ids: Mapping[str, int]) -> Iterator[Request]:
    """Yield the requests that make the tab show the page, or none if it already does.

    `ids` has the id of each tab by its title, for the page's links.
    """
    if page.patch:
        for at, text in page.patch.items():
            yield tab.put(Area(*at, *at), [{"values": [_cell_value(text)]}])
        return
    if tab.grid.title != page.title:
        yield tab.set("title", title=page.title)
    if not tab.grid.shows(page):
        if tab.rows < (rows := len(page.rows) + 1):
            yield tab.set_grid(rowCount=rows)
        if tab.columns < (columns := page.last_own_column(1)):
            yield tab.set_grid(columnCount=columns)
        yield from _rewrite(tab, page.without_merges(tab.refuses))
        for (row, column), (title, cell) in page.links.items():
            if title in ids:
                style = page.rows[row - 1][column - 1].style
                link = f"#gid={ids[title]}&range={cell}"
                yield tab.paint(Area(row, column, row, column), style, link)
    is_protected = tab.protection.get("range", {}).get("endColumnIndex") == page.columns
    if page.is_for_gm or (page.is_written and not is_protected):
        yield from _protect(tab, page, editor)


def batches(groups: Iterable[Sequence[Request]]) -> Iterator[list[Request]]:
    """Yield as few batches as Google's limit allows, splitting between tabs if possible."""
    batch, size = list[Request](), 0
    for group in groups:
        sizes = [len(json.dumps(request)) + 2 for request in group]
        needs = [sum(sizes), *sizes[1:]]  # a tab that won't fit whole begins a batch of its own
        for request, its_size, needed in zip(group, sizes, needs, strict=False):
            if batch and size + needed > LARGEST_BATCH:
                yield batch
                batch, size = [], 0
            batch.append(request)
            size += its_size
    if batch:
        yield batch


def _rewrite(tab: Tab, page: Page) -> Iterator[Request]:
    shown, first = tab.grid.values(page), 2
    old_merges = [area for area in tab.grid.merges if is_ours(area, page)]
    last = max(len(page.rows), *(row for row, _ in shown), *(it.bottom for it in old_merges), 1)
    if len(page.rows) > LONG_TAB:
        differing = {row for (row, _column), _value in shown.items() ^ page.values().items()}
        first = min({*differing, len(page.rows) + 1} - {1})
    for area in old_merges:
        if area not in page.merges:
            yield {"unmergeCells": {"range": tab.range(area)}}
    # No merge may cross the edge of the frozen rows or columns.
    if page.merges and (tab.frozen[0] > 1 or tab.frozen[1] not in (0, page.frozen)):
        yield tab.set_grid(frozenRowCount=1, frozenColumnCount=page.frozen)
    # The stamp goes first: should a split write break off, the tab is still known as ours.
    for top, bottom in (1, 1), (first, last):
        if top <= bottom:
            yield from _formats(tab, page, top, bottom)
            yield from _values(tab, page, top, bottom)
    for area in page.merges:
        if area not in old_merges:
            yield {"mergeCells": {"range": tab.range(area), "mergeType": "MERGE_ALL"}}
    yield from _sizes(tab, page, min(first, last), last)


def _formats(tab: Tab, page: Page, top: int, bottom: int) -> Iterator[Request]:
    yield tab.paint(Area(top, 1, bottom, page.last_own_column(top)), None)
    for column, style in enumerate(page.column_styles if top == 1 else (), start=1):
        yield tab.paint(Area(len(page.rows) + 1, column, tab.rows, column), style)
    row_styles = (tuple(cell.style for cell in row) for row in page.rows[top - 1 : bottom])
    for first, last, styles in _runs(row_styles, top):
        for left, right, style in _runs(styles, 1):
            yield tab.paint(Area(first, left, last, right), style)


def _values(tab: Tab, page: Page, top: int, bottom: int) -> Iterator[Request]:
    """Yield the requests that write these rows' values, and clear the cells that have none."""
    rows, size = list[Request](), 0
    for number, cells in enumerate(page.rows[top - 1 : bottom], start=top):
        if size > LARGEST_REQUEST:
            yield tab.put(Area(top, 1, number - 1, page.last_own_column(top)), rows)
            top, rows, size = number, [], 0
        rows.append({"values": [_cell_value(cell.value) for cell in cells]})
        size += len(json.dumps(rows[-1]))
    yield tab.put(Area(top, 1, bottom, page.last_own_column(top)), rows)


def _sizes(tab: Tab, page: Page, top: int, bottom: int) -> Iterator[Request]:
    def span(axis: str, first: int, last: int) -> Request:
        return {"sheetId": tab.id, "dimension": axis, "startIndex": first - 1, "endIndex": last}

    def resize(where: Request, length: int) -> Request:
        size = {"properties": {"pixelSize": length}, "fields": "pixelSize"}
        return {"updateDimensionProperties": {"range": where, **size}}

    for left, right, width in _runs(page.widths, 1):
        yield resize(span("COLUMNS", left, right), pixels(width))
    # Google fits a row to its text, unless its cells are merged.
    yield {"autoResizeDimensions": {"dimensions": span("ROWS", top, bottom)}}
    for first, last, points in _runs(map(page.heights.get, range(1, len(page.rows) + 1)), 1):
        if points:
            yield resize(span("ROWS", first, last), points * 4 // 3)


def _protect(tab: Tab, page: Page, editor: Editor) -> Iterator[Request]:
    """Protect our columns of a written tab, or the whole of one of the GM's."""
    columns = {"startColumnIndex": 0, "endColumnIndex": page.columns}
    where = {"sheetId": tab.id} | (columns if page.is_written else {})
    if tab.protection:
        moved = {"protectedRangeId": tab.protection["protectedRangeId"], "range": where}
        yield {"updateProtectedRange": {"protectedRange": moved, "fields": "range"}}
        return
    # The editors must include the caller, so if he is not known, others only get a warning.
    caller = editor()
    access: Request = {"editors": {"users": [caller]}} if caller else {"warningOnly": True}
    # The fixed id keeps a repeated request from adding a second protection.
    new = {"protectedRangeId": tab.protection_id, "range": where, "description": PROTECTION}
    yield {"addProtectedRange": {"protectedRange": new | access}}


def _runs(items: Iterable[T], start: int) -> Iterator[tuple[int, int, T]]:
    """Yield the first number, the last number and the item of each run of equal items."""
    for item, same in groupby(items):
        length = len(list(same))
        yield start, start + length - 1, item
        start += length


def _cell_value(value: str | int | None) -> Request:
    kind = "numberValue" if isinstance(value, int) else "stringValue"
    return {} if value is None else {"userEnteredValue": {kind: value}}


def _colour(code: str) -> Request:
    parts = (round(byte / 255, 4) for byte in bytes.fromhex(code))
    return {"rgbColor": dict(zip(("red", "green", "blue"), parts, strict=True))}


def _cell_format(style: Style, link: str | None) -> Request:
    text: Request = {
        "foregroundColorStyle": _colour(style.colour),
        "fontFamily": style.font,
        "fontSize": style.size,
        "bold": style.bold,
    }
    result: Request = {
        "textFormat": text | ({"link": {"uri": link}} if link else {}),
        "horizontalAlignment": style.align.upper(),
        "verticalAlignment": "MIDDLE" if style.middle else "TOP",
        "wrapStrategy": "WRAP",
    }
    if style.fill:
        result["backgroundColorStyle"] = _colour(style.fill)
    if style.as_text:
        result["numberFormat"] = {"type": "TEXT"}
    if style.frame:
        edge = {"style": "SOLID_MEDIUM", "colorStyle": _colour(style.frame)}
        result["borders"] = dict.fromkeys(("top", "bottom", "left", "right"), edge)
    elif style.underline:
        result["borders"] = {"bottom": {"style": "SOLID", "colorStyle": _colour(style.underline)}}
    return result


def _check_rule(area: Area, check: Check) -> Request:
    def rule(kind: str, *values: object, strict: bool = True) -> Request:
        condition = {"type": kind, "values": [{"userEnteredValue": str(value)} for value in values]}
        return {"condition": condition, "strict": strict, "showCustomUi": kind.startswith("ONE_OF")}

    match check:
        case OneOf(choices, strict):
            # Google takes these as if typed, and refuses a formula in a list.
            plain = [choice for choice in choices if not choice.startswith(("=", "+"))]
            if len(plain) > LONGEST_LIST:
                return _check_rule(area, MaxLength(max(map(len, choices))))
            return rule("ONE_OF_LIST", *plain or ["-"], strict=strict)
        case FromColumn():
            return rule("ONE_OF_RANGE", f"={reference_to(check)}", strict=False)
        case Between(low, high):
            return rule("NUMBER_BETWEEN", low, high)
        case MaxLength(length):
            return rule("CUSTOM_FORMULA", f"=LEN({cell_name(area.top, area.left)})<={length}")
