"""Values that a campaign file holds besides its history, and may replace or forget."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from sheets_sync.journal import file

T = TypeVar("T")


@dataclass(frozen=True)
class StoredValue(Generic[T]):
    """A value that each campaign has. Its name and its fields' names must never change."""

    name: str
    kind: type[T]

    def read(self, campaign: str) -> T | None:
        rows = file.query(campaign, "value", "shelves", "WHERE name = ?", self.name)
        stored = rows[0][0] if rows else None
        return None if stored is None else msgspec.msgpack.decode(stored, type=self.kind)

    def write(self, campaign: str, value: T | None) -> None:
        packed = None if value is None else msgspec.msgpack.encode(value)
        with file.writing(campaign) as database:
            database.execute("PRAGMA secure_delete = ON")  # it may be a secret that has leaked
            database.execute(file.STORE_VALUE, [self.name, packed])


MAP_PICTURE = StoredValue("map-picture", bytes)  # the GM's own picture of the map, as a JPEG
