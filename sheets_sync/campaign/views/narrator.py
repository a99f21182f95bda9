"""A replay in sentences, each with its cell and its audience: faults, disputes and questions."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from rules.slots import EVERY, Answer, Entry, Slot
from rules.transcript import Dispute, Event, Finding, OpenQuestion, Status
from sheets_sync.base.problems import Place, Problem
from sheets_sync.campaign import describe
from sheets_sync.campaign.clock import Clock, key_of
from sheets_sync.campaign.gm.changes import changes_of
from sheets_sync.campaign.views.log import log_lines
from sheets_sync.campaign.views.news import Recent, news, opponents_report, receipts
from sheets_sync.campaign.views.view import LEAGUE, Disputed, LogLine, QuestionView, Version
from sheets_sync.forms import words
from sheets_sync.forms.common import DICE_SEED, LINKS_ONLY
from sheets_sync.forms.deadlines import Late
from sheets_sync.forms.form import Closing
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.forms.rows import NO_COLUMN
from sheets_sync.games.game import Replay
from sheets_sync.games.prompt import Prompt
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Phrase, Showable, Wording, _

SENT_AHEAD = _(
    "It was sent from the player's page, and is changed or taken back there. The GM has that "
    "page's link too."
)
IN_HIS_BOOK = _("Type it in your order book.")
ON_HIS_PAGE = _("Answer on your page.")
NO_TAB = _("Answer on your page, or ask the GM for an order book.")
IF_LATE: dict[tuple[Closing | None, Late], Phrase] = {
    ("orders", Late.CLOSE): _("An order that is missing at its deadline gets the default."),
    ("results", Late.CLOSE): _("A battle that is not reported by its deadline is closed."),
    ("results", Late.POSTPONE): _("A battle that is not reported by its deadline is postponed."),
}


def place_in_force(ledger: Ledger, parsed: ParsedInput, slot: Slot, column: str) -> Place | None:
    """Return the cell of a settled slot. A numbered row is looked for: it may have moved."""
    if identity := ledger.game.steps[slot.step].identity:
        wanted = identity(ledger.settled[slot].answer[0])
        rows = parsed.answers.items()
        same = (s for s, answer in rows if s.step == slot.step and identity(answer[0]) == wanted)
        slot = next(same, slot._replace(nth=-1))
    return parsed.place(slot, column)


class Narration:
    """A Narration is all that there is to say, before it is filtered for an audience."""

    def __init__(self, ledger: Ledger, replay: Replay, parsed: ParsedInput, now: datetime) -> None:
        transcript = replay.transcript
        self.ledger, self.parsed, self.game, self._now = ledger, parsed, ledger.game, now
        self._transcript, self._submissions = transcript, transcript.submissions
        self._live = transcript.used | {open.slot for open in transcript.questions}
        ahead = {open.slot for open in transcript.questions if open.question.is_ahead}
        self._sent_ahead = ahead.intersection(self._submissions.from_pages)
        self.clock, self.recent = Clock(ledger, replay, parsed, now), Recent(ledger, replay)

        changes = changes_of(ledger, transcript.edits, parsed)
        edits = (edit for it in changes if it.digest not in ledger.rejected for edit in it.edits)
        self.waiting = {edit.slot: edit.new.answer for edit in edits}  # for the GM to accept
        # A dispute is over once the two agree, though a settled report changes only by the GM.
        # It is back if he rejects that.
        ended = [it for it in transcript.disputes if {*it.ended_by} & self.waiting.keys()]
        self.disputed = {slot for dispute in transcript.disputes for slot in dispute.slots}
        self.agreed = {slot for dispute in ended for slot in dispute.slots}

        over = [dispute.finding for dispute in ended]
        findings = (it for it in transcript.problems if self._can_be_mended(it) and it not in over)
        problems = [*parsed.problems, *map(self._problem, findings)]
        self.problems = list({(it.code, str(it)): it for it in problems}.values())
        self.notices = [*parsed.notices, *self._notices(), *map(self._agreement, ended)]
        self.intelligence = list(self._intelligence())
        self.disputes = [self._disputed(it) for it in transcript.disputes if it not in ended]
        self.news = list(news(ledger, replay, self.recent))
        self.receipts = list(receipts(ledger, replay))
        self.questions = list(map(self._question, transcript.questions))

    @cached_property
    def log(self) -> list[LogLine]:
        return list(log_lines(self.ledger, self._transcript))

    def _question(self, open: OpenQuestion) -> QuestionView:
        """Return an open question's prompt, filled in for its player, and its deadline."""
        ledger, parsed, clock = self.ledger, self.parsed, self.clock
        game, question, slot = ledger.game, open.question, open.slot
        form, timetable = game.form_of[slot.step], ledger.timetable
        name = ledger.names[slot.player] if slot.player else None
        opponent = ledger.names[question.against] if question.against else None
        is_private = slot.player in parsed.order_book_owners
        columns = parsed.columns_for(slot.player, form)
        elsewhere = NO_TAB if form.by_players and columns is None else None
        if is_private or (slot.player and ledger.settings[LINKS_ONLY]):
            elsewhere = IN_HIS_BOOK if is_private else ON_HIS_PAGE
        round = describe.round_title(ledger, slot.round)
        row = Joined(", ", round, None if is_private else name)  # his book has no Player column
        facts: dict[str, Showable] = {"round": round, "row": row, **game.tab_names}

        def filled(*lines: Wording | None) -> list[Wording]:
            return [
                line.fill(facts) if isinstance(line, Phrase) else line for line in lines if line
            ]

        prompt, report = game.prompt(question), opponents_report(ledger, open)
        if not set(prompt.columns_needed) <= (columns or set()):
            prompt = Prompt(prompt.headline)
        is_awaited = open.status is Status.AWAITED
        if is_awaited and slot in self.disputed:
            # He has played and reported, and the dispute shows both versions.
            settle = _("settle the dispute with {opponent}.", opponent=opponent)
            accept = _("ask the GM to accept the result that you have agreed on.")
            prompt, report = Prompt(accept if slot in self.agreed else settle), None
        task: Wording = _("{round}: {what}", round=round, what=prompt.headline)
        if prompt.typing and (is_private or not elsewhere):
            task = Joined("\n", prompt.headline, prompt.typing.fill(facts))
        results = next(form for form in game.player_forms if form.closed_by == "results")
        takes_full = set(game.full_report) <= (parsed.columns_for(slot.player, results) or set())
        in_full = prompt.how_in_full if takes_full else ()
        hint = self._hint(open) if is_awaited and slot not in parsed.withdrawn else None
        since, timing = timetable.asked.get(key_of(open)), timetable.timings.get(key_of(open))
        terms = clock.terms_of(open)
        if_late = IF_LATE.get((form.closed_by, terms.late)) if timing and terms else None
        return QuestionView(
            question=question,
            status=open.status,
            player=name,
            tab=form.tab,
            step=describe.slot_title(ledger, Slot(slot.round, slot.step)),
            task=task,
            advice=filled(report, *prompt.book_advice, *prompt.advice),
            how=filled(*prompt.rules, *prompt.how, *in_full, *prompt.how_else, if_late),
            hint=hint._replace(audience=slot.player) if hint and is_private else hint,
            elsewhere=elsewhere,
            is_postponed=open.is_postponed,
            since=clock.local(since) if since else None,
            due=clock.local(timing.due) if timing else None,
            is_overdue=bool(timing and timing.due <= self._now),
            reminded=timing.reminded if timing else None,
            opponent=opponent,
        )

    def _hint(self, open: OpenQuestion) -> Problem | None:
        """Point to the empty cell in a row that he has begun, or to one prefilled for him."""
        parsed, slot, form = self.parsed, open.slot, self.game.form_of[open.slot.step]
        if open.blank_cell:
            source, fault, _other = open.blank_cell
            heading = form.column[fault.column].word
            message = _("still empty: {heading}.", heading=heading)
            if not parsed.has_column(source, fault.column):
                message = NO_COLUMN.fill(name=heading)
            return Problem("blank", message, parsed.place(source, fault.column, fault.entry))
        begun = parsed.place(slot) or parsed.bad_rows.may_be_for(slot)
        if not begun and (spare := parsed.spare_rows.get((form, slot.round, slot.player))):
            return Problem("spare-row", _("your row is ready."), spare.place())
        if not begun and (free := parsed.free_rows.get((form, slot.player))):
            return Problem("spare-row", _("this row is empty."), free.place("round"))
        return None

    def _can_be_mended(self, finding: Finding) -> bool:
        """Return False for an answer in no book that has lost its question: nobody can clear it."""
        slot = finding.slot
        is_in_no_book = self._submissions.at(slot).is_from_page or slot in self.parsed.withdrawn
        return not is_in_no_book or slot in self._live or slot.round == EVERY

    def _problem(self, finding: Finding) -> Problem:
        slot, fault, other = finding
        beside = other and (
            self._place(other, fault.other_column or fault.column) or self._title(other)
        )
        message = describe.fault_text(self.ledger, fault, other=beside)
        place = self._place(slot, fault.column, fault.entry)
        if place is None:
            message = Joined(": ", self._title(slot), message)
        if slot in self._sent_ahead:
            message = Joined(" ", message, SENT_AHEAD)
        concerns = slot.player, other.player if other else LEAGUE
        return Problem(fault.code, message, place, self._audience(slot), concerns)

    def _disputed(self, dispute: Dispute) -> Disputed:
        names, (first, second) = self.ledger.names, dispute.slots
        versions = [self._version(slot, answer) for slot, answer in dispute.versions.items()]
        ending = _("Unless you agree, the GM chooses a version.")
        if len(versions) == 1:  # nobody contradicts it
            ending = _("The GM can make it count.")
        return Disputed(
            first.round,
            dispute.slots,
            [names[first.player], names[second.player]],
            describe.battle_title(self.ledger, first, second.player),
            versions,
            Joined(" ", self._meanwhile(dispute), ending.with_cure(_("Use --uphold."))),
            self._problem(dispute.finding),
        )

    def _version(self, slot: Slot, answer: Answer) -> Version:
        text = describe.answer_text(self.ledger, slot, answer)
        if slot in self.waiting:
            new = describe.answer_text(self.ledger, slot, self.waiting[slot])
            text = _("{old}. A correction waits for the GM: {new}", old=text, new=new)
        return Version(self.ledger.names[slot.player], text, self.parsed.place(slot))

    def _agreement(self, dispute: Dispute) -> Problem:
        first, second = dispute.slots
        message = _(
            "{battle}: both reports now agree, so the dispute is over. What they say counts once "
            "the GM accepts the change.",
            battle=describe.battle_title(self.ledger, first, second.player),
        )
        told = Joined(" ", message, self._meanwhile(dispute))
        return Problem("reports-agree", told, concerns=(first.player, second.player))

    def _meanwhile(self, dispute: Dispute) -> Wording | None:
        """Return which version counts."""
        if dispute.counting:
            player = self.ledger.names[dispute.counting]
            if any(slot.player == dispute.counting for slot in self.waiting.keys() & dispute.slots):
                return _("Meanwhile the first report of {player} counts.", player=player)
            return _("Meanwhile the report of {player} counts.", player=player)
        are_reports = dispute.versions.keys() == {*dispute.slots}
        return _("Meanwhile neither report counts.") if are_reports else None

    def _notices(self) -> Iterator[Problem]:
        for finding in filter(self._can_be_mended, self._transcript.notices):
            if finding.fault.pardonable:
                message = _(
                    "{what} stands, since that game has been played, though it would not be legal "
                    "now: {fault}",
                    what=self._title(finding.slot),
                    fault=describe.fault_text(self.ledger, finding.fault),
                )
                yield Problem("order-stands", message, concerns=(finding.slot.player,))
            else:
                yield self._problem(finding)
        for slot in self._set_aside():
            message = _(
                "Set aside, since the battle that it was for has changed: {what}. If it holds for "
                "the new one, type it once more in another row.",
                what=self._title(slot),
            )
            yield Problem("set-aside", message, None, self._audience(slot), (slot.player,))
        for slot, round in self.ledger.overwritten.items():
            if max(slot.round, round) >= self.recent.since:
                message = _(
                    "{what} was changed in this book after a sync had seen it. If {player} did "
                    "not do that, tell the GM.",
                    what=self._title(slot),
                    player=self.ledger.names[slot.player],
                )
                place = self.parsed.place(slot)
                yield Problem("order-replaced", message, place, concerns=(slot.player,))
        if self.ledger.settings[DICE_SEED]:
            message = _(
                "The dice are public: with a seed on {setup}, anybody can work them out ahead.",
                setup=words.SETUP,
            )
            yield Problem("dice-seed", message)

    def _set_aside(self) -> list[Slot]:
        """Return the answers that no longer fit, while their players have yet to give others."""
        transcript = self._transcript
        awaited = {open.slot for open in transcript.awaited}
        busy, used = {(slot.round, slot.player) for slot in awaited}, transcript.used
        unused = (
            slot
            for slot, it in sorted(self._submissions.by_slot.items())
            if slot not in used and not it.is_for(transcript.opponent_for(slot))
            if (slot.round, slot.player) in busy or slot.round > self.recent.since
        )
        return list(dict.fromkeys([*filter(awaited.__contains__, transcript.set_aside), *unused]))

    def _intelligence(self) -> Iterator[Problem]:
        """Yield what scouts have learnt (F15), for the winner alone if the order was private."""
        owners, inbox = self.parsed.order_book_owners, self.ledger.inbox
        for event in (event for event in self._transcript.events if event.audience):
            found = describe.event_text(self.ledger, event)
            if event.audience not in owners and not self._is_of_private_order(event):
                yield Problem("intelligence", found, concerns=(event.audience,))
                continue
            yield Problem("intelligence", found, audience=event.audience)
            if not (event.audience in owners or inbox.has_answer_of(self.game, event.audience)):
                message = _(
                    "{player}: your scouts have news, which only your page or an order book can "
                    "show. Ask the GM for your link, or for an order book.",
                    player=self.ledger.names[event.audience],
                )
                yield Problem("intelligence", message)

    def _is_of_private_order(self, event: Event) -> bool:
        """Whether the event tells of an order that was given in an order book or on a page.

        A row typed since, by anybody, does not make an order public that was sealed from a page.
        """
        private = self.ledger.inbox.slots(self.game) | self.ledger.withdrawn.keys()
        return not self.parsed.order_book_owners.isdisjoint(event.about) or any(
            not private.isdisjoint([slot, slot._replace(round=EVERY)])
            for slot, settled in self.ledger.settled.items()
            if settled.sealed and slot.player in event.about
        )

    def _audience(self, slot: Slot) -> int:
        form = self.game.form_of.get(slot.step)
        secret = form and form.is_secret and self._submissions.is_private(slot)
        return slot.player if secret else LEAGUE

    def _place(self, slot: Slot, column: str, entry: Entry | None = None) -> Place | None:
        if self.game.steps[slot.step].identity:
            return place_in_force(self.ledger, self.parsed, slot, column)
        return self.parsed.place(slot, column, entry)

    def _title(self, slot: Slot) -> Wording:
        return describe.slot_title(self.ledger, slot)
