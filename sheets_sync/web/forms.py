"""Turns an answer form into HTML inputs, and what a browser sends back into rows."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from itertools import chain, combinations
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from rules.questions import Among, Field, Within
from rules.slots import EVERY, Fact
from sheets_sync.base.text import key
from sheets_sync.books.book import is_blank
from sheets_sync.campaign.pages.page_view import AnswerForm
from sheets_sync.forms import words
from sheets_sync.forms.form import Form, Values
from sheets_sync.locale import Joined, Word, Wording, word_for

MOST_ROWS = 10  # more than any question takes, so that too many rows are still refused
BETWEEN_RANKS = "; "


class Option(NamedTuple):
    value: str
    label: Fact
    hint: Wording | None
    is_chosen: bool


class Input:
    """One field in one row of a form. With a `rank`, from 1, it is one of the cell's choices."""

    def __init__(self, form: AnswerForm, field: Field, row: int = 0, rank: int = 0) -> None:
        self.id = f"{form.id}-{row}-{field.column}" + (f"-{rank}" if rank else "")
        self.field, self.rank = field._replace(needed=False) if rank else field, rank
        self.label = form.headings[field.column]  # its English spelling is the input's name
        self.value = _text(form.rows[row].get(field.column) if row < len(form.rows) else None)
        self.ranked = dict(enumerate(self.value.split(BETWEEN_RANKS), start=1))
        self.options = _options(form, field, self.ranked.get(rank, "") if rank else self.value)
        self.within = field.legal if isinstance(field.legal, Within) else None
        self.fault = form.faults.get((row, field.column)) if rank <= 1 else None
        # He may copy from his earlier rows, which are given by the inputs' names.
        copied = [it.column for it in form.fields[1:] if not isinstance(it.legal, Among)]
        earlier = form.earlier.get(field.column, ())
        self.earlier = [named(form, {it: old.get(it) for it in copied}) for old in earlier]


def path_of(tab: Word) -> str:
    """Return the last part of the address that a form for this tab posts to."""
    return tab.english.lower()


def _ranked_inputs(form: AnswerForm, field: Field, row: int) -> list[Input]:
    """Return a field's input, or one for each choice that its cell may rank."""
    whole = Input(form, field, row)
    if field.ranks == 1:
        return [whole]
    return [Input(form, field, row, n + 1) for n in range(max(field.ranks, len(whole.ranked)))]


def paired_inputs(form: AnswerForm) -> list[list[Input]]:
    """Return each input for a figure of the player's own, with the one for his opponent's."""
    fields = {field.column: field for field in form.fields}
    return [[Input(form, fields[column]) for column in pair] for pair in _pairs(form, fields)]


def input_rows(form: AnswerForm) -> list[list[Input]]:
    """Return the inputs of each row, without the first field and the paired ones."""
    fields = _row_fields(form)
    rows = range(max(form.most_rows, len(form.rows)) if fields else 0)
    return [[it for field in fields for it in _ranked_inputs(form, field, row)] for row in rows]


def other_faults(form: AnswerForm) -> list[Wording]:
    """Return the faults in cells that have no input."""
    shown = {(0, field.column) for field in form.fields}
    shown |= {(row, field.column) for row in range(len(form.rows)) for field in _row_fields(form)}
    return [fault for cell, fault in form.faults.items() if cell not in shown]


def first_fault_id(form: AnswerForm) -> str:
    """Return the id of a refused form's first field at fault, or else the form's own."""
    inputs = chain(*input_rows(form), *paired_inputs(form))
    return next((it.id for it in inputs if it.fault), form.id)


def reported_figures(form: AnswerForm, report: Values) -> list[tuple[Word, Fact, Fact]]:
    """Return the heading of each figure in a report, the player's own, and his opponent's."""
    figures = ((form.headings[a], report[a], report[b]) for a, b in _pairs(form, report))
    return [it for it in figures if it[1:] != (None, None)]


