"""The GM's own picture of the map, as a JPEG."""

from sheets_sync.journal.stored_values import StoredValue

MAP_PICTURE = StoredValue("map-picture", bytes)
