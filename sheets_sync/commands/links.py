"""The links to a campaign's pages, and cards that carry them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import segno
from markupsafe import Markup

from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.gm.request import player_number
from sheets_sync.forms.common import NAME
from sheets_sync.journal import server_settings
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import links_of
from sheets_sync.locale import Wording, _
from sheets_sync.report.templating import render


class Handout(NamedTuple):
    campaign: Wording  # its name
    start: str  # what every link begins with; empty on a computer with no network
    league: str  # the path of the league's page
    players: Mapping[str, str]  # the path of each player's page, by his name


def handout(ledger: Ledger, reset: str | None = None) -> Handout:
    """Return the links to give out. The player named by `reset` gets a new one."""
    links = links_of(ledger, None if reset is None else player_number(ledger.context, reset))
    return Handout(
        ledger.settings[NAME] or ledger.game.title,
        server_settings.remembered().players_url or "",
        f"/l/{links.league}",
        {name: f"/p/{links.players[player]}" for player, name in ledger.names.playing.items()},
    )


def give_out(handout: Handout) -> None:
    """Remember the address that the links were given out with, to warn the GM if it changes."""
    if handout.start:
        server_settings.remember(given_out=handout.start)


def save_cards(handout: Handout, path: Path) -> None:
    if not handout.start:
        raise SyncError("no-network", next(server_settings.remembered().warnings()))
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        message = _("{file} is there already. Name a file like cards.html.", file=path.name)
        raise SyncError("file-exists", message)
    with disk.writing(path):
        disk.write_private(path, render("cards.html", handout=handout, qr=qr).encode())
    give_out(handout)


def qr(link: str) -> Markup:
    code = segno.make_qr(link, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR"))
