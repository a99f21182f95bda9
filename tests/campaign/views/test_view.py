"""Nothing secret can be reached from a view, whatever a template does."""

import gc
from enum import Enum
from types import FunctionType, ModuleType

import pytest

from rules.referee import Referee
from rules.slots import Player, Settled
from rules.submissions import Submissions
from rules.transcript import State, Status, Transcript
from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.campaign.views.view import LEAGUE
from sheets_sync.forms.parsed_input import ParsedInput
from sheets_sync.games.game import Game
from sheets_sync.journal.ledger import Ledger
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run
from tests.support.club import Club, cli

LIVE = (
    Ledger,
    Game,
    ParsedInput,
    Referee,
    Transcript,
    State,
    Submissions,
    Settled,
    Player,
    FunctionType,
)


def reachable(start):
    found, waiting = {}, [start]
    while waiting:
        item = waiting.pop()
        if id(item) not in found and not isinstance(item, type | ModuleType | Enum):
            found[id(item)] = item
            waiting += gc.get_referents(item)
    return found.values()


def campaign_of(club):
    return run(club.address, SyncRequest(), BookOpener()).campaign


@pytest.mark.usefixtures("pickled")
@pytest.mark.parametrize(
    ("book", "order"),
    [("bolt-action.xlsx", "3 | Attack | Hush"), ("moldavia.xlsx", "3 | Scout | E4 | 5 | Hush")],
)
def test_a_view_is_plain_values_without_secrets(book, order, tmp_path):
    cli("demo", tmp_path)
    cli("invite", tmp_path / book, "Ola", tmp_path / "ola.xlsx")
    Club(tmp_path / "ola.xlsx").type(Orders=order)
    campaign = campaign_of(Club(tmp_path / book))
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
