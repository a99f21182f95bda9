"""What a decision would lead to. No replay here reveals an order, so none tells a secret."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from rules.slots import RULING, Origin, Settled, Slot
from rules.submissions import Submissions
from sheets_sync.campaign import describe
from sheets_sync.forms.kinds import Choice
from sheets_sync.games.game import Replay
from sheets_sync.journal.ledger import Ledger, Settlement
from sheets_sync.locale import Joined, Wording, _, word_for


def outcome_of(ledger: Ledger, answers: Mapping[Slot, Settled], given: Submissions) -> Replay:
    """Return what settling these answers would lead to, short of a secret order or a die."""
    game, past = ledger.game, ledger.past._replace(settled={**ledger.settled, **answers})
    outcome = game.replay(past, given)
    if not outcome.transcript.held_back:
        return outcome
    # The orders that come with these reports are no secret, and a trial with any dice finds them.
    battles = {(slot.round, slot.player) for slot in answers}
    orders = {
        slot: it
        for slot, it in game.replay(past, given, lambda die: 1).transcript.settled.items()
        if it.origin in (Origin.REPORTED, Origin.DEFAULT) and (slot.round, slot.player) in battles
        if game.is_secret(slot)
    }
    return game.replay(past._replace(settled={**past.settled, **orders}), given)


def what_follows(ledger: Ledger, outcome: Replay) -> Iterator[Wording]:
    """Yield what play would go on to by itself: new pairs, or the end of the campaign."""
    game, transcript, pairs = ledger.game, outcome.transcript, dict[int, list[Wording]]()
    for slot in transcript.settled:
        opponent = transcript.pairs.get((slot.round, slot.player), 0)
        is_new_pair = game.form_of.get(slot.step) is game.pairings and slot not in ledger.settled
        if is_new_pair and slot.player < opponent:
            pairs.setdefault(slot.round, []).append(describe.pair_text(ledger, slot, opponent))
    for round, new in pairs.items():
        yield _(
            "{round} would then be paired: {pairs}. Undo does not take pairs back.",
            round=describe.round_title(ledger, round),
            pairs=Joined("; ", *new),
        )
    if outcome.state.finished and not transcript.disputes:
        winners = list(outcome.state.winners)
        yield _("The campaign would then be over. Won by: {winners}.", winners=winners)


def choosing_after_a_reveal(ledger: Ledger, undone: Sequence[Settlement]) -> list[Wording]:
    """Return a warning if an undo has opened a secret order whose rivals are public by now."""
    settled = ledger.settled.items()
    chosen = [slot for slot, it in settled if not it.sealed and it.origin is not Origin.DEFAULT]
    players = [
        ledger.names[slot.player]
        for slot, default, _act, _line in undone
        if slot not in ledger.settled and ledger.game.is_secret(slot) and not default.sealed
        if any(it[:2] == slot[:2] and default.against in (0, it.player) for it in chosen)
    ]
    warning = _("Warning: revealed orders stay, so these players choose knowing them: {players}.")
    return [warning.fill(players=[*dict.fromkeys(players)])] if players else []


class Effects:
    """Effects tells what accepting a change would do, from settled answers alone."""

    def __init__(self, ledger: Ledger, answers: Mapping[Slot, Settled]) -> None:
        self._ledger, self._game, self._answers = ledger, ledger.game, answers
        self._changed = ledger.past._replace(settled={**ledger.settled, **answers})
        self._faults = ledger.game.faults_in_setup(self._changed)  # then it can't be replayed

    def on_standings(self) -> list[Wording]:
        if self._faults:
            return [describe.fault_text(self._ledger, finding.fault) for finding in self._faults]
        if self._starts_a_dispute():
            return []
        before, after = self._before.position.standings, self._after.position.standings
        renamed = describe.renames(self._ledger.past, self._changed)
        changes = describe.standing_changes(before, after, renamed)
        return changes or [_("The standings stay as they are.")]

    def warnings(self, open_answers: Mapping[Slot, int], replaced: int = 0) -> list[Wording]:
        """Return what would be lost. `open_answers` has the opponent of each unsettled answer."""
        if self._faults:
            return []
        ledger, was, now = self._ledger, self._before.transcript, self._after.transcript
        if self._starts_a_dispute():
            disagree = _("Warning: until the other row is corrected too, the battle is disputed.")
            return [*self._rewind(with_cure=False), disagree]
        set_aside = _("Warning: this is set aside and asked again: {what}.")
        lost = _("Warning: this reported game would not count: {what}.")
        orders, games = [slot for slot in now.set_aside if slot not in was.set_aside], {}
        awaited = {it for open in was.awaited for it in (open.slot, open.slot.without_subject)}
        for slot, against in open_answers.items():
            stays = now.opponent_for(slot) == against and replaced not in (slot.player, against)
            if stays or against in (0, slot.player) or was.opponent_for(slot) != against:
                continue
            if not self._game.is_secret(slot):
                games[slot.round, frozenset([slot.player, against])] = slot, against
            elif slot in awaited:
                orders.append(slot)
        return [
            *self._later_rulings(),
            *self._rewind(with_cure=True),
            *(set_aside.fill(what=describe.slot_title(ledger, slot)) for slot in orders),
            *(lost.fill(what=describe.battle_title(ledger, *it)) for it in games.values()),
            *(
                _("Warning: {what}", what=describe.fault_text(ledger, notice.fault))
                for notice in now.notices
                if notice not in was.notices and not notice.fault.pardonable
            ),
        ]

    def _starts_a_dispute(self) -> bool:
        was, now = self._before.transcript, self._after.transcript
        return any(new.other and new not in was.problems for new in now.problems)

    def _later_rulings(self) -> Iterator[Wording]:
        for slot, settled in self._answers.items():
            if slot.step == RULING and slot not in self._after.transcript.used:
                ruling = self._game.steps[RULING].values(settled.answer[0])
                round, player = ruling["round"], ruling["player"]
                assert isinstance(round, int) and isinstance(player, int)
                yield _(
                    "This ruling acts only when {round} is over for {player}.",
                    round=describe.round_title(self._ledger, round),
                    player=self._ledger.names[player],
                )

    def _rewind(self, *, with_cure: bool) -> list[Wording]:
        """Return a warning if the campaign would go back, with the rulings that avoid that."""
        before, after = self._before.state, self._after.state
        adds_a_player = self._changed.players() != self._ledger.past.players()
        present, back = (describe.round_title(self._ledger, it.round) for it in (before, after))
        if after.round >= before.round:
            return self._wait_for_newcomer(present) if adds_a_player else []
        warning = _("Warning: this sends the campaign back from {present} to {back}.")
        warning = warning.fill(present=present, back=back)
        # No ruling can name a player who has been rejected.
        if adds_a_player or not with_cure or not (rulings := list(self._rulings())):
            return [warning]
        cure = _(
            "To keep what was played since, reject it and add on {tab}: {rulings}.",
            tab=self._game.form_of[RULING].tab,
            rulings=Joined("; ", *(Joined(", ", present, *ruling) for ruling in rulings)),
        )
        return [Joined(" ", warning, cure)]

    def _wait_for_newcomer(self, present: Wording) -> list[Wording]:
        """Return a warning if what is revealed in the present round would be on hold for him."""
        unused = self._before.transcript.used - self._after.transcript.used
        if not any(slot.step in self._game.player_steps for slot in unused):
            return []
        warning = _(
            "Warning: {present} is under way, and would go back to its start. To keep what was "
            "played, let the newcomer begin with the next one."
        )
        return [warning.fill(present=present)]

    def _rulings(self) -> Iterator[tuple[str, Wording, int | str]]:
        """Yield the rulings that would make the same difference to the standings as the change."""
        used = self._after.transcript.used
        settled = self._ledger.settled.items()
        common = {slot: it for slot, it in settled if slot in used or not slot.round}
        old = self._game.replay(self._changed._replace(settled=common)).position.standings
        new, awards = self._after.position.standings, self._game.form_of[RULING].column["what"].kind
        assert isinstance(awards, Choice)
        words = {word_for(award).english: word_for(award) for award in awards.choices}
        figures = {standing.player: standing.figures for standing in old.players}
        present = {it.player: it.figures for it in self._before.position.standings.players}
        for standing in new.players:
            for key, heading in new.columns.items():
                was, now = figures.get(standing.player, {}).get(key), standing.figures[key]
                if was == now or not (award := words.get(heading.english)):
                    continue
                if isinstance(was, int) and isinstance(now, int):
                    yield standing.player, award, now - was
                elif now and was == present.get(standing.player, {}).get(key):
                    yield standing.player, award, now  # a place, which he has not left since

    @cached_property
    def _before(self) -> Replay:
        return self._game.replay(self._ledger.past)

    @cached_property
    def _after(self) -> Replay:
        return self._game.replay(self._changed)
