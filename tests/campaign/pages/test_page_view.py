"""A player's page is rendered from plain values, which hold no secret but his own."""

import pytest

from sheets_sync.campaign.pages.answer_forms import page_view
from tests.campaign.views.test_view import LIVE, campaign_of, reachable
from tests.support.club import Club, cli


@pytest.mark.parametrize(
    ("book", "order"),
    [("bolt-action.xlsx", "3 | Attack | Hush"), ("moldavia.xlsx", "3 | Scout | E4 | 5 | Hush")],
)
def test_a_pages_view_is_plain_values_without_the_secrets_of_others(book, order, tmp_path):
    cli("demo", tmp_path)
    cli("invite", tmp_path / book, "Ola", tmp_path / "ola.xlsx")
    Club(tmp_path / "ola.xlsx").type(Orders=order)
    campaign = campaign_of(Club(tmp_path / book))
    for player, name in campaign.ledger.names.playing.items():
        page = page_view(campaign, player)
        assert {form.slot.player for form in page.forms} == {player}
        values = reachable(page)
        assert [value for value in values if isinstance(value, LIVE)] == []
        texts = "".join(value for value in values if isinstance(value, str))
        assert (campaign.ledger.secret in texts, "Hush" in texts) == (False, name == "Ola")
