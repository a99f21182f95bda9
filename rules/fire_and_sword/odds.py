"""The losses that dice give (F9, F18), and what a player can foresee from public facts alone."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import floor
from typing import NamedTuple

from rules.fire_and_sword.entries import Level
from rules.fire_and_sword.settings import Settings
from rules.hexes import Hex

RATIOS = (Fraction(3, 2), 2, 3)  # of strength: each one that is reached adds 1 to a die
FACES = range(1, 7)


class Odds(NamedTuple):
    """The chances and the mean losses when the strength `own` fights `other` by dice."""

    own: int
    other: int
    victory: Fraction
    draw: Fraction
    defeat: Fraction
    own_loss: Fraction
    other_loss: Fraction
    wiped_out: Fraction  # the chance of losing all of `own`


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


def modifier(strength: int, against: int) -> int:
    """Return the bonus to a die for being 1.5, 2 or 3 times as strong as the enemy (F9)."""
    return sum(strength >= ratio * against for ratio in RATIOS)


def hits(die: int, bonus: int) -> int:
    return max(0, die - 2 + bonus)


def half_up(share: Fraction) -> int:
    return floor(share + Fraction(1, 2))


def odds(level: Level, own: int, other: int, settings: Settings) -> Odds:
    dice, draw_margin = 1 if level is Level.SKIRMISH else 2, settings.draw_margin(level)
    dealt, taken = _totals(own, other, dice), _totals(other, own, dice)
    rolls = [(ours, theirs, dealt[ours] * taken[theirs]) for ours in dealt for theirs in taken]
    ways = dealt.total() * taken.total()
    sums = (
        sum(n for ours, theirs, n in rolls if ours - theirs > draw_margin),
        sum(n for ours, theirs, n in rolls if abs(ours - theirs) <= draw_margin),
        sum(n for ours, theirs, n in rolls if theirs - ours > draw_margin),
        sum(n * min(theirs, own) for _ours, theirs, n in rolls),
        sum(n * min(ours, other) for ours, _theirs, n in rolls),
        sum(n for _ours, theirs, n in rolls if theirs >= own),
    )
    return Odds(own, other, *(Fraction(total, ways) for total in sums))


def _totals(strength: int, against: int, dice: int) -> Counter[int]:
    """Count the ways in which one side can roll each total."""
    bonus = modifier(strength, against)
    return Counter(sum(hits(die, bonus) for die in roll) for roll in product(FACES, repeat=dice))
