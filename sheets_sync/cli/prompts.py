"""Asking the GM at a terminal. A prompt shows one language's keys, and accepts those of both."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import click

from sheets_sync.base.text import key
from sheets_sync.cli.terminal import say
from sheets_sync.locale import Word, Wording, _

YES, NO = Word("y", "t", "yes", "tak"), Word("n", "n", "no", "nie")
ACCEPT = Word("a", "z", "accept", "zatwierdź")
REJECT = Word("r", "o", "reject", "odrzuć")
LATER = Word("l", "p", "later", "później")

T = TypeVar("T")


class TerminalDialogue:
    def about_change(self, change: Wording, effects: Sequence[Wording]) -> bool | None:
        _show(change, effects)
        question = _("Accept (a), reject (r) or leave for later (l)?")
        return _ask(
            question, {ACCEPT: True, YES: True, REJECT: False, NO: False, LATER: None}, LATER
        )

    def about_close(self, round: Wording, effects: Sequence[Wording]) -> bool:
        _show(_("{round}: closing settles these.", round=round), effects)
        return agrees(_("Close them?"))


def agrees(question: Wording) -> bool:
    return _ask(_("{question} Yes (y) or no (n)", question=question), {YES: True, NO: False}, NO)


def _show(title: Wording, effects: Sequence[Wording]) -> None:
    say(err=True)
    say(title, bold=True, err=True)
    for effect in effects:
        say(effect, indent=2, err=True)


def _ask(question: Wording, answers: Mapping[Word, T], default: Word) -> T:
    """Ask until the answer is a known one. click's own check would complain in English."""
    known = {key(spelling): it for word, it in answers.items() for spelling in word.spellings}
    while True:
        typed: str = click.prompt(str(question), str(default), err=True)
        if key(typed) in known:
            return known[key(typed)]
