"""The words in which a question is put to a player, and those that every game's reports share."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from rules.questions import Field
from rules.reports import ReportQuestion
from rules.slots import E, Fact
from sheets_sync.locale import Phrase, Wording, _


class Prompt(NamedTuple):
    """A question in words, for To do, a Briefing and a player's page.

    What may be answered is in the question's `fields`. A sentence that is shown only in a book
    may hold {round}, {row} and the names of `Game.tab_names`, which the caller fills in.
    """

    headline: Phrase  # what is asked
    advice: Sequence[Wording] = ()  # what this player should know before he answers
    rules: Sequence[Phrase] = ()  # how to play it, which is the same for every player
    columns_needed: Sequence[str] = ()  # without these on its tab, the question is not offered
    # Only a book shows these.
    typing: Phrase | None = None  # the row to type; an optional question needs none
    book_advice: Sequence[Wording] = ()  # what a page tells by its hints or by another form
    how: Sequence[Phrase] = ()  # explanations that are the same for every player
    how_in_full: Sequence[Phrase] = ()  # follows `how` if his tab has a full report's columns
    how_else: Sequence[Phrase] = ()  # comes last: what he may type instead, or ahead
    # Only a page uses these.
    hints: Mapping[Fact, Wording] = MappingProxyType({})  # what each choice gives him
    extra_fields: Sequence[Field] = ()  # what the row may give besides the question's fields
    budget: int | None = None  # the most that the numbers in his rows may add up to
    is_aside: bool = False  # few players need it, so its form is folded
    alternatives: Mapping[str, "Prompt"] = MappingProxyType({})  # steps he may answer instead


def confirmation(question: ReportQuestion[E], prompt: Prompt) -> Prompt | None:
    """Return the prompt as a request to confirm, if the opponent has given a full report."""
    report = question.opponents_report
    if not (report and question.is_full(report) and question.can_confirm):
        return None
    typing = _(
        "{round}: {opponent} has reported for you both. To confirm, give your outcome on "
        "{results}: {outcome}.",
        opponent=question.opponent,
        outcome=question.opposite(report),
    )
    how = _("If a report is wrong, type your own version in your row.")
    return prompt._replace(typing=typing, how=[how])


def full_report_lines(question: ReportQuestion[E], how: Phrase) -> list[Phrase]:
    """Return how to give a full report, and that it must be confirmed, if it must."""
    confirming = _("The opponent then confirms with just his outcome.")
    return [how, confirming] if question.needs_confirmation else [how]
