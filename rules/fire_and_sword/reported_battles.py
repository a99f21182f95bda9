"""Division battles that were played at once, and whose reports bring their secret orders (F30)."""

from collections.abc import Iterator, Sequence

from rules.agreement import Hearing
from rules.fire_and_sword.board import Army
from rules.fire_and_sword.combat import division_question
from rules.fire_and_sword.entries import DIVISION, FIELDED, Decision, Fielding, Order, Result
from rules.fire_and_sword.settings import Battles
from rules.fire_and_sword.turn import Fight, Front, Reported, Turn
from rules.questions import Fault, Question
from rules.referee import Referee
from rules.reports import ReportQuestion
from rules.slots import Answer, Entry, Fact, Origin, Settled, Slot, entry_in
from rules.transcript import Dispute, Edit, Finding


class ReportableOrder:
    """One player's order: his own, or else the one that a report gives, or else a standing one.

    While a report `is_expected` to give it, but does not count yet, no standing order answers.
    """

    def __init__(
        self, referee: Referee, question: Question, reported: Reported | None, *, is_expected: bool
    ) -> None:
        self.question, self.reported = question, reported
        question.is_in_a_report = reported is not None
        own = referee.read(question, secret=True)
        if own and own.origin is Origin.STANDING and not referee.was_settled(question):
            own = None if reported or is_expected else own
            is_open = True
        else:
            # What came from a report is worked out anew, so that it follows a correction.
            is_open = (
                own.origin is Origin.REPORTED if own else referee.counts_as_unanswered(question)
            )
        self.given = self.as_reported if is_open and reported and not is_expected else own

    @property
    def as_reported(self) -> Settled:
        assert self.reported
        return Settled((self.reported.order,), Origin.REPORTED, self.question.against)

    @property
    def entry(self) -> Entry | None:
        """The order that counts. One that the GM overruled gives way to the reported one."""
        if self.given and self.reported and self.given.origin is Origin.OVERRULED:
            return self.reported.order
        return self.given.answer[0] if self.given else None

    @property
    def own_value(self) -> Fact:
        """What the order that counts says in place of the report's value."""
        assert self.reported and self.entry
        return self.entry[self.reported.order.index(self.reported.value)]


def compare_with_reports(referee: Referee, orders: Sequence[ReportableOrder]) -> bool:
    """Compare one fight's revealed orders with its reports. Return whether none is disputed.

    A report that differs from a player's own order is a dispute. If it differs from a default or
    a standing order, it is a change for the GM.
    """
    versions: dict[Slot, Answer] = {}
    upholding: dict[int, dict[Slot, Settled]] = {}
    findings = []
    for order in orders:
        given, reported, slot = order.given, order.reported, order.question.slot
        if not (given and reported) or order.own_value == reported.value:
            continue
        source, opponent = reported.question.slot, reported.question.against
        if not given.origin.is_typed:
            referee.transcript.edits.append(Edit(slot, source, given.answer, order.as_reported))
        elif given.origin is Origin.TYPED:
            versions |= {source: (reported.row,), slot: given.answer}
            for player, origin in (source.player, Origin.OVERRULED), (opponent, Origin.UPHELD):
                upholding.setdefault(player, {})[slot] = given._replace(origin=origin)
            facts = {"reported": reported.value, "own": order.own_value}
            fault = Fault("order-contradicted", reported.column, facts, other_column="order")
            findings.append(Finding(source, fault, slot))
    if findings:
        first = findings[0]
        other = next(player for player in upholding if player != first.slot.player)
        slots = first.slot, first.slot._replace(player=other)
        referee.transcript.problems.append(first)
        referee.transcript.disputes.append(Dispute(slots, first, versions, upholding, 0))
    return not findings


def hear_reported_battles(turn: Turn, front: Front, *, are_known: bool) -> None:
    """Give each claim whose battle is reported its hearing.

    If the front's battles `are_known` already, a row need not say which fight it means.
    """
    rows = {army: row for army in front.armies if (row := reported_battle(turn, army))}
    meant = {army: _fights_meant(turn, army, row) for army, row in rows.items()}
    claims = [fights[0] for fights in meant.values() if len(fights) == 1]
    for army, fights in meant.items():
        # Where he could mean several, his opponent's row may say which.
        fights = [fight for fight in fights if fight in claims] or fights
        if fault := _place_row(turn, army, fights, are_known=are_known):
            refuse_report(turn, front, Finding(turn.slot(DIVISION, army), fault))
    for claim in claims:
        if all(army.hex for army in claim.armies) and not claim.battle_hearing:
            claim.battle_hearing = hear_battle(turn, claim)


def refuse_report(turn: Turn, front: Front, finding: Finding) -> None:
    """Refuse a battle's row. It holds up its front, unless it is settled or play has gone on."""
    if finding.slot in turn.referee.submissions:
        turn.referee.refuse(*finding)
        front.is_held |= not (_is_settled(turn, finding.slot) or turn.is_past)