def reported_for_both(form: AnswerForm, report: Values) -> list[Wording]:
    """Return the cells of a report that are the same for both players, such as a decision."""
    alike = (column for column, other in form.counterparts.items() if column == other)
    return [Joined(": ", form.headings[it], report[it]) for it in alike if report[it] is not None]


def hidden_values(form: AnswerForm) -> dict[str, str]:
    fixed = named(form, {**form.fixed, "round": _round_of(form)})
    ranked = next(({"ranked": it.column} for it in form.fields if it.ranks > 1), {})
    return fixed | ranked | {"form_id": form.id, "against": form.against}


def named(form: AnswerForm, row: Values) -> dict[str, str]:
    """Return the filled cells of a row as a browser would send them."""
    filled = (column for column in row if row[column] is not None)
    return {form.headings[column].english: _text(row[column]) for column in filled}


def rows_sent(form: Form, sent: MultiDict[str, str]) -> list[dict[str, str]]:
    """Return a request's fields as rows. The round and the step, if sent once, go in every row."""
    by_key = {key(name): column.key for column in form.columns for name in column.word.spellings}
    lists = {by_key[key(name)]: texts for name, texts in sent.lists() if key(name) in by_key}
    lists.pop("player", None)
    if (ranked := sent.get("ranked", "")) in lists:
        lists[ranked] = [BETWEEN_RANKS.join(filter(None, lists[ranked]))]
    common = {c: lists.pop(c)[0] for c in form.common_columns if len(lists.get(c, ())) == 1}
    count = min(max(map(len, lists.values()), default=0), MOST_ROWS)
    rows = [{c: texts[n] for c, texts in lists.items() if n < len(texts)} for n in range(count)]
    filled = [own for own in map(_filled, rows) if own]
    return [_filled(common) | own for own in filled or [{}]]


def form_meant(
    forms: Sequence[AnswerForm], tab: Word, form_id: str | None, row: Mapping[str, str]
) -> AnswerForm | None:
    """Return the form of that id. A program gives none, so else the first that the row fits."""

    def has_the_choice(form: AnswerForm) -> bool:
        first = form.fields[0]
        return any(it.is_chosen for it in _options(form, first, row.get(first.column, "")))

    by_id = (it for it in forms if it.id == form_id)
    alike = [it for it in forms if it.tab is tab and row.get("round") in (None, _round_of(it))]
    # Where he has a form for a skirmish and one for a battle, the row says which it is.
    alike.sort(key=lambda it: sum(row.get(c) != _text(value) for c, value in it.fixed.items()))
    return next(chain(by_id, filter(has_the_choice, alike), alike), None)


def _round_of(form: AnswerForm) -> str:
    return words.EVERY.english if form.slot.round == EVERY else str(form.slot.round)


def _pairs(form: AnswerForm, columns: Iterable[str]) -> list[tuple[str, str]]:
    """Return the counterparts among these columns. A player's own comes before his opponent's."""
    return [pair for pair in combinations(columns, 2) if form.counterparts.get(pair[0]) == pair[1]]


def _row_fields(form: AnswerForm) -> list[Field]:
    """Return the fields after the first that are in no pair."""
    paired = {*chain(*_pairs(form, (field.column for field in form.fields)))}
    return [field for field in form.fields[1:] if field.column not in paired]


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {column: text for column, text in cells.items() if not is_blank(text)}


def _options(form: AnswerForm, field: Field, value: str) -> list[Option]:
    def option(choice: Fact) -> Option:
        spellings = word_for(choice).spellings if isinstance(choice, Enum) else [_text(choice)]
        is_chosen = key(value) in map(key, spellings)
        return Option(_text(choice), choice, form.prompt.hints.get(choice), is_chosen)

    return [*map(option, field.legal.choices)] if isinstance(field.legal, Among) else []


def _text(value: Fact) -> str:
    if value is None:
        return ""
    if type(value) is tuple:
        return BETWEEN_RANKS.join(map(_text, value))
    return str(value.value if isinstance(value, Enum) else value)
