"""What `adopt` keeps of this computer's campaign file, beside the Log of the book.

Another computer may have given a number to somebody else, so what is private stays only with a
player who has the same number and the same name in both.
"""

from msgspec.structs import replace

from rules.slots import Origin, Slot
from sheets_sync.base.text import fold
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.journal.links import handed_on
from sheets_sync.journal.snapshots import SHARED_BOOK

# These are about the former Log, or are made anew from what they add up to. The rest are kept.
NOT_KEPT = (
    records.SecretDrawn,
    records.Located,
    records.Published,
    records.RoundEnded,
    records.LastChange,
    records.Dated,
    records.Sealed,
    records.OpponentMeant,
    records.OrderBook,
    records.OrderBookWithdrawn,
)


def same_players(own: Ledger, adopted: Ledger) -> set[int]:
    known = _known_players(own, adopted)
    return {player for player in known if fold(own.names[player]) == fold(adopted.names[player])}


def earlier_logs(own: Ledger, adopted: Ledger) -> list[records.Line]:
    """Return the Logs from before the start, which an old copy of the book may still show."""
    public = [line for line in own.journal if line.record.is_public]
    is_earlier = not own.started and own.revision not in adopted.revisions
    return public if is_earlier else public[: -len(own.log)]


def carry_over(own: Ledger, adopted: Ledger) -> dict[str, bytes]:
    """Add to the adopted ledger what only `own` holds. Return the stored values that change."""
    same, known = same_players(own, adopted), {0, *_known_players(own, adopted)}
    adopted.inbox = own.inbox.of_players(own.game, same)
    adopted.add(*_private_records(own, same))
    # An answer against somebody whom the Log does not have is set aside, as for a stand-in.
    for slot, page in adopted.inbox.answers(own.game).items():
        if page.against not in known and slot not in adopted.settled:
            adopted.add(records.SetAside(page.number))
    for slot, row in own.opponents_meant.items():
        if slot.player in same:
            adopted.add(row if max(row.against, 0) in known else replace(row, against=slot.player))
    for slot, it in own.settled.items():
        is_answer = it.sealed and it.origin is not Origin.DEFAULT  # a close is not on the Log
        is_kept = slot.player in same and it.against in known
        if is_answer and is_kept and slot not in adopted.settled:
            adopted.settle({slot: it})
    news = _only_on(adopted, own)
    withdrawn = {record.player for record in news if isinstance(record, records.Uninvited)}
    adopted.add_snapshot(*own.snapshots.get(SHARED_BOOK, {}).values())
    for player in sorted((same - withdrawn) & own.order_book_of.keys()):
        book, lost = own.order_book_of[player], own.lost_order_books.get(player)
        adopted.add(records.OrderBook(adopted.names[player], book, lost))
        adopted.add_snapshot(*own.snapshots_of(player).values())
    return handed_on(own.id, {player: player for player in same})


def left_behind(own: Ledger, adopted: Ledger) -> list[Slot]:
    """Return the slots whose answers are in no book, and will not count under the adopted Log."""
    same, known = same_players(own, adopted), {0, *_known_players(own, adopted)}
    held = {slot: (it, 0) for slot, it in own.withdrawn_answers.items()}
    held |= {slot: (it.answer, it.against) for slot, it in own.inbox.answers(own.game).items()}
    return [
        slot
        for slot, (answer, against) in held.items()
        if (settled := adopted.settled.get(slot)) is None or settled != own.settled.get(slot)
        if answer and not (settled and settled.answer == answer)
        if settled or slot.player not in same or against not in known
    ]


def _known_players(own: Ledger, adopted: Ledger) -> set[int]:
    """Return the numbers that mean the same person on both Logs, who may have been renamed."""
    news = *_only_on(adopted, own), *_only_on(own, adopted)
    replaced = {record.player for record in news if isinstance(record, records.Replaced)}
    playing = own.names.playing.items() if own.game is adopted.game else ()
    return {n for n, name in playing if adopted.names.number(name) == n} - replaced


def _only_on(ledger: Ledger, other: Ledger) -> list[records.Record]:
    return [line.record for line in ledger.log if line.check not in other.revisions]


def _private_records(own: Ledger, players: set[int]) -> list[records.Record]:
    """Return the private records to keep: those about nobody, or about these very people."""
    kept: list[tuple[int, records.Record]] = []
    for record, _text, _check in own.journal:
        if isinstance(record, records.Replaced):
            kept = [it for it in kept if it[0] != record.player]
        elif not (record.is_public or isinstance(record, NOT_KEPT)):
            kept.append((slot.player if (slot := getattr(record, "slot", None)) else 0, record))
    return [record for player, record in kept if not player or player in players]
