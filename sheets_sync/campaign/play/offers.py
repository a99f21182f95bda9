"""The offer: one notice that lists the features typed into an older campaign's books.

The GM decides it like a change, but --accept-changes passes it over. Each feature of a rejected
offer is recorded by itself, so that the next offer lists only what has been typed since.
"""

from collections.abc import Iterator

from rules.slots import SETTING, Fact, Settled
from rules.transcript import Edit
from sheets_sync.base.problems import Place, Problem
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.changes import Change, edits_digest
from sheets_sync.campaign.gm.effects import Effects
from sheets_sync.campaign.play.books import OrderBookRows
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.features import Feature
from sheets_sync.forms.form import Setting, SettingEntry
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.forms.rows import BookRows, TypedRow
from sheets_sync.forms.setup_reader import rows_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _

HOW_TO_DECIDE = _(
    "All of this is newer than the campaign, so it is ignored until the GM accepts it. Rename "
    "first whatever is somebody's own note."
).with_cure(_("Then sync with --accept {id}. To leave it all ignored: --reject {id}"))
IGNORED = _(
    "this row is ignored. To use the setting {name}, which is newer than this campaign, mend its "
    "value: {fault} If it is somebody's own note, move it out of this table."
)


class Offers:
    """The offer that waits, and each rejected one, which can be accepted after all."""

    def __init__(self, ledger: Ledger, shared: BookRows, order_books: OrderBookRows) -> None:
        self._ledger = ledger
        self._parts: dict[str | None, list[Change]] = {}  # by rejected offer; None if it waits
        self._unreadable: list[Problem] = []
        books: dict[str | None, BookRows] = {None: shared}
        for player, location in ledger.order_book_of.items():
            if isinstance(book := order_books.get(location or ""), BookRows):
                books[ledger.names[player]] = book
        for feature in ledger.unaccepted(ledger.game):
            form, part = feature
            if isinstance(part, Setting):
                for row in (it for it in rows_of(part, shared.rows(form)) if "value" in it.cells):
                    self._add_setting(feature, part, row)
            elif place := next(_headings(feature, books), None):
                message = _("the column {name}. {meaning}", name=part.word, meaning=part.meaning)
                self._add(place, message, feature.acceptance)
        self.all = [self._as_one(*parts) for parts in self._parts.values()]
        self.rejected = [offer for offer in self.all if offer.parts[0] in ledger.rejected]

    def notices(self) -> Iterator[Problem]:
        yield from self._unreadable
        for offer in (it for it in self.all if it not in self.rejected):
            # The warnings cost two replays, and columns alone alter no settled answer.
            has_setting = any(slot.step == SETTING for slot in offer.answers)
            warnings = Effects(self._ledger, offer.answers).warnings({}) if has_setting else []
            message = Joined(" ", offer.message, *warnings, HOW_TO_DECIDE.fill(id=offer.id))
            yield Problem("offer", message, offer.place, id=offer.id)

    def _add(self, place: Place, message: Wording, *edits: Edit) -> None:
        part = Change(edits_digest(self._ledger, edits), place, message, edits)
        self._parts.setdefault(self._ledger.rejected.get(part.digest), []).append(part)

    def _add_setting(self, feature: Feature, setting: Setting[Fact], row: TypedRow) -> None:
        ledger, slot, place = self._ledger, setting.slot, row.source.place("value")
        try:
            answer = (SettingEntry(setting.kind.read(row.cells["value"], NO_CONTEXT)),)
        except Unreadable as error:
            message = IGNORED.fill(name=setting.word, fault=error.message)
            self._unreadable.append(Problem("ignored-setting", message, place))
            return
        name, value, note = setting.word, describe.answer_text(ledger, slot, answer), setting.note
        message = _("the setting {name}: {value}. {meaning}", name=name, value=value, meaning=note)
        edit = Edit(slot, slot, ledger.answer_in_force(slot), Settled(answer))
        self._add(place, message, feature.acceptance, edit)

    def _as_one(self, first: Change, *others: Change) -> Change:
        edits = [edit for part in (first, *others) for edit in part.edits]
        message = Joined(" ", first.message, *(Joined(": ", it.place, it.message) for it in others))
        digests = [part.digest for part in (first, *others)]
        return Change(edits_digest(self._ledger, edits), first.place, message, edits, digests)


def _headings(feature: Feature, books: dict[str | None, BookRows]) -> Iterator[Place]:
    for owner, book in books.items():
        for tab in book.tabs.get(feature.form, ()):
            if place := tab.headings.get(feature.part.key):
                yield place._replace(owner=owner)
