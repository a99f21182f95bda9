"""The record of one turn, which its later steps and the reports read."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from rules.agreement import Hearing
from rules.fire_and_sword.board import Army, ArmyStatus, Board
from rules.fire_and_sword.entries import DECISION, MOVEMENT, SCOUTING, Level, Outcome, Result
from rules.fire_and_sword.questions import BattleTerms
from rules.hexes import Hex
from rules.questions import Question
from rules.ranking import placed
from rules.referee import Referee
from rules.slots import Entry, Fact, Slot
from rules.transcript import Event, Finding


@dataclass(eq=False)
class Fighter:
    """One army's part in a fight."""

    army: Army
    hex: Hex  # the battle hex: where the party was sent, or a probed army's own (F14)
    strength: int  # in this fight; 0 until a division is fielded
    roster: str | None = None
    loss: int = 0


@dataclass(eq=False)
class Party(Fighter):
    """A scouting party, which has at most one fight (F7)."""

    entered: bool = True  # False if it was blocked or turned back (F5, F6)


class Reported(NamedTuple):
    """An order, as a report gives it."""

    order: Entry
    value: Fact  # what the report says
    column: str  # and in which cell
    question: Question  # which the report answers
    row: Entry


@dataclass(eq=False)
class Fight:
    """A skirmish, a probe or a division battle."""

    level: Level
    first: Fighter
    second: Fighter
    is_probe: bool = False  # the first probes the second
    claim: "Fight | None" = None  # the skirmish that gave this division battle
    outcome: Outcome | None = None  # for the first fighter
    terms: BattleTerms = field(default_factory=BattleTerms)  # of a division battle
    reporter: Army | None = None  # the army whose full report settled the fight alone (F26)
    decision: Reported | None = None  # the winner's, if the skirmish's report gives it (F30)
    # The hearing of a division battle whose report brings the orders (F30), on its claim too.
    battle_hearing: Hearing[Result] | None = None
    story: list[Event] = field(default_factory=list)

    @property
    def fighters(self) -> tuple[Fighter, Fighter]:
        return self.first, self.second

    @property
    def facing(self) -> tuple[tuple[Fighter, Fighter], ...]:
        return (self.first, self.second), (self.second, self.first)

    @property
    def armies(self) -> tuple[Army, Army]:
        return self.first.army, self.second.army

    @property
    def hexes(self) -> list[Hex]:
        return sorted({self.first.hex, self.second.hex})

    @property
    def best(self) -> Outcome:
        """The winner's outcome, or a draw."""
        assert self.outcome
        return min(self.outcome, self.outcome.mirror, key=lambda outcome: outcome.rank)

    @property
    def winner(self) -> Fighter | None:
        if self.outcome in (None, Outcome.DRAW):
            return None
        return self.first if self.outcome is self.best else self.second

    @property
    def claimant(self) -> Fighter:
        """The winner, or after a draw the first fighter, in whose name the claim goes (F13)."""
        return self.winner or self.first

    def against(self, fighter: Fighter) -> Fighter:
        return self.second if fighter is self.first else self.first


@dataclass(eq=False)
class Front:
    """Armies whose fights go on together, from the skirmishes to the division battles (F27)."""

    armies: list[Army]
    skirmishes: list[Fight]
    battles: list[Fight] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # the steps that the front has begun
    is_held: bool = False  # by the report of a battle that can't take place (F30)


class MarchKind(Enum):
    MOVE = auto()
    RETREAT = auto()
    FAILED_MOVE = auto()


@dataclass(eq=False)
class ArmyTurn:
    """An army over one turn, and its standing after it, as plain values that a view may hold."""

    name: str
    side: str | None
    alliance: int
    faction: str | None
    hex_before: Hex | None
    before: int
    skirmishes: int = 0
    battle: int = 0
    reinforcements: int = 0  # from a town (F34), or on its return (F35)
    rulings: int = 0
    # As the turn left it.
    hex_after: Hex | None = None
    status: ArmyStatus = ArmyStatus.STANDING
    is_out: bool = False
    due: int | None = None  # the turn from which it arrives or returns
    place: int = 0
    big_points: int = 0
    small_points: int = 0

    @property
    def after(self) -> int:
        return self.before - self.skirmishes - self.battle + self.reinforcements + self.rulings


class March(NamedTuple):
    army: ArmyTurn
    start: Hex
    end: Hex
    going: MarchKind


