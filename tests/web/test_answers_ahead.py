"""What a page takes before its step has come (F30, F31), and the report of an absence (B29)."""

import pytest
from lxml import html

from tests.support.club import awaited, by_player
from tests.support.phone import phones
from tests.support.served import pages_of, text

ARMIES = "Ola | Poles | | D6\nJan | Turks | | F6"
SCOUTS = "1 | Ola | Scout | E6 | 10 | horse\n1 | Jan | Scout | E6 | 10 | horse"
FIGURES = {"Small points": 9, "Loss points": 2, "Opponent's small points": 2}
FIGURES |= {"Opponent's loss points": 5}
SKIRMISH = {"Turn": 1, "Battle": "Skirmish", "Outcome": "Tactical victory", **FIGURES}
SKIRMISH |= {"Cohesion": 10, "Opponent's cohesion": 10}
BATTLE = {"Turn": 1, "Battle": "Division", "Outcome": "Tactical victory", **FIGURES}
BATTLE |= {"Fielded": 40, "Opponent's fielded": 30}


@pytest.fixture
def war(club):
    with pages_of(club.found("fire-and-sword", Players=ARMIES)) as pages:
        yield pages


def take_back(pages, player, step):
    [form] = html.fromstring(pages.get(player).text).xpath(
        f"//form[.//button[@name='cancel']][.//input[contains(@value, 'answer-1-{step}')]]"
    )
    reply = pages.client.post(form.action, data=dict(form.form_values()) | {"cancel": ""})
    assert reply.status_code == 303, text(reply)


def test_a_ranked_move_goes_with_the_scouting_and_can_be_changed(war):
    war.send("Ola", "orders", Turn=1, Order="Move", Hex="E7; E6; Stay")
    assert "Move, Hex: E7; E6; Stay" in war.text("Ola")
    war.fill("Orders", "1 | Ola | Scout | E6 | 5 | horse\n1 | Ola | Scout | D5 | 5 | horse")
    war.send("Ola", "orders", Turn=1, Order="Move", Hex=["D5", "", "Stay"], ranked="hex")
    assert "D5; Stay" not in war.text("Jan") + war.text() + repr(war.club.tabs())
    assert "movement" not in war.club.text("To do")
    war.fill("Orders", "1 | Jan | No scouts")
    assert by_player(war.sync(), "hex") == {"Ola": "D5", "Jan": "F6"}


def test_a_move_that_is_taken_back_is_asked_for(war):
    war.send("Ola", "orders", Turn=1, Order="Move", Hex="E6")
    take_back(war, "Ola", "movement")
    war.fill("Orders", "1 | Ola | Scout | E6 | 5 | horse\n1 | Jan | No scouts")
    assert awaited(war.sync()) == [("Ola", "movement")]


def test_a_battle_may_be_sent_before_its_skirmish(war):
    war.fill("Orders", SCOUTS)
    war.send("Ola", "results", **BATTLE)
    assert war.sync().notices == []
    war.send("Ola", "results", **SKIRMISH)
    result = war.sync()
    assert (result.problems, awaited(result)) == ([], [("Ola", "movement")])
    assert by_player(result, "strength") == {"Ola": 50 - 2 - 2, "Jan": 50 - 5 - 5}


def test_a_battle_that_holds_up_the_front_can_be_taken_back(war):
    war.fill("Orders", SCOUTS)
    war.send("Jan", "results", **BATTLE)
    war.send("Ola", "results", **SKIRMISH, Decision="Withdraw")
    assert "so no battle follows" in war.text("Jan")
    assert "is changed or taken back there" in war.sync().problems[0]["message"]
    take_back(war, "Jan", "division")
    result = war.sync()
    assert (result.problems, {step for _player, step in awaited(result)}) == ([], {"movement"})


def test_more_than_the_army_is_refused_beside_its_field(war):
    war.fill("Orders", SCOUTS)
    reply = war.post("Ola", "results", **BATTLE | {"Fielded": 51})
    [field] = html.fromstring(reply.text).xpath("//*[@aria-invalid]")
    assert (reply.status_code, field.name) == (422, "Fielded")


def test_the_opponent_sees_the_decision_that_he_confirms(war):
    war.fill("Orders", SCOUTS)
    war.send("Ola", "results", **SKIRMISH, Decision="Fight")
    assert "Decision: Fight" in war.text("Jan", "now")


@pytest.mark.slow
@pytest.mark.real_workbooks
def test_a_turn_is_played_by_thumb(browser, club):
    club.found("fire-and-sword", Players=ARMIES).sync()
    with phones(browser, club, "Ola", "Jan") as (ola, jan):
        for phone in ola, jan:
            phone.send("scouting", hexes=["E6"], Strength=10, Roster="horse")
            form = phone.open().fill("movement", hexes=["E6"])
            assert [it.input_value() for it in form.locator("select").all()][:2] == ["E6", "Stay"]
            assert phone.submit(form) == 200
        figures = {"Small_points": 9, "Loss_points": 2}
        figures |= {"Opponents_small_points": 2, "Opponents_loss_points": 5}
        cohesion = {"Cohesion": 10, "Opponents_cohesion": 10}
        ola.send("skirmish", "Tactical victory", **figures, **cohesion, Decision="Fight")
        ola.send("division", "Tactical victory", **figures, Fielded=40, Opponents_fielded=30)
    assert by_player(club.sync(), "hex") == {"Ola": "E6", "Jan": "G7"}


@pytest.mark.slow
@pytest.mark.real_workbooks
@pytest.mark.parametrize("orders", ["ahead", "at the table"])
@pytest.mark.parametrize("has_scripts", [True, False])
def test_an_absent_opponent_needs_no_other_field(browser, club, orders, has_scripts):
    club.found("bolt-action", Setup=f"Orders given | {orders}", Players="Ola\nJan").sync()
    with phones(browser, club, "Ola", java_script_enabled=has_scripts) as (ola,):
        ola.send("result", "Opponent absent")
    assert by_player(club.sync(), "victory_points") == {"Ola": 3, "Jan": 0}
