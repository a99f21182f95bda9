"""What a player can foresee before he decides, from public strengths and places alone."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.fire_and_sword.odds import Odds
from rules.hexes import Hex


class Neighbour(NamedTuple):
    name: str
    strength: int
    is_ally: bool


class Prospect(NamedTuple):
    """What a player can expect on one hex that he may send a party to."""

    hex: Hex
    holder: Neighbour | None  # the enemy army that stands there
    rivals: Sequence[Neighbour]  # the other armies that can send a party there
    retreat: Hex | None  # after losing a battle there; None if that would break the army (F19)
    probes: Sequence[Odds]  # for the player's smallest party and his largest
    skirmishes: Sequence[Odds]  # between the largest parties, if dice decide every fight

    @property
    def is_contested(self) -> bool:
        return self.holder is not None or any(not rival.is_ally for rival in self.rivals)


class Outlook(NamedTuple):
    breaking_loss: int  # the least loss that breaks his army (F3)
    prospects: Sequence[Prospect]


class OtherFight(NamedTuple):
    players: Sequence[str]
    hexes: Sequence[Hex]
    is_probe: bool


class Stakes(NamedTuple):
    """What a player risks in a fight, and in the division battle that it is or may lead to."""

    army: int  # the strength of the player's whole army
    enemy: int  # and of his opponent's
    breaking_loss: int
    retreat: Hex | None  # if he loses that battle
    odds: Odds  # by dice
    other_fights: Sequence[OtherFight]  # of either army, whose claims may come first (F13)
