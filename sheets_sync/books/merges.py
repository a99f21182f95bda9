"""Drop our merged cells where they would cut through a member's table or filter."""

from collections.abc import Iterable
from copy import copy

from sheets_sync.layout.page import Area, Page


def overlap(a: Area, b: Area) -> bool:
    return a.top <= b.bottom and b.top <= a.bottom and a.left <= b.right and b.left <= a.right


def overlapping(merges: Iterable[Area], areas: Iterable[Area]) -> set[Area]:
    listed = list(areas)
    return {merge for merge in merges if any(overlap(merge, area) for area in listed)}


def without_merges(page: Page, dropped: set[Area]) -> Page:
    """Return the page without these merges. An unmerged note loses its height, to grow taller."""
    notes = {area.top for area in dropped if area.top == area.bottom}
    result = copy(page)
    result.merges = [area for area in page.merges if area not in dropped]
    result.heights = {row: points for row, points in page.heights.items() if row not in notes}
    return result
