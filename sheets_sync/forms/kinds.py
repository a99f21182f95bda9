"""Kinds of cell. Each reads what people mean, and refuses to guess at the rest."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Generic, TypeVar

from rules.slots import Fact
from sheets_sync.base import limits
from sheets_sync.base.problems import Place, Problem
from sheets_sync.base.text import ignoring_marks, key, nearest, shorten, tidy, tidy_name, visible
from sheets_sync.books.book import ERROR, DateText, UnreadableCell, Value, is_blank
from sheets_sync.forms import words
from sheets_sync.forms.context import NO_CONTEXT, Context, HasDefault, Names
from sheets_sync.layout.page import Check, FromColumn, MaxLength, OneOf
from sheets_sync.locale import Joined, Phrase, Showable, Wording, _, show, word_for

T = TypeVar("T")
T_co = TypeVar("T_co", bound=Fact, covariant=True)
C = TypeVar("C", bound=Enum | bool)
Stored = str | int | bool | list[str]  # a cell's value in the campaign file and on the Log

_TICKS = dict.fromkeys("✓✔☑✅🗸🗹👍", True) | dict.fromkeys("✕✖✗✘❌❎🗙🗴☐⬜🚫⛔👎\xd7", False)
_SKIN_TONES = "🏻🏼🏽🏾🏿"


class Unreadable(Exception):
    """A cell can't be read. `likely` is what it probably means, which tells what to hold up."""

    def __init__(self, code: str, message: Wording, likely: Fact = None) -> None:
        self.code, self.message, self.likely = code, message, likely

    def at(self, place: Place) -> Problem:
        return Problem(self.code, self.message, place)


