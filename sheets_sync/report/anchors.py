"""Make the ids within a web page. They come from names, so links outlast a change of places."""

from sheets_sync.base.home import digest
from sheets_sync.games.position import Card
from sheets_sync.locale import Language, in_language


def player(name: str) -> str:
    return f"player-{digest(name)[:10]}"


def battle(card: Card) -> str:
    with in_language(Language.ENGLISH):
        return f"battle-{card.round}-{digest(str(card.title))[:10]}"
