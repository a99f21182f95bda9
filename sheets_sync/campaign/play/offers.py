"""The offer: one notice that lists the features typed into an older campaign's books.

The GM decides it like a change, but --accept-changes passes it over. Each feature of a rejected
offer is recorded by itself, so that the next offer lists only what has been typed since.
"""

from collections.abc import Iterable, Iterator, Sequence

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
from sheets_sync.locale import Joined, _

HOW_TO_DECIDE = _(
    "All of this is newer than the campaign, so it is ignored until the GM accepts it. Rename "
    "first whatever is somebody's own note."
).with_cure(_("Then sync with --accept {id}. To leave it all ignored: --reject {id}"))


def offers(ledger: Ledger, features: Iterable[Change | Problem]) -> list[Change]:
    """Return the offer that waits, and each rejected one, which can be accepted after all."""
    groups: dict[str | None, list[Change]] = {}  # by rejected offer; None for the one that waits
    for part in features:
        if isinstance(part, Change):
            groups.setdefault(ledger.rejected.get(part.digest), []).append(part)
    found = []
    for first, *others in groups.values():
        edits = [edit for part in (first, *others) for edit in part.edits]
        message = Joined(" ", first.message, *(Joined(": ", it.place, it.message) for it in others))
        digests = [part.digest for part in (first, *others)]
        found.append(Change(edits_digest(ledger, edits), first.place, message, edits, digests))
    return found


def offer_notices(ledger: Ledger, found: Sequence[Change | Problem]) -> Iterator[Problem]:
    yield from (it for it in found if isinstance(it, Problem))
    for offer in offers(ledger, found):
        if offer.parts[0] not in ledger.rejected:
            # The warnings cost two replays, and columns alone alter no settled answer.
            has_setting = any(slot.step == SETTING for slot in offer.answers)
            warnings = Effects(ledger, offer.answers).warnings({}) if has_setting else []
            message = Joined(" ", offer.message, *warnings, HOW_TO_DECIDE.fill({"id": offer.id}))
            yield Problem("offer", message, offer.place, id=offer.id)


def typed_features(
    ledger: Ledger, shared: BookRows, order_books: OrderBookRows
) -> Iterator[Change | Problem]:
    """Yield each ignored feature that the books have, or a notice if its value can't be read."""
    books: dict[str | None, BookRows] = {None: shared}
    for player, location in ledger.order_book_of.items():
        if isinstance(book := order_books.get(location or ""), BookRows):
            books[ledger.names[player]] = book
    for feature in ledger.unaccepted(ledger.game):
        form, part = feature
        if isinstance(part, Setting):
            rows = (row for row in rows_of(part, shared.rows(form)) if "value" in row.cells)
            yield from (_setting(ledger, feature, part, row) for row in rows)
        elif place := next(_headings(feature, books), None):
            message = _("the column {name}. {meaning}", name=part.word, meaning=part.meaning)
            edits = [feature.acceptance]
            yield Change(edits_digest(ledger, edits), place, message, edits)


def _headings(feature: Feature, books: dict[str | None, BookRows]) -> Iterator[Place]:
    for owner, book in books.items():
        for tab in book.tabs.get(feature.form, ()):
            if place := tab.headings.get(feature.part.key):
                yield place._replace(owner=owner)


def _setting(
    ledger: Ledger, feature: Feature, setting: Setting[Fact], row: TypedRow
) -> Change | Problem:
    slot, place = setting.slot, row.source.place("value")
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
    edits = [feature.acceptance, Edit(slot, slot, ledger.answer_in_force(slot), Settled(answer))]
    return Change(edits_digest(ledger, edits), place, message, edits)
