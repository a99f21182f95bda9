"""The players' names and permanent numbers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sheets_sync.base.text import fold, narrow_fold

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
