"""Which counts, where a page and a row answer the same question.

Until the question is settled, the page's answer does. From then on, whichever came last is the
change that the GM is asked about. What the league is told never depends on whether the two agree.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from rules.slots import Answer, Settled, Slot, Typed
from rules.transcript import Transcript
from sheets_sync.base.problems import Problem
from sheets_sync.campaign.play.unsettled import row_digest
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal import records
from sheets_sync.journal.inbox import PageAnswer
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _

NOT_READ = _("this row does not count, since {setting} is on. Answer on your page, and clear it.")


def take_pages(ledger: Ledger, parsed: ParsedInput) -> Iterator[records.Record]:
    """Put the pages' answers among the typed ones. Yields what the ledger must remember of that."""
    inbox, typed, so_far = ledger.inbox, parsed.typed, _SoFar(ledger, parsed.typed)
    sent = {
        slot: page
        for slot, page in inbox.answers(ledger.game).items()
        if slot.player in ledger.names.playing
    }
    for row, digest in inbox.overridden.items():
        if digest and digest != _digest(row, ledger, typed) and not typed.in_doubt(row):
            yield records.Overridden(row, "")  # so that typing it again is an edit
    barred = _barred(ledger, parsed)
    parsed.from_pages = inbox.slots(ledger.game)
    rivals = {rival: slot for slot in sent if (rival := _row_for(slot, parsed, so_far))}
    dropped = []
    for row in sorted(barred | rivals.keys()):
        slot, digest = rivals.get(row, row), _digest(row, ledger, typed)
        page, is_barred = sent.get(slot), row in barred
        if digest != inbox.overridden.get(row):
            is_latest = not page or page.number <= inbox.taken
            is_news = not _only_repeats(typed.answers[row], ledger.settled.get(slot), page)
            is_free = page and not is_barred and so_far.has_outlived(slot, page)
            if is_latest and is_news and (is_free or so_far.has_settled(slot)):
                if is_barred:
                    typed.corrections.add(row)
                if page:
                    yield records.Superseded(sent.pop(slot).number)
                continue
            yield records.Overridden(row, digest)
        if is_barred and not so_far.has_settled(slot):
            message = NOT_READ.fill({"setting": LINKS_ONLY.word})
            parsed.notices.append(Problem("links-only", message, parsed.place(row)))
        dropped += _with_parts(row, ledger)
        if page:
            parsed.overridden.add(slot)
    _drop(dropped, parsed)
    for slot, (_number, answer, against) in sent.items():
        typed.answers[slot], typed.sent[slot] = answer, against
        typed.disputed.discard(slot)
    if inbox.latest > inbox.taken:
        yield records.Taken(inbox.latest)


class _SoFar:
    """The questions as this sync found them. It costs a replay, which few syncs need."""

    def __init__(self, ledger: Ledger, typed: Typed) -> None:
        self._ledger, self._typed = ledger, typed

    def has_settled(self, slot: Slot) -> bool:
        """And has not opened it again, as a correction may."""
        return slot in self._settled

    def has_outlived(self, slot: Slot, page: PageAnswer) -> bool:
        """Whether the question is now about another opponent than the page's answer."""
        question = self._transcript.asked.get(slot)
        return question is not None and question.against != page.against

    def has_others_like(self, slot: Slot) -> bool:
        return self._alike[slot.without_subject] > 1

    @cached_property
    def _transcript(self) -> Transcript:
        """With the GM's rows, since a pairing of his is settled only with its orders."""
        game, rows = self._ledger.game, self._typed.answers.items()
        by_gm = Typed({slot: answer for slot, answer in rows if slot.step not in game.player_steps})
        return game.replay(self._ledger.past, by_gm).transcript

    @cached_property
    def _settled(self) -> set[Slot]:
        slots = self._ledger.settled.keys() - {open.slot for open in self._transcript.questions}
        return slots | {slot.without_subject for slot in slots}

    @cached_property
    def _alike(self) -> Counter[Slot]:
        return Counter(slot.without_subject for slot in self._transcript.asked)


def _barred(ledger: Ledger, parsed: ParsedInput) -> set[Slot]:
    """With Links only, the players' rows in the shared book. They can hold nobody up either."""
    if not ledger.settings[LINKS_ONLY]:
        return set()
    typed = parsed.typed

    def is_barred(step: str, player: int | None) -> bool:
        return step in ledger.game.player_steps and player not in typed.private

    typed.unseen = {it for it in typed.unseen if not is_barred(*it)}
    typed.doubts = {it for it in typed.doubts if not is_barred(it.step, it.player)}
    typed.disputed = {it for it in typed.disputed if not is_barred(it.step, it.player)}
    parsed.spare_rows = {key: it for key, it in parsed.spare_rows.items() if it.owner}
    return {slot for slot in typed.answers if is_barred(slot.step, slot.player)}


def _row_for(slot: Slot, parsed: ParsedInput, so_far: _SoFar) -> Slot | None:
    """A row may leave out the hex of his only fight."""
    rows, bare = parsed.typed.answers, slot.without_subject
    if slot in rows:
        return slot
    return bare if bare in rows and not so_far.has_others_like(slot) else None


def _only_repeats(row: Answer, settled: Settled | None, page: PageAnswer | None) -> bool:
    """Whether a row says what is settled, as a restored one does, while his page corrects that."""
    if not (page and settled) or settled.sealed or not settled.origin.is_typed:
        return False
    return row == settled.answer != page.answer


def _with_parts(row: Slot, ledger: Ledger) -> list[Slot]:
    steps = ledger.game.form_of[row.step].steps
    return [row, *(row._replace(step=step.name) for step in steps if step.part_of == row.step)]


def _digest(row: Slot, ledger: Ledger, typed: Typed) -> str:
    return "".join(row_digest(ledger, typed, slot) for slot in _with_parts(row, ledger))


def _drop(rows: Iterable[Slot], parsed: ParsedInput) -> None:
    for row in rows:
        for found in parsed.typed.answers, parsed.sources, parsed.copies:
            found.pop(row, None)
