"""The losses that dice give (F9, F18), and the chance of each outcome."""

from collections import Counter
from fractions import Fraction
from itertools import product
from typing import NamedTuple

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


def modifier(strength: int, against: int) -> int:
    """Return the bonus to a die for being 1.5, 2 or 3 times as strong as the enemy (F9)."""
    return sum(strength >= ratio * against for ratio in RATIOS)


def hits(die: int, bonus: int) -> int:
    return max(0, die - 2 + bonus)


def odds(own: int, other: int, dice: int, draw_margin: int) -> Odds:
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
