"""What a cell's meaning may depend on: who plays, and the settings and columns in force."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple, Protocol, TypeVar, cast

from rules.editions import LATEST, Edition
from rules.slots import Fact
from sheets_sync.base.text import fold, narrow_fold

S = TypeVar("S")
T_co = TypeVar("T_co", bound=Fact, covariant=True)

# This must not match names such as "Total War" and "Jan Suma".
_TOTAL = re.compile(
    r"\W*(?:(?:(?:round|runda|turn|tura) ?)?\d+ |grand |sub[ -]?)?"
    r"(?:(?:razem|ogolem|lacznie|w sumie|podsumowanie|in total|(?:liczba|ilosc) graczy)\b.*"
    r"|(?:totals?|suma?|summe|wynik|summary|count|altogether|overall|licznik|average|srednia|[\u03c3∑])"
    r"(?: (?:of|all|players?|points?|units?|lost|losses|strength|graczy|punktow|strat|p[su]"
    r"|koncowa|calkowita|czesciowa|ogolna|ogolem))*"
    r"(?:\W*| ?[-:=(].*| \d.*))"
)


@lru_cache(maxsize=4096)
def labels_a_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(fold(text)))


def is_fuller_name(name: str, other: str) -> bool:
    """Return whether `name` has all the words of `other` and more, as "Iga Lis" has of "Iga"."""
    return set(fold(other).split()) < set(fold(name).split())


class Names:
    """Each player's name by his number, and his number by any name that he has had."""

    def __init__(self) -> None:
        self.playing: dict[int, str] = {}
        self.typed: set[str] = set()  # the names on Players, accepted or not
        self._ever: dict[int, str] = {}
        self._numbers: dict[str, dict[str, int]] = {}  # by fold, and then by narrow fold

    def __getitem__(self, number: int) -> str:
        return self._ever.get(number, f"#{number}")

    def add(self, number: int, name: str) -> None:
        """Name a player. His former names go on working, so that old rows need no retyping."""
        self.playing[number] = self._ever[number] = name
        self._numbers.setdefault(fold(name), {})[narrow_fold(name)] = number

    def ever_of(self, number: int) -> set[str]:
        """Return each name that means this player, folded."""
        return {name for name, bearers in self._numbers.items() if number in bearers.values()}

    def is_typed(self, name: str) -> bool:
        return fold(name) in map(fold, self.typed)

    def keep_only(self, numbers: Iterable[int]) -> None:
        self.playing = {number: self._ever[number] for number in numbers}

    def number(self, name: str, *, narrowly: bool = False) -> int | None:
        """Return the player's number. Only between two look-alike names does the spelling count."""
        alike = self._numbers.get(fold(name), {})
        number = alike.get(narrow_fold(name))
        if not (number or narrowly) and len(numbers := set(alike.values())) == 1:
            [number] = numbers
        return number if number in self.playing else None


class HasDefault(Protocol[T_co]):
    """A `Setting`, as far as a kind of cell knows it: settings are themselves made of kinds."""

    @property
    def default(self) -> T_co: ...


class SettingValues:
    """The value of each setting. One that is not among the `given` has its default."""

    def __init__(self, given: Mapping[S, Fact]) -> None:
        self._given = cast("Mapping[object, Fact]", given)

    def __getitem__(self, setting: HasDefault[T_co]) -> T_co:
        return cast(T_co, self._given.get(setting, setting.default))


class Handover(NamedTuple):
    """A name's passing to another player. Up to `last_round` it still means the `former` one."""

    former: int
    last_round: int
    is_stand_in: bool  # the `former` only took the place of whoever had the name


class Context(NamedTuple):
    names: Names
    settings: SettingValues
    handovers: Mapping[str, Handover] = MappingProxyType({})  # by folded name
    unaccepted: Collection[object] = ()  # the newer columns and settings not yet accepted
    replaced_names: Collection[str] = ()  # folded; rows under them answer nothing any more
    edition: Edition = LATEST

    def uses(self, column_or_setting: object) -> bool:
        return column_or_setting not in self.unaccepted

    def former_bearer(self, name: str, round: int) -> int | None:
        handover = self.handovers.get(fold(name))
        return handover.former if handover and 0 <= round <= handover.last_round else None

    def has_left(self, name: str, round: int) -> bool:
        """Whether the name means somebody whose place, in that round, a stand-in has taken."""
        is_handed_over = self.former_bearer(name, round) and self.handovers[fold(name)].is_stand_in
        return bool(is_handed_over) or fold(name) in self.replaced_names


NO_CONTEXT = Context(Names(), SettingValues({}))
