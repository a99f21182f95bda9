"""Reading and checking the rows that a player sends from his page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rules.questions import Question, Within
from rules.reports import ReportQuestion
from rules.slots import EVERY, Answer, Entry, Settled, Slot
from sheets_sync.base.home import digest
from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.pages.page_view import Cell
from sheets_sync.forms.form import Form, Step, Values
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.reader import FormReader
from sheets_sync.forms.rows import Source, TabRows, TypedRow
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Wording, _

BLANK = _("fill this in.")
# By a fault's code: what a page says where the reader's message would name a cell.
ON_A_PAGE = {"rows-disagree": _("you have given this twice. Change or clear one of the two.")}


class Illegal(Exception):
    """The rows can't be read, or the rules don't allow them."""

    def __init__(self, faults: Mapping[Cell, Wording]) -> None:
        self.faults = faults


class Outdated(Exception):
    """The form is for a question that is no longer asked, or is not as it was shown."""


class SentRows:
    """The rows that a page sends, parsed as if from his order book. Bad ones raise `Illegal`."""

    def __init__(
        self, campaign: Campaign, player: int, form: Form, rows: Sequence[Mapping[str, str]]
    ) -> None:
        self._campaign, self._form, self._transcript = campaign, form, campaign.replay.transcript
        self._ledger, self._game = campaign.ledger, campaign.ledger.game
        context, parsed = self._ledger.context, ParsedInput({player})
        columns = {
            key: n for key, n in form.column_numbers.items() if context.uses(form.column[key])
        }
        name = context.names[player]
        sources = [Source(form.tab, "", n + 1, columns, name) for n in range(len(rows))]
        typed = [
            TypedRow(source, {key: text for key, text in cells.items() if key in columns})
            for source, cells in zip(sources, rows, strict=True)
        ]
        FormReader(form, context, self._game.faults, parsed, player).read([TabRows(typed)])
        cells = {source.place(key): (source.row - 1, key) for source in sources for key in columns}
        faults = {
            cells[it.place]: BLANK if it in parsed.notices else ON_A_PAGE.get(it.code, it.message)
            for it in (*parsed.problems, *parsed.notices)
            if it.place
        }
        if faults or not parsed.answers:
            raise Illegal(faults or {(0, form.selector or form.steps[0].columns[0]): BLANK})
        self._parsed = parsed

    def answers(self, against: str | None = None, report: str | None = None) -> dict[Slot, Settled]:
        """Return the answers that the rows give, or raise `Illegal` or `Outdated`.

        `against` is the `opponent_key` that the form showed, and `report` the `report_digest` of
        what he confirms, if the request has them.
        """
        game, answers = self._game, self._parsed.answers
        if all(slot.round == EVERY for slot in answers):
            if lacks := dict(self._standing_faults()):
                raise Illegal(lacks)
            return {slot: Settled(answer) for slot, answer in answers.items()}
        asked = [(slot, question) for slot in answers for question in self._questions(slot)]
        first = as_last_reported(self._campaign, asked[0][1]) if asked else None
        if against not in (None, first and opponent_key(self._ledger, first)):
            raise Outdated
        if report not in (None, first and report_digest(first)):
            raise Outdated
        if first is None or not all(game.share_a_row(first.slot, slot) for slot in answers):
            raise Illegal({(0, "round"): _("you are not asked for that now.")})
        if faults := dict(self._faults(asked)):
            raise Illegal(faults)
        # The row answers questions that are yet to come too, and blanks those that it leaves out.
        new = {
            slot: Settled(answers[slot], against=first.against) if slot in answers else Settled(())
            for slot in [*self._transcript.submissions.from_pages, *answers]
            if game.share_a_row(first.slot, slot) and not self._questions(slot)
        }
        for slot, question in asked:
            answer, step = answers[slot], game.steps[slot.step]
            if self._form.is_secret:
                answer = _without_unused_cells(answer, question, step)
            new[question.slot] = Settled(answer, against=question.against)
        return new

    def cancelled(self) -> dict[Slot, Settled]:
        """Return the empty answers that take back standing orders, or what was sent ahead."""
        ahead = {it.slot for it in self._transcript.questions if it.question.is_ahead}
        return {it: Settled(()) for it in self._parsed.answers if it.round == EVERY or it in ahead}

    def _questions(self, slot: Slot) -> list[Question]:
        """Return the questions that a row answers.

        It need not name the hex of his only fight, and a decision without a hex is for all (F12).
        """
        asked = self._transcript.asked
        if slot in asked:
            return [asked[slot]]
        alike = [question for it, question in asked.items() if it.without_subject == slot]
        return [it for it in alike if it.hex_optional or len(alike) == 1]

    def _faults(self, asked: Sequence[tuple[Slot, Question]]) -> Iterator[tuple[Cell, Wording]]:
        for slot, question in asked:
            for fault in question.faults(self._parsed.answers[slot]):
                source = self._parsed.source(slot, fault.entry)
                message = BLANK if fault.is_blank else describe.fault_text(self._ledger, fault)
                yield (source.row - 1 if source else 0, fault.column), message

    def _standing_faults(self) -> Iterator[tuple[Cell, Wording]]:
        """Check standing orders against their forms' fields, since their questions come later."""
        prompts = self._game.standing_orders(self._ledger.past)
        for slot, answer in self._parsed.answers.items():
            values = self._game.steps[slot.step].values(answer[0])
            fields = prompts[slot.step].extra_fields if slot.step in prompts else ()
            for column, legal, needed, *_more in fields:
                value, least = values[column], legal.low if isinstance(legal, Within) else None
                if value is None and needed:
                    yield (0, column), BLANK
                elif isinstance(value, int) and least and value < least:
                    yield (0, column), _("give at least {least}, or leave it blank.", least=least)


def opponent_key(ledger: Ledger, question: Question) -> str:
    """Return the opponent's number, and for a stand-in also how many had that number before him."""
    earlier = ledger.stand_ins[question.against]
    return f"{question.against}_{earlier}" if earlier else str(question.against)


def as_last_reported(campaign: Campaign, question: Question) -> Question:
    """Return the question with the opponent's latest report, though that may wait for the GM."""
    opposite = campaign.replay.transcript.opposite.get(question.slot)
    correction = opposite and campaign.narration.waiting.get(opposite)
    if correction and isinstance(question, ReportQuestion):
        return replace(question, opponents_report=correction[0])
    return question


def report_digest(question: Question) -> str:
    """Return a digest of the opponent's report, which ties a confirmation to the report shown."""
    report = question.opponents_report if isinstance(question, ReportQuestion) else None
    return digest(repr(report))[:12]


def _without_unused_cells(answer: Answer, question: Question, step: Step) -> Answer:
    """Drop what he had filled in for another choice, since the reveal would make it public."""

    def bare(values: Values) -> Entry:
        choice = values[question.fields[0].column]
        unused = (it.column for it in question.fields if it.when and choice not in it.when)
        return step.entry({**values, **dict.fromkeys(unused)})

    return tuple(dict.fromkeys(bare(step.values(entry)) for entry in answer))
