"""Sentences in English and Polish. They are translated when shown, not when made."""

import gettext
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TypeAlias

from rules.slots import Fact


class Language(Enum):
    ENGLISH = "en"
    POLISH = "pl"


_language = ContextVar("language", default=Language.ENGLISH)
current_language = _language.get
set_language = _language.set  # for all that this thread shows from now on
_is_on_a_page = ContextVar("is_on_a_page", default=False)


@contextmanager
def in_language(language: Language) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def _catalogue(language: Language) -> gettext.NullTranslations:
    if language is Language.ENGLISH:
        return gettext.NullTranslations()
    return gettext.translation("messages", Path(__file__).parent, [language.value])


@dataclass(eq=False)
class Phrase:
    """A Phrase is a sentence to translate, and the facts that fill its fields.

    A list is shown with commas, and a field such as `{hexes:or}` puts "or" before its last item.
    """

    message: str
    facts: Mapping[str, "Showable"]
    plural: str | None = None
    by_command: "Phrase | None" = None  # what to do about it: see `with_cure`
    on_a_page: "Phrase | None" = None

    def fill(
        self, facts: Mapping[str, "Showable"] | None = None, /, **more: "Showable"
    ) -> "Phrase":
        filled = {**self.facts, **(facts or {}), **more}
        return Phrase(self.message, filled, self.plural, self.by_command, self.on_a_page)

    def with_cure(self, by_command: "Phrase", on_a_page: "Phrase | None" = None) -> "Phrase":
        """Append what to do about it. Web pages name no commands, so they get `on_a_page`."""
        return Phrase(self.message, self.facts, self.plural, by_command, on_a_page)

    def __str__(self) -> str:
        catalogue = _catalogue(current_language())
        if self.plural:
            count = self.facts["n"]
            assert isinstance(count, int)
            template = catalogue.ngettext(self.message, self.plural, count)
        else:
            template = catalogue.gettext(self.message)
        text = template.format_map(
            {name: it if type(it) in _PLAIN else _Field(it) for name, it in self.facts.items()}
        )
        cure = self.on_a_page if _is_on_a_page.get() else self.by_command
        return f"{text} {cure.fill(self.facts)}" if cure else text


_PLAIN = (str, int)  # facts that str.format shows rightly without a _Field


class _Field:
    def __init__(self, value: "Showable") -> None:
        self.value = value

    def __format__(self, spec: str) -> str:
        if spec == "or" and isinstance(self.value, Sequence) and len(self.value) > 1:
            *most, last = self.value
            return str(_("{most} or {last}", most=most, last=last))
        return show(self.value)


def _(message: str, /, **facts: "Showable") -> Phrase:
    return Phrase(message, facts)


def ngettext(singular: str, plural: str, n: int, /, **facts: "Showable") -> Phrase:
    return Phrase(singular, {"n": n, **facts}, plural)


class Word:
    """A Word is a name in the workbook's format. Every book may use any spelling, for ever."""

    def __init__(self, english: str, polish: str, *also: str) -> None:
        self.english, self.polish = english, polish
        self.spellings = english, polish, *also

    def __str__(self) -> str:
        return self.polish if current_language() is Language.POLISH else self.english


_WORDS: dict[Enum | bool, Word] = {
    True: Word("yes", "tak", "true", "prawda", "on", "y"),
    False: Word("no", "nie", "false", "fałsz", "off", "n"),
    Language.ENGLISH: Word("en", "en", "English", "angielski"),
    Language.POLISH: Word("pl", "pl", "Polish", "polski"),
}


def register_spellings(spellings: Mapping[Enum, str | Word]) -> None:
    """Register the Polish names of the rules' choices. Further spellings follow semicolons.

    A choice that is not shown under its stored name is given as a Word.
    """
    for choice, polish in spellings.items():
        _WORDS[choice] = (
            Word(choice.value, *polish.split("; ")) if isinstance(polish, str) else polish
        )


def word_for(choice: Enum | bool) -> Word:
    return _WORDS[choice]


def show(value: "Showable") -> str:
    """Return any value as text in the current language."""
    if value is None:
        return ""
    if type(value) in _SHOWN_BY_STR:  # first, as nearly all of a long Log is these
        return str(value)
    if isinstance(value, Enum | bool):
        return str(_WORDS[value])
    if type(value) is list or type(value) is tuple:
        return ", ".join(map(show, value))
    if isinstance(value, Fraction):
        if value < 0:
            return f"-{show(-value)}"
        # Cut, not rounded: 7.496 must not look like the 7.5 that would round up.
        whole, hundredths = divmod(int(value * 100), 100)
        is_exact = 100 % value.denominator == 0
        digits = f"{hundredths:02}".rstrip("0") if is_exact else f"{hundredths:02}…"
        return str(_("{whole}.{digits}", whole=whole, digits=digits) if digits else whole)
    return str(value)


def decimal(value: float, places: int) -> Fraction:
    """Round a number to one or two places, to be shown with the language's decimal mark."""
    return round(Fraction(value), places)


def show_on_a_page(value: "Showable") -> str:
    token = _is_on_a_page.set(True)
    try:
        return show(value)
    finally:
        _is_on_a_page.reset(token)


class Joined:
    """Joined shows its non-empty parts with a separator between them, translated when shown."""

    __slots__ = ("parts", "separator")

    def __init__(self, separator: str, *parts: "Showable") -> None:
        self.separator, self.parts = separator, parts

    def __str__(self) -> str:
        texts = []
        for part in self.parts:  # most are blank or plain, and a long Log has very many
            if part is not None and (text := part if type(part) is str else show(part)):
                texts.append(text)
        return self.separator.join(texts)


_SHOWN_BY_STR = frozenset([str, int, Phrase, Joined, Word])

Wording = Phrase | Joined | Word | str
# These are all the types that a sentence can hold, so none leads back to private state.
Showable: TypeAlias = Fact | Wording | Sequence["Showable"]
