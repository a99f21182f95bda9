"""A round's pairs while they are being made, and what drop-outs and late arrivals do to them (B4).

A replay knows only who plays now. So from edition 2 on, a player's absence from a round is settled
like a pairing: as CALLED_OFF while he could still come back to it, and as ABSENT once it is over.
"""

from collections.abc import Iterable, Iterator, Mapping

from rules.bolt_action import entries
from rules.bolt_action.entries import ABSENT, BYE, CALLED_OFF, ORDER, PAIRING, Pairing
from rules.bolt_action.forces import Force
from rules.bolt_action.questions import OpponentQuestion
from rules.referee import Referee
from rules.slots import PLAYER, Answer, Origin, Settled, Slot, entry_in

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

    def _answer(self, player: int) -> Settled | None:
        """Return the player's latest pairing in this round, even if it no longer holds."""
        return self._answers.get(player) or self.referee.settled.get(self.slot(player))

    def is_typed(self, player: int) -> bool:
        return player in self.opponents and self._answers[player].origin is Origin.TYPED

    def _old_row(self, player: int) -> Answer:
        """Return the GM's row that once counted for the player, if it is still on Pairings."""
        if not (old := self._answer(player)):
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
        old = self._answer(player)
        if not (old and (opponent_in(old.answer), old.origin) == (opponent, origin)):
            # The row that this replaces stays in the answer, or it would be offered as a change.
            rows = dict.fromkeys((Pairing(opponent), *self._old_row(player)))
            old = Settled(tuple(rows), origin)
        self._answers[player] = old

    def _release(self, player: int) -> None:
        """Unpair the player, and his opponent too."""
        self.opponents.pop(self.opponents.pop(player, BYE), None)

    def settle(self, players: Iterable[int]) -> None:
        self.referee.settle({self.slot(n): self._answers[n] for n in players if n in self._answers})

    def update_attendance(self) -> list[Force]:
        """Fit the line-up to the players who play now, and return those who are to be paired."""
        # Free the opponents of those who are out, and the players who have come back.
        for player, force in self.forces.items():
            if self._is_out(force) or self.opponents.get(player) == CALLED_OFF:
                self._release(player)
        unlisted = {force.number for force in self.free if not self._answer(force.number)}
        if unlisted:  # or else spare the walk through all that is settled
            for player in unlisted.intersection(self._joined_after()):
                self.set_opponent(player, ABSENT)
        self._resume_revealed()
        self._resume_typed()
        return self._available()

    def record_absences(self, *, is_over: bool) -> None:
        """Settle who is out of the round: as ABSENT if the round `is_over`, else as CALLED_OFF."""
        out = (player for player, force in self.forces.items() if self._is_out(force))
        absent = [player for player in out if is_over or self._answer(player)]
        for player in absent:
            self.set_opponent(player, ABSENT if is_over else CALLED_OFF)
        self.settle(absent)

    def has_moved_on(self, force: Force) -> bool:
        """Return whether a later battle of the player's is revealed, so none can go before it."""
        later = range(self.round + 1, force.settings.rounds + 1)
        return any(self.revealed_against(force.number, round) for round in later)

    def _is_out(self, force: Force) -> bool:
        """Whether the player is out of the round. A drop-out still plays a revealed battle."""
        if force.plays_in(self.round):
            return False
        revealed = self.revealed_against(force.number, self.round)
        return not revealed or revealed != self.opponents.get(force.number)

    def _joined_after(self) -> Iterator[int]:
        """Yield the players who joined after all earlier players had finished the round."""
        unfinished: set[tuple[int, int]] = set()  # (round, player)
        has_begun = False
        for slot in (settled := self.referee.settled):
            if slot.step == PLAYER and has_begun and not unfinished:
                yield slot.nth
            elif slot.step == PLAYER:
                has_begun = True
                unfinished.update((round, slot.nth) for round in range(1, self.round + 1))
            elif _finishes_round(slot, settled):
                unfinished -= {(slot.round, slot.player), (slot.round, settled[slot].against)}

    def _resume_revealed(self) -> None:
        """Restore each pair whose orders were revealed before an undo, unless another is typed."""
        players = [force.number for force in self.field if not self.is_typed(force.number)]
        for player in players:
            opponent = self.revealed_against(player, self.round)
            if opponent and opponent != self.opponents.get(player) and opponent in players:
                self._release(player)
                self._release(opponent)
                self.set_opponent(player, opponent)
                self.set_opponent(opponent, player)

    def _resume_typed(self) -> None:
        """Restore each typed pair that a drop-out had voided, once both players are available."""
        rows = {force.number: self._old_row(force.number) for force in self._available()}
        typed_opponents = {player: opponent_in(row) for player, row in rows.items() if row}
        for player, opponent in typed_opponents.items():
            if opponent == BYE or typed_opponents.get(opponent) == player:
                self.set_opponent(player, opponent, Origin.TYPED)

    def _available(self) -> list[Force]:
        """Return the free players and, if there are any, those whose automatic bye can give way."""
        free = self.free

        def gives_way(force: Force) -> bool:
            player = force.number
            # A row that repeats an automatic bye is no change, so it was never settled as typed.
            row = self.referee.submissions.at(self.slot(player)).answer
            is_typed = self.is_typed(player) or (bool(row) and opponent_in(row) == BYE)
            has_automatic_bye = self.opponents[player] == BYE and not is_typed
            return has_automatic_bye and not self.has_moved_on(force)

        return [force for force in self.field if force in free or gives_way(force)] if free else []

    def _read(self, force: Force) -> Settled | None:
        question = OpponentQuestion(self.slot(force.number), force.name, force.first_round)
        return self.referee.read(question, ignore_settled=self._has_lost_opponent(force.number))

    def _has_lost_opponent(self, player: int) -> bool:
        own = self.referee.settled.get(self.slot(player))
        if own is None or (opponent := opponent_in(own.answer)) in NOBODY:
            return False
        other = self.referee.settled.get(self.slot(opponent))
        return other is None or opponent not in self.forces or opponent_in(other.answer) != player


def _finishes_round(slot: Slot, settled: Mapping[Slot, Settled]) -> bool:
    """Return whether the slot is a bye, an absence, or the present pair's result or Postponed."""
    if slot.step == PAIRING:
        return opponent_in(settled[slot].answer) in (BYE, ABSENT)
    if slot.step not in (entries.RESULT, entries.POSTPONEMENT):
        return False
    pairing = settled.get(slot._replace(step=PAIRING))
    return pairing is not None and opponent_in(pairing.answer) == settled[slot].against
