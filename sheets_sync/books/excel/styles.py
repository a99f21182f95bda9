"""Read the workbook's style table and append to it. Its existing entries never change."""

import re

from sheets_sync.books.excel.package import MAIN, Element, parse, section, tag
from sheets_sync.layout.page import Style

ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs")
# The first entries of each list are the workbook's defaults: ours must not become them.
DEFAULTS = {
    "fonts": ["<font/>"],
    "fills": [f'<fill><patternFill patternType="{it}"/></fill>' for it in ("none", "gray125")],
    "borders": ["<border/>"],
    "cellStyleXfs": ["<xf/>"],
    "cellXfs": ["<xf/>"],
}
TEXT_FORMAT = 49
BUILT_IN_DATES = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
PART = "xl/styles.xml"  # the one name under which openpyxl finds it
EMPTY = (
    f'<styleSheet xmlns="{MAIN}">'
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts></styleSheet>'
).encode()

_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)


def date_styles(root: Element) -> set[str]:
    """Return the indexes of the styles under which a number is shown as a date or a time."""
    formats = {str(number) for number in BUILT_IN_DATES}
    for custom in root.iterfind(f"{tag('numFmts')}/*"):
        formats.discard(number := custom.get("numFmtId", ""))
        if re.search("[dmyhs]", _LITERALS.sub("", custom.get("formatCode", "")), re.IGNORECASE):
            formats.add(number)
    styles = root.iterfind(f"{tag('cellXfs')}/*")
    return {str(n) for n, style in enumerate(styles) if style.get("numFmtId") in formats}


class Styles(dict[Style, int]):
    """Styles gives the table's index for each Style, adding an entry only if none is equal."""

    def __init__(self, root: Element) -> None:
        super().__init__()
        self.changed = False
        self._lists = {name: section(root, name, ORDER) for name in DEFAULTS}
        self._seen: dict[str, list[object]] = {}  # each list's entries, in comparable form
        for name, defaults in DEFAULTS.items():
            for xml in defaults[len(self._lists[name]) :]:
                self._index(name, xml)

    def __missing__(self, style: Style) -> int:
        font = f'<sz val="{style.size}"/><color rgb="FF{style.colour}"/><name val="{style.font}"/>'
        font_id = self._index("fonts", f"<font>{'<b/>' if style.bold else ''}{font}</font>")
        fill = f'<patternFill patternType="solid"><fgColor rgb="FF{style.fill}"/></patternFill>'
        fill_id = self._index("fills", f"<fill>{fill}</fill>") if style.fill else 0
        edges = "".join(_edge(name, style) for name in ("left", "right", "top", "bottom"))
        border_id = self._index("borders", f"<border>{edges}</border>")
        self[style] = self._index(
            "cellXfs",
            f'<xf numFmtId="{TEXT_FORMAT if style.as_text else 0}" fontId="{font_id}" '
            f'fillId="{fill_id}" borderId="{border_id}" xfId="0" applyNumberFormat="1" '
            'applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
            f'<alignment horizontal="{style.align}" '
            f'vertical="{"center" if style.middle else "top"}" wrapText="1"/></xf>',
        )
        return self[style]

    def _index(self, name: str, xml: str) -> int:
        """Return the entry's index in the named list, to which it is added if none is equal."""
        entries, [entry] = self._lists[name], parse(f'<list xmlns="{MAIN}">{xml}</list>'.encode())
        if name not in self._seen:
            self._seen[name] = list(map(_comparable, entries.iterchildren("{*}*")))
        if (wanted := _comparable(entry)) not in (seen := self._seen[name]):
            seen.append(wanted)
            entries.append(entry)
            entries.set("count", str(len(seen)))
            self.changed = True
        return seen.index(wanted)


def _edge(name: str, style: Style) -> str:
    colour = style.frame or (name == "bottom" and style.underline)
    line = f'style="{"medium" if style.frame else "thin"}"'
    return f'<{name} {line}><color rgb="FF{colour}"/></{name}>' if colour else f"<{name}/>"


def _comparable(element: Element) -> object:
    return element.tag, dict(element.attrib), [_comparable(child) for child in element]
