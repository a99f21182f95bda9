"""Read and edit a workbook's zip file. The files in it are called parts, and most are XML."""

import io
import posixpath
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO
from urllib.parse import unquote

from lxml import etree

from sheets_sync.base import limits

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CONTENT_TYPES = "[Content_Types].xml"
COMPRESSION = 2  # zlib's default takes three times as long, for a file that is a fifth smaller

Element = etree._Element


class TooLarge(Exception):
    """The workbook, or a part of it, exceeds a size limit."""


def tag(name: str) -> str:
    return f"{{{MAIN}}}{name}"


def parse(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def markup_in(xml: bytes) -> int:
    """Count the tags and attributes, roughly, and without parsing them."""
    return xml.count(b"<") + xml.count(b'="') + xml.count(b"='")


def serialise(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def add(parent: Element, element: str, /, **attributes: object) -> Element:
    """Append a new element to `parent`, in the parent's namespace, and return it."""
    name = etree.QName(etree.QName(parent).namespace, element)
    return etree.SubElement(parent, name, {key: str(value) for key, value in attributes.items()})


def section(root: Element, name: str, order: Sequence[str]) -> Element:
    """Return the named child of `root`. A missing one is added in `order`, as Excel insists."""
    found = root.find(tag(name))
    if found is None:
        earlier = {tag(other) for other in order[: order.index(name)]}
        place = max((n + 1 for n, child in enumerate(root) if child.tag in earlier), default=0)
        root.insert(place, found := add(root, name))
    return found


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        if sum(entry.file_size for entry in self._zip.infolist()) > limits.UNPACKED_SIZE:
            raise TooLarge
        self._names = {name.lower(): name for name in self._zip.namelist()}
        self._changed: dict[str, bytes] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def open(self, name: str) -> IO[bytes]:
        name = self._names[name.lower()]
        return io.BytesIO(self._changed[name]) if name in self._changed else self._zip.open(name)

    def xml(self, name: str) -> Element:
        data = self.open(name).read(limits.PART_SIZE + 1)
        if len(data) > limits.PART_SIZE or markup_in(data) > limits.PART_MARKUP:
            raise TooLarge
        return parse(data)

    def put(self, name: str, data: bytes) -> None:
        self._changed[self._names.setdefault(name.lower(), name)] = data

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """Return the kind and name of each part that `part` refers to, by relationship id."""
        found: dict[str, tuple[str, str]] = {}
        if _relations_of(part) not in self:
            return found
        for link in self.xml(_relations_of(part)).iterfind("{*}Relationship"):
            path = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", "")))
            kind = link.get("Type", "").rpartition("/")[2]
            found[link.get("Id", "")] = kind, posixpath.normpath(path).lstrip("/")
        return found

    def parts(self, owner: str, kind: str) -> list[str]:
        """Return the names of the owner's parts of this kind. A named part may be missing."""
        return [name for its_kind, name in self.related(owner).values() if its_kind == kind]

    def find(self, owner: str, kind: str) -> str | None:
        return next((name for name in self.parts(owner, kind) if name in self), None)

    def put_only(self, owner: str, kind: str, name: str, data: bytes) -> None:
        """Store `data` under this name as the owner's only part of this kind."""
        old = self.parts(owner, kind)
        if old != [name] or name not in self:
            for part in {*old, name}:
                self.remove(owner, part)
            self.register(owner, kind, name)
        self.put(name, data)

    def remove(self, owner: str, name: str) -> None:
        """Remove a part and every mention of it, even if the part itself is missing."""
        links = {link for link, (_kind, target) in self.related(owner).items() if target == name}
        for part, attribute, gone in (
            (_relations_of(owner), "Id", links),
            (CONTENT_TYPES, "PartName", {f"/{name}"}),
        ):
            root = self.xml(part)
            root[:] = [child for child in root if child.get(attribute) not in gone]
            self.put(part, serialise(root))
        self._names.pop(name.lower(), None)

    def to_bytes(self) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION) as packed:
            for name in self:
                # `open` leaves a part undated, so that equal books are equal bytes.
                with self.open(name) as source, packed.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
        return out.getvalue()

    def register(self, owner: str, kind: str, name: str) -> str:
        """List a new part as the owner's, and return its relationship id."""
        links = self.related(owner)
        link = next(f"rId{n}" for n in count(1) if f"rId{n}" not in links)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(owner)}")
        relations, types = self.xml(_relations_of(owner)), self.xml(CONTENT_TYPES)
        add(relations, "Relationship", Id=link, Type=f"{RELATIONS}/{kind}", Target=target)
        media = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
        add(types, "Override", PartName=f"/{name}", ContentType=media)
        self.put(_relations_of(owner), serialise(relations))
        self.put(CONTENT_TYPES, serialise(types))
        return link


def _relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