def _place_row(turn: Turn, army: Army, fights: list[Fight], *, are_known: bool) -> Fault | None:
    """Tie the army's row to its one fight, and return why it can't count, if it can't."""
    referee, slot = turn.referee, turn.slot(DIVISION, army)
    is_settled = _is_settled(turn, slot)
    if len(fights) == 1:
        if not is_settled:
            referee.tie(slot, next(it.number for it in fights[0].armies if it is not army))
        broken = [it.name for it in fights[0].armies if not it.hex]
        return Fault("no-battle-follows", "battle", {"players": broken}) if broken else None
    if is_settled or (fights and are_known and not referee.submissions.at(slot).is_early):
        return None
    referee.note_as_early(slot)  # or the next sync would take its battle for known
    hexes = sorted({own.hex for _fight, own, _other in turn.fights_of(army)})
    return Fault("which-battle", "hex", {"hexes": hexes})


def hear_battle(turn: Turn, claim: Fight) -> Hearing[Result]:
    questions = (division_question(turn, own.army, other.army) for own, other in claim.facing)
    return Hearing(turn.referee, *questions)


def reported_battle(turn: Turn, army: Army) -> Result | None:
    """Return the army's own report of a division battle, if that brings the orders."""
    slot, referee = turn.slot(DIVISION, army), turn.referee
    if _is_settled(turn, slot):
        answer = referee.settled[slot].answer if referee.settled[slot].origin.is_typed else ()
    elif turn.settings.battles is Battles.DICE or referee.submissions.in_doubt(slot):
        answer = ()
    else:
        given = referee.submissions.at(slot)
        is_for_a_fight = any(map(given.is_for, turn.opponents_of(slot.player)))
        answer = given.answer if is_for_a_fight else ()
    return entry_in(answer, Result) if answer and entry_in(answer, Result).brings_orders else None


def may_be_reported(turn: Turn, fight: Fight) -> bool:
    """Return whether the battle has a report that does not count yet, or an unreadable row."""
    if hearing := fight.battle_hearing:
        return not hearing.reports
    return any(turn.referee.submissions.has_bad_row(turn.slot(DIVISION, it)) for it in fight.armies)


def reported_fight(hearing: Hearing[Result]) -> Reported:
    """Return the winner's Fight, which a report of the battle implies."""
    question, row = next(_rows(hearing))
    return Reported(Decision(Order.FIGHT), Order.FIGHT, "battle", question, row)


def reported_division(hearing: Hearing[Result], side: int) -> Reported | None:
    """Return one side's Field order, as the reports that count give it."""
    if not (hearing.reports and (strength := hearing.reports[side].fielded)):
        return None
    for question, row in _rows(hearing):
        column = FIELDED[question is not hearing.questions[side]]
        if row[question.columns.index(column)] == strength:
            return Reported(Fielding(Order.FIELD, strength), strength, column, question, row)
    return None


def upholding_slot(turn: Turn, claim: Fight) -> Slot:
    """Return the slot in which the GM puts a claim first."""
    return turn.decision_slot(claim)._replace(nth=1)


def refuse_as_lapsed(turn: Turn, front: Front, claim: Fight, better: Sequence[Fight]) -> None:
    """Make a problem of a reported battle that F13 lets lapse, which the GM can uphold."""
    assert claim.battle_hearing
    question, row = next(_rows(claim.battle_hearing))
    players = [army.name for army in better[0].armies]
    facts: dict[str, Fact] = {"players": players, "hexes": better[0].hexes}
    # The better claim's winner is told too, since he may withdraw.
    decision = turn.decision_slot(better[0]) if better[0].winner else None
    finding = Finding(question.slot, Fault("reported-battle-lapses", "battle", facts), decision)
    loser = claim.against(claim.claimant).army
    upheld = Settled((Decision(Order.FIGHT),), Origin.UPHELD, loser.number)
    slots = question.slot, question.slot._replace(player=question.against)
    upholding = {slot.player: {upholding_slot(turn, claim): upheld} for slot in slots}
    refuse_report(turn, front, finding)
    if question.slot in turn.referee.submissions:
        dispute = Dispute(slots, finding, {question.slot: (row,)}, upholding, 0)
        turn.referee.transcript.disputes.append(dispute)


def _rows(hearing: Hearing[Result]) -> Iterator[tuple[ReportQuestion[Result], Result]]:
    """Yield the rows with their questions, those that bring the orders first."""
    rows = [(it, hearing.rows[it.slot]) for it in hearing.questions if it.slot in hearing.rows]
    return iter(sorted(rows, key=lambda it: not it[1].brings_orders))


def _is_settled(turn: Turn, slot: Slot) -> bool:
    """Return whether the slot is settled, and against somebody whom the player still fights."""
    settled = turn.referee.settled.get(slot)
    return settled is not None and settled.against in turn.opponents_of(slot.player)


def _fights_meant(turn: Turn, army: Army, row: Result) -> list[Fight]:
    """Return the army's fights that fit the row's hex, and then the opponent it was given for."""
    slot, fights = turn.slot(DIVISION, army), turn.fights_of(army)
    if len(fights) > 1:
        fights = [(fight, own, other) for fight, own, other in fights if row.hex in (None, own.hex)]
    is_settled = _is_settled(turn, slot)
    given = turn.referee.settled[slot] if is_settled else turn.referee.submissions.at(slot)
    tied = [fight for fight, _own, other in fights if other.army.number == given.against]
    return tied if tied or is_settled else [fight for fight, _own, _other in fights]
