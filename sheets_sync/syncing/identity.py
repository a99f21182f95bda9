"""Finding the campaign that a book belongs to, and refusing a book that it is unsafe to sync."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

from sheets_sync.audit.log_reader import read_log
from sheets_sync.base.disk import same_location
from sheets_sync.base.problems import SyncError
from sheets_sync.campaign.describe import slot_title
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.forms import words
from sheets_sync.journal import file, records
from sheets_sync.journal.ledger import Ledger, new_id
from sheets_sync.locale import Joined, Wording, _
from sheets_sync.syncing.commit import take_over
from sheets_sync.tabs.stamps import Stamp, Stamps


@contextmanager
def campaign_of(stamps: Stamps, request: SyncRequest, remarks: list[Wording]) -> Iterator[Ledger]:
    """Yield the ledger of the book's campaign, locked against other syncs unless in a dry run."""
    location, stamp = stamps.book.location, stamps.stamp
    with ExitStack() as locks:

        @cache
        def load(campaign: str | None) -> Ledger | None:
            if campaign and not request.dry_run:
                locks.enter_context(file.locked(campaign))
            return file.load(campaign)

        if request.restart:
            former = file.campaign_at(location) or _moved_here(stamp)
            is_sound = former and file.read_unless_damaged(file.path_of(former))
            ledger = load(former) if is_sound else None
            yield _restarted(ledger, remarks) if ledger else Ledger()
        elif not stamp:
            yield _unstamped(load(file.campaign_at(location)), request)
        elif made := _never_synced(stamps, ledger := load(stamp.campaign), request):
            if (present := load(file.campaign_at(location))) and present.published:
                yield present if present.is_own(made.id) else _unstamped(present, request)
            else:
                yield _placed(made, ledger, remarks)
        elif ledger is None:
            raise file.missing(stamp.campaign)
        elif ledger.location is None and (present := load(file.campaign_at(location))):
            yield _after_replacement(ledger, present, request, remarks)
        else:
            _check_stamped(ledger, location, stamp, request)
            yield ledger


def _never_synced(stamps: Stamps, ledger: Ledger | None, request: SyncRequest) -> Ledger | None:
    """Return what `new` wrote, if this copy is as `new` left it but is not where its book is."""
    if ledger and (same_location(ledger.location, stamps.book.location) or request.moved):
        return None
    if ledger and ledger.location and (ledger.is_new or ledger.has_lost_its_book):
        return ledger if ledger.is_new else None
    with suppress(SyncError):
        log = read_log(stamps.book)
        return log.ledger if log.ledger.is_new and not log.faults else None
    return None


def _placed(made: Ledger, stored: Ledger | None, remarks: list[Wording]) -> Ledger:
    """Return the campaign for a book that was copied or uploaded before its first sync (W1)."""
    if made is not stored:
        made.unsaved = list(made.log)
        made.add(records.TookOver(made.id))
        made.id = new_id()  # another copy may go on with the first id
        if stored and stored.location:
            remark = _("Another copy of this book is in use, so this is a campaign of its own.")
            remarks.append(remark)
    return made


def _moved_here(stamp: Stamp | None) -> str | None:
    """Return the id of the stamp's campaign, if its book is gone from where it was."""
    with suppress(SyncError):  # a restart needs no campaign file
        if stamp and (ledger := file.load(stamp.campaign)) and ledger.has_lost_its_book:
            return ledger.id
    return None


def _restarted(former: Ledger, remarks: list[Wording]) -> Ledger:
    take_over(ledger := Ledger(), former)
    if owners := [former.names[player] for player in former.order_book_of]:
        remarks.append(_("The order books go on with the new campaign: {players}.", players=owners))
    sent = [slot for slot, it in former.inbox.answers(former.game).items() if it.answer]
    sent += former.withdrawn_answers
    public = {slot for slot, settled in former.settled.items() if not settled.sealed}
    if left := [slot_title(former, slot) for slot in sorted(set(sent) - public)]:
        remark = _("These open answers are in no book, and must be given again: {answers}.")
        remarks.append(remark.fill(answers=Joined("; ", *left)))
    if sent:
        remark = _(
            "What these players sent from their pages, or typed in an order book that was "
            "withdrawn, is not in this book, so the new campaign is without it: {players}.",
            players=list(dict.fromkeys(former.names[slot.player] for slot in sent)),
        ).with_cure(
            _(
                "For a book that has all that was settled as rows, run: sheets-sync restore "
                "{campaign} old.xlsx",
                campaign=former.id,
            )
        )
        remarks.append(remark)
    return ledger


def _unstamped(ledger: Ledger | None, request: SyncRequest) -> Ledger:
    if ledger and ledger.published and not request.republish:
        message = _(
            "This book carries no campaign's id, but a campaign has been run from it."
        ).with_cure(
            _("Add --republish to go on with that campaign, or --restart to start a new one.")
        )
        raise SyncError("campaign-lives-here", message)
    return ledger or Ledger()


def _after_replacement(
    abandoned: Ledger, present: Ledger, request: SyncRequest, remarks: list[Wording]
) -> Ledger:
    """Choose the campaign for an old copy of the book, whose own campaign has been replaced."""
    if request.moved:
        remark = _(
            "This copy is from before the restart, so the league has gone back to the campaign "
            "that was abandoned then. The newer one's campaign file is kept."
        )
        remarks.append(remark)
        take_over(abandoned, present)
        return abandoned
    if not (present.is_own(abandoned.id) or request.republish):
        message = _(
            "An old copy of the book was saved here, from before the present campaign was started."
        ).with_cure(
            _(
                "Bring back the newer book with sheets-sync restore, or add --republish to go on "
                "with the present campaign from this copy's rows."
            )
        )
        raise SyncError("replaced-campaign", message)
    remarks.append(_("This copy is from before the restart. The new campaign goes on."))
    return present


def _check_stamped(ledger: Ledger, location: str, stamp: Stamp, request: SyncRequest) -> None:
    """Refuse a copy of the campaign's book, or a book that another computer has synced."""
    is_its_book = same_location(ledger.location, location) or request.moved
    if not (is_its_book or ledger.has_lost_its_book):
        message = _(
            "This is not the book that the campaign was last run from, and a copy must not settle "
            "real orders."
        ).with_cure(_("Add --moved if the league uses this one from now on."))
        raise SyncError("copy-of-book", message)
    if stamp.revision not in ledger.revisions and not request.republish:
        message = _(
            "The book's {log} is ahead of the campaign file: another computer has synced it.",
            log=words.LOG,
        ).with_cure(
            _(
                "Run sheets-sync adopt to go on from the book, or add --republish to go on from "
                "this computer's file."
            )
        )
        raise SyncError("log-ahead", message)
