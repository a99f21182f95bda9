"""C4, where it concerns the server. The first sync is on Monday 2027-01-04 at noon."""

from datetime import datetime, timedelta

import pytest

from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.journal import file
from sheets_sync.journal.inbox import UptimeInterval
from sheets_sync.syncing.sync import run_without_books
from tests.support.club import awaited
from tests.support.served import pages_of

CLOCK = "Time zone | Europe/Warsaw\nOrders due | daily 20:00\nLate orders | close"
TUESDAY, WEDNESDAY = "2027-01-05T20:00:00+01:00", "2027-01-06T20:00:00+01:00"


@pytest.fixture
def second_round(league, at):
    """Ola has played round 1 from her page, and the others in cells. Orders are due on Tuesday."""
    league.type(Setup=CLOCK, Results="1 | Jan | Victory | 1 | | | 2 | Attack | Attack")
    with pages_of(league) as pages:
        pages.fill("Results", "1 | Ola | Victory | 1 | | | 2 | Attack | Attack")
    assert orders_due(league.sync()) == dict.fromkeys(["Merry", "Ola", "Jan", "Zofia"], TUESDAY)
    return league


def orders_due(result):
    return {it["player"]: it["due"] for it in result.waiting if it["step"] == "order"}


def test_after_downtime_who_uses_his_page_gets_until_the_next_moment_once(second_round, at):
    at(TUESDAY)
    assert orders_due(second_round.sync()) == {"Ola": WEDNESDAY}
    assert orders_due(result := second_round.sync()) == {"Ola": WEDNESDAY}
    assert any("it has moved once for: Ola" in notice["message"] for notice in result.notices)
    at(WEDNESDAY)
    assert orders_due(second_round.sync()) == {}


@pytest.mark.parametrize(("minutes_down", "left"), [(60, {}), (61, {"Ola": WEDNESDAY})])
def test_it_takes_more_than_one_of_the_last_three_hours(second_round, at, minutes_down, left):
    due, (id,) = datetime.fromisoformat(TUESDAY), file.campaigns()
    stopped = due - timedelta(hours=2)
    file.note_uptime(id, UptimeInterval(due - timedelta(hours=9), stopped))
    file.note_uptime(id, UptimeInterval(stopped + timedelta(minutes=minutes_down), due))
    at(TUESDAY)
    assert orders_due(second_round.sync()) == left


@pytest.mark.parametrize(("minutes_apart", "left"), [(9, {}), (90, {"Ola": WEDNESDAY})])
def test_a_server_knows_when_its_computer_slept(second_round, at, minutes_apart, left):
    due = datetime.fromisoformat(TUESDAY)
    at(due - timedelta(hours=3))
    with pages_of(second_round) as pages:
        (served,) = pages.site.workers
        for minutes in range(180 - minutes_apart, -1, -minutes_apart):
            at(now := due - timedelta(minutes=minutes))
            served._wake.set()
            pages.until(lambda now=now: served.page_cache.campaign.now == now)
    assert orders_due(second_round.sync()) == left


@pytest.mark.parametrize(("links_only", "steps"), [("no", {"order"}), ("yes", {"result"})])
def test_with_the_book_out_of_reach_it_closes_only_under_links_only(league, at, links_only, steps):
    league.type(Setup=f"{CLOCK}\nLinks only | {links_only}").sync()
    (id,) = file.campaigns()
    at(TUESDAY)
    file.note_uptime(
        id, UptimeInterval(*map(datetime.fromisoformat, ["2027-01-05T12:00+01:00", TUESDAY]))
    )
    view = run_without_books(id, SyncRequest(), lambda campaign: None).seen_by(LEAGUE)
    assert {asked.question.slot.step for asked in view.awaited} == steps
    assert {step for _player, step in awaited(league.sync())} == {"result"}
