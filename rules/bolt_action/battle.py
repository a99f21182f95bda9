"""A battle of the league, as far as it is public."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.bolt_action.entries import Order, Outcome, Result, Stance
from rules.bolt_action.forces import Force
from rules.bolt_action.settings import OrdersGiven, Settings
from rules.slots import Slot


@dataclass
class Seat:
    """One player's part in a battle, as far as it is public."""

    force: Force
    order: Order | None = None
    fortifications: int = 0  # how many he bought; a report does not say which
    # How many units short each order would leave him, and then how many he is short (B27).
    would_miss: Mapping[Stance, int] = field(default_factory=dict)
    units_missing: int = 0
    result: Result | None = None
    outcome: Outcome | None = None
    victory_points: int = 0

    @property
    def attacks(self) -> bool:
        return self.order is not None and self.order.order is Stance.ATTACK


@dataclass
class Battle:
    """Two players' battle in one round, or one player's bye."""

    round: int
    seats: tuple[Seat, ...]  # a bye has only one
    is_typed: bool = False  # the GM paired it
    is_open: bool = False  # both players have finished their earlier rounds (B5)
    is_postponed: bool = False
    has_reported_orders: bool = False  # they came with the result (B22, B28)
    reporter: str | None = None  # the player whose full report settled it alone (B21)
    die: int | None = None  # the roll for the scenario
    scenario: str | None = None
    is_scenario_reported: bool = False

    @property
    def settings(self) -> Settings:
        return self.seats[0].force.settings

    @property
    def is_at_the_table(self) -> bool:
        """Whether the orders are chosen when the two meet, and so are not awaited (B28)."""
        return self.settings.orders_given is OrdersGiven.AT_THE_TABLE

    @property
    def attackers(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.attacks]

    @property
    def counts_pins(self) -> bool:
        """Whether both players defend, and so score for pins and assaults (B12, B31)."""
        return self.settings.pin_scoring and bool(self.seats[0].order) and not self.attackers

    @property
    def facing(self) -> list[tuple[Seat, Seat]]:
        """Each seat with the seat opposite it. A bye faces itself."""
        return list(zip(self.seats, reversed(self.seats), strict=True))

    @property
    def numbers(self) -> list[int]:
        return [seat.force.number for seat in self.seats]

    @property
    def names(self) -> dict[int, str]:
        return {seat.force.number: seat.force.name for seat in self.seats}

    def slot(self, step: str, seat: Seat) -> Slot:
        return Slot(self.round, step, seat.force.number)