def expect_type(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def did_you_mean(text: str, names: Iterable[str]) -> Phrase | None:
    close = nearest(text, names)
    return _("Did you mean {name}?", name=close) if close else None


class Kind(ABC, Generic[T_co]):
    """A kind of cell: how its value is read, stored, shown, validated, and described."""

    description: Wording  # what the manual says that such a cell takes
    is_number = False
    longest = limits.TEXT_LENGTH

    def read(self, value: Value | None, context: Context) -> T_co | None:
        if value is None or is_blank(value):
            return None
        if isinstance(value, UnreadableCell):
            message = _(
                "this formula has no value yet. Type the value itself, or open the book in a "
                "spreadsheet program and save it."
            )
            raise Unreadable("formula-without-value", message)
        text = tidy(str(value))
        if error := ERROR.match(text):
            message = _("this cell shows the error {error}. Type the value itself.", error=error[0])
            raise Unreadable("error-value", message)
        if len(text) > self.longest:
            message = _("this is too long: the limit is {most} characters.", most=self.longest)
            raise Unreadable("too-long", message)
        return self.parse(DateText(text) if isinstance(value, DateText) else text, context)

    @abstractmethod
    def parse(self, text: str, context: Context) -> T_co: ...

    def in_row(self, selected: Fact) -> "Kind[Fact]":
        """Return the kind that the cell has in a row with this value in its form's selector."""
        return self

    def recognises(self, value: Value) -> bool:
        """Return whether the cell is a hex or a choice of this kind, and so hardly a note."""
        try:
            return isinstance(self.read(value, NO_CONTEXT), tuple)
        except Unreadable:
            return False

    def dump(self, value: Fact) -> Stored:
        return value if isinstance(value, int) else str(value)

    @abstractmethod
    def load(self, stored: Stored) -> T_co:
        """Return a stored value. Raise KeyError for a name that this version does not know."""

    def shown(self, value: Fact, names: Names) -> Showable:
        """Return what to write in a cell, so that it reads back as `value`."""
        return value

    def check(self, context: Context) -> Check:
        return MaxLength(self.longest)


class Text(Kind[str]):
    description = _("text")

    def __init__(self, longest: int = limits.TEXT_LENGTH) -> None:
        self.longest = longest

    def parse(self, text: str, context: Context) -> str:
        return ignoring_marks(text)

    def load(self, stored: Stored) -> str:
        return ignoring_marks(expect_type(stored, str))


class Name(Text):
    def __init__(self) -> None:
        super().__init__(limits.NAME_LENGTH)

    def parse(self, text: str, context: Context) -> str:
        return ignoring_marks(tidy_name(text))


class Choice(Kind[C]):
    def __init__(self, choices: Iterable[C]) -> None:
        self.choices = list(choices)
        self.description = Joined(", ", *self.choices)
        self._stored = {self.dump(choice): choice for choice in self.choices}
        self._spelt = {key(s): it for it in self.choices for s in word_for(it).spellings}

    def parse(self, text: str, context: Context) -> C:
        if (choice := self._spelt.get(key(text))) is not None:
            return choice
        message = _(
            "'{typed}' is not a choice here. Choose {choices:or}.",
            typed=shorten(text),
            choices=self.choices,
        )
        close = nearest(key(text), self._spelt)
        hint = close and _("Did you mean {name}?", name=self._spelt[close])
        raise Unreadable("unknown-choice", Joined(" ", message, hint))

    def recognises(self, value: Value) -> bool:
        return key(str(value)) in self._spelt

    def dump(self, value: Fact) -> Stored:
        return super().dump(value.value if isinstance(value, Enum) else value)

    def load(self, stored: Stored) -> C:
        return self._stored[stored]

    def check(self, context: Context) -> Check:
        return OneOf([show(choice) for choice in self.choices])


class Switch(Choice[bool]):
    """Yes or no, as a word or a checkbox."""

    def __init__(self) -> None:
        super().__init__([True, False])
        self._spelt |= {"1": True, "0": False}

    def parse(self, text: str, context: Context) -> bool:
        tick = _TICKS.get(visible(text).rstrip(_SKIN_TONES))
        return super().parse(text, context) if tick is None else tick


class Listing(Kind[tuple[str, ...]]):
    """A list of names, separated by semicolons or line breaks."""

    description = _("a list")

    def __init__(self, *lengths: int) -> None:
        self.lengths = lengths  # that the list may have; any, if there are none

    def parse(self, text: str, context: Context) -> tuple[str, ...]:
        items = tuple(ignoring_marks(it.strip()) for it in re.split("[;\n]", text) if visible(it))
        if not items or len(items) not in (self.lengths or [len(items)]):
            message = _(
                "names in this list: {count}; needed: {needed:or}. Part them with semicolons.",
                count=len(items),
                needed=self.lengths or 1,
            )
            raise Unreadable("wrong-list", message)
        return items

    def dump(self, value: Fact) -> list[str]:
        return [str(item) for item in expect_type(value, tuple)]

    def load(self, stored: Stored) -> tuple[str, ...]:
        return tuple(ignoring_marks(expect_type(item, str)) for item in expect_type(stored, list))

    def shown(self, value: Fact, names: Names) -> str:
        return "; ".join(self.dump(value))


class Choices(Kind[tuple[C, ...]]):
    """Several choices, in order."""

    def __init__(self, choices: Iterable[C]) -> None:
        self.each = Choice(choices)
        self.description = _("a list of: {choices}", choices=self.each.description)

    def parse(self, text: str, context: Context) -> tuple[C, ...]:
        items = (item for item in re.split("[;,\n]", text) if key(item) not in ("", "none", "brak"))
        return tuple(self.each.parse(item.strip(), context) for item in items)

    def dump(self, value: Fact) -> list[str]:
        return [str(self.each.dump(item)) for item in expect_type(value, tuple)]

    def load(self, stored: Stored) -> tuple[C, ...]:
        return tuple(map(self.each.load, expect_type(stored, list)))

    def shown(self, value: Fact, names: Names) -> Showable:
        return Joined("; ", *expect_type(value, tuple))


class FromListing(Text):
    """A name from a list on Setup. Whether another name is a fault is for the rules to say."""

    description = _("one from the list on {setup}", setup=words.SETUP)

    def __init__(self, *settings: HasDefault[Sequence[str]]) -> None:
        super().__init__()
        self.settings = settings

    def _listed(self, context: Context) -> list[str]:
        return [*dict.fromkeys(name for it in self.settings for name in context.settings[it])]

    def parse(self, text: str, context: Context) -> str:
        same = (name for name in self._listed(context) if key(name) == key(text))
        return next(same, ignoring_marks(shorten(text)))

    def recognises(self, value: Value) -> bool:
        return key(str(value)) in map(key, self._listed(NO_CONTEXT))

    def check(self, context: Context) -> Check:
        return OneOf(self._listed(context), strict=False)


class PlayerName(Kind[int]):
    """A player's name, which is read as his permanent number."""

    description = _("a name from {players}", players=words.PLAYERS)

    def parse(self, text: str, context: Context) -> int:
        names = context.names
        if number := names.number(text):
            return number
        facts: dict[str, Showable] = {"typed": shorten(text), "players": words.PLAYERS}
        if names.is_typed(text):
            message = _("'{typed}' is new on {players}: the GM has to accept that change first.")
            raise Unreadable("unknown-player", message.fill(facts))
        likely = names.number(nearest(text, names.playing.values()) or "")
        hint = did_you_mean(text, names.playing.values()) or _("Use a name from {players}.")
        unknown = Joined(" ", _("no player '{typed}'.").fill(facts), hint.fill(facts))
        raise Unreadable("unknown-player", unknown, likely)

    def load(self, stored: Stored) -> int:
        return expect_type(stored, int)

    def shown(self, value: Fact, names: Names) -> Showable:
        return names[expect_type(value, int)]

    def check(self, context: Context) -> Check:
        return FromColumn(str(words.PLAYERS), limits.PLAYERS)
