"""A book during one sync: its stamps, the rows that count, and the notices about old copies."""

from collections.abc import Sequence

from sheets_sync.base.problems import Problem, SyncError, condensed
from sheets_sync.base.text import fold
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms import words
from sheets_sync.forms.common import SETUP
from sheets_sync.forms.rows import BookRows
from sheets_sync.games.game import Game
from sheets_sync.intake.conflicts import conflict_copies
from sheets_sync.intake.rows import book_rows
from sheets_sync.intake.stale_notices import kept_notices, lost_notices
from sheets_sync.intake.stale_save import last_seen, merge
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import _
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.tabs.notice_board import NoticeBoard
from sheets_sync.tabs.stamps import Stamps

LOST = {  # what to do about an order book that is gone, by the code of its error
    "no-file": _("The file is not where it was.").with_cure(
        _("Put it back, or use sheets-sync invite to name its new place."),
        on_a_page=_("Put it back, or have the GM name its new place."),
    ),
    "google-no-sheet": _("Google has no such sheet, or hides it from the tool.").with_cure(
        _(
            "Use sheets-sync invite: with its link if it is there, or else with none, for a new "
            "one with the rows that a sync saw."
        )
    ),
}
PASSING = ("google-unreachable", "google-quota", "google-sign-in", "not-signed-in")


class OpenBook:
    def __init__(
        self, name: str, stamps: Stamps, rows: BookRows, ledger: Ledger, *, may_be_old: bool = False
    ) -> None:
        is_own = stamps.stamp and ledger.is_own(stamps.stamp.campaign)
        number_found = (stamps.snapshot_number or 0) if is_own else 0
        if ledger.is_new and number_found and name not in ledger.snapshots:
            # Another computer made the book. It had no answers, so an old copy clears none.
            setup = SETUP, *ledger.game.setup_forms
            blank = rows._replace(tabs={f: it if f in setup else [] for f, it in rows.tabs.items()})
            ledger.add_snapshot(merge(name, blank, 0, "", {}).snapshot)
        earlier = ledger.snapshots.get(name, {})
        if may_be_old and stamps.stamp and stamps.stamp.campaign == ledger.id and earlier:
            # Another computer's count of its syncs says nothing about this one's snapshots.
            is_foreign = stamps.stamp.revision not in ledger.revisions
            number_found = 0 if is_foreign or number_found > max(earlier) else number_found
        self.stamps = stamps
        fingerprint = stamps.book.fingerprint
        self.merge = merge(name, rows, number_found, fingerprint, earlier, may_be_old=may_be_old)

    def add_shared_book_notices(self, campaign: Campaign) -> None:
        copies = conflict_copies(self.stamps, self.merge, campaign.ledger)
        campaign.narration.notices.extend(kept_notices(self.merge, campaign.replay.state.round))
        campaign.narration.notices.extend(warning for _file, warning in copies)
        if self.merge.is_stale:
            remark = _("An old copy was saved over the book. What was typed since still counts.")
            campaign.remarks.append(remark)
        campaign.remarks += condensed(lost_notices(self.merge))

    def add_order_book_notices(self, campaign: Campaign, player: int) -> None:
        """Tell the league that a conflict copy exists, and only the owner which rows differ."""
        name = campaign.ledger.names[player]
        for found in self.stamps.inserted_columns(NoticeBoard(words.BRIEFING, name, []).page):
            campaign.narration.problems.append(found.in_book_of(name, LEAGUE))
        private = list(kept_notices(self.merge, campaign.replay.state.round))
        for file, warning in conflict_copies(self.stamps, self.merge, campaign.ledger):
            private.append(warning)
            message = _(
                "{file} is a conflict copy of the order book of {player}, and is not read. The "
                "Briefing there names any rows that are only in the copy.",
                file=file,
                player=name,
            )
            if warning.code == "unread-copy":  # it tells nothing of the file's content
                message = _(
                    "Order book ({player}): {warning}", player=name, warning=warning.message
                )
            campaign.narration.notices.append(Problem(warning.code, message))
        campaign.narration.notices += (notice.in_book_of(name, player) for notice in private)
        # If only secret rows differ, a remark would give away that a player who is still awaited
        # has typed something, which must be illegal.
        is_secret = all(it.form.is_secret for it in (*self.merge.kept, *self.merge.overwritten))
        if self.merge.is_stale and not (is_secret and player in awaited_in_secret(campaign)):
            remark = _(
                "An old copy was saved over the order book of {player}. What was typed since "
                "still counts.",
                player=name,
            )
            campaign.remarks.append(remark)


def awaited_in_secret(campaign: Campaign) -> set[int]:
    """Return the players who are awaited for a secret order."""
    forms, awaited = campaign.ledger.game.form_of, campaign.replay.transcript.awaited
    return {it.slot.player for it in awaited if forms[it.slot.step].is_secret}


def open_order_book(
    ledger: Ledger, game: Game, location: str, opener: BookOpener, titles: Sequence[str] = ()
) -> OpenBook:
    """Open an order book. Its cells alone will do, if they are as the last sync saw them."""
    book = opener.open_known(location, titles)

    def read() -> OpenBook:
        stamps = Stamps(book)
        if stamps.stamp and not ledger.is_own(stamps.stamp.campaign):
            raise SyncError("other-campaign", _("It belongs to another campaign."))
        _check_owner(ledger, location, stamps.owner or "")
        rows = book_rows(book, game.player_forms, is_order_book=True)
        return OpenBook(location, stamps, rows, ledger)

    opened = read()
    is_seen = opened.merge.snapshot.number in ledger.snapshots.get(location, {})
    is_faulty = any(tab.problems for tabs in opened.merge.rows.tabs.values() for tab in tabs)
    return read() if (is_faulty or not is_seen) and book.read_whole() else opened


def _check_owner(ledger: Ledger, location: str, heading: str) -> None:
    """Refuse an order book that another player's file was saved over."""
    owners = [player for player, book in ledger.order_book_of.items() if book == location]
    is_known = ledger.names.number(heading) or fold(heading) in ledger.replaced_names
    if not (owners and is_known) or fold(heading) in ledger.names.ever_of(owners[0]):
        return
    # Before the start, only this record remembers a name that has passed to a newcomer.
    if records.OrderBook(heading, location) not in (line.record for line in ledger.journal):
        message = _(
            "The order book of {player} was saved in its place. Put the right file back, "
            "before its owner sees this one.",
            player=heading,
        )
        raise SyncError("other-owner", message)


def order_book_rows(ledger: Ledger, player: int, opener: BookOpener) -> BookRows:
    """Return the rows that count in a player's order book; as last seen, where it can't be read."""
    seen = ledger.snapshots_of(player)
    if location := ledger.order_book_of.get(player):
        try:
            seen = {0: open_order_book(ledger, ledger.game, location, opener).merge.snapshot}
        except SyncError as error:
            if error.code in PASSING:  # it may hold rows that no sync has seen
                raise
    return last_seen(ledger.game.player_forms, seen)
