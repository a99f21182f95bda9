"""A league's settings, with their defaults."""

from enum import Enum
from typing import NamedTuple

ADVISED_ROUNDS = 3


class PairingMode(Enum):
    SWISS = "swiss"
    ROUND_ROBIN = "round robin"
    MANUAL = "manual"


class OrdersGiven(Enum):  # B28
    AHEAD = "ahead"
    AT_THE_TABLE = "at the table"


class Shortfall(Enum):  # what happens when a pool runs out (B16, B27)
    UNDERSTRENGTH = "understrength"
    DEBT = "debt"
    PENALTY = "penalty"
    FORGIVE = "forgive"


class Winner(Enum):
    PLAYER = "player"
    SIDE = "side"


class TieBreak(Enum):
    HEAD_TO_HEAD = "head to head"
    VICTORIES = "victories"
    OPPONENTS_SCORES = "opponents' scores"
    UNIT_DIFFERENCE = "unit difference"


class SideScoring(Enum):
    SUM = "sum"
    AVERAGE = "average"


class Settings(NamedTuple):
    rounds: int = 3
    replacement_points: int | None = None
    pairing: PairingMode = PairingMode.SWISS
    bye_points: int = 1
    attack_recovery: int = 2
    defend_recovery: int = 5
    attack_victory_points: int = 3
    defend_victory_points: int = 1
    prepared_positions: bool = False
    arranged_defence: bool = False
    battle_scenarios: tuple[str, ...] = (
        "No Man's Land",
        "Meeting Engagement",
        "Key Positions",
        "Double Envelopment",
        "Top Secret",
        "Demolition",
    )
    attacker_defender_scenarios: tuple[str, ...] = (
        "Envelopment",
        "Manhunt",
        "Point Defence",
        "Hold Until Relieved",
        "Surrounded!",
        "Sectors",
    )
    winning_margin: int = 2
    shortfall: Shortfall = Shortfall.UNDERSTRENGTH
    points_per_bonus: int = 4
    winner: Winner = Winner.PLAYER
    confirmation: bool = False
    tie_breaks: tuple[TieBreak, ...] | None = None
    pair_allies: bool = False
    side_score: SideScoring = SideScoring.SUM
    orders_given: OrdersGiven = OrdersGiven.AHEAD
    most_units_missing: int = 6
    draw_points: int = 0
    defence_scenarios: tuple[str, ...] = ("No Man's Land", "Meeting Engagement")
    pin_scoring: bool = True
