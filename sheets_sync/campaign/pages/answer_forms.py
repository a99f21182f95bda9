"""The making of the view for a player's page, with a form for each answer that he can send."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rules.questions import Among, Field, Question, Within
from rules.reports import ReportQuestion
from rules.slots import EVERY, Answer, Fact, Origin, Slot
from rules.transcript import Status
from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.pages import sending
from sheets_sync.campaign.pages.page_view import AnswerForm, Need, PageView
from sheets_sync.campaign.pages.receipt import receipt
from sheets_sync.campaign.views.view import QuestionView
from sheets_sync.forms.form import Form, Values
from sheets_sync.forms.kinds import Choice, Text
from sheets_sync.games.prompt import Prompt
from sheets_sync.locale import Joined, Wording, _

OVERRULED = _("(overruled by the GM)")


def page_view(campaign: Campaign, player: int) -> PageView:
    """Return a player's page. Only recent answers get a form: the GM changes older ones."""
    view, builder = campaign.seen_by(player), _FormBuilder(campaign, player)
    forms = [*builder.open(view.questions), *builder.settled(view.questions), *builder.standing()]
    return PageView(view, _in_order(forms, campaign), receipt(campaign, player))


def _in_order(forms: Sequence[AnswerForm], campaign: Campaign) -> list[AnswerForm]:
    """Return the forms of each game for which he is awaited, and then the others."""
    steps = [*campaign.ledger.game.steps]
    # The newest round first, and within it by step: the scenario before the result.
    tasks = sorted(
        (form for form in forms if form.is_task),
        key=lambda form: (-form.slot.round, form.is_ahead, steps.index(form.slot.step)),
    )
    others = sorted((form for form in forms if not form.is_task), key=lambda form: form.need)
    games = dict.fromkeys(form.game for form in tasks if form.need is Need.AWAITED)

    def is_pressing(form: AnswerForm) -> bool:
        counts_already = form.need is Need.OPTIONAL and form.report is not None
        return form.game in games and form.need < Need.SETTLED and not counts_already

    marked = [form._replace(is_pressing=is_pressing(form)) for form in (*tasks, *others)]
    return sorted(marked, key=lambda it: [*games].index(it.game) if it.is_pressing else len(games))


