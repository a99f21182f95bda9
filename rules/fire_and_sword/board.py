"""The map and the armies on it (F1 to F3, F33, F34)."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from rules.editions import Edition
from rules.fire_and_sword.settings import Settings
from rules.hexes import Hex
from rules.slots import Player


class ArmyStatus(Enum):  # from the best to the worst (F33)
    STANDING = "standing"
    TO_ARRIVE = "to arrive"
    BROKEN = "broken"
    RETIRED = "retired"


class HexValue(NamedTuple):
    """What an army gains by ending a turn on a hex (F34)."""

    points: int
    reinforcement: int


@dataclass(eq=False)
class Army(Player):
    alliance: int  # its side's index, from 0; an army without a side has one to itself (F1)
    faction: str | None
    hex: Hex | None  # None while the army is off the map
    strength: int
    start_hex: Hex
    full_strength: int  # what it started with
    off_the_map_as: ArmyStatus = ArmyStatus.BROKEN
    due: int | None = None  # the turn from which it arrives (F33) or returns (F35)
    big_points: int = 0
    small_points: int = 0

    @property
    def status(self) -> ArmyStatus:
        return ArmyStatus.STANDING if self.hex else self.off_the_map_as

    @property
    def is_coming(self) -> bool:
        """Whether the army is to arrive by its First turn, and needs no ruling for that."""
        return self.status is ArmyStatus.TO_ARRIVE and bool(self.due and self.strength)

    def is_out(self, edition: Edition) -> bool:
        """Return whether it is broken or retired. Older campaigns count one listed with 0 too."""
        if self.status is ArmyStatus.TO_ARRIVE:
            return edition < Edition.THIRD and not self.due
        return not self.hex

    def take_the_field(self, hex: Hex) -> None:
        self.hex, self.off_the_map_as, self.due = hex, ArmyStatus.BROKEN, None
        self.full_strength = self.full_strength or self.strength

    def change_strength(self, by: int) -> int:
        """Change the strength, which stops at 0, and return by how much it really changed."""
        by = max(by, -self.strength)
        self.strength += by
        return by


@dataclass
class Board:
    settings: Settings
    towns: dict[Hex, str | None]  # every hex of the map, with its town's name if it has one
    values: dict[Hex, HexValue]  # of the hexes that have any
    armies: list[Army]

    @property
    def standing(self) -> list[Army]:
        return [army for army in self.armies if army.hex]

    @property
    def has_enemies(self) -> bool:
        """Whether at least two sides stand (F24), or have an army to arrive (F33)."""
        return len({army.alliance for army in self.armies if army.hex or army.is_coming}) > 1

    def army_on(self, hex: Hex) -> Army | None:
        return next((army for army in self.armies if army.hex == hex), None)

    def is_free(self, hex: Hex) -> bool:
        return hex in self.towns and self.army_on(hex) is None

    def enemies_of(self, army: Army) -> list[Hex]:
        return [other.hex for other in self.armies if other.hex and not other.is_ally(army)]

    def values_of(self, hexes: Iterable[Hex]) -> dict[Hex, HexValue]:
        return {hex: self.values[hex] for hex in hexes if hex in self.values}

    def around(self, hex: Hex) -> list[Hex]:
        return [near for near in self.settings.hex_layout.neighbours(hex) if near in self.towns]

    def away_from(self, start: Hex, threat: Hex, bend: int = 0) -> Hex:
        """Return the hex behind `start`, as seen from `threat`, turned `bend` steps clockwise."""
        layout = self.settings.hex_layout
        return layout.step(start, layout.direction(threat, start) + bend)

    def retreat(self, start: Hex, threat: Hex) -> Hex | None:
        """Return the hex that a loser retreats to, or None if the retreat breaks him (F19)."""
        ways = [self.away_from(start, threat, bend) for bend in (0, 1, -1)]
        return next(filter(self.is_free, ways), None) if ways[0] in self.towns else None
