"""The second of a sync's three steps: saving the ledger, with what it must know of the book."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rules.slots import PLAYER, Settled
from sheets_sync.base import disk
from sheets_sync.base.problems import SyncError
from sheets_sync.books.links import is_link
from sheets_sync.campaign.gm.edits import same_people
from sheets_sync.forms.common import LINKS_ONLY
from sheets_sync.journal import file, records
from sheets_sync.journal.adoption import carry_over, earlier_logs, same_players
from sheets_sync.journal.ledger import Ledger, new_secret
from sheets_sync.journal.links import LINKS, handed_on
from sheets_sync.journal.snapshots import Snapshot


def commit(ledger: Ledger, location: str, last_change: records.LastChange | None = None) -> None:
    """Save the ledger. A campaign that has just come to a location takes it over."""
    if last_change and last_change != ledger.to_do_changed:
        ledger.add(last_change)
    if not disk.same_location(ledger.location, location):
        evict(location)
        ledger.add(records.Located(location))
    values = {}
    if former := ledger.predecessor:
        values = file.stored_values(former.id) | handed_on(former.id, same_people(former, ledger))
    unsaved = (line.record for line in ledger.unsaved)
    if replaced := {it.player for it in unsaved if isinstance(it, records.Replaced)}:
        values |= handed_on(ledger.id, {n: n for n in ledger.numbers_used(PLAYER) - replaced})
    file.commit(ledger, values.items())
    if former:
        _leave_without_book(former.id)  # even if its book was at another location
        LINKS.write(former.id, None)  # since a link must lead to one campaign
        file.inherit_visits(ledger, former)


def commit_order_book(ledger: Ledger, player: int, book: str, folder: str) -> None:
    if folder != ledger.folder:
        ledger.add(records.Folder(folder))
    ledger.add(records.OrderBook(ledger.names[player], book))
    file.commit(ledger)


def commit_published(ledger: Ledger) -> None:
    """Record that the book has all of the Log, and shows every due moment."""
    if ledger.published != ledger.revision or not ledger.timetable.is_shown:
        ledger.add(records.Published(ledger.revision))
        file.commit(ledger)


def commit_shown_on_pages(ledger: Ledger) -> None:
    """Under Links only, make due moments bind once the pages show them, whatever the book shows."""
    if ledger.settings[LINKS_ONLY] and not ledger.timetable.is_shown:
        ledger.add(records.Published(ledger.published))
        file.commit(ledger)


def commit_not_written(ledger: Ledger, snapshot: Snapshot) -> None:
    ledger.add_snapshot(snapshot._replace(is_written=False))
    with suppress(SyncError):  # a full disk may be why the book was not written
        file.commit(ledger)


def take_over(ledger: Ledger, former: Ledger) -> None:
    """Give a campaign the former one's books, and their snapshots, to recognise old copies by."""
    for campaign in sorted({former.id, *former.predecessors} - {ledger.id, *ledger.predecessors}):
        ledger.add(records.TookOver(campaign))
    for player, book in former.order_book_of.items():
        ledger.add(records.OrderBook(former.names[player], book))
    if former.folder:
        ledger.add(records.Folder(former.folder, former.made_sheet))
    for snapshots in former.snapshots.values():
        ledger.add_snapshot(*snapshots.values())
    ledger.predecessor = former


def commit_adopted(log: Ledger, own: Ledger | None, location: str, *, finished: bool) -> Ledger:
    """Make a campaign file of a ledger that was read from a Log, and of the file that is `own`."""
    lines = [*(earlier_logs(own, log) if own else ()), *log.log]
    ledger = Ledger(lines)
    ledger.unsaved = lines
    # Rows typed under their names in the shared book must still not count.
    for player in ledger.order_book_of:
        ledger.add(records.OrderBook(ledger.names[player], None))
    values = carry_over(own, ledger) if own else {}
    ledger.add(records.Published(ledger.revision))
    if not finished:
        ledger.commit_to(new_secret())
    if own:  # the file is rewritten in one transaction, so that its other tables stay
        with file.saving():
            disk.write_private(old := file.old_path(ledger.id), b"")
        file.write_copy(ledger.id, old)
    else:
        file.set_aside(ledger.id)
    if file.campaign_at(location) != ledger.id:
        evict(location)
    ledger.add(records.Located(location))
    file.commit(ledger, values.items(), afresh=True)
    return ledger


def commit_brought_in(
    ledger: Ledger, copy: Path, location: str, moves: Mapping[str, str | None], private: Path
) -> None:
    """Install a backup's copy as the campaign file. `moves` has each order book's new location."""
    if ledger.folder and not is_link(ledger.folder):
        ledger.add(records.Folder(str(private)))
    for player, old in ledger.order_book_of.items():
        if old and (new := moves.get(old, old)) != old:
            ledger.add(records.OrderBook(ledger.names[player], new, None if new else old))
            if new:
                seen = ledger.snapshots.get(old, {}).values()
                ledger.add_snapshot(*(snapshot._replace(book=new) for snapshot in seen))
    file.set_aside(ledger.id)
    evict(location)
    disk.replace(copy, file.path_of(ledger.id, create=True))
    commit(ledger, location)


def commit_gone_back(ledger: Ledger, backup: Ledger, later: Ledger | None, location: str) -> None:
    """Move a campaign to its backup's book, with the pages' answers that only the backup has."""
    game, same = ledger.game, {0, *same_players(backup, ledger)}
    answered_here = ledger.inbox.slots(game)
    sent = {
        slot: Settled(it.answer, against=it.against)
        for slot, it in backup.inbox.answers(game).items()
        if slot not in answered_here and {slot.player, it.against} <= same
    }
    if sent:
        file.receive(ledger, sent)
    if later:
        take_over(ledger, later)
    commit(ledger, location)


def evict(location: str) -> None:
    """Leave the campaign at a location without a book. Its file is kept."""
    if campaign := file.campaign_at(location):
        _leave_without_book(campaign)


def _leave_without_book(campaign: str) -> None:
    if not (ledger := file.read_unless_damaged(file.path_of(campaign))):
        file.set_aside(campaign)  # or it would go on naming the book as its own
    elif ledger.location:
        ledger.add(records.Located(None))
        file.commit(ledger)
