"""Merging the books' rows and the pages' answers into one submission for each slot (W4)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from rules.slots import Slot
from rules.submissions import BadRows, Submission, Submissions
from rules.transcript import Transcript
from sheets_sync.base.home import digest
from sheets_sync.base.problems import Problem
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.changes import Change
from sheets_sync.campaign.gm.review import Review
from sheets_sync.campaign.play.opponents import row_digest
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _

NOT_READ = _("this row does not count, since {setting} is on. Answer on your page, and clear it.")
HELD = _(
    "{what}: a row was typed after the order from the player's page, and anybody can type in the "
    "shared book. So the reveal waits until he sends his order from his page again, or the row is "
    "cleared, or the GM decides."
)
TO_DECIDE = _(
    "{what}: accept this row if the player typed it himself. If you reject it, or close orders, "
    "the order from his page counts."
)


class Precedence:
    """Precedence decides whether a row or a page's answer counts: the later, as a rule."""

    def __init__(
        self, ledger: Ledger, parsed: ParsedInput, rows: Mapping[Slot, Submission], review: Review
    ) -> None:
        self._ledger, self._parsed, inbox = ledger, parsed, ledger.inbox
        self._rows = dict(rows)  # those that count
        self._pages = {  # and the pages' answers that do
            slot: page
            for slot, page in inbox.answers(ledger.game).items()
            if page.answer and slot.player in ledger.names.playing
        }
        self._overriding: set[Slot] = set()  # those of them to which a row gives way
        self._held: dict[Slot, Slot] = {}  # and those that a row holds up, with that row
        self._is_links_only = ledger.settings[LINKS_ONLY]

        self._update_overridden()
        rivals = {rival: slot for slot in self._pages if (rival := self._row_for(slot))}
        barred = {row for row in rows if self._is_barred(row.step, row.player)} - parsed.withdrawn
        for row in sorted(barred | rivals.keys()):
            self._weigh(row, rivals.get(row, row), is_barred=row in barred)
        self._put_held_orders_to(review)
        if inbox.latest > inbox.taken:
            ledger.add(records.InboxRead(inbox.latest))
        dropped = rows.keys() - self._rows.keys() | set(self._held.values())
        self.parsed = self._without_barred_rows(parsed.without(dropped))

    @property
    def submissions(self) -> Submissions:
        by_slot = {slot: it for slot, it in self._rows.items() if slot not in self._held.values()}
        for slot, page in self._pages.items():
            by_slot[slot] = Submission(
                page.answer,
                page.against,
                is_from_page=True,
                overrides_row=slot in self._overriding or slot in self._held,
                is_held=slot in self._held,
                is_renewed=True,
            )
        return self.parsed.submissions(by_slot)

    def changes(self) -> list[Change]:
        """Return a change for each row that holds up an order. It tells the content of neither."""
        return [self._change(slot) for slot in self._held_orders]

    def notices(self) -> Iterator[Problem]:
        for slot in self._held_orders:
            message = HELD.fill(what=describe.slot_title(self._ledger, slot))
            yield Problem("order-held", message, concerns=(slot.player,))

    def release(self, orders: Iterable[Slot]) -> set[Slot]:
        """Let these held orders from pages count after all. Return the slots that are freed."""
        freed = {slot for order in orders for slot in self._held_with(order)}
        for slot in sorted(freed):
            self._page_counts(self._held.pop(slot), slot)
        return freed

    def _update_overridden(self) -> None:
        """Forget each row that gave way and has changed, or its old text would give way again."""
        ledger, bad_rows = self._ledger, self._parsed.bad_rows
        for row, old in list(ledger.inbox.overridden.items()):
            if old and old != self._digest(row) and not bad_rows.may_be_for(row):
                ledger.add(records.Overridden(row, ""))
        # A row that can't be read just now must not pass for a later one when it is back.
        for slot, page in self._pages.items():
            seen = ledger.opponents_meant.get(slot)
            if seen and page.number > ledger.inbox.taken and bad_rows.has_tab_of(slot):
                ledger.add(records.Overridden(slot, seen.digest))

    def _weigh(self, row: Slot, slot: Slot, *, is_barred: bool) -> None:
        """Decide between a row, which may lack its hex, and the page's answer in `slot`."""
        page, inbox = self._pages.get(slot), self._ledger.inbox
        is_later = self._digest(row) != inbox.overridden.get(row) and (
            not page or (page.number <= inbox.taken and not self._only_repeats(row, slot))
        )
        if is_later and slot in self._settled:
            self._row_counts(row, slot, can_only_correct=is_barred)
        elif is_barred:
            self._page_counts(row, slot)
            if slot not in self._settled:
                message = NOT_READ.fill(setting=LINKS_ONLY.word)
                self._parsed.notices.append(Problem("links-only", message, self._parsed.place(row)))
        elif is_later and self._is_outdated(slot, self._pages[slot].against):
            self._row_counts(row, slot)
        elif not is_later or self._is_outdated(slot, self._rows[row].against):
            self._page_counts(row, slot)
        elif self._is_shared_order(slot):
            self._held[slot] = row
        else:
            self._row_counts(row, slot)

    def _put_held_orders_to(self, review: Review) -> None:
        for order in self._held_orders:
            change = self._change(order)
            if review.consider([change]):
                for slot in self._held_with(order):
                    self._row_counts(self._held.pop(slot), slot)
            elif change.digest in self._ledger.rejected:
                self.release([order])
        # A scenario or a role without its order holds nothing up.
        with_an_order = {slot for order in self._held_orders for slot in self._held_with(order)}
        for slot in sorted(self._held.keys() - with_an_order):
            self._row_counts(self._held.pop(slot), slot)

    def _row_counts(self, row: Slot, slot: Slot, *, can_only_correct: bool = False) -> None:
        if row in self._rows:
            self._rows[row] = self._rows[row]._replace(can_only_correct=can_only_correct)
        pages = (self._pages.pop(part, None) for part in self._with_parts(slot))
        self._ledger.add(*(records.Superseded(page.number) for page in pages if page))

    def _page_counts(self, row: Slot, slot: Slot) -> None:
        if (seen := self._digest(row)) != self._ledger.inbox.overridden.get(row):
            self._ledger.add(records.Overridden(row, seen))
        for part in self._with_parts(row):
            self._rows.pop(part, None)
        self._overriding.add(slot)

    @property
    def _held_orders(self) -> list[Slot]:
        form_of = self._ledger.game.form_of
        return [slot for slot in self._held if form_of[slot.step].leads_its_row(slot.step)]

    def _held_with(self, order: Slot) -> list[Slot]:
        """Return a held order, with any scenario or role that the same row holds."""
        alike = (slot for slot in self._held if slot.subject == order.subject)
        return [slot for slot in alike if self._ledger.game.share_a_row(order, slot)]

    def _change(self, order: Slot) -> Change:
        row = self._held[order]
        content = digest(f"{tuple(row)} {self._digest(row)}")
        message = TO_DECIDE.fill(what=describe.slot_title(self._ledger, order))
        return Change(content, self._parsed.place(row), message, [])

    def _without_barred_rows(self, parsed: ParsedInput) -> ParsedInput:
        """Return the input so that a barred row holds nobody up, even if it is a bad one."""
        bad, is_barred = parsed.bad_rows, self._is_barred
        bad_rows = BadRows(
            {it for it in bad.slots - self._pages.keys() if not is_barred(it.step, it.player)},
            {it for it in bad.unplaced if not is_barred(it.step, it.player)},
            {it for it in bad.tabs if not is_barred(*it)},
        )
        rows = parsed.spare_rows.items()
        spare = {key: row for key, row in rows if row.owner or not self._is_links_only}
        return replace(parsed, bad_rows=bad_rows, spare_rows=spare)

    def _is_outdated(self, slot: Slot, against: int | None) -> bool:
        """Whether an answer is for another opponent than the slot has now."""
        return against not in (None, 0, self._so_far.opponent_for(slot))

    def _is_shared_order(self, slot: Slot) -> bool:
        is_private = slot.player in self._parsed.order_book_owners or slot in self._parsed.withdrawn
        return self._ledger.game.is_secret(slot) and not is_private

    def _only_repeats(self, row: Slot, slot: Slot) -> bool:
        """Whether a row says what is settled, as after `restore`, while the page edits that."""
        settled = self._ledger.settled.get(slot)
        if not settled or settled.sealed or not settled.origin.is_typed:
            return False
        return self._parsed.answers[row] == settled.answer != self._pages[slot].answer

    def _is_barred(self, step: str, player: int | None) -> bool:
        """Whether Links only keeps the shared book from answering this step for this player."""
        has_book = player in self._parsed.order_book_owners
        return self._is_links_only and step in self._ledger.game.player_steps and not has_book

    def _row_for(self, slot: Slot) -> Slot | None:
        """Return the row that answers a slot. It may leave out the hex of a player's only fight."""
        rows, bare = self._parsed.answers, slot.without_subject
        if slot in rows:
            return slot
        return bare if bare in rows and self._questions_alike[bare] <= 1 else None

    def _with_parts(self, row: Slot) -> list[Slot]:
        steps = self._ledger.game.form_of[row.step].steps
        return [row, *(row._replace(step=step.name) for step in steps if step.part_of == row.step)]

    def _digest(self, row: Slot) -> str:
        answers, parts = self._parsed.answers, self._with_parts(row)
        return "".join(row_digest(self._ledger, slot, answers.get(slot, ())) for slot in parts)

    @cached_property
    def _so_far(self) -> Transcript:
        """A replay with the GM's rows too, since pairs that he sets by hand may be unsettled."""
        game, rows = self._ledger.game, self._rows.items()
        by_gm = {slot: it for slot, it in rows if slot.step not in game.player_steps}
        return game.replay(self._ledger.past, Submissions(by_gm)).transcript

    @cached_property
    def _settled(self) -> set[Slot]:
        """The settled slots that no correction has opened again, with and without their hexes."""
        slots = self._ledger.settled.keys() - {open.slot for open in self._so_far.questions}
        return slots | {slot.without_subject for slot in slots}

    @cached_property
    def _questions_alike(self) -> Counter[Slot]:
        return Counter(slot.without_subject for slot in self._so_far.asked)
