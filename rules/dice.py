"""Dice that no retry rolls anew and no player can foresee."""

import hashlib
import hmac
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Protocol, runtime_checkable

from rules.hexes import Hex
from rules.slots import Slot


class Die(NamedTuple):
    value: int


@runtime_checkable
class RolledByHand(Protocol):
    """A game's entry for a row on Dice."""

    @property
    def dice(self) -> Sequence[int | None]: ...


def keyed_die(secret: str, slot: Slot) -> int:
    """Return a D6 that depends only on the secret and on which roll it is."""
    name = f"{slot.round}|{slot.subject}|{slot.player}|{slot.nth}"
    digest = hmac.digest(secret.encode(), name.encode(), hashlib.sha256)
    return int.from_bytes(digest) % 6 + 1


def roll_name(roll: Enum, hex: Hex | None = None) -> str:
    return f"{roll.value} {hex}" if hex else str(roll.value)