class _FormBuilder:
    def __init__(self, campaign: Campaign, player: int) -> None:
        self._campaign, self._player = campaign, player
        self._ledger, self._game = campaign.ledger, campaign.ledger.game
        self._replay, self._asked = campaign.replay, campaign.replay.transcript.asked
        self._submissions = campaign.replay.transcript.submissions
        self._sent = [slot for slot in self._submissions.from_pages if slot.player == player]
        self._context, self._told = campaign.ledger.context, campaign.narration

    def open(self, questions: Sequence[QuestionView]) -> Iterator[AnswerForm]:
        """Yield a form for each open question, and for each that he may answer in its place."""
        for asked in questions:
            question, slot = asked.question, asked.question.slot
            if asked.status is Status.OPTIONAL and slot not in self._told.recent:
                continue
            prompt = self._game.prompt(question)
            if not all(self._uses(slot.step, Field(it)) for it in prompt.columns_needed):
                continue
            given, need = self._given(question), Need[asked.status.name]
            if (question.is_ahead and given) or slot in self._told.agreed:
                need = Need.ANSWERED
            elif prompt.is_aside:
                need = Need.ASIDE
            form = self._question_form(question, prompt, need, given)
            yield form._replace(question_view=asked)
            for step, other in prompt.alternatives.items():
                instead = self._asked.get(slot._replace(step=step))
                if instead and all(self._uses(step, it) for it in other.extra_fields if it.needed):
                    yield self._question_form(instead, other, Need.ASIDE, self._given(instead))

    def settled(self, open: Sequence[QuestionView]) -> Iterator[AnswerForm]:
        """Yield a form to correct each of his recent answers, the newest first."""
        still_open = {asked.question.slot for asked in open}
        for slot in self._recent_slots():
            question, settled = self._asked.get(slot), self._ledger.settled.get(slot)
            if slot in still_open or not (question and settled):
                continue
            prompt = self._game.prompt(question)._replace(advice=())
            if prompt.is_aside:
                continue
            if slot in self._told.disputed:
                need = Need.ANSWERED if slot in self._told.agreed else Need.OPTIONAL
                own = () if settled.origin is Origin.REPORTED else settled.answer
                yield self._question_form(question, prompt, need, self._given(question) or own)
            else:
                form = self._question_form(question, prompt, Need.SETTLED, settled.answer)
                remark = OVERRULED if settled.origin is Origin.OVERRULED else None
                answer = Joined(" ", form.answer, remark)
                yield form._replace(answer=answer, report=None, confirmation=None)

    def standing(self) -> Iterator[AnswerForm]:
        if self._replay.state.finished:
            return
        for step, prompt in self._game.standing_orders(self._ledger.past).items():
            slot, form = Slot(EVERY, step, self._player), self._game.form_of[step]
            choices = [order for order in self._game.steps[step].when if order in form.standing]
            fields = [Field(form.selector or "", Among(choices))]
            yield self._form(slot, prompt, Need.STANDING, fields, self._submissions.at(slot).answer)

    @cached_property
    def _earlier(self) -> dict[str, list[Values]]:
        """Return his settled rows with a text such as a roster, by column, the latest first."""
        columns = (column for form in self._game.player_forms for column in form.columns)
        return {it.key: self._rows_with(it.key) for it in columns if type(it.kind) is Text}

    def _rows_with(self, column: str) -> list[Values]:
        """Return his latest settled row for each text that he has had in this column."""
        by_text: dict[Fact, Values] = {}
        for slot, settled in reversed(self._ledger.settled.items()):
            if slot.player == self._player:
                for row in map(self._game.steps[slot.step].values, settled.answer):
                    if text := row.get(column):
                        by_text.setdefault(text, row)
        return list(by_text.values())

    def _recent_slots(self) -> Iterable[Slot]:
        """Return the recent slots that he answers with a row of their own, the newest first."""
        his = (slot for slot in reversed(self._told.recent.used) if slot.player == self._player)
        steps = self._game.player_steps
        return dict.fromkeys(
            slot for slot in his if slot.step in steps and not self._game.steps[slot.step].part_of
        )

    def _given(self, question: Question) -> Answer:
        """Return what he has sent or typed for a question, unless it was for another opponent."""
        slot = question.slot
        given = self._submissions.at(slot if slot in self._submissions else slot.without_subject)
        return given.answer if given.is_for(question.against) else ()

    def _question_form(
        self, question: Question, prompt: Prompt, need: Need, answer: Answer
    ) -> AnswerForm:
        """Return a question's form. The opponent's report, if any, fills what `answer` lacks."""
        question = sending.as_last_reported(self._campaign, question)
        slot, step = question.slot, self._game.steps[question.slot.step]
        rows, report, confirmation = answer, None, None
        if isinstance(question, ReportQuestion) and (theirs := question.opponents_report):
            turned = question.turned(theirs)
            report = step.values(turned)
            # A confirmation repeats his own figures, so the opponent can't alter them afterwards.
            agreeing = question.own_part(turned)
            if question.can_confirm and answer != (agreeing,):
                confirmation = step.values(agreeing)
            offered = turned if question.is_full(theirs) else agreeing
            rows = (question.filled(answer[0], offered) if answer else offered,)
        form = self._form(slot, prompt, need, question.fields, answer, rows)
        if isinstance(question, ReportQuestion):
            opponent = question.opponent or _("Opponent")
            form = form._replace(opponent=opponent, counterparts=question.counterparts)
        rival = self._ledger.names[question.against] if question.against else None
        return form._replace(
            title=Joined(" · ", form.title, rival and Joined(" ", _("vs"), rival)),
            against=sending.opponent_key(self._ledger, question),
            most_rows=question.most_rows,
            is_ahead=question.is_ahead,
            report=report,
            confirmation=confirmation,
            report_digest=sending.report_digest(question),
            report_note=self._report_note(slot, need, answer),
        )

    def _report_note(self, slot: Slot, need: Need, answer: Answer) -> Wording | None:
        if slot in self._told.disputed and answer:
            return _("If you confirm this, you give up your own version.")
        if self._replay.transcript.opposite.get(slot) in self._told.waiting:
            return _("This is a correction, which counts once the GM accepts it.")
        counts = need is Need.OPTIONAL and not answer
        return _("It counts for you both, unless you dispute it.") if counts else None

    def _form(
        self,
        slot: Slot,
        prompt: Prompt,
        need: Need,
        own_fields: Sequence[Field],
        answer: Answer,
        rows: Answer = (),
    ) -> AnswerForm:
        """Return a form that is filled with `rows`, or else with his present `answer`."""
        form, step = self._game.form_of[slot.step], self._game.steps[slot.step]
        submission, ahead = self._submissions.at(slot), self._said_ahead(slot)
        values = [ahead | step.values(entry) for entry in rows or answer]
        fields = {it.column: it for it in (*own_fields, *prompt.extra_fields)}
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
            need=need,
            tab=form.tab,
            headings={column.key: column.word for column in form.columns},
            title=describe.slot_title(self._ledger, slot._replace(player=0)),
            prompt=prompt,
            fixed=fixed,
            fields=[field for field in fields.values() if self._uses(slot.step, field)],
            rows=values,
            earlier=self._earlier,
            answer=describe.answer_text(self._ledger, slot, answer) if answer else None,
            is_sent=submission.is_from_page,
            overrides=submission.overrides_row and not submission.is_held,
        )

    def _said_ahead(self, slot: Slot) -> dict[str, Fact]:
        """Return the cells of the same row that answer a question which has not come yet."""
        game = self._game
        said: dict[str, Fact] = {}
        for other in self._sent:
            if other != slot and other not in self._asked and game.share_a_row(slot, other):
                said |= game.steps[other.step].values(self._submissions.at(other).answer[0])
        return said

    def _uses(self, step: str, field: Field) -> bool:
        return self._context.uses(self._game.form_of[step].column[field.column])


def _optional_field(form: Form, column: str) -> Field:
    kind = form.column[column].kind
    legal = Among(kind.choices) if isinstance(kind, Choice) else None
    return Field(column, Within(None) if kind.is_number else legal, needed=False)
