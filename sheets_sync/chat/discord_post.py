"""One post for Discord. It is apart from `posts.py`, so that most syncs need not import that."""

import msgspec


class Post(msgspec.Struct, omit_defaults=True):
    """One message for Discord. It is stored while it waits, so its fields' names never change."""

    content: str
    pings: list[str] = []
    picture: bytes | None = None
    reminds: list[str] = []  # the marks of what it reminds of
    unanswered: int = 0  # how often it was sent with no reply, and so may have arrived
    refused: int = 0  # how often Discord found fault with it
