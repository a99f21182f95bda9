"""What a league asks of its GM and its players, and what makes an answer legal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rules.bolt_action import entries, results
from rules.bolt_action.entries import FORTIFICATION_COLUMNS, FOUGHT, Order, Outcome, Result, Stance
from rules.bolt_action.settings import Settings
from rules.editions import Edition
from rules.questions import Among, Fault, Field, Question, Within, blank
from rules.reports import OPPONENTS, ReportQuestion, differing, with_opponents
from rules.slots import Answer, Fact, entry_in


@dataclass
class PairingQuestion(Question):
    """Asks the GM to pair the players who are still free (B3)."""

    free: Mapping[int, str]  # their names, by number

    @property
    def fields(self) -> list[Field]:
        return [
            Field("player", Among([*self.free])),
            Field("opponent", Among([*self.free, entries.BYE])),
        ]


@dataclass
class OpponentQuestion(Question):
    """Asks whom one player meets, which a row on Pairings answers (B3)."""

    fields = (Field("opponent"),)

    player: str
    first_round: int

    def faults(self, answer: Answer) -> Iterator[Fault]:
        if entry_in(answer, entries.Pairing).opponent == self.slot.player:
            yield Fault("own-opponent", "opponent")
        elif self.slot.round < self.first_round:
            facts: dict[str, str | int] = {"player": self.player, "first": self.first_round}
            yield Fault("not-joined", "round", facts, pardonable=True)


@dataclass
class OrderQuestion(Question):
    """Asks for Attack or Defend, with any fortifications (B6 to B8)."""

    default = Order(Stance.DEFEND)

    opponent: str
    attack_recovers: int
    defend_recovers: int
    attack_wins: int
    defend_wins: int
    budget: int | None  # for fortifications; None if the league has none
    units_missing: Mapping[Stance, int]  # how many units short each order would leave him (B27)
    edition: Edition
    is_optional: bool = False  # he may give it at the table instead (B28)

    @property
    def most_fortifications(self) -> int:
        return min(len(FORTIFICATION_COLUMNS), self.budget or 0)

    @property
    def fields(self) -> list[Field]:
        fortifications = (
            Field(column, Among([*entries.Fortification]), needed=False, when=[Stance.DEFEND])
            for column in FORTIFICATION_COLUMNS[: self.most_fortifications]
        )
        return [Field("order", Among([*Stance])), *fortifications]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        order = entry_in(answer, Order)
        if order.order is None:
            yield blank("order")
        elif bought := order.fortifications:
            column = FORTIFICATION_COLUMNS[order[1:].index(bought[0])]
            yield from self.fortification_faults(order.order, len(bought), column)

    def fortification_faults(self, stance: Stance | None, cost: int, cell: str) -> Iterator[Fault]:
        """Yield what is wrong with buying so many fortifications, if anything (B8)."""
        if stance is Stance.ATTACK:
            yield Fault("fortified-attack", cell)
        elif self.budget is None:
            yield Fault("no-prepared-positions", cell, pardonable=True)
        elif cost > self.budget:
            yield Fault("cannot-pay", cell, {"cost": cost, "budget": self.budget}, pardonable=True)


@dataclass
class ScenarioQuestion(Question):
    """Asks the attacker to pick the scenario, when his opponent defends (B11)."""

    scenarios: Sequence[str]

    @property
    def fields(self) -> list[Field]:
        return [Field("scenario", Among(self.scenarios))]

    def faults(self, answer: Answer) -> Iterator[Fault]:
        if (typed := entry_in(answer, entries.ScenarioPick).scenario) not in self.scenarios:
            facts = {"typed": typed, "choices": self.scenarios}
            yield Fault("unknown-scenario", "scenario", facts, pardonable=True)


@dataclass
class PlayedQuestion(Question):
    """Asks which scenario was played. A full report may name any (B22)."""

    fields = (Field("scenario"),)


@dataclass
class ResultQuestion(ReportQuestion[Result]):
    """Asks for a player's report of his battle, for himself (B12, B13) or for both (B21)."""

    kind = Result
    row = staticmethod(Result._make)
    columns = entries.RESULT_COLUMNS
    counterparts = with_opponents("units_lost", "order", "fortifications")

    orders: tuple[OrderQuestion, OrderQuestion]  # his own, and his opponent's
    settings: Settings
    needs_orders: bool = False  # they are given at the table, and are not revealed yet (B28)
    margin: int | None = None  # the lead in pins and assaults that wins; None unless they count
    pick: ScenarioQuestion | None = None  # if he has yet to choose the scenario
    units_missing: int = 0  # under his revealed order (B27)
    is_new: bool = True  # the two reports were not both settled before this replay
    closes_as: Outcome = Outcome.UNPLAYED  # if neither player reports (B20, B29)

    @property
    def default(self) -> Result:
        return Result(self.closes_as, 0)

    @property
    def edition(self) -> Edition:
        return self.orders[0].edition

    @property
    def outcomes(self) -> list[Outcome]:
        newer = [] if self.edition >= Edition.THIRD else [Outcome.OPPONENT_ABSENT]
        return [outcome for outcome in entries.RESULTS if outcome not in newer]

    @property
    def counts_pins(self) -> bool:
        return self.margin is not None

    @property
    def fields(self) -> list[Field]:
        counts = entries.COUNT_COLUMNS if self.counts_pins else ()
        details = (
            Field("units_lost", Within(), needed=not self.is_told("units_lost")),
            Field("opponents_units_lost", Within(), needed=False),
            *(self._order_fields() if self.needs_orders else ()),
            *(Field(column, Within(), needed=False) for column in counts),
        )
        outcome = Field("outcome", Among(self.outcomes))
        return [outcome, *(field._replace(when=FOUGHT) for field in details)]

    def _order_fields(self) -> Iterator[Field]:
        yield Field("order", Among([*Stance]), needed=not self.is_told("order"))
        yield Field("opponents_order", Among([*Stance]), needed=False)
        for order, prefix in zip(self.orders, ("", OPPONENTS), strict=True):
            if order.budget is not None:
                most = order.most_fortifications
                yield Field(prefix + "fortifications", Within(0, most), needed=False)

    def faults(self, answer: Answer) -> Iterator[Fault]:
        own, other = entry_in(answer, Result), self.opponents_report
        if own.outcome is None and (own.is_full or not results.is_counted(own, other, self.margin)):
            yield blank("outcome")
        if own.outcome is Outcome.OPPONENT_ABSENT and own.units_lost:
            yield Fault("losses-without-a-battle", "units_lost")
        if own.outcome is Outcome.OPPONENT_ABSENT and own.opponents_units_lost:
            yield Fault("losses-without-a-battle", "opponents_units_lost")
        was_fought = results.was_fought(own, other)
        whole = self.completed(own, other)
        if was_fought and whole.units_lost is None:
            yield blank("units_lost")
        if was_fought and self.needs_orders:
            if whole.order is None:
                yield blank("order", pardonable=True)
            if own.is_full and whole.opponents_order is None:
                yield blank("opponents_order", pardonable=True)
        if bought := own.fortifications:
            yield from self.orders[0].fortification_faults(whole.order, bought, "fortifications")
        if bought := own.opponents_fortifications:
            stance, column = whole.opponents_order, "opponents_fortifications"
            yield from self.orders[1].fortification_faults(stance, bought, column)

    def report(self, cells: Iterable[Fact]) -> Result:
        report = self.row(cells)
        blank_is_zero = report.outcome in entries.NOT_FOUGHT and report.is_full
        return report._replace(units_lost=report.units_lost or 0) if blank_is_zero else report

    def is_full(self, report: Result) -> bool:
        return report.is_full

    def opposite(self, report: Result) -> Outcome | None:
        return report.outcome and results.MIRROR[report.outcome]

    def outcomes_disagree(self, own: Result, other: Result, has_stood: bool) -> Fault | None:
        if not results.both_forfeit(own, other):
            return results.disagreement(own, other, self.margin, self.is_new)
        # Two Forfeits are Unplayed; in edition 1, only after a close.
        if self.edition > Edition.FIRST and not has_stood:
            return None
        return differing("outcome", own.outcome, other.outcome)._replace(pardonable=not has_stood)

    def closed_against(self, report: Result, own: Result | None) -> Result | None:
        """Return what closing gives a player whose `own` report is missing or unfinished (B20)."""
        if report.outcome:
            return Result(results.MIRROR[report.outcome], units_lost=0)
        if own and results.is_counted(own, report, self.margin):
            return own._replace(units_lost=own.units_lost or 0)
        return None


@dataclass
class PostponementQuestion(Question):
    """Asks whether a player postpones his open battle (B23)."""

    fields = (Field("outcome", Among([Outcome.POSTPONED])),)
    default = entries.Postponement()

    opponent: str
    postponed: int | None = None  # the round of another unplayed battle that the player postponed
    is_reported: bool = False  # the opponent has reported a result
    may_be_reported: bool = False  # the opponent has a row or a book that can't be read

    @property
    def is_allowed(self) -> bool:
        return not (self.postponed or self.is_reported or self.may_be_reported)

    def faults(self, answer: Answer) -> Iterator[Fault]:
        if self.is_reported:
            yield Fault("reported-already", "outcome", {"opponent": self.opponent})
        elif self.postponed:
            yield Fault("postponed-already", "outcome", {"round": self.postponed})
        elif self.may_be_reported:
            yield Fault("report-unreadable", "outcome", {"opponent": self.opponent})
