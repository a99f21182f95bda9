"""What each step of a turn asks of a player, and what makes his answer legal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import ClassVar, NamedTuple

from rules.fire_and_sword import entries
from rules.fire_and_sword.board import HexValue
from rules.fire_and_sword.entries import Fielding, Order, Outcome, Result, Role, Scouting
from rules.fire_and_sword.odds import Prospect, Stakes
from rules.fire_and_sword.settings import Settings
from rules.hexes import Hex
from rules.questions import Among, Fault, Field, Question, Within, blank
from rules.reports import OPPONENTS, ReportQuestion, differing, with_opponents
from rules.slots import Answer, Entry, Fact, entries_in, entry_in


@dataclass
class ScoutingQuestion(Question):
    """Asks for No scouts, or a row for each party (F4)."""

    most_rows = 3
    default = Scouting(Order.NO_SCOUTS)

    start: Hex
    hexes: Sequence[Hex]  # adjacent, and on the map
    off_the_map: Sequence[Hex]  # adjacent, but off the map
    allied: Sequence[Hex]  # where a party would be blocked (F5)
    army: int  # the army's strength
    least: int  # the least strength of one party
    needs_roster: bool
    values: Mapping[Hex, HexValue]  # of his own hex and those around it
    enemies: Sequence[Hex]  # where their armies stand
    breaking_loss: int = 0  # the least loss that breaks the army (F3)
    prospects: Sequence[Prospect] | None = None  # both are given only while the question is open

    @property
    def limit(self) -> int:
        """The most strength that all the parties may have together."""
        return self.army // 2

    @property
    def can_scout(self) -> bool:
        return bool(self.hexes) and self.least <= self.limit

    @property
    def fields(self) -> list[Field]:
        if not self.can_scout:
            return [Field("order", Among([Order.NO_SCOUTS]))]
        return [
            Field("order", Among([Order.SCOUT, Order.NO_SCOUTS])),
            Field("hex", Among(self.hexes), when=[Order.SCOUT]),
            Field("strength", Within(self.least, self.limit), when=[Order.SCOUT]),
            Field("roster", needed=self.needs_roster, when=[Order.SCOUT]),
        ]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        rows = entries_in(answer, Scouting)
        parties = [row for row in rows if row.order is Order.SCOUT]
        faults = [f._replace(entry=party) for party in parties for f in self._party_faults(party)]
        yield from faults
        if not all(fault.pardonable for fault in faults):
            return
        if parties and len(parties) < len(rows):
            yield Fault("scouts-and-none", "order")
        elif len(parties) > self.most_rows:
            yield Fault("too-many-parties", "order", {"most": self.most_rows}, entry=parties[-1])
        elif (total := sum(party.strength or 0 for party in parties)) > self.limit:
            facts = {"total": total, "army": self.army, "limit": self.limit}
            yield Fault("parties-too-strong", "strength", facts, pardonable=True)

    def _party_faults(self, party: Scouting) -> Iterator[Fault]:
        if party.hex is None:
            yield blank("hex")
        elif party.hex not in self.hexes:
            code = "off-the-map" if party.hex in self.off_the_map else "not-adjacent"
            yield Fault(code, "hex", {"hex": party.hex, "start": self.start, "hexes": self.hexes})
        if party.strength is None:
            yield blank("strength")
        elif party.strength < self.least:
            pardonable = party.strength > 0
            yield Fault("party-too-weak", "strength", {"least": self.least}, pardonable)
        if self.needs_roster and not party.roster:
            yield blank("roster", pardonable=True)


@dataclass
class FightQuestion(ReportQuestion[Result]):
    """Asks for a player's report of a fight at either level, for himself or for both (F26)."""

    kind = Result
    row = staticmethod(Result._make)
    default = Result(Outcome.DICE)
    columns = entries.RESULT_COLUMNS
    counterparts = with_opponents(*entries.FIGURES, "fielded") | {"decision": "decision"}
    figures: ClassVar[tuple[str, ...]]  # the numbers that a report of this level gives
    orders: ClassVar[tuple[str, ...]]  # the cells for what was settled across the table (F30)
    too_many_losses: ClassVar[str]  # the fault's code for loss points above the most

    own: int  # the player's strength in the fight
    other: int  # and his opponent's
    settings: Settings
    stakes: Stakes | None = field(default=None, kw_only=True)

    @property
    def fields(self) -> list[Field]:
        def figures(prefix: str, strength: int) -> Iterator[Field]:
            legal = Within(low=None), Within(high=self._most_losses(strength, None)), Within()
            for figure, within in zip(self.figures, legal, strict=False):
                needed = not (prefix or self.is_told(figure))
                yield Field(prefix + figure, within, needed, when=entries.PLAYED)

        return [
            Field("outcome", Among([*Outcome])),
            *figures("", self.own),
            *figures(OPPONENTS, self.other),
        ]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        typed = entry_in(answer, Result)
        if typed.outcome is Outcome.DICE:
            return
        if typed.outcome is None:
            yield blank("outcome")
        report = self.completed(typed, self.opponents_report)
        yield from self._figure_faults("", report, self.own)
        if typed.is_full:
            yield from self._figure_faults(OPPONENTS, self.turned(report), self.other)

    def report(self, cells: Iterable[Fact]) -> Result:
        """Return the report in these cells, without the figures that this level does not have."""
        named = zip(self.columns, cells, strict=True)
        kept = ("outcome", *self.figures, *self.orders)
        return self.row(c if n.removeprefix(OPPONENTS) in kept else None for n, c in named)

    def is_full(self, report: Result) -> bool:
        return report.is_full

    def opposite(self, report: Result) -> Outcome | None:
        return report.outcome and report.outcome.mirror

    def outcomes_disagree(self, own: Result, other: Result, has_stood: bool) -> Fault | None:
        if own.outcome and other.outcome and own.outcome.mirror is not other.outcome:
            return differing("outcome", own.outcome, other.outcome)
        return None

    def closed_against(self, report: Result, own: Result | None) -> Result | None:
        if report.outcome is Outcome.DICE:
            return Result(Outcome.DICE)
        return Result(report.outcome.mirror, 0, 0) if report.outcome else None

    def _figure_faults(self, prefix: str, report: Result, strength: int) -> Iterator[Fault]:
        cells = zip(self.figures, report[1:], strict=False)
        yield from (blank(prefix + figure) for figure, value in cells if value is None)
        most = self._most_losses(report.fielded or strength, report.cohesion)
        if most is not None and (report.loss_points or 0) > most:
            yield Fault(self.too_many_losses, f"{prefix}loss_points", {"most": most})

    def _most_losses(self, strength: int, cohesion: int | None) -> int | None:
        """Return the most loss points: the cohesion in a skirmish (F8), else the strength (F17)."""
        return cohesion if "cohesion" in self.figures else strength


