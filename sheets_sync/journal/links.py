"""The secret token in each link. Whoever has a player's token is that player."""

import secrets
from collections.abc import Mapping
from string import ascii_letters, digits

import msgspec

from sheets_sync.journal import file
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.stored_values import StoredValue


class Links(msgspec.Struct, omit_defaults=True):
    league: str
    players: dict[int, str] = {}  # by their permanent numbers


LINKS = StoredValue("links", Links)


def new_token() -> str:
    """Return 142 random bits as letters and digits, since chats cut off or restyle the rest."""
    return "".join(secrets.choice(ascii_letters + digits) for _ in range(24))


def links_of(ledger: Ledger, reset: int | None = None) -> Links:
    """Return the tokens, making any that is missing, and a new one for the player `reset`."""
    with file.locked(f"{ledger.id} links"):
        old = LINKS.read(ledger.id)
        kept = {n: token for n, token in old.players.items() if n != reset} if old else {}
        new = {player: new_token() for player in ledger.names.playing if player not in kept}
        links = Links(old.league if old else new_token(), kept | new)
        if links != old:
            LINKS.write(ledger.id, links)
    return links


def handed_on(campaign: str, heirs: Mapping[int, int]) -> dict[str, bytes]:
    """Return a campaign's tokens as a stored value. A player's goes to his heir, or is dropped."""
    if not (old := LINKS.read(campaign)):
        return {}
    players = {heirs[n]: token for n, token in old.players.items() if n in heirs}
    return {LINKS.name: msgspec.msgpack.encode(Links(old.league, players))}
