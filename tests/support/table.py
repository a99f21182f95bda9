"""The rules alone, without a book: answers go in as the players would give them."""

from functools import partial

from rules.dice import keyed_die
from rules.editions import LATEST
from rules.referee import Referee
from rules.slots import PLAYER, Past, Settled, Slot
from rules.submissions import Submission, Submissions


class Table:
    def __init__(self, play, settings, entrants, seed="seed", edition=LATEST):
        self._play, self.settings, self._dice = play, settings, partial(keyed_die, seed)
        self.settled = {Slot(0, PLAYER, nth=n): Settled((e,)) for n, e in enumerate(entrants, 1)}
        self.typed, self.edition = {}, edition

    def play(self):
        given = Submissions({slot: Submission(answer) for slot, answer in self.typed.items()})
        referee = Referee(Past(self.settled, self.edition), given, self._dice)
        self.state, self.transcript = self._play(self.settings, referee), referee.transcript
        self.settled |= self.transcript.settled
        return self.state

    @property
    def awaited(self):
        return [awaited.question for awaited in self.transcript.awaited]

    def answer(self, slot, *entries):
        self.typed[slot] = entries

    def close(self):
        for awaited in self.transcript.awaited:
            self.settled |= awaited.closing
