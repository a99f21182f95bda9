"""Turn a page into worksheet XML. On an existing tab, everything outside our columns is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from html import escape

from lxml import etree

from rules.letters import column_name
from sheets_sync.books.book import area_name, cell_name, is_ours, parse_area, quoted, reference_to
from sheets_sync.books.excel.cells import FORMULA, ROW, cells_by_column
from sheets_sync.books.excel.package import MAIN, Element, add, parse, section, serialise, tag
from sheets_sync.books.excel.styles import Styles
from sheets_sync.layout.page import Area, Between, Check, FromColumn, MaxLength, OneOf, Page

ORDER = (
    *("sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr"),
    *("sheetProtection", "protectedRanges", "scenarios", "autoFilter", "sortState"),
    *("dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr", "conditionalFormatting"),
    *("dataValidations", "hyperlinks", "printOptions", "pageMargins", "pageSetup"),
)
LONGEST_LIST = 255  # characters in a dropdown's own list

_DATA_START = re.compile(rb"<(\w+:|)sheetData\b[^>]*>")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Worksheet:
    def __init__(self, page: Page, styles: Styles, old: bytes | None) -> None:
        self.page, self.styles = page, styles
        self.overwrites_formula = False
        self._members_cells: dict[int, list[str]] = defaultdict(list)
        self._last_column = len(page.widths)
        prepare = self._patched if page.patch else self._emptied
        self._root = self._blank() if old is None else prepare(old)

    def to_xml(self) -> bytes:
        page = self.page
        if page.patch:
            return serialise(self._root)
        last_row = max(len(page.rows), *self._members_cells, 1)
        self._section("dimension").set("ref", area_name(Area(1, 1, last_row, self._last_column)))
        self._set_columns()
        self._replace_ours("mergeCell", [{"ref": area_name(area)} for area in page.merges])
        links = ((cell_name(*at), f"{quoted(to.title)}!{to.cell}") for at, to in page.links.items())
        self._replace_ours("hyperlink", [{"ref": at, "location": to} for at, to in links])
        # Rows are spliced in as text: as elements they take several times as long to make.
        self._section("sheetData").text = "\n"
        head, prefix, tail = _split(serialise(self._root))
        namespace = f' xmlns="{MAIN}"' if prefix else ""
        rows = "".join(self._rows_xml()).encode()
        return b"".join([head[:-1], f"{namespace}>".encode(), rows, tail])

    def _section(self, name: str) -> Element:
        return section(self._root, name, ORDER)

    def _blank(self) -> Element:
        page = self.page
        self._root = parse(f'<worksheet xmlns="{MAIN}"/>'.encode())
        add(self._section("sheetPr"), "tabColor", rgb=f"FF{page.colour}")
        add(self._section("sheetPr"), "pageSetUpPr", fitToPage=1)
        view = add(self._section("sheetViews"), "sheetView", workbookViewId=0)
        if page.is_written:
            view.set("showGridLines", "0")
        if page.is_picture:
            view.set("showRowColHeaders", "0")  # hex E2 is not cell E2
        pane = add(view, "pane", ySplit=1, activePane="bottomLeft", state="frozen")
        pane.set("topLeftCell", cell_name(2, page.frozen + 1))
        if page.frozen:
            pane.attrib.update({"xSplit": str(page.frozen), "activePane": "bottomRight"})
        for area, check in page.checks:
            _add_check(self._section("dataValidations"), area, check)
        self._section("pageSetup").attrib.update({"paperSize": "9", "fitToHeight": "0"})
        return self._root

    def _patched(self, old: bytes) -> Element:
        root = parse(old)
        for row, column, cell in _cells(root):
            if text := self.page.patch.get((row, column)):
                self.overwrites_formula |= cell.find(FORMULA) is not None
                cell[:] = []
                cell.set("t", "inlineStr")
                add(add(cell, "is"), "t").text = _UNSAFE.sub(_escaped, text)
        return root

    def _emptied(self, old: bytes) -> Element:
        """Return the old worksheet without its rows, having set the members' cells aside."""
        if not self._may_hold_members_cells(old):
            head, _prefix, tail = _split(old)
            return parse(head + tail)
        root = parse(old)
        for row, column, cell in _cells(root):
            if column > self.page.last_own_column(row):
                cell.set("r", cell_name(row, column))
                xml = etree.tostring(cell, encoding="unicode", with_tail=False)
                self._members_cells[row].append(xml)
                self._last_column = max(self._last_column, column)
            elif cell.find(FORMULA) is not None:
                self.overwrites_formula = True
        section(root, "sheetData", ORDER).clear()
        return root

    def _may_hold_members_cells(self, old: bytes) -> bool:
        """Search the XML as text, to spare parsing a long tab that has only our plain cells."""
        columns = "|".join(column_name(n) for n in range(1, self.page.last_own_column(2) + 1))
        ours = rf'(?:{columns})\d|{cell_name(1, self.page.last_own_column(1))}"'
        foreign = rf'<(?:f[ >/]|c(?! r="(?:{ours}))[ >])'.encode()
        return b"<sheetData>" not in old or re.search(foreign, old) is not None

    def _set_columns(self) -> None:
        columns, widths = self._section("cols"), self.page.widths
        theirs = [deepcopy(column) for column in columns if int(column.get("max", 0)) > len(widths)]
        columns.clear()
        for n, width in enumerate(widths, start=1):
            column = add(columns, "col", min=n, max=n, width=width, customWidth=1)
            if self.page.column_styles:
                column.set("style", str(self.styles[self.page.column_styles[n - 1]]))
        for column in theirs:
            column.set("min", str(max(int(column.get("min", 0)), len(widths) + 1)))
            columns.append(column)

    def _replace_ours(self, name: str, ours: list[dict[str, str]]) -> None:
        """Replace the merges, or the links, in our columns by ones with these attributes."""
        parent = self._section(f"{name}s")
        old = parent.iterchildren(tag(name))
        theirs = [it for it in old if not is_ours(parse_area(it.get("ref", "")), self.page)]
        parent.clear()
        for attributes in ours:
            add(parent, name, **attributes)
        parent.extend(theirs)
        if not len(parent):
            self._root.remove(parent)

    def _rows_xml(self) -> Iterator[str]:
        page, styles = self.page, self.styles
        names = [column_name(n) for n in range(1, len(page.widths) + 1)]
        for number in sorted({*range(1, len(page.rows) + 1), *self._members_cells}):
            row, height = str(number), page.height(number)
            yield f'<row r="{row}"' + (f' ht="{height}" customHeight="1">' if height else ">")
            cells = page.rows[number - 1] if number <= len(page.rows) else []
            for name, cell in zip(names, cells, strict=False):
                start = f'<c r="{name}{row}" s="{styles[cell.style]}"'
                if (value := cell.value) is None:
                    yield f"{start}/>"
                elif isinstance(value, int):
                    yield f"{start}><v>{value}</v></c>"
                else:
                    text = escape(value, quote=False)
                    if "_x" in text or not text.isprintable():  # far quicker than searching it
                        text = _UNSAFE.sub(_escaped, text)
                    yield f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
            yield from self._members_cells.get(number, ())
            yield "</row>"


