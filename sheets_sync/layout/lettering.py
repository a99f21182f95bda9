"""Measure text in our own font, and fit it into the room that a drawing has for it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from unicodedata import east_asian_width

from PIL import ImageFont

from sheets_sync.base.text import fold

FONTS = Path(__file__).with_name("fonts")
FONT_FAMILY = "Lato, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
EM = 1000

Fits = Callable[[str], bool]


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    with (FONTS / ("Lato-Bold.ttf" if bold else "Lato-Regular.ttf")).open("rb") as file:
        return ImageFont.truetype(file, EM)


@lru_cache(maxsize=4096)
def _letter_width(letter: str, bold: bool) -> float:
    # The font has no ideographs or emoji, which are square in any that stands in for it.
    return EM if east_asian_width(letter) in "WF" else _font(bold).getlength(letter)


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    return sum(_letter_width(letter, bold) for letter in text) * size / EM


def within(width: float, size: float, *, bold: bool = False) -> Fits:
    """Return a test of whether a text fits into this width at this font size."""
    return lambda text: text_width(text, size, bold=bold) <= width


def cut(text: str, fits: Fits, ending: str = "") -> str:
    """Return the text with `ending` after it, shortened with an ellipsis until it fits."""
    starts = (text[:n].rstrip() + "…" for n in range(len(text) - 1, 0, -1))
    return next((it + ending for it in (text, *starts) if fits(it + ending)), ending)


def wrapped(text: str, fits: Fits) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        else:
            lines.append(cut(word, fits))
    return lines


def short_names(names: Sequence[str], fits: Fits) -> dict[str, str]:
    """Return a label for each name: its best form that fits and is unlike any other's label."""
    labels: dict[str, str] = {}
    for candidates in zip(*(_abbreviations(name, fits) for name in names), strict=True):
        counts = Counter(map(fold, [*candidates, *labels.values()]))
        for name, candidate in zip(names, candidates, strict=True):
            if name not in labels and counts[fold(candidate)] == 1 and fits(candidate):
                labels[name] = candidate
    for name in names:
        if name not in labels:
            taken = set(map(fold, labels.values()))
            numbered = (cut(name, fits, f" #{n}") for n in count(1))
            labels[name] = next(label for label in numbered if fold(label) not in taken)
    return labels


def _abbreviations(name: str, fits: Fits) -> Iterator[str]:
    """Yield the ways to write a name, the best first. Every name has the same number of them."""
    first, *others = words = name.split()
    yield " ".join(words)
    initialled = f"{first[0]}. {words[-1]}" if others else first
    yield initialled
    yield f"{first} {others[-1][0]}." if others else first
    yield cut(initialled, fits)
    yield cut(" ".join(words), fits)
    yield cut(first, fits, words[-1][-3:])
