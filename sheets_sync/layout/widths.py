"""Work out how wide a column must be for its words, and how many columns a phone shows."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil

from sheets_sync.layout.page import Style
from sheets_sync.locale import Showable, show

PHONE = 335  # pixels: a screen of 360, less the row numbers
DIGIT, EDGE = 7, 5  # a column has DIGIT pixels for each character of its width, plus EDGE
PADDING = 6  # pixels of a cell that its text can't use
LONGEST_WORD = 20  # a longer one is broken, or it would push all else off the screen

# The widths of Arial's letters in hundredths of the font's size, plain and bold, rounded up.
_SIZES = {
    "ijl'": (23, 28),
    "Ił.,:;/ft": (28, 34),
    "r-()!": (34, 39),
    "z": (50, 50),
    "cksvxyJ": (50, 56),
    "ae0123456789": (56, 56),
    "bdghnopquFLŁTZ": (58, 62),
    "wABCDEHKNPRSUVXY": (72, 76),
    "mMGOQ": (84, 88),
}
_LETTERS = {letter: sizes for letters, sizes in _SIZES.items() for letter in letters}
_WIDEST = 100, 100


def pixels(width: int) -> int:
    return DIGIT * width + EDGE


def fitted(texts: Iterable[Showable], style: Style, least: int) -> int:
    """Return a width of at least `least` at which these texts wrap only between words."""
    words = {word for text in texts for word in show(text).split()}
    return max([least, *(_width(word, style.size, style.bold) for word in words)])


@lru_cache(maxsize=4096)
def _width(word: str, size: int, bold: bool) -> int:
    bare = (c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    points = sum(_LETTERS.get(letter, _WIDEST)[bold] for letter in bare) * size / 100
    return min(LONGEST_WORD, ceil((points * 4 / 3 + PADDING) / DIGIT))


def on_phone(widths: Iterable[int]) -> int:
    """Return how many of these columns a phone shows whole."""
    return sum(right <= PHONE for right in accumulate(map(pixels, widths)))


def room_beside(widths: Iterable[int]) -> int:
    """Return the width of a column that takes what these columns leave of a phone's screen."""
    return (PHONE - sum(map(pixels, widths)) - EDGE) // DIGIT


def squeezed(wanted: Sequence[int], least: Sequence[int]) -> list[int]:
    """Return the widths narrowed, the widest first, so that a phone shows the most columns."""
    widths, count = list(map(max, wanted, least)), on_phone(least)
    while on_phone(widths) < count:
        widths[max((n for n in range(count) if widths[n] > least[n]), key=widths.__getitem__)] -= 1
    return widths