def _cells(root: Element) -> Iterator[tuple[int, int, Element]]:
    number = 0
    for row in section(root, "sheetData", ORDER).iterchildren(ROW):
        number = int(row.get("r") or number + 1)
        for column, cell in cells_by_column(row):
            yield number, column, cell


def _escaped(unsafe: re.Match[str]) -> str:
    return f"_x{ord(unsafe[0]):04X}_"


def _split(xml: bytes) -> tuple[bytes, bytes, bytes]:
    """Return the XML before the rows, the rows' namespace prefix, and the XML after the rows."""
    start = _DATA_START.search(xml)
    assert start
    end = xml.rindex(b"</" + start[1] + b"sheetData>")
    return xml[: start.end()], start[1], xml[end:]


def _add_check(checks: Element, area: Area, check: Check) -> None:
    def validation(kind: str, *formulas: object, alerts: int = 1, **more: str) -> None:
        rule = add(checks, "dataValidation", type=kind, allowBlank=1, showErrorMessage=alerts)
        rule.attrib.update({**more, "sqref": area_name(area)})
        for n, formula in enumerate(formulas, start=1):
            add(rule, f"formula{n}").text = str(formula)

    match check:
        case OneOf(choices, strict):
            listed = ",".join(choices).replace('"', '""')
            if len(listed) <= LONGEST_LIST and not any("," in choice for choice in choices):
                validation("list", f'"{listed}"', errorStyle="stop" if strict else "warning")
            else:
                _add_check(checks, area, MaxLength(max(map(len, choices))))
        case FromColumn():
            validation("list", reference_to(check), alerts=int(check.warns), errorStyle="warning")
        case Between(low, high):
            validation("whole", low, high)
        case MaxLength(length):
            validation("textLength", length, operator="lessThanOrEqual")
