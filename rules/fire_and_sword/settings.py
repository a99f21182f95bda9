"""A hex campaign's settings, with their defaults."""

from enum import Enum
from typing import NamedTuple

from rules.fire_and_sword.entries import Level, Outcome
from rules.hexes import Layout


class Battles(Enum):
    TABLE = "table"
    DICE = "dice"


class ProbeClaims(Enum):
    FIRST = "first"
    LAST = "last"


class Settings(NamedTuple):
    starting_strength: int = 50
    broken_below: int = 20
    turns: int | None = None
    minimum_party: int = 1
    rosters_required: bool = True
    battles: Battles = Battles.TABLE
    skirmish_draw_margin: int = 1
    division_draw_margin: int = 1
    hex_layout: Layout = Layout.EVEN_COLUMNS_LOW
    big_points_historic_victory: int = 4
    big_points_strategic_victory: int = 3
    big_points_tactical_victory: int = 2
    big_points_draw: int = 1
    big_points_tactical_defeat: int = 0
    big_points_strategic_defeat: int = 0
    big_points_historic_defeat: int = 0
    confirmation: bool = False
    separate_fronts: bool = False
    probe_claims: ProbeClaims = ProbeClaims.FIRST
    minimum_division: int = 1
    town_points: int = 0
    town_reinforcement: int = 0
    return_after: int | None = None
    return_strength: int = 30

    @property
    def needs_rosters(self) -> bool:
        return self.rosters_required and self.battles is Battles.TABLE

    def draw_margin(self, level: Level) -> int:
        return self.skirmish_draw_margin if level is Level.SKIRMISH else self.division_draw_margin

    def smallest_division(self, strength: int) -> int:
        """Return the least that an army may field: the minimum, or all of a weaker army."""
        return min(self.minimum_division, strength)

    def big_points(self, outcome: Outcome) -> int:
        """Return the big points for an outcome on the table (F22)."""
        return {
            Outcome.HISTORIC_VICTORY: self.big_points_historic_victory,
            Outcome.STRATEGIC_VICTORY: self.big_points_strategic_victory,
            Outcome.TACTICAL_VICTORY: self.big_points_tactical_victory,
            Outcome.DRAW: self.big_points_draw,
            Outcome.TACTICAL_DEFEAT: self.big_points_tactical_defeat,
            Outcome.STRATEGIC_DEFEAT: self.big_points_strategic_defeat,
            Outcome.HISTORIC_DEFEAT: self.big_points_historic_defeat,
        }[outcome]