class Turn:
    def __init__(self, number: int, board: Board, referee: Referee) -> None:
        self.number, self.board, self.referee = number, board, referee
        self.settings = board.settings
        self.lines = {
            it: ArmyTurn(it.name, it.side, it.alliance, it.faction, it.hex, it.strength)
            for it in board.armies
        }
        self.standings: list[ArmyTurn] = []  # those lines, the best first
        self.parties: list[Party] = []
        self.skirmishes: list[Fight] = []
        self.fronts: list[Front] = []
        self.battles: list[Fight] = []  # in the order of their claims
        self.marches: list[March] = []
        # The hexes that F20 kept an army from: those that its order ranks first, or, if it is not
        # asked to move, all that it scouted. Neither tells of an order that is not revealed.
        self.barred: dict[Army, list[Hex]] = {}
        self.events_by_step: dict[str, list[Event]] = {}  # a fight keeps its own events
        self.notices: list[Finding] = []  # shown until the next turn is over
        self._story: list[Event] = []  # the events of the present step
        self._about: list[int] = []  # the players of the front that is being played, if any

    def begin(self, step: str, front: Front | None = None) -> None:
        """Begin a step, for one front or for all. The events told from now on belong to it."""
        self._story = self.events_by_step.setdefault(step, [])
        self._about = [army.number for army in front.armies] if front else []
        if front:
            front.steps.append(step)

    def has_come_to(self, step: str, player: int) -> bool:
        """Return whether the step has begun for the player's front; if he has none, for any."""
        own = (front for front in self.fronts if player in (it.number for it in front.armies))
        return step in self.events_by_step and all(step in front.steps for front in own)

    @property
    def is_past(self) -> bool:
        """Whether play had gone beyond this turn's battles before this replay."""
        return any(
            (slot.round, slot.step) in ((self.number, MOVEMENT), (self.number + 1, SCOUTING))
            for slot in self.referee.settled
        )

    def fights_of(self, army: Army) -> list[tuple[Fight, Fighter, Fighter]]:
        """Return the army's skirmishes and probes, each with its own side and the other."""
        sides = ((fight, *pair) for fight in self.skirmishes for pair in fight.facing)
        return [(fight, own, other) for fight, own, other in sides if own.army is army]

    def opponents_of(self, player: int) -> set[int]:
        """Return the players whom this one meets in skirmishes and probes."""
        sides = (pair for fight in self.skirmishes for pair in fight.facing)
        return {other.army.number for own, other in sides if own.army.number == player}

    def decision_slot(self, claim: Fight) -> Slot:
        return self.slot(DECISION, claim.claimant.army, claim.claimant.hex)

    def strength_left(self, army: Army) -> int:
        """Return the army's strength, less the known losses that F11 has yet to take off."""
        if self.has_come_to(DECISION, army.number):
            return army.strength
        return max(0, army.strength - sum(own.loss for _fight, own, _other in self.fights_of(army)))

    def tell(
        self, rule: str, code: str, *players: str, fight: Fight | None = None, **facts: Fact
    ) -> None:
        """Record an event: with the `fight` if one is given, or else under the present step."""
        event = self.referee.tell(self.number, rule, code, *players, about=self._about, **facts)
        (fight.story if fight else self._story).append(event)

    def slot(self, step: str, army: Army, hex: Hex | None = None) -> Slot:
        return Slot(self.number, step, army.number, str(hex or ""))

    def start_of(self, army: Army) -> Hex:
        """Return the hex on which the army began this turn."""
        hex = self.lines[army].hex_before
        assert hex
        return hex

    def threat_to(self, loser: Fighter, fight: Fight) -> Hex:
        """Return the hex that a loser retreats from: his battle hex, or the prober's own (F19)."""
        is_probed = loser.hex == self.start_of(loser.army)
        return self.start_of(fight.against(loser).army) if is_probed else loser.hex

    def note_standings(self) -> None:
        """Note how each army stands, ranked by big points and then by small points (F24)."""
        for place, army in placed(self.lines, lambda it: (it.big_points, it.small_points)):
            self.standings.append(line := self.lines[army])
            line.place, line.hex_after, line.status = place, army.hex, army.status
            line.is_out = army.is_out(self.referee.edition)
            if army.due and army.due <= (self.settings.turns or army.due):
                line.due = army.due
            line.big_points, line.small_points = army.big_points, army.small_points

    def take_losses(self, fights: list[Fight], rule: str) -> None:
        """Take all the fights' losses off together (F11, F19), and only then break armies."""
        fighters = [fighter for fight in fights for fighter in fight.fighters]
        for army, line in self.lines.items():
            before = army.strength
            if lost := -army.change_strength(-sum(f.loss for f in fighters if f.army is army)):
                if fights[0].level is Level.DIVISION:
                    line.battle = lost
                else:
                    line.skirmishes = lost
                after = army.strength
                self.tell(rule, "weakened", army.name, before=before, lost=lost, after=after)
        self.break_the_weak()

    def break_the_weak(self) -> None:
        """Take armies that are too weak off the map (F3). One that never stood is still to come."""
        limit = self.settings.broken_below
        for army in self.board.standing:
            if army.hex and army.strength >= limit:
                army.take_the_field(army.hex)
            elif army.off_the_map_as is ArmyStatus.TO_ARRIVE:
                army.hex = None
                self.tell("F33", "still-to-arrive", army.name, strength=army.strength, limit=limit)
            else:
                self.break_army(army)
                self.tell("F3", "broken", army.name, strength=army.strength, limit=limit)

    def break_army(self, army: Army) -> None:
        """Take an army off the map, until it has sat out enough turns to return (F35)."""
        wait = self.settings.return_after
        army.hex, army.off_the_map_as = None, ArmyStatus.BROKEN
        army.due = None if wait is None else self.number + wait + 1
