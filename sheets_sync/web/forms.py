"""A slip as an HTML form, and what a browser sends as rows."""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import chain, combinations
from typing import NamedTuple, TypeVar

from werkzeug.datastructures import MultiDict

from rules.hexes import Hex
from rules.questions import Among, Field, Within
from rules.slots import EVERY, Fact
from sheets_sync.base.text import key
from sheets_sync.campaign.pages.answer_forms import AnswerForm
from sheets_sync.campaign.pages.sending import Cell
from sheets_sync.forms import words
from sheets_sync.forms.form import Form, Values
from sheets_sync.forms.kinds import is_blank
from sheets_sync.locale import Word, Wording, word_for

MOST_ROWS = 10  # beyond any question's, and enough to say so
T = TypeVar("T")
Rows = Sequence[Mapping[str, str]]


class Refused(NamedTuple):
    """What he sent, and why it will not do."""

    rows: Rows
    faults: Mapping[Cell, Wording]


class Option(NamedTuple):
    value: str
    label: Fact
    hint: Wording | None
    is_chosen: bool


class Input(NamedTuple):
    id: str
    name: str
    label: Word
    value: str
    options: Sequence[Option]  # none for a number or a text
    within: Within | None
    is_needed: bool
    when: Sequence[Enum]
    fault: Wording | None
    earlier: Sequence[Mapping[str, str]]  # his own rows to pick it from, by the fields' names


class Told(NamedTuple):
    """What his opponent's report says of them both."""

    outcome: Fact
    figures: Sequence[tuple[Word, Fact, Fact]]  # his own first


class SlipForm(NamedTuple):
    slip: AnswerForm
    id: str
    tab: str  # the end of the address that it posts to
    hidden: Mapping[str, str]
    first: Input
    pairs: Sequence[tuple[Input, Input]]  # his own, and the same for his opponent
    rows: Sequence[Sequence[Input]]  # of the other fields
    told: Told | None
    confirmation: Mapping[str, str] | None
    faults: Sequence[Wording]  # that no field shows
    is_refused: bool

    @property
    def hexes(self) -> list[str]:
        """To choose from, which he may tap on the map."""
        options = (option for row in self.rows[:1] for it in row for option in it.options)
        return [option.value for option in options if isinstance(option.label, Hex)]


def id_of(slip: AnswerForm) -> str:
    return "-".join(map(str, ["slip", *slip.slot[:2], slip.slot.subject, slip.against]))


def path_of(form: Form) -> str:
    return form.tab.english.lower()


def slip_form(
    slip: AnswerForm, texts: Mapping[str, Sequence[Values]], refused: Refused | None
) -> SlipForm:
    id, (head, *rest) = id_of(slip), slip.fields
    rows = refused.rows if refused else [_texts(row) for row in slip.rows]
    faults = dict(refused.faults) if refused else {}

    def named(cells: Mapping[str, str]) -> dict[str, str]:
        return {slip.form.column[column].word.english: text for column, text in cells.items()}

    def input(n: int, field: Field) -> Input:
        word, legal = slip.form.column[field.column].word, field.legal
        value = rows[n].get(field.column, "") if n < len(rows) else ""
        shared = [it.column for it in rest if not isinstance(it.legal, Among)]
        earlier = (_texts(row) for row in texts.get(field.column, ()))
        return Input(
            f"{id}-{n}-{field.column}",
            word.english,
            word,
            value,
            [*_options(slip, legal, value)] if isinstance(legal, Among) else [],
            legal if isinstance(legal, Within) else None,
            field.needed,
            field.when,
            faults.pop((n, field.column), None),
            [named({c: row[c] for c in shared if c in row}) for row in earlier],
        )

    fixed = _texts(slip.fixed) | {"round": _round_of(slip)}
    first = input(0, head)
    paired = _paired({field.column: field for field in rest}, slip)
    pairs = [(input(0, own), input(0, other)) for own, other in paired.values()]
    single = [field for field in rest if not any(field in pair for pair in paired.values())]
    others = [[input(n, field) for field in single] for n in range(max(slip.most_rows, len(rows)))]
    return SlipForm(
        slip,
        id,
        path_of(slip.form),
        named(fixed) | {"slip": id, "against": str(slip.against)},
        first,
        pairs,
        others if single else [],
        _told(slip, slip.report) if slip.report else None,
        named(_texts(slip.confirmation)) | {"confirms": slip.report_mark}
        if slip.confirmation
        else None,
        list(faults.values()),
        refused is not None,
    )


def rows_sent(form: Form, sent: MultiDict[str, str]) -> Rows:
    """A field that comes once is for every row, if it says whose row it is and for what."""
    by_key = {key(name): column.key for column in form.columns for name in column.word.spellings}
    lists = {by_key[key(name)]: texts for name, texts in sent.lists() if key(name) in by_key}
    lists.pop("player", None)
    common = {c: lists.pop(c)[0] for c in form.common_columns if len(lists.get(c, ())) == 1}
    count = min(max(map(len, lists.values()), default=0), MOST_ROWS)
    rows = [{c: texts[n] for c, texts in lists.items() if n < len(texts)} for n in range(count)]
    filled = [own for own in map(_filled, rows) if own]
    return [_filled(common) | own for own in filled or [{}]]


def slip_meant(
    slips: Sequence[AnswerForm], form: Form, refused: Refused, id: str | None
) -> AnswerForm | None:
    """The one that the form names; or else the most pressing that its first row could be for."""
    row = refused.rows[0]

    def is_chosen_in(slip: AnswerForm) -> bool:
        first = slip.fields[0]
        legal = first.legal if isinstance(first.legal, Among) else Among(())
        return any(it.is_chosen for it in _options(slip, legal, row.get(first.column, "")))

    alike = [it for it in slips if it.form is form and row.get("round") in (None, _round_of(it))]
    named = (slip for slip in slips if id_of(slip) == id)
    return next(chain(named, filter(is_chosen_in, alike), alike), None)


def _round_of(slip: AnswerForm) -> str:
    return words.EVERY.english if slip.slot.round == EVERY else str(slip.slot.round)


def _paired(by_column: Mapping[str, T], slip: AnswerForm) -> dict[str, tuple[T, T]]:
    """By the player's own column, which always comes before his opponent's."""
    return {
        own: (by_column[own], by_column[other])
        for own, other in combinations(by_column, 2)
        if slip.counterparts.get(own) == other
    }


def _told(slip: AnswerForm, report: Values) -> Told:
    figures = [
        (slip.form.column[column].word, *pair)
        for column, pair in _paired(report, slip).items()
        if pair != (None, None)
    ]
    return Told(report[slip.fields[0].column], figures)


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {column: text for column, text in cells.items() if not is_blank(text)}


def _options(slip: AnswerForm, legal: Among, value: str) -> Iterator[Option]:
    for choice in legal.choices:
        spellings = word_for(choice).spellings if isinstance(choice, Enum) else [_text(choice)]
        is_chosen = key(value) in map(key, spellings)
        yield Option(_text(choice), choice, slip.ask.hints.get(choice), is_chosen)


def _texts(values: Values) -> dict[str, str]:
    return {column: _text(value) for column, value in values.items() if value is not None}


def _text(value: Fact) -> str:
    return word_for(value).english if isinstance(value, Enum) else str(value)
