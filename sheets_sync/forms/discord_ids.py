"""The cell that holds a player's Discord id. A wrong one costs him a ping, and stops nothing."""

import re

from sheets_sync.books.book import Value
from sheets_sync.forms.context import Context
from sheets_sync.forms.kinds import Text
from sheets_sync.locale import Wording, _

EXACT_BELOW = 10**15  # a number cell keeps 15 digits


class DiscordId(Text):
    description = _("a user id, as text")

    def read(self, value: Value | None, context: Context) -> str | None:
        if isinstance(value, int | float) and value >= EXACT_BELOW:
            value = f"{value:.5E}"  # the last digits are lost, and would name a stranger
        return super().read(value, context)


def id_in(cell: str) -> str | None:
    found = re.fullmatch(r"'?(?:<@!?)?(\d{1,20})>?", cell, re.ASCII)
    return found[1] if found else None


def fault_of(cell: str) -> Wording:
    """Return why a cell that holds no id is wrong."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        return _(
            "this id was rounded, as a long number is, so nobody is pinged. Format the column as "
            "text, and paste the id again."
        )
    return _(
        "this is not a Discord user id, so nobody is pinged. An id is up to 20 digits: copy it "
        "from Discord with Copy User ID."
    )