@dataclass
class SkirmishQuestion(FightQuestion):
    """Asks for the report of a skirmish (F8)."""

    figures = entries.FIGURES
    orders = ("decision",)
    too_many_losses = "losses-above-cohesion"

    hex: Hex  # where his own party was sent
    opponents_hex: Hex

    @property
    def fields(self) -> list[Field]:
        decided = [outcome for outcome in entries.PLAYED if outcome is not Outcome.DRAW]
        decision = Field("decision", Among([Order.FIGHT, Order.WITHDRAW]), False, when=decided)
        return [*super().fields, decision]


class BattleTerms(NamedTuple):
    """The scenario and the roles with which a division battle is played."""

    is_fields_of_glory: bool = False  # the Pola Chwały scenario, which follows a draw (F12)
    chooser: str | None = None  # the player who chooses to attack or defend (F16)
    role: Role | None = None


@dataclass
class DivisionQuestion(FightQuestion):
    """Asks for the report of a division battle (F17)."""

    figures = ("small_points", "loss_points")
    orders = ("fielded", "hex")
    too_many_losses = "losses-above-fielded"

    armies: tuple[int, int]  # the strengths of his whole army and of his opponent's
    terms: BattleTerms | None = None  # None until the divisions are revealed
    hexes: Sequence[Hex] = ()  # of his fights, if he must say which one led to the battle (F30)

    @property
    def fields(self) -> list[Field]:
        if self.terms:
            return super().fields
        outcome, *figures = super().fields
        fielded = (
            Field(
                column, Within(self.settings.smallest_division(army), army), False, entries.PLAYED
            )
            for column, army in zip(entries.FIELDED, self.armies, strict=True)
        )
        which = [Field("hex", Among(self.hexes), False, entries.PLAYED)] if self.hexes else []
        return [outcome, *fielded, *figures, *which]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        yield from super().faults(answer)
        if not (typed := entry_in(answer, Result)).brings_orders:
            return
        report = self.completed(typed, self.opponents_report)
        strengths = report.fielded, report.opponents_fielded
        for column, fielded, army in zip(entries.FIELDED, strengths, self.armies, strict=True):
            least = self.settings.smallest_division(army)
            if fielded is None and typed.is_full:
                yield blank(column, pardonable=True)
            elif fielded is not None and not least <= fielded <= army:
                facts = {"least": least, "army": army}
                yield Fault("wrongly-fielded", column, facts, pardonable=fielded > 0)
        if self.hexes and typed.hex not in self.hexes:
            yield Fault("which-battle", "hex", {"hexes": self.hexes})


