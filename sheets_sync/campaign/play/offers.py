"""Offering the GM the features that have been typed into an older campaign's books.

An offer is decided like a change, but only by its id, and it waits as a mere notice.
"""

from collections.abc import Iterator

from rules.slots import Fact, Settled
from rules.transcript import Edit
from sheets_sync.base.problems import Place, Problem
from sheets_sync.campaign import describe
from sheets_sync.campaign.gm.changes import Change, offer_of
from sheets_sync.campaign.gm.effects import Effects
from sheets_sync.campaign.play.answers import OrderBookRows
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.forms.features import IN_USE, Feature
from sheets_sync.forms.form import Setting, SettingEntry
from sheets_sync.forms.kinds import Unreadable
from sheets_sync.forms.rows import BookRows, TypedRow
from sheets_sync.forms.setup_reader import rows_of
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Wording, _

HOW_TO_DECIDE = _(
    "It is newer than this campaign, so it is ignored until the GM accepts it."
).with_cure(
    _("To do so, sync with --accept {id}. If it is somebody's own note: --reject {id}"),
    on_a_page=_("If it is somebody's own note, he can reject it."),
)


class Offers:
    def __init__(self, ledger: Ledger, shared: BookRows, order_books: OrderBookRows) -> None:
        self._ledger, self._shared, self._order_books = ledger, shared, order_books

    def changes(self) -> list[Change]:
        """The rejected ones too, which can be accepted after all."""
        return [found for found in self._found() if isinstance(found, Change)]

    def notices(self) -> Iterator[Problem]:
        for found in self._found():
            if isinstance(found, Problem):
                yield found
            elif found.digest not in self._ledger.rejected:
                advice = HOW_TO_DECIDE.fill({"id": found.id})
                message = Joined(" ", found.message, *self._warnings(found), advice)
                yield Problem("offer", message, found.place, id=found.id)

    def _warnings(self, offer: Change) -> list[Wording]:
        """They cost two replays, and a column alone alters no settled answer."""
        return Effects(self._ledger, offer.answers).warnings() if len(offer.edits) > 1 else []

    def _found(self) -> Iterator[Change | Problem]:
        for feature in self._ledger.unaccepted(self._ledger.game):
            form, part = feature
            if isinstance(part, Setting):
                rows = rows_of(part, self._shared.rows(form))
                yield from (self._setting(feature, part, r) for r in rows if "value" in r.cells)
            elif place := next(self._headings(feature), None):
                message = _("the column {name}. {meaning}", name=part.word, meaning=part.meaning)
                yield offer_of(self._ledger, [_use(feature)], place, message)

    def _headings(self, feature: Feature) -> Iterator[Place]:
        books: dict[str | None, BookRows] = {None: self._shared}
        for player, location in self._ledger.order_book_of.items():
            if isinstance(book := self._order_books.get(location or ""), BookRows):
                books[self._ledger.names[player]] = book
        for owner, book in books.items():
            for tab in book.tabs.get(feature.form, ()):
                if place := tab.headings.get(feature.part.key):
                    yield place._replace(owner=owner)

    def _setting(self, feature: Feature, setting: Setting[Fact], row: TypedRow) -> Change | Problem:
        ledger, slot, place = self._ledger, setting.slot, row.source.place("value")
        try:
            answer = (SettingEntry(setting.kind.read(row.cells["value"], NO_CONTEXT)),)
        except Unreadable as error:
            message = _(
                "this row is ignored. To use the setting {name}, which is newer than this "
                "campaign, mend its value: {fault} If it is somebody's own note, move "
                "it out of this table.",
                name=setting.word,
                fault=error.message,
            )
            return Problem("ignored-setting", message, place)
        message = _(
            "the setting {name}: {value}. {meaning}",
            name=setting.word,
            value=describe.answer_text(ledger, slot, answer),
            meaning=setting.note,
        )
        value = Edit(slot, slot, ledger.answer_in_force(slot), Settled(answer))
        return offer_of(ledger, [_use(feature), value], place, message)


def _use(feature: Feature) -> Edit:
    return Edit(feature.slot, feature.slot, (), IN_USE)
