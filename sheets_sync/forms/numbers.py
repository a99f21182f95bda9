"""Cells that hold a whole number."""

import re

from rules.slots import EVERY
from sheets_sync.base import limits
from sheets_sync.base.text import fold, shorten
from sheets_sync.books.book import DateText
from sheets_sync.forms import words
from sheets_sync.forms.context import Context
from sheets_sync.forms.form import Setting, Values
from sheets_sync.forms.kinds import Kind, Stored, Unreadable
from sheets_sync.layout.page import Between, Check, OneOf
from sheets_sync.locale import _

LISTED_ROUNDS = 60  # the most that fit a dropdown
DATE_SERIALS = range(36_526, 73_051)  # the years 2000 to 2099, as spreadsheets count days

_DATE = re.compile(r"\d+([-/:]\d+)+.*|\d+\.\d+\.\d+.*")
_NUMBER = re.compile(
    r"'?(?:(?:round|runda|turn|tura|[rt])\.? ?|#)?"
    r"(?P<whole>[-+]?\d{1,12})(?:[.,](?P<fraction>\d*))?"
    r" ?(?:p[suz]|kpz|[mdrv]p|pkt|pts?|points?|punkt\w*|units?|oddzial\w*"
    r"|rounds?|rund\w*|turns?|tur\w?)?\.?",
    re.ASCII,
)


class Number(Kind[int]):
    is_number = True

    def __init__(self, low: int = 0, high: int = limits.NUMBER) -> None:
        self.low, self.high = low, high
        self.description = _("{low} to {high}", low=low, high=high)

    def parse(self, text: str, context: Context) -> int:
        found = _NUMBER.fullmatch(fold(text))
        whole, fraction = (int(found["whole"]), found["fraction"] or "") if found else (0, "")
        facts: Values = {"typed": shorten(text), "low": self.low, "high": self.high}
        if isinstance(text, DateText) or _DATE.fullmatch(fold(text)) or whole in DATE_SERIALS:
            code = "date-for-number"
            message = _(
                "{typed} is a date or a time, where a number belongs. Set the cell's format "
                "to Number and type one whole number."
            )
        elif not found:
            code, message = "not-a-number", _("'{typed}' is not a number. Type one whole number.")
        elif fraction.strip("0") or len(fraction) == 3:  # 1,000 is one or a thousand
            code, message = "not-whole", _("{typed} is not a whole number. Type one, like 4.")
        elif whole < 0 <= self.low:
            code = "negative"
            message = _("{typed} is negative. Type a number from {low} to {high}.")
        elif not self.low <= whole <= self.high:
            code = "out-of-range"
            message = _("{typed} is beyond the limit. Type a number from {low} to {high}.")
        else:
            return whole
        raise Unreadable(code, message.fill(facts))

    def load(self, stored: Stored) -> int:
        if not isinstance(stored, int) or not self.low <= stored <= self.high:
            raise ValueError(stored)
        return stored

    def check(self, context: Context) -> Check:
        return Between(self.low, self.high)


class Round(Number):
    """A round of this campaign: `last` is the setting that says how many there are."""

    def __init__(self, last: Setting[int | None], low: int = 1) -> None:
        super().__init__(low, limits.TURNS)
        self.last = last
        self.description = _("{low} to the last", low=low)

    def parse(self, text: str, context: Context) -> int:
        round = super().parse(text, context)
        last = context.settings[self.last]
        if last and round > last:
            message = _(
                "{round} is beyond the last round, which is {last}. Correct it, or ask the GM "
                "to lengthen the campaign on {setup}.",
                round=round,
                last=last,
                setup=words.SETUP,
            )
            raise Unreadable("beyond-last-round", message)
        return round


class RoundOrEvery(Round):
    """A round, or the word "every" for a standing order."""

    def __init__(self, last: Setting[int | None]) -> None:
        super().__init__(last)
        self.description = _("{low} to the last, or {every}", low=self.low, every=words.EVERY)

    def parse(self, text: str, context: Context) -> int:
        if words.spells(text, words.EVERY):
            return EVERY
        if any(map(str.isdigit, text)):
            return super().parse(text, context)
        message = _(
            "'{typed}' is not a turn. Type its number, or {every} for a standing order.",
            typed=shorten(text),
            every=words.EVERY,
        )
        raise Unreadable("not-a-number", message)

    def check(self, context: Context) -> Check:
        rounds = range(1, min(context.settings[self.last] or LISTED_ROUNDS, LISTED_ROUNDS) + 1)
        return OneOf([str(words.EVERY), *map(str, rounds)], strict=False)