@dataclass
class DecisionQuestion(Question):
    """Asks a winner whether a division battle follows: Fight or Withdraw (F12)."""

    fields = (Field("order", Among([Order.FIGHT, Order.WITHDRAW])),)
    default = entries.Decision(Order.WITHDRAW)

    opponent: str
    hex: Hex
    outcome: Outcome
    armies: tuple[int, int]  # the strengths of his whole army and of his opponent's
    stakes: Stakes | None = None


@dataclass
class FieldingQuestion(Question):
    """Asks for the division that a player fields (F15)."""

    opponent: str
    army: int  # the army's strength
    least: int  # the least strength of a division (F29)
    needs_roster: bool
    is_fields_of_glory: bool
    shown_after: Outcome | None = None  # the opponent's victory, if it lets him see this order
    awaits_confirmation: bool = False  # he learns nothing until the loser confirms (F26)
    stakes: Stakes | None = None

    @property
    def fields(self) -> list[Field]:
        return [
            Field("order", Among([Order.FIELD])),
            Field("strength", Within(self.least, self.army)),
            Field("roster", needed=self.needs_roster),
        ]

    @property
    def default(self) -> Fielding:
        return Fielding(Order.FIELD, self.army)

    def under_standing_order(self, entry: Entry) -> Fielding:
        order = entry_in((entry,), Fielding)
        strength = self.army if order.strength is None else min(order.strength, self.army)
        return order._replace(strength=strength)

    def faults(self, answer: Answer) -> Iterator[Fault]:
        order = entry_in(answer, Fielding)
        if order.strength is None:
            yield blank("strength")
        elif not self.least <= order.strength <= self.army:
            facts = {"least": self.least, "army": self.army}
            yield Fault("wrong-division", "strength", facts, pardonable=order.strength > 0)
        if self.needs_roster and not order.roster:
            yield blank("roster", pardonable=True)


@dataclass
class RoleQuestion(Question):
    """Asks the player who fields less whether he attacks or defends (F16)."""

    fields = (Field("role", Among([*Role])),)


@dataclass
class MovementQuestion(Question):
    """Asks where an army moves (F20). The answer may rank several hexes (F31)."""

    default = entries.Movement(Order.STAY)

    start: Hex
    hexes: Sequence[Hex]
    values: Mapping[Hex, HexValue]
    enemies: Sequence[Hex]  # where their armies stand

    @property
    def fields(self) -> list[Field]:
        hex = Field("hex", Among(self.hexes), when=[Order.MOVE])
        if self.is_ahead:  # he can't know yet which hexes will be open to him
            ranks = min(len(self.hexes), ScoutingQuestion.most_rows) + 1
            hex = hex._replace(legal=Among([*self.hexes, Order.STAY]), ranks=ranks)
        return [Field("order", Among([Order.MOVE, Order.STAY])), hex]

    def choice(self, answer: Answer) -> Hex | Order | None:
        """Return the order's first hex that F20 allows, or Stay; None if it has neither."""
        ranked = entry_in(answer, entries.Movement).ranking
        return next((it for it in ranked if it in self.hexes or it is Order.STAY), None)

    def passed_over(self, answer: Answer) -> list[Hex]:
        """Return the hexes that the order ranks before its choice."""
        ranked, choice = entry_in(answer, entries.Movement).ranking, self.choice(answer)
        return [it for it in takewhile(lambda it: it != choice, ranked) if isinstance(it, Hex)]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        cell = entry_in(answer, entries.Movement).hex
        if self.choice(answer):
            return
        if not cell:
            yield blank("hex")
        elif isinstance(cell, Hex):
            yield Fault("cannot-go-there", "hex", {"hex": cell, "hexes": self.hexes})
        else:
            yield Fault("no-hex-allowed", "hex", {"hexes": self.hexes}, is_notice=True)
