"""Hearing both players' reports of one battle."""

from collections.abc import Callable
from typing import TypeVar

from rules.referee import Ask, Referee
from rules.report import Fault

E = TypeVar("E")


def hear(
    referee: Referee,
    first: Ask[E],
    second: Ask[E],
    disagreement: Callable[[E, E], Fault | None],
    mirrored: Callable[[E], E],
) -> tuple[E, E] | None:
    """The two reports, settled, once both are legal and agree.

    Closing lets a lone report stand and gives the silent player its mirror. With no report each
    gets his default. Reports that disagree are never closed.
    """
    asks = first, second
    one, other = referee.peek(first), referee.peek(second)
    heard = {ask.slot: answer for ask in asks if (answer := referee.read(ask))}
    if one and other and (fault := disagreement(one, other)):
        referee.refuse(first.slot, fault, second.slot)
        for ask in asks:
            referee.wait(ask, closing={})
        return None
    if len(heard) == len(asks):
        referee.settle(heard)
        return heard[first.slot].answer[0], heard[second.slot].answer[0]

    mirror = next((mirrored(lone.answer[0]) for lone in heard.values()), None)
    closing = {ask.slot: heard.get(ask.slot) or ask.by_default(mirror) for ask in asks}
    for ask in asks:
        if ask.slot not in heard:
            referee.wait(ask, closing)
    return None
