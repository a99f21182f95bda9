"""The built-in map, and a start from which a new book is playable at once."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from rules.fire_and_sword import moldavia
from rules.fire_and_sword.entries import MAP, MapHex
from rules.hexes import Hex, Layout
from rules.letters import column_name
from rules.slots import Answer, Fact, Slot
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import fold
from sheets_sync.forms.context import SettingValues
from sheets_sync.forms.form import Values
from sheets_sync.forms.kinds import expect_type
from sheets_sync.games.fire_and_sword.deployment import StartArea, in_camps, in_contact
from sheets_sync.games.fire_and_sword.forms import HEXES, PLAYERS
from sheets_sync.games.fire_and_sword.settings import HEX_LAYOUT
from sheets_sync.games.game import AnswersBySlot, Opening, Rows
from sheets_sync.locale import Language, _, current_language

SIDES = (_("Commonwealth"), _("Ottomans"))
CAMPS = (Hex(5, 3), Hex(7, 8))  # the two sides' camps in Moldavia, each towards its own land


def town_name(town: moldavia.Town) -> str:
    return town.polish if current_language() is Language.POLISH else town.modern


def _built_in_map(layout: Layout) -> list[MapHex]:
    return [MapHex(hex, town and town_name(town)) for hex, town in moldavia.hexes(layout).items()]


def implied(settings: SettingValues, typed: AnswersBySlot) -> dict[Slot, Answer]:
    """Return the built-in map, a slot for each of its columns, unless the GM has typed a map."""
    columns: dict[Slot, Answer] = {}
    if not any(slot.step == MAP for slot in typed):
        for entry in _built_in_map(settings[HEX_LAYOUT]):
            slot = Slot(0, MAP, subject=column_name(entry.hex.column))
            columns[slot] = (*columns.get(slot, ()), entry)
    return columns


def is_built_in(hex: Hex, name: Fact, layout: Layout) -> bool:
    """Return whether Moldavia has this hex, with this town in either language."""
    if not (town := moldavia.hexes(layout).get(hex)):
        return hex in moldavia.hexes(layout) and name is None
    return fold(str(name)) in (fold(town.modern), fold(town.polish))


def carried_over(rows: Rows, settings: SettingValues) -> Rows:
    """Return the rows for a new season. An unedited Moldavia is left out, to be laid out anew."""
    layout, towns = settings[HEX_LAYOUT], _towns(rows[HEXES])
    is_untouched = len(towns) == len(moldavia.hexes(layout)) and all(
        is_built_in(hex, row["name"], layout)
        and (row["points"], row["reinforcement"]) == (None, None)
        for hex, row in towns.items()
    )
    # A first turn or a strength of 0 only kept an army off the map until it joined.
    armies: list[Values] = [
        {**row, "strength": row["strength"] or None, "first_turn": None} for row in rows[PLAYERS]
    ]
    return {PLAYERS: armies, HEXES: [] if is_untouched else rows[HEXES]}


def completed(rows: Rows, settings: SettingValues, opening: Opening | None) -> Rows:
    """Return a new book's rows, with a map, sides and start hexes where they are lacking."""
    layout = settings[HEX_LAYOUT]
    towns = _towns(rows.get(HEXES, [])) or {it.hex: it._asdict() for it in _built_in_map(layout)}
    armies: list[Values] = [
        {"side": str(SIDES[n % 2]), **row} for n, row in enumerate(rows[PLAYERS])
    ]
    if len(armies) > len(towns):
        message = _("The map has room for {most} armies at most.", most=len(towns))
        raise SyncError("bad-players", message)
    if opening or len(towns.keys() & {army.get("start_hex") for army in armies}) < len(armies):
        # A blank side stands alone (F1).
        sides = [fold(str(army["side"] or "")) or n for n, army in enumerate(armies)]
        starts = _starts(towns, layout, sides, opening)
        armies = [{**army, "start_hex": hex} for army, hex in zip(armies, starts, strict=True)]
    return {PLAYERS: armies, HEXES: [*towns.values()]}


def _towns(rows: Sequence[Values]) -> Mapping[Hex, Values]:
    by_hex = {expect_type(row["hex"], Hex): row for row in rows}
    return {hex: by_hex[hex] for hex in sorted(by_hex)}


def _starts(
    hexes: Collection[Hex], layout: Layout, sides: Sequence[Hashable], opening: Opening | None
) -> list[Hex]:
    area = StartArea(hexes, layout, sides)
    distinct = list(dict.fromkeys(sides))
    if opening is Opening.IN_CONTACT:
        return in_contact(area)
    if len(distinct) <= len(CAMPS) and set(hexes) == moldavia.hexes(layout).keys():
        return in_camps(area, dict(zip(distinct, CAMPS, strict=False)))
    return in_camps(area, area.camps())
