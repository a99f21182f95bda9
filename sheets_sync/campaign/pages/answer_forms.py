"""What a player can send from his page: a slip for each question, in plain values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from types import MappingProxyType
from typing import NamedTuple

from rules.questions import Among, Field, Question, Within
from rules.reports import ReportQuestion
from rules.slots import EVERY, Answer, Fact, Origin, Slot
from rules.transcript import Status
from sheets_sync.base.home import digest
from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.views.news import Recent
from sheets_sync.campaign.views.view import QuestionView
from sheets_sync.forms.form import Form, Values
from sheets_sync.forms.kinds import Choice, Text
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.games.game import Ask, Replay
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _

OVERRULED = _("(overruled by the GM)")


class Need(IntEnum):
    """The most pressing first."""

    AWAITED = auto()
    OPTIONAL = auto()
    ANSWERED = auto()  # and he can replace it
    ASIDE = auto()
    SETTLED = auto()  # so another answer is a change for the GM
    STANDING = auto()


class AnswerForm(NamedTuple):
    slot: Slot
    against: int
    need: Need
    form: Form
    title: Wording
    ask: Ask
    fixed: Values  # the cells that say which question it is
    fields: Sequence[Field]
    most_rows: int
    rows: Sequence[Values]  # what it is filled with
    answer: Wording | None = None  # his present one
    is_sent: bool = False  # that came from a page
    overrides: bool = False  # a row of his
    report: Values | None = None  # his opponent's, as his own row would say it
    confirmation: Values | None = None  # that agrees with it
    report_mark: str = ""
    asked: QuestionView | None = None
    opponent: str | None = None  # for whom it may speak too
    counterparts: Mapping[str, str] = MappingProxyType({})  # each column's for him, and back

    @property
    def is_task(self) -> bool:
        return self.need <= Need.OPTIONAL


class PlayerForms(NamedTuple):
    """For one player's eyes."""

    slips: Sequence[AnswerForm]
    texts: Mapping[str, Sequence[Values]]  # by column: his earlier rows with a text there


def forms_of(campaign: Campaign, player: int) -> PlayerForms:
    """For an answer that is not `recent`, the GM has the cell."""
    ledger, open = campaign.ledger, campaign.seen_by(player).questions
    builder = _FormBuilder(ledger, campaign.replay, campaign.parsed, campaign.recent, player)
    slips = [*builder.open(open), *builder.settled(open), *builder.standing()]
    steps = [*ledger.game.steps]
    # The newest round first, and within it by step: the scenario before the result.
    tasks = sorted(
        (slip for slip in slips if slip.is_task),
        key=lambda slip: (-slip.slot.round, steps.index(slip.slot.step)),
    )
    others = sorted((slip for slip in slips if not slip.is_task), key=lambda slip: slip.need)
    return PlayerForms([*tasks, *others], builder.texts())


