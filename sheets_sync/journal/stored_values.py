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
        stored = file.stored_value(campaign, self.name)
        return None if stored is None else msgspec.msgpack.decode(stored, type=self.kind)

    def write(self, campaign: str, value: T | None) -> None:
        file.store_value(campaign, self.name, None if value is None else self.packed(value))

    def packed(self, value: T) -> bytes:
        return msgspec.msgpack.encode(value)


MAP_PICTURE = StoredValue("map-picture", bytes)  # the GM's own picture of the map, as a JPEG
