"""What the server leaves for later while players wait for a sync, and what it never does."""

import gc
from contextlib import contextmanager

import pytest

from sheets_sync.campaign.views.view import View
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.web import page_cache, worker
from tests.support.served import pages_of

EVERYBODY = None, "Merry", "Ola", "Jan", "Zofia"


@pytest.fixture
def pages(league):
    with pages_of(league) as pages:
        yield pages


@pytest.fixture
def by_hand(pages, monkeypatch):
    """Holds the worker back, so that answers queue. Gives a function that has it sync once."""

    @contextmanager
    def held():
        served = pages.site.workers[0]
        with served._lock, monkeypatch.context() as patch:
            patch.setattr(worker, "TIMEOUT", 0)
            yield served._sync
        pages.rest()

    return held


@pytest.fixture
def reads(monkeypatch):
    """For each time that a book is opened: how many answers the pages had taken by then."""

    def watch(served):
        taken, open_book = [], BookOpener.open

        def noted(*arguments, **options):
            taken.append(served.page_cache.campaign.ledger.inbox.taken)
            return open_book(*arguments, **options)

        monkeypatch.setattr(BookOpener, "open", noted)
        return taken

    return watch


def etags(pages):
    return {name: pages.get(name).headers["ETag"] for name in EVERYBODY}


def changed(pages, before):
    return {name for name, etag in etags(pages).items() if etag != before[name]}


def test_a_reveal_shows_at_once_to_its_players_and_to_others_after_the_rush(pages, by_hand):
    pages.order("Merry", "Attack")
    pages.order("Jan", "Attack")
    with by_hand() as sync:
        before = etags(pages)
        pages.order("Ola", "Defend")
        sync()
        pages.order("Zofia", "Defend")  # it waits, and her page says so
        assert changed(pages, before) == {"Merry", "Ola", "Zofia"}
        assert "Ola: Defend" in pages.text("Merry", "now")
        assert "Your answer is saved" in pages.text("Zofia", "now")
        sync()
        assert changed(pages, before) == {*EVERYBODY}


def test_a_player_sees_that_he_has_replaced_his_order(pages, by_hand):
    pages.order("Merry", "Attack")
    with by_hand() as sync:
        assert "Attack" in pages.text("Merry", "reply")
        pages.order("Merry", "Defend")
        sync()
        pages.order("Jan", "Attack")
        assert "Defend" in pages.text("Merry", "reply")


@pytest.mark.parametrize("order", ["Attack", "Defend"])
def test_no_page_is_refreshed_early_for_the_secret_order_of_another(pages, by_hand, order):
    pages.order("Merry", "Attack")
    with by_hand() as sync:
        before = etags(pages)
        pages.order("Jan", "Attack")  # news for all, which a refreshed page would show
        pages.order("Merry", order)
        sync()
        pages.order("Jan", "Defend")
        assert changed(pages, before) - {"Merry"} == {"Jan"}


def test_a_rush_that_goes_on_does_not_hold_the_news_back_for_ever(pages, by_hand, monkeypatch):
    with by_hand() as sync:
        before = etags(pages)
        pages.order("Merry", "Attack")
        sync()
        pages.order("Jan", "Attack")
        assert None not in changed(pages, before)
        monkeypatch.setattr(page_cache, "LONGEST_LAG", 0)
        assert None in changed(pages, before)


def test_answers_show_before_the_book_is_read_and_then_reach_it(pages, by_hand, reads):
    with by_hand() as sync:
        taken = reads(pages.site.workers[0])
        pages.order("Merry", "Attack")
        pages.order("Ola", "Defend")
        sync()
        assert taken == [2]
        assert "Merry, order: Attack" in pages.club.text("Log")
        pages.order("Jan", "Attack")
        sync()
        assert taken == [2, 3]


def test_a_row_that_was_saved_before_a_rush_counts_in_it(pages, by_hand):
    pages.type(Orders="1 | Merry | Attack")
    with by_hand() as sync:
        pages.club.set("Orders", C2="Defend")
        pages.order("Ola", "Attack")
        pages.order("Jan", "Attack")
        sync()
        assert "Merry: Defend" in pages.text("Ola", "now")


def test_a_tab_that_cannot_be_read_holds_up_its_players_in_a_rush_too(pages, by_hand):
    pages.type(Orders="1 | Merry | Attack")
    pages.set("Orders", C1="Oder", C2="Defend")
    with by_hand() as sync:
        pages.order("Ola", "Attack")
        pages.order("Jan", "Attack")
        sync()
        assert "Merry, order" not in pages.club.text("Log")


def test_a_rendered_page_leaves_no_view_for_the_garbage_collector(pages):
    def views():
        return sum(isinstance(it, View) for it in gc.get_objects())

    pages.rest()
    gc.collect()
    gc.disable()
    try:
        before = views()
        assert len({*etags(pages).values()}) == len(EVERYBODY)
        assert views() <= before
    finally:
        gc.enable()
