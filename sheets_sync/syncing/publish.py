"""The last of a sync's three steps: writing the tabs. A book that is behind loses nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product

from sheets_sync.base.home import digest
from sheets_sync.base.problems import SyncError
from sheets_sync.books.book import BookChanged
from sheets_sync.books.links import is_link
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms import words
from sheets_sync.games.game import Game
from sheets_sync.journal import records
from sheets_sync.journal.ledger import Ledger
from sheets_sync.layout.page import Page
from sheets_sync.locale import Language, Word, _, in_language
from sheets_sync.syncing.commit import commit_not_written, commit_published
from sheets_sync.syncing.open_book import OpenBook, awaited_in_secret
from sheets_sync.syncing.opener import side_by_side
from sheets_sync.tabs.blank_forms import help_page
from sheets_sync.tabs.briefing import briefing_page, retired_briefing_page
from sheets_sync.tabs.results import result_pages
from sheets_sync.tabs.stamps import Stamp, Stamps
from sheets_sync.tabs.to_do import add_last_change, to_do_page


def lay_out(
    campaign: Campaign, stamps: Stamps, snapshot_number: int | None
) -> tuple[list[Page], records.LastChange]:
    """Return the shared book's written tabs, and the record of when To do last changed."""
    view, ledger = campaign.seen_by(LEAGUE), campaign.ledger
    results = result_pages(view)
    for page in results:
        page.earlier = cache(partial(_as_last_written, page.tab, stamps, ledger))
    inserted = [problem for page in results for problem in stamps.inserted_columns(page)]
    to_do = to_do_page(view._replace(problems=[*view.problems, *inserted]))
    # The time moves only with what the league can see, or every sync would be a write.
    last_change = records.LastChange(
        digest(f"{ledger.revision}{to_do.values()}"), f"{view.now:%Y-%m-%d %H:%M}"
    )
    if ledger.to_do_changed and ledger.to_do_changed.digest == last_change.digest:
        last_change = ledger.to_do_changed
    add_last_change(to_do, view, last_change.time, snapshot_number)
    return [to_do, *results, *_translated_help(ledger.game, stamps)], last_change


def publish(book: OpenBook, pages: Sequence[Page], ledger: Ledger) -> None:
    try:
        try:
            book.stamps.book.write(pages)
        except SyncError:
            _note_failure(book, ledger)
            raise
        commit_published(ledger)
    except SyncError as error:
        advice = _("What was settled is safe in the campaign file: sync again.")
        raise error.partway(advice) from error


def write_briefings(campaign: Campaign, books: Mapping[int, OpenBook]) -> tuple[bool, list[str]]:
    """Return whether every owner of an order book got his Briefing, and the files that changed."""
    ledger, silent = campaign.ledger, awaited_in_secret(campaign)

    def write(player: int) -> bool | None:
        book = books[player]
        page = briefing_page(campaign.seen_by(player), book.merge.snapshot.number)
        # Checked whether or not there is news, for that would tell of his secret orders.
        book.stamps.book.check_writable()
        return _write_briefing(book.stamps, page, ledger)

    locations = {player: book.stamps.book.location for player, book in books.items()}
    written, changed = 0, []
    for player, outcome in side_by_side(write, locations).items():
        if isinstance(outcome, SyncError):
            _note_failure(books[player], ledger)
        if not isinstance(outcome, bool):
            remark = _(
                "The briefing of {player} is left for the next sync. {reason}",
                player=ledger.names[player],
                reason=outcome.wording if outcome else None,
            )
            campaign.remarks.append(remark)
            continue
        written += 1
        # To name the file of a player who is still awaited would tell of an illegal order.
        stamp = books[player].stamps.stamp
        is_public = player not in silent or not stamp or stamp.revision != ledger.revision
        if outcome and is_public and not is_link(locations[player]):
            changed.append(locations[player])
    return written == sum(map(bool, ledger.order_book_of.values())), changed


def write_last_briefing(stamps: Stamps, ledger: Ledger) -> None:
    """Write into an order book, if possible, that it is no longer read."""
    with suppress(SyncError):
        _write_briefing(stamps, retired_briefing_page(stamps.owner), ledger)


def _write_briefing(stamps: Stamps, page: Page, ledger: Ledger) -> bool | None:
    """Return whether the Briefing had changed, or None if somebody has just saved the book."""
    stamps.fit(pages := [page], Stamp(ledger.id, ledger.revision), ours=True)
    with suppress(BookChanged):
        return stamps.book.write(pages)
    return None


def _note_failure(book: OpenBook, ledger: Ledger) -> None:
    """Record a failed write, lest the book's old snapshot number make it look like an old copy."""
    if book.stamps.snapshot_number != book.merge.snapshot.number:
        commit_not_written(ledger, book.merge.snapshot)


def _as_last_written(tab: Word, stamps: Stamps, ledger: Ledger) -> Page | None:
    """Return a tab's page at the revision in its stamp, if the campaign file knows that one."""
    stamp = stamps.tabs[tab].stamp if tab in stamps.tabs else None
    if not stamp or stamp.revision not in ledger.revisions:
        return None
    pages = result_pages(as_settled(ledger.at_revision(stamp.revision)).seen_by(LEAGUE))
    return next((page for page in pages if page.tab is tab), None)


def _translated_help(game: Game, stamps: Stamps) -> list[Page]:
    """Return Help anew if it is in another language, and the GM has not added to it."""
    old = stamps.tabs.get(words.HELP)
    if old and old.title != str(words.HELP):
        for language, way in product(Language, game.help):
            with in_language(language):
                is_ours = stamps.book.grid(old.title).shows(help_page(game, way))
            if is_ours:
                return [help_page(game, way)]
    return []
