"""The entries that the players and the GM write down. A blank cell is None."""

from enum import Enum
from typing import NamedTuple

PAIRING, ORDER, SCENARIO, RESULT = "pairing", "order", "scenario", "result"
PLAYED, POSTPONEMENT = "played", "postponement"
# These stand in place of an opponent's number (B4). All are stored, but only a bye can be typed.
BYE, CALLED_OFF, ABSENT = 0, -1, -2
# The columns' keys are stored, and are in the order of their entry's fields.
COUNT_COLUMNS = ("units_pinned", "assaults_won")
RESULT_COLUMNS = (
    "outcome",
    "units_lost",
    *COUNT_COLUMNS,
    "opponents_units_lost",
    "order",
    "opponents_order",
    "fortifications",
    "opponents_fortifications",
)
FORTIFICATION_COLUMNS = ("fortification_1", "fortification_2", "fortification_3")


class Stance(Enum):  # the choice that an order makes (B6)
    ATTACK = "Attack"
    DEFEND = "Defend"


class Fortification(Enum):
    ANTI_TANK = "Anti-tank obstacles"
    ANTI_INFANTRY = "Anti-infantry obstacles"
    MINEFIELD = "Minefield"
    BARBED_WIRE = "Barbed wire"
    TRENCH = "Trench"


class Outcome(Enum):
    VICTORY = "Victory"
    DEFEAT = "Defeat"
    DRAW = "Draw"
    WITHDREW = "Withdrew"
    OPPONENT_ABSENT = "Opponent absent"
    FORFEIT = "Forfeit"
    UNPLAYED = "Unplayed"
    POSTPONED = "Postponed"  # not a result: it puts the battle off (B23)


RESULTS = tuple(outcome for outcome in Outcome if outcome is not Outcome.POSTPONED)
STAYED_HOME = (Outcome.FORFEIT, Outcome.UNPLAYED)
NOT_FOUGHT = (Outcome.OPPONENT_ABSENT, *STAYED_HOME)
FOUGHT = tuple(outcome for outcome in RESULTS if outcome not in NOT_FOUGHT)


class Award(Enum):  # what a ruling changes (B19)
    VICTORY_POINTS = "Victory points"
    REPLACEMENT_POINTS = "Replacement points"


class Roll(Enum):
    SCENARIO = "Scenario"


class Entrant(NamedTuple):  # a row on Players
    name: str
    side: str | None = None
    replacement_points: int | None = None
    first_round: int | None = None
    last_round: int | None = None
    army: str | None = None
    discord: str | None = None


class Pairing(NamedTuple):
    opponent: int


class Order(NamedTuple):
    order: Stance | None
    fortification_1: Fortification | None = None
    fortification_2: Fortification | None = None
    fortification_3: Fortification | None = None

    @property
    def fortifications(self) -> list[Fortification]:
        return [*filter(None, (self.fortification_1, self.fortification_2, self.fortification_3))]


class ScenarioPick(NamedTuple):
    scenario: str


class Result(NamedTuple):
    outcome: Outcome | None
    units_lost: int | None = None
    units_pinned: int | None = None
    assaults_won: int | None = None
    opponents_units_lost: int | None = None
    order: Stance | None = None
    opponents_order: Stance | None = None
    fortifications: int | None = None  # how many; for a player who gave no order of his own (B28)
    opponents_fortifications: int | None = None

    @property
    def is_full(self) -> bool:
        """Whether this is a full report, which speaks for both players (B21, B29)."""
        return self.opponents_units_lost is not None or self.outcome is Outcome.OPPONENT_ABSENT

    @property
    def orders(self) -> tuple[Stance, Stance] | None:
        """The reporter's order and his opponent's, if this full report gives both (B22)."""
        if self.is_full and self.order and self.opponents_order:
            return self.order, self.opponents_order
        return None


class Postponement(NamedTuple):
    outcome: Outcome = Outcome.POSTPONED


class HandDie(NamedTuple):  # a row on Dice: the GM's own roll
    roll: Roll
    die_1: int

    @property
    def dice(self) -> tuple[int]:
        return (self.die_1,)


class Ruling(NamedTuple):
    round: int
    player: int
    what: Award
    value: int
    reason: str | None = None
