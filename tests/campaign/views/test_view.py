"""Nothing secret can be reached from a view, whatever a template does."""

import pytest

from rules.transcript import Status
from sheets_sync.campaign.views.view import LEAGUE
from tests.support.club import cli
from tests.support.secrets_in_views import (
    DEMO_ORDERS,
    LIVE,
    campaign_of,
    demo_with_olas_order,
    reachable,
)


@pytest.mark.usefixtures("pickled")
@pytest.mark.parametrize(("book", "order"), DEMO_ORDERS)
def test_a_view_is_plain_values_without_secrets(book, order, tmp_path):
    campaign = demo_with_olas_order(tmp_path, book, order)
    assert "Hush" in reachable(campaign)
    for audience in LEAGUE, *campaign.ledger.names.playing:
        values = reachable(campaign.seen_by(audience))
        assert [value for value in values if isinstance(value, LIVE)] == []
        texts = "".join(value for value in values if isinstance(value, str))
        is_her_receipt = audience == campaign.ledger.names.number("Ola")
        assert (campaign.ledger.secret in texts, "Hush" in texts) == (False, is_her_receipt)


def test_a_hint_from_an_order_book_is_in_its_owners_view_alone(league, private):
    """A hint names a row that a player has begun, or that is ready for him."""
    cli("invite", league.path, "Ola", private / "ola.xlsx")
    campaign = campaign_of(league)
    ola = campaign.ledger.names.number("Ola")
    for audience in LEAGUE, *campaign.ledger.names.playing:
        [hers] = [asked for asked in campaign.seen_by(audience).awaited if asked.player == "Ola"]
        assert (hers.hint is not None) == (audience == ola)


def open_questions(club, player):
    view = campaign_of(club).seen_by(player)
    return [(asked.question.slot.step, asked.status) for asked in view.questions]


def test_a_player_sees_which_of_his_questions_are_awaited_answered_or_optional(league):
    postponement = ("postponement", Status.OPTIONAL)
    assert open_questions(league, 1) == [("order", Status.AWAITED), postponement]
    league.type(Orders="1 | Merry | Attack")
    assert open_questions(league, 1) == [("order", Status.ANSWERED), postponement]
    league.type(Orders="1 | Ola | Defend", Results="1 | Merry | Victory | 1")
    assert open_questions(league, 1) == [
        ("result", Status.ANSWERED),
        ("scenario", Status.OPTIONAL),
        postponement,
    ]
    assert open_questions(league, LEAGUE) == []
    assert open_questions(league.type(Results="1 | Ola | Defeat | 1"), 1) == []


def test_a_question_offers_and_allows_what_the_pool_can_pay(club):
    club.found("bolt-action", Setup="Prepared positions | yes", Players="Ola | | 2\nJan")
    asked, _postponement = campaign_of(club).seen_by(1).questions
    order, *fortifications = asked.question.fields
    assert (len(order.legal.choices), len(fortifications)) == (2, 2)
    trench, defend = fortifications[0].legal.choices[-1], asked.question.default
    two = defend._replace(fortification_1=trench, fortification_2=trench)
    assert list(asked.question.faults((two,))) == []
    [fault] = asked.question.faults((two._replace(fortification_3=trench),))
    assert fault.code == "cannot-pay"