class _FormBuilder:
    def __init__(
        self, ledger: Ledger, replay: Replay, parsed: ParsedInput, recent: Recent, player: int
    ) -> None:
        self._ledger, self._game, self._parsed, self._player = ledger, ledger.game, parsed, player
        self._replay, self._asked = replay, replay.transcript.asked
        self._recent, self._submissions = recent, replay.transcript.submissions

    def open(self, questions: Sequence[QuestionView]) -> Iterator[AnswerForm]:
        for asked in questions:
            question, slot = asked.question, asked.question.slot
            is_old = asked.status is Status.OPTIONAL and slot not in self._recent
            if is_old or not (ask := self._game.ask(question)):
                continue
            need = Need.ASIDE if ask.is_aside else Need[asked.status.name]
            yield self._slip(question, ask, need, self._given(question))._replace(asked=asked)
            for step, other in ask.instead.items():
                instead, form = self._asked.get(slot._replace(step=step)), self._game.form_of[step]
                if instead and all(self._uses(form, field) for field in other.also if field.needed):
                    yield self._slip(instead, other, Need.ASIDE, self._given(instead))

    def settled(self, open: Sequence[QuestionView]) -> Iterator[AnswerForm]:
        """The newest first."""
        still_open = {asked.question.slot for asked in open}
        disputed = {slot for it in self._replay.transcript.disputes for slot in it.slots}
        for slot in self._recent_slots():
            question, settled = self._asked.get(slot), self._ledger.settled.get(slot)
            if slot in still_open or not (question and settled):
                continue
            ask = self._game.ask(question)
            if not ask or ask.is_aside:
                continue
            ask = ask._replace(advice=())
            if slot in disputed and settled.origin is Origin.REPORTED:
                # He has yet to have his say, so he can still agree without the GM.
                yield self._slip(question, ask, Need.OPTIONAL, self._given(question))
            else:
                slip = self._slip(question, ask, Need.SETTLED, settled.answer)
                fate = OVERRULED if settled.origin is Origin.OVERRULED else None
                answer = Joined(" ", slip.answer, fate)
                yield slip._replace(answer=answer, report=None, confirmation=None)

    def standing(self) -> Iterator[AnswerForm]:
        if self._replay.state.finished:
            return
        for step, ask in self._game.standing_orders(self._ledger.past).items():
            slot, form = Slot(EVERY, step, self._player), self._game.form_of[step]
            choices = [order for order in self._game.steps[step].when if order in form.standing]
            fields = [Field(form.selector or "", Among(choices))]
            yield self._filled(slot, ask, Need.STANDING, fields, self._submissions.at(slot).answer)

    def texts(self) -> dict[str, list[Values]]:
        """Such as the rosters that he has used, the latest first."""
        found: dict[str, dict[Fact, Values]] = {}
        for slot, settled in reversed(self._ledger.settled.items()):
            if slot.player == self._player and slot.step in self._game.form_of:
                kinds = self._game.kinds(slot)
                for row in map(self._game.steps[slot.step].values, settled.answer):
                    for column, value in row.items():
                        if value and type(kinds[column]) is Text:
                            found.setdefault(column, {}).setdefault(value, row)
        return {column: list(rows.values()) for column, rows in found.items()}

    def _recent_slots(self) -> Iterable[Slot]:
        return dict.fromkeys(
            slot
            for slot in reversed(self._replay.transcript.trail)
            if isinstance(slot, Slot) and slot.player == self._player
            if slot in self._recent
        )

    def _given(self, question: Question) -> Answer:
        """What he has sent or typed for it, if that was for this opponent."""
        slot = question.slot
        given = self._submissions.at(slot if slot in self._submissions else slot.without_subject)
        return given.answer if given.is_for(question.against) else ()

    def _slip(self, question: Question, ask: Ask, need: Need, answer: Answer) -> AnswerForm:
        slot, step = question.slot, self._game.steps[question.slot.step]
        rows, report, confirmation = answer, None, None
        if isinstance(question, ReportQuestion) and (theirs := question.opponents_report):
            turned = question.turned(theirs)
            report = step.values(turned)
            # With his own figures, so that the opponent can't alter them under his word.
            agreeing = question.own_part(turned)
            if question.can_confirm and answer != (agreeing,):
                confirmation = step.values(agreeing)
            offered = turned if question.is_full(theirs) else agreeing
            rows = (question.filled(answer[0], offered) if answer else offered,)
        slip = self._filled(slot, ask, need, question.fields, answer, rows)
        if isinstance(question, ReportQuestion):
            slip = slip._replace(opponent=question.opponent, counterparts=question.counterparts)
        return slip._replace(
            against=question.against,
            most_rows=question.most_rows,
            report=report,
            confirmation=confirmation,
            report_mark=report_mark(question),
        )

    def _filled(
        self,
        slot: Slot,
        ask: Ask,
        need: Need,
        own: Sequence[Field],
        answer: Answer,
        rows: Answer = (),
    ) -> AnswerForm:
        form, step = self._game.form_of[slot.step], self._game.steps[slot.step]
        ahead = self._said_ahead(slot)
        values = [ahead | step.values(entry) for entry in rows or answer]
        fields = {it.column: it for it in (*own, *ask.also)}
        # Whatever else the answer has must not be lost by sending it again.
        for row in values:
            for column, value in row.items():
                if value is not None and column not in fields:
                    fields[column] = _optional_field(form, column)
        fixed: dict[str, Fact] = {"round": slot.round}
        fixed |= dict.fromkeys(step.subject_from if slot.subject else (), slot.subject)
        if form.needs_selector and form.selector and form.selector not in fields:
            fixed[form.selector] = step.when[0]
        return AnswerForm(
            slot=slot,
            against=0,
            need=need,
            form=form,
            title=describe.slot_title(self._ledger, slot._replace(player=0)),
            ask=ask,
            fixed=fixed,
            fields=[field for field in fields.values() if self._uses(form, field)],
            most_rows=1,
            rows=values,
            answer=describe.answer_text(self._ledger, slot, answer) if answer else None,
            is_sent=self._submissions.at(slot).is_from_page,
            overrides=self._submissions.at(slot).overrides_row,
        )

    def _said_ahead(self, slot: Slot) -> dict[str, Fact]:
        """In the same row, for a question that has not come yet."""
        game = self._game
        said: dict[str, Fact] = {}
        for other in self._submissions.from_pages:
            if other != slot and other not in self._asked and game.share_a_row(slot, other):
                said |= game.steps[other.step].values(self._submissions.at(other).answer[0])
        return said

    def _uses(self, form: Form, field: Field) -> bool:
        return self._ledger.context.uses(form.column[field.column])


def report_mark(question: Question) -> str:
    """It ties a confirmation to the report that he was shown."""
    report = question.opponents_report if isinstance(question, ReportQuestion) else None
    return digest(repr(report))[:12]


def _optional_field(form: Form, column: str) -> Field:
    kind = form.column[column].kind
    legal = Among(kind.choices) if isinstance(kind, Choice) else None
    return Field(column, Within(None) if kind.is_number else legal, needed=False)
