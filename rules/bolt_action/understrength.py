"""How many units a player was short in a battle that has been played (B27).

A postponed battle counts in its own round, and so alters the pool of every later one. But those
were played by the pool as it stood. The order in which the answers were settled tells what that
was, so the figure needs no record of its own.
"""

from collections.abc import Sequence

from rules.bolt_action.battle import Battle, Seat
from rules.bolt_action.entries import ORDER, POSTPONEMENT, RESULT
from rules.bolt_action.forces import PoolRound
from rules.referee import Referee
from rules.slots import Slot


def units_missing_as_played(battle: Battle, seat: Seat, referee: Referee) -> int:
    """Return the figure without what postponed battles have brought since this one was played."""
    force = seat.force
    late = _settled_since(battle, seat, referee)
    if not late:
        return seat.units_missing
    pool, recoverable = force.starting_pool, 0
    for round in range(battle.round + 1):
        line = force.history.get(round) or PoolRound(round, force.name, pool)
        if line.order and (round, ORDER) not in late:
            pool += min(force.recovery_cap(line.order), recoverable)
            if round == battle.round:
                break
            pool, recoverable = pool - line.spent, line.lost
        if (round, RESULT) in late:
            recoverable = 0
        else:
            pool -= line.lost + line.absence
        pool += line.rulings
    return force.units_missing_at(pool)


def settle_postponed_last(battles: Sequence[Battle], referee: Referee) -> None:
    """Put postponed battles' new answers after the others: no player had been shown them."""
    new = referee.transcript.settled
    for battle in reversed(battles):
        if was_postponed(battle, referee):
            for slot in [
                it for it in new if it.round == battle.round and it.player in battle.numbers
            ]:
                new[slot] = new.pop(slot)


def was_postponed(battle: Battle, referee: Referee) -> bool:
    return any(battle.slot(POSTPONEMENT, seat) in referee.settled for seat in battle.seats)


def _settled_since(battle: Battle, seat: Seat, referee: Referee) -> set[tuple[int, str]]:
    """Return the round and step of each postponed order or result that came after this result."""
    rounds = seat.force.ever_postponed
    if not rounds:
        return set()
    in_order, result = [*referee.settled], battle.slot(RESULT, seat)
    before = in_order[: in_order.index(result)] if result in referee.settled else in_order
    steps = ((round, step) for round in rounds for step in (ORDER, RESULT))
    return {it for it in steps if Slot(*it, seat.force.number) not in before}
