"""What accepting a change would do. Only settled answers are replayed, so it tells no secret."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from rules.slots import RULING, Settled, Slot
from rules.transcript import Finding
from sheets_sync.campaign import describe
from sheets_sync.forms.kinds import Choice
from sheets_sync.games.game import Replay
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _, word_for


class Effects:
    def __init__(self, ledger: Ledger, answers: Mapping[Slot, Settled]) -> None:
        self._ledger, self._game = ledger, ledger.game
        self._changed = ledger.past._replace(settled={**ledger.settled, **answers})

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
            if not self._game.form_of[slot.step].is_secret:
                games[slot.round, frozenset([slot.player, against])] = slot, against
            elif slot in awaited:
                orders.append(slot)
        return [
            *self._rewind(with_cure=True),
            *(set_aside.fill({"what": describe.slot_title(ledger, slot)}) for slot in orders),
            *(lost.fill({"what": describe.battle_title(ledger, *it)}) for it in games.values()),
            *(
                _("Warning: {what}", what=describe.fault_text(ledger, notice.fault))
                for notice in now.notices
                if notice not in was.notices and not notice.fault.pardonable
            ),
        ]

    def _starts_a_dispute(self) -> bool:
        was, now = self._before.transcript, self._after.transcript
        return any(new.other and new not in was.problems for new in now.problems)

    def _rewind(self, *, with_cure: bool) -> list[Wording]:
        """Return a warning if the campaign would go back, with the rulings that avoid that."""
        before, after = self._before.state, self._after.state
        adds_a_player = self._changed.players() != self._ledger.past.players()
        if after.round >= before.round:
            return self._wait_for_newcomer() if adds_a_player else []
        present, back = (describe.round_title(self._ledger, it.round) for it in (before, after))
        warning = _(
            "Warning: this sends the campaign back from {present} to {back}.",
            present=present,
            back=back,
        )
        if adds_a_player or not with_cure:  # no ruling can name a player who has been rejected
            return [warning]
        if not (rulings := [Joined(", ", present, *ruling) for ruling in self._rulings()]):
            return [warning]
        cure = _(
            "To keep what was played since, reject it and add on {tab}: {rulings}.",
            tab=self._game.form_of[RULING].tab,
            rulings=Joined("; ", *rulings),
        )
        return [Joined(" ", warning, cure)]

    def _wait_for_newcomer(self) -> list[Wording]:
        """Return a warning if what is revealed in the present round would be on hold for him."""
        unused = self._before.transcript.used - self._after.transcript.used
        if not any(slot.step in self._game.player_steps for slot in unused):
            return []
        warning = _(
            "Warning: {present} is under way, and would go back to its start. To keep what was "
            "played, let the newcomer begin with the next one."
        )
        return [
            warning.fill({"present": describe.round_title(self._ledger, self._before.state.round)})
        ]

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
    def _faults(self) -> list[Finding]:
        return self._game.faults_in_setup(self._changed)

    @cached_property
    def _before(self) -> Replay:
        return self._game.replay(self._ledger.past)

    @cached_property
    def _after(self) -> Replay:
        return self._game.replay(self._changed)
