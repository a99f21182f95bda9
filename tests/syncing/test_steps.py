import pytest

import sheets_sync
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.publish import lay_out
from sheets_sync.syncing.sync import run
from sheets_sync.tabs.stamps import Stamps


def test_laying_out_the_tabs_adds_nothing_to_the_ledger(league):
    league.type(Orders="1 | Ola | Attack")
    campaign = run(league.address, SyncRequest(dry_run=True), BookOpener()).campaign
    before = list(campaign.ledger.unsaved)
    _pages, last_change = lay_out(campaign, Stamps(BookOpener().open(league.address)), 1)
    assert last_change != campaign.ledger.to_do_changed
    assert campaign.ledger.unsaved == before


def test_the_time_of_the_last_change_moves_only_with_to_do(club, at):
    club.found("bolt-action", Setup="Time zone | Europe/Warsaw", Players="Ola\nJan").sync()
    at("2027-01-04 15:00")
    club.type(Orders="1 | Ola | Attack").sync()
    at("2027-01-04 16:00")
    club.sync()
    assert "Last change: 2027-01-04 15:00." in club.text("To do")


@pytest.mark.parametrize("keyword", ["dryrun", "undo", "prompt"])
def test_a_keyword_that_the_manual_lacks_is_refused(league, keyword):
    with pytest.raises(TypeError, match=f"unexpected keyword argument '{keyword}'"):
        sheets_sync.sync(league.address, **{keyword: True})
