"""Compare text as people mean it, however they typed it."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# These sets are spelt out because stored digests depend on them, and Unicode's properties grow.
# Control characters, soft hyphens, zero-width spaces and direction marks show as nothing or worse.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Marks are selectors, joiners, fillers and other format characters. Text keeps them, since they
# shape an emoji or a script. Comparisons ignore them, since phones leave them anywhere.
_MARKS = re.compile(
    "[\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200c\u200d\u206a-\u206f\u20e3\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufffc"
    "\U000110bd\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]+"
)
_STRAY_MARKS = re.compile(f"(?<![^A-Za-z\xc0-\u024f]){_MARKS.pattern}")  # they shape nothing
_PLAIN = str.maketrans("ł\u2018\u2019\u02bc`\u201c\u201d\u201e\u2013\u2014", "l''''\"\"\"--")
# Phones and word processors put these in place of a hyphen, an apostrophe and a quotation mark.
DASHES = (
    "-\u02d7\u058a\u05be\u1806\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u207b\u208b\u2212\u2796"
    "\u2e3a\u2e3b\ufe31\ufe32\ufe58\ufe63\uff0d"
)
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\xb4\u02b9\u02bb\u02bd\u02c8\u201a\u201b\u2032\u2035\u2039\u203a\ua78c", "'")
    | dict.fromkeys("\xab\xbb\u02ba\u02dd\u02ee\u201f\u2033\u2036\u2e42\u301d\u301e\u301f", '"')
)


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Return the text without stray spaces and control characters. Line breaks and marks stay."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


@lru_cache(maxsize=4096)
def visible(text: str) -> str:
    """Return the text tidied, and without its marks too."""
    return tidy(_MARKS.sub("", text))


def tidy_name(text: str) -> str:
    """Return the text on one line, without marks at a word's start or after a Latin letter."""
    return " ".join(filter(None, (_STRAY_MARKS.sub("", word) for word in text.split())))


class _TextIgnoringMarks(str):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and visible(str(self)) == visible(str(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(visible(str(self)))


def ignoring_marks(text: str) -> str:
    """Return the same text, as a string that equals any other that differs only by marks."""
    return _TextIgnoringMarks(text) if not text.isascii() and _MARKS.search(text) else str(text)


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Return the text without letter case and accents, and with plain punctuation, to compare."""
    return narrow_fold(text.translate(_LOOK_ALIKES))


@lru_cache(maxsize=4096)
def narrow_fold(text: str) -> str:
    """Fold only the commonest look-alikes. A stored campaign may have names that need this."""
    letters = unicodedata.normalize("NFKD", visible(text).casefold().translate(_PLAIN))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """Return the text folded and without spaces or punctuation, for comparing with a Word."""
    return "".join(filter(str.isalnum, fold(text)))


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def any_of(names: Iterable[str]) -> str:
    """Return a pattern that matches any of these names whole, and not inside a longer word."""
    longest_first = sorted(names, key=len, reverse=True)
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"


def nearest(text: str, names: Iterable[str], likeness: float = 0.7) -> str | None:
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in names}
    close = get_close_matches(fold(text), by_fold, n=1, cutoff=likeness)
    return by_fold[close[0]] if close else None


def shorten(text: str, length: int = 60) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"
