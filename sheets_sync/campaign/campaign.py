"""A campaign as a sync left it, secrets and all. Each audience sees it through `seen_by`."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from rules.transcript import Status
from sheets_sync.base import clock
from sheets_sync.base.problems import Problem
from sheets_sync.campaign import describe
from sheets_sync.campaign.clock import Clock
from sheets_sync.campaign.gm.changes import Change, without_cells
from sheets_sync.campaign.gm.effects import Effects
from sheets_sync.campaign.gm.review import MOST_WARNED
from sheets_sync.campaign.views.narrator import Narration
from sheets_sync.campaign.views.view import LEAGUE, Agenda, Note, Preview, QuestionView, View, Wait
from sheets_sync.forms.common import DEADLINE, NAME, discord_of, id_in, name_of
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.games.game import Replay
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Language, Wording, _


@dataclass
class Campaign:
    ledger: Ledger
    replay: Replay
    parsed: ParsedInput
    changes: Sequence[Change] = ()
    rejected: Sequence[Change] = ()  # those that the GM can still accept after all
    remarks: list[Wording] = field(default_factory=list)  # for the GM, about this sync alone
    news_from: int = 0  # the first record that the book did not have
    now: datetime = field(default_factory=clock.now)
    preview_digest: str = ""  # of what the GM's decisions did in this sync
    outcome: Replay | None = None  # what the decisions that a dry run only listed lead to

    def seen_by(self, audience: int) -> View:
        """Return what the league, or one player, may see. This is the boundary for secrets."""
        ledger, settings, told = self.ledger, self.ledger.settings, self.narration
        name = ledger.names[audience] if audience else None
        has_clock = told.clock.is_set
        deadline = None if self.replay.state.finished or has_clock else settings[DEADLINE]

        def may_see(said: Problem) -> bool:
            return said.audience in (LEAGUE, audience)

        def is_his(said: Problem) -> bool:
            in_his_book = said.place is not None and said.place.owner == name
            return in_his_book or audience in (said.audience, *said.concerns)

        def sifted(items: Iterable[Problem]) -> list[Problem]:
            return [said for said in items if may_see(said) and (not audience or is_his(said))]

        def own(notes: Iterable[Note]) -> list[Note]:
            seen = (note for note in notes if note.audience in (LEAGUE, audience))
            return [note for note in seen if name in (None, note.player)]

        def pending(change: Change) -> Problem:
            if not audience:
                return change.notice
            place = change.place if change.place and change.place.owner == name else None
            return change.notice._replace(place=place, message=without_cells(ledger, change))

        questions = [
            asked if asked.hint and may_see(asked.hint) else asked._replace(hint=None)
            for asked in told.questions
        ]
        return View(
            player=name,
            rules=ledger.game.name,
            name=settings[NAME] or ledger.game.title,
            round_word=ledger.game.round,
            progress=self._progress(),
            deadline=_("Deadline: {deadline}", deadline=deadline) if deadline else None,
            has_clock=has_clock,
            now=told.clock.local(self.now),
            position=self.replay.position,
            numbers={name: number for number, name in ledger.names.playing.items()},
            discord_ids=self._discord_ids,
            log=[] if audience else told.log,
            awaited=[asked for asked in questions if asked.status is Status.AWAITED],
            optional=[asked for asked in questions if asked.status is Status.OPTIONAL],
            questions=[asked for asked in questions if asked.question.slot.player == audience],
            news=own(told.news),
            receipts=own(told.receipts),
            disputes=[it for it in told.disputes if not name or name in it.players],
            problems=sifted(told.problems),
            notices=sifted(told.notices),
            intelligence=sifted(told.intelligence),
            changes=[
                pending(change)
                for change in self.changes
                if not audience or any(slot.player == audience for slot in change.answers)
            ],
            remarks=[] if audience else [*self.remarks],
            news_from=self.news_from,
            held_back=self.replay.transcript.held_back,
        )

    @cached_property
    def agenda(self) -> Agenda:
        """What the GM can decide now, which the console shows beside the league's view."""
        ledger, view, changes = self.ledger, self.seen_by(LEAGUE), self.changes[:MOST_WARNED]
        told = describe.act_lines(ledger, max(ledger.acts)) if ledger.acts else []
        unread = {it.place.owner for it in view.problems if it.place and not it.place.tab}
        books = ((ledger.names[player], book) for player, book in ledger.order_book_of.items())
        return Agenda(
            effects={it.id: Effects(ledger, it.answers).on_standings() for it in changes},
            waits=list(self._waits(view)),
            last_decision=Joined("; ", *told[:3], "…" if told[3:] else None) if told else None,
            rejected=[it.notice for it in self.rejected],
            without_order_book=[name for name, book in books if not book or name in unread],
        )

    def preview_from(self, present: "Campaign") -> Preview:
        """Return what the decisions of this dry run would do to the present campaign."""
        before, outcome = present.replay.position.standings, self.outcome or self.replay
        renamed = describe.renames(present.ledger.past, self.ledger.past)
        moves = describe.standing_changes(before, outcome.position.standings, renamed)
        return Preview(self.remarks, moves, outcome.transcript.held_back, self.preview_digest)

    @property
    def language(self) -> Language:
        return self.ledger.language

    @property
    def next_sync_at(self) -> datetime | None:
        """When the clock next needs a sync."""
        return Clock(self.ledger, self.replay, self.parsed, self.now).next_sync_at()

    @cached_property
    def narration(self) -> Narration:
        return Narration(self.ledger, self.replay, self.parsed, self.now)

    @cached_property
    def _discord_ids(self) -> dict[str, str]:
        return {name_of(it): id for it in self.ledger.entrants if (id := id_in(discord_of(it)))}

    def _progress(self) -> Wording:
        ledger, state = self.ledger, self.replay.state
        if state.finished and self.replay.transcript.disputes:
            return _("All games are played, but a result is disputed. There is no winner yet.")
        if state.finished:
            return _("The campaign is over. Won by: {winners}.", winners=list(state.winners))
        round = describe.round_title(ledger, state.present_round)
        last = ledger.settings[ledger.game.last_round]
        return _("{round} of {last}", round=round, last=last) if last else round

    def _waits(self, view: View) -> Iterator[Wait]:
        ledger, transcript = self.ledger, self.replay.transcript
        closable = {open.slot for open in transcript.awaited if open.can_be_closed}
        postponable = {(slot.round, slot.player) for slot in transcript.postponable}
        groups: dict[Hashable, list[QuestionView]] = {}
        for asked in sorted(view.awaited, key=lambda it: (it.is_postponed, it.since or view.now)):
            slot, against = asked.question.slot, asked.question.against
            groups.setdefault((*slot[:2], frozenset([slot.player, against])), []).append(asked)
        for group in groups.values():
            slot, against = group[0].question.slot, group[0].question.against
            step = ledger.game.steps[slot.step].title
            title = describe.battle_title(ledger, slot, against) if against else None
            yield Wait(
                Joined(": ", title, step) if title else group[0].step,
                slot.round,
                group,
                ledger.game.form_of[slot.step].closed_by if slot in closable else None,
                (slot.round, slot.player) in postponable,
            )
