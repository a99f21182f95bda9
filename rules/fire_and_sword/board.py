"""The map and the armies on it (F1 to F3)."""

from dataclasses import dataclass

from rules.fire_and_sword.settings import Settings
from rules.hexes import Hex
from rules.slots import Player


@dataclass(eq=False)
class Army(Player):
    faction: str | None
    hex: Hex | None  # None once the army is broken and has left the map
    strength: int
    big_points: int = 0
    small_points: int = 0

    @property
    def alliance(self) -> str | int:
        """The army's side, or else its number, since a blank side stands alone (F1)."""
        return self.side or self.number

    def change_strength(self, by: int) -> int:
        """Change the strength, which stops at 0, and return by how much it really changed."""
        by = max(by, -self.strength)
        self.strength += by
        return by


@dataclass
class Board:
    settings: Settings
    towns: dict[Hex, str | None]  # every hex of the map, with its town's name if it has one
    armies: list[Army]

    @property
    def standing(self) -> list[Army]:
        return [army for army in self.armies if army.hex]

    @property
    def has_enemies(self) -> bool:
        """Whether at least two sides still stand (F24)."""
        return len({army.alliance for army in self.standing}) > 1

    def army_on(self, hex: Hex) -> Army | None:
        return next((army for army in self.armies if army.hex == hex), None)

    def is_free(self, hex: Hex) -> bool:
        return hex in self.towns and self.army_on(hex) is None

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
