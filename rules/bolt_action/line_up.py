"""A round's pairs while they are being made: who is paired already, and who is still free."""

from collections.abc import Mapping

from rules.bolt_action.entries import ABSENT, BYE, CALLED_OFF, ORDER, PAIRING, Pairing
from rules.bolt_action.forces import Force
from rules.bolt_action.questions import OpponentQuestion
from rules.referee import Referee
from rules.slots import Answer, Origin, Settled, Slot, entry_in

NOBODY = (BYE, CALLED_OFF, ABSENT)


def opponent_in(answer: Answer) -> int:
    return entry_in(answer, Pairing).opponent


class LineUp:
    """One round's opponents, by player number, begun from the published and typed pairs (B3)."""

    def __init__(self, round: int, forces: Mapping[int, Force], referee: Referee) -> None:
        self.round, self.forces, self.referee = round, forces, referee
        answers = {n: answer for n, force in forces.items() if (answer := self._read(force))}
        named = {n: opponent_in(answer.answer) for n, answer in answers.items()}
        self.opponents = {a: b for a, b in named.items() if b in NOBODY or named.get(b) == a}
        self._answers = {n: answers[n] for n in self.opponents}

    @property
    def field(self) -> list[Force]:
        """The players who take part in the round."""
        return [force for force in self.forces.values() if self.has_part(force)]

    @property
    def free(self) -> list[Force]:
        return [force for force in self.field if force.number not in self.opponents]

    def has_part(self, force: Force) -> bool:
        return force.plays_in(self.round) and self.opponents.get(force.number) != ABSENT

    def slot(self, player: int) -> Slot:
        return Slot(self.round, PAIRING, player)

    def answer(self, player: int) -> Settled | None:
        """Return the player's latest pairing in this round, even if it no longer holds."""
        return self._answers.get(player) or self.referee.settled.get(self.slot(player))

    def is_typed(self, player: int) -> bool:
        return player in self.opponents and self._answers[player].origin is Origin.TYPED

    def old_row(self, player: int) -> Answer:
        """Return the GM's row that once counted for the player, if it is still on Pairings."""
        if not (old := self.answer(player)):
            return ()
        counted = old.answer if old.origin is Origin.TYPED else old.answer[1:]
        typed = self.referee.submissions.at(self.slot(player)).answer
        return tuple(row for row in counted if row in typed)

    def revealed_against(self, player: int, round: int) -> int | None:
        """Return the opponent whose order was revealed with the player's in a round (B6)."""
        settled = self.referee.settled
        own = settled.get(Slot(round, ORDER, player))
        other = own and settled.get(Slot(round, ORDER, own.against))
        return own.against if own and other and other.against == player else None

    def set_opponent(self, player: int, opponent: int, origin: Origin = Origin.DEFAULT) -> None:
        self.opponents[player] = opponent
        old = self.answer(player)
        if not (old and (opponent_in(old.answer), old.origin) == (opponent, origin)):
            # The row that this replaces stays in the answer, or it would be offered as a change.
            rows = dict.fromkeys((Pairing(opponent), *self.old_row(player)))
            old = Settled(tuple(rows), origin)
        self._answers[player] = old

    def release(self, player: int) -> None:
        """Unpair the player, and his opponent too."""
        self.opponents.pop(self.opponents.pop(player, BYE), None)

    def settle(self, players: Mapping[int, Force]) -> None:
        """Settle the pairings of these players."""
        self.referee.settle({self.slot(n): self._answers[n] for n in players if n in self._answers})

    def _read(self, force: Force) -> Settled | None:
        question = OpponentQuestion(self.slot(force.number), force.name, force.first_round)
        return self.referee.read(question, ignore_settled=self._has_lost_opponent(force.number))

    def _has_lost_opponent(self, player: int) -> bool:
        own = self.referee.settled.get(self.slot(player))
        if own is None or (opponent := opponent_in(own.answer)) in NOBODY:
            return False
        other = self.referee.settled.get(self.slot(opponent))
        return other is None or opponent not in self.forces or opponent_in(other.answer) != player
