"""One post for Discord. Every sync imports this, and only a few what writes them."""

import msgspec


class Post(msgspec.Struct, omit_defaults=True):
    """It waits in the campaign file, so its fields' names never change."""

    content: str
    pings: list[str] = []
    picture: bytes | None = None
    reminds: list[str] = []  # the marks of what it reminds of
    unanswered: int = 0  # how often it was sent with no reply, and so may have arrived
    refused: int = 0  # how often Discord found fault with it
