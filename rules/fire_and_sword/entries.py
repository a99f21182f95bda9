"""The entries that the players and the GM write down. A blank cell is None."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from rules.hexes import Hex
from rules.reports import OPPONENTS
from rules.slots import Fact

MAP, ARRIVAL = "map", "arrival"
SCOUTING, SKIRMISH, DECISION = "scouting", "skirmish", "decision"
FIELD, ROLE, DIVISION, MOVEMENT = "field", "role", "division", "movement"

# The columns' keys are stored, and are in the order of `Result`'s fields.
FIGURES = ("small_points", "loss_points", "cohesion")
FIELDED = ("fielded", OPPONENTS + "fielded")
RESULT_COLUMNS = (
    "outcome",
    *FIGURES,
    *(OPPONENTS + figure for figure in FIGURES),
    "decision",
    *FIELDED,
    "hex",
)


class Order(Enum):
    SCOUT = "Scout"
    NO_SCOUTS = "No scouts"
    FIGHT = "Fight"
    WITHDRAW = "Withdraw"
    FIELD = "Field"
    MOVE = "Move"
    STAY = "Stay"


class Role(Enum):
    ATTACKER = "Attacker"
    DEFENDER = "Defender"


class Level(Enum):
    SKIRMISH = "Skirmish"
    DIVISION = "Division"


class Outcome(Enum):
    """A fight's outcome. They are listed from best to worst, which is the order of claims (F13)."""

    HISTORIC_VICTORY = "Historic victory"
    STRATEGIC_VICTORY = "Strategic victory"
    TACTICAL_VICTORY = "Tactical victory"
    DRAW = "Draw"
    TACTICAL_DEFEAT = "Tactical defeat"
    STRATEGIC_DEFEAT = "Strategic defeat"
    HISTORIC_DEFEAT = "Historic defeat"
    DICE = "Dice"

    @property
    def rank(self) -> int:
        return PLAYED.index(self)

    @property
    def mirror(self) -> "Outcome":
        return self if self is Outcome.DICE else PLAYED[-1 - self.rank]


PLAYED: list[Outcome] = [outcome for outcome in Outcome if outcome is not Outcome.DICE]


class Award(Enum):  # what a ruling changes (F23)
    STRENGTH = "Strength"
    BIG_POINTS = "Big points"
    SMALL_POINTS = "Small points"
    HEX = "Hex"
    RETIRE = "Retire"


class Roll(Enum):
    CONTEST = "Contest"
    SKIRMISH = "Skirmish"
    DIVISION = "Division"


class Entrant(NamedTuple):  # a row on Players
    name: str
    side: str | None
    faction: str | None
    start_hex: Hex
    strength: int | None = None
    first_turn: int | None = None
    discord: str | None = None


class MapHex(NamedTuple):
    hex: Hex
    name: str | None = None
    points: int | None = None
    reinforcement: int | None = None


class Scouting(NamedTuple):
    order: Order
    hex: Hex | None = None
    strength: int | None = None
    roster: str | None = None


class Decision(NamedTuple):  # a winner's Fight or Withdraw (F12)
    order: Order


class Fielding(NamedTuple):
    order: Order
    strength: int | None = None  # None for an army that fights whole by dice
    roster: str | None = None


class RolePick(NamedTuple):
    role: Role


Ranking = tuple[Hex | Order, ...]  # hexes, the best first, and perhaps Stay (F31)


class Movement(NamedTuple):
    order: Order
    hex: Hex | Order | Ranking | None = None

    @property
    def ranking(self) -> Ranking:
        if self.order is Order.STAY:
            return (Order.STAY,)
        return (self.hex,) if isinstance(self.hex, Hex | Order) else self.hex or ()


class Result(NamedTuple):
    outcome: Outcome | None
    small_points: int | None = None
    loss_points: int | None = None
    cohesion: int | None = None
    opponents_small_points: int | None = None
    opponents_loss_points: int | None = None
    opponents_cohesion: int | None = None
    # What was settled across the table (F30).
    decision: Order | None = None
    fielded: int | None = None
    opponents_fielded: int | None = None
    hex: Hex | None = None  # says which of the reporter's fights a division battle came from

    @property
    def brings_orders(self) -> bool:
        """Whether this report of a division battle says what was fielded (F30)."""
        fielded = self.fielded, self.opponents_fielded
        return fielded != (None, None) and self.outcome is not Outcome.DICE

    @property
    def is_full(self) -> bool:
        """Whether this is a full report, which speaks for both (F26). Dice never does."""
        return self.opponents_loss_points is not None and self.outcome is not Outcome.DICE


def skirmish_report(cells: Iterable[Fact]) -> Result:
    """Make a skirmish's entry. Its hex is in its slot."""
    return Result._make(cells)._replace(fielded=None, opponents_fielded=None, hex=None)


def division_report(cells: Iterable[Fact]) -> Result:
    """Make a division battle's entry. Its hex counts only if it brings the orders."""
    report = Result._make(cells)
    return report._replace(decision=None, hex=report.hex if report.brings_orders else None)


class HandDice(NamedTuple):  # a row on Dice: the GM's own roll
    roll: Roll
    hex: Hex | None
    die_1: int | None
    die_2: int | None = None

    @property
    def dice(self) -> tuple[int | None, int | None]:
        return self.die_1, self.die_2


class Ruling(NamedTuple):
    round: int
    player: int
    what: Award
    value: int | Hex | None
    reason: str | None = None
