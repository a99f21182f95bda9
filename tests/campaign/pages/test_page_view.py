"""A player's page is rendered from plain values, which hold no secret but his own."""

import pytest

from sheets_sync.campaign.pages.answer_forms import page_view
from tests.support.secrets_in_views import DEMO_ORDERS, LIVE, demo_with_olas_order, reachable


@pytest.mark.parametrize(("book", "order"), DEMO_ORDERS)
def test_a_pages_view_is_plain_values_without_the_secrets_of_others(book, order, tmp_path):
    campaign = demo_with_olas_order(tmp_path, book, order)
    for player, name in campaign.ledger.names.playing.items():
        page = page_view(campaign, player)
        assert {form.slot.player for form in page.forms} == {player}
        values = reachable(page)
        assert [value for value in values if isinstance(value, LIVE)] == []
        texts = "".join(value for value in values if isinstance(value, str))
        assert (campaign.ledger.secret in texts, "Hush" in texts) == (False, name == "Ola")
