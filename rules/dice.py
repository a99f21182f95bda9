"""Dice that no retry rolls anew and no player can foresee."""

import hashlib
import hmac
from enum import Enum
from typing import NamedTuple

from rules.slots import Slot


class Die(NamedTuple):
    value: int


def keyed_die(secret: str, slot: Slot) -> int:
    """A D6 that depends only on the secret and the roll's own name."""
    name = f"{slot.round}|{slot.subject}|{slot.player}|{slot.nth}"
    digest = hmac.digest(secret.encode(), name.encode(), hashlib.sha256)
    return int.from_bytes(digest) % 6 + 1


def roll_name(roll: Enum, hex: object = None) -> str:
    return f"{roll.value} {hex}" if hex else str(roll.value)
