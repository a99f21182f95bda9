"""Whole campaigns from the pages alone, beside a twin in which the same answers are typed."""

import pytest

from rules.slots import EVERY
from tests.support.club import Club, by_player, cli
from tests.support.phone import phones

pytestmark = pytest.mark.real_workbooks


@pytest.fixture
def twin(tmp_path):
    return Club(tmp_path / "typed.xlsx")


def ends_alike(club, twin):
    tapped, typed = club.sync(), twin.sync()
    assert (tapped.problems, typed.problems) == ([], [])
    assert tapped.standings == typed.standings
    assert club.rows("Standings")[1:] == twin.rows("Standings")[1:]  # below the book's own stamp
    assert cli("audit", club.address).exit_code == 0
    return tapped


@pytest.mark.slow
def test_a_whole_league_without_javascript(browser, club, twin):
    for it in club, twin:
        setup = "Rounds | 3\nReplacement points | 12\nPrepared positions | yes\nDice seed | same"
        it.found("bolt-action", Setup=setup, Players="Ola\nJan").sync()

    with phones(browser, club, "Ola", "Jan", java_script_enabled=False) as (ola, jan):
        ola.send("order", "Attack")
        assert ola.taps == 2
        jan.send("order", "Defend", Fortification_1="Minefield")
        ola.send("scenario", "Manhunt")
        ola.send("result", "Victory", Units_lost=2, Opponents_units_lost=5)
        jan.confirm()
        assert (ola.taps, jan.taps) == (8, 5)

        jan.send("2-postponement")
        orders = {"Order": "Attack", "Opponents_order": "Attack", "Scenario": "Top Secret"}
        jan.send("2-result", "Victory", Units_lost=1, Opponents_units_lost=2, **orders)
        ola.send("2-result", Units_lost=3)
        assert "Dispute" in jan.open().text()
        ola.confirm()

        ola.send("3-order", "Attack")
        ola.send("3-order", "Defend")
        jan.send("3-order", "Defend")
        jan.send("3-result", "Defeat", Units_lost=4, Units_pinned=1, Assaults_won=0)
        ola.send("3-result", Units_lost=0, Units_pinned=3, Assaults_won=1)
        assert "The campaign is over. Won by: Ola." in jan.open().text()

    twin.type(
        Orders="1 | Ola | Attack | Manhunt\n1 | Jan | Defend | | Minefield",
        Results="1 | Ola | Victory | 2 | | | 5\n1 | Jan | Defeat",
    ).sync()
    twin.type(
        Results="2 | Jan | Victory | 1 | | | 2 | Attack | Attack | Top Secret\n2 | Ola | Defeat"
    ).sync()
    twin.type(
        Orders="3 | Ola | Defend\n3 | Jan | Defend",
        Results="3 | Jan | Defeat | 4 | 1 | 0\n3 | Ola | Victory | 0 | 3 | 1 | 4",
    )
    result = ends_alike(club, twin)
    # B14: a win scores 3 under Attack, and 1 under Defend.
    assert by_player(result, "victory_points") == {"Ola": 4, "Jan": 3}


@pytest.mark.slow
def test_three_turns_on_the_map(browser, club, twin):
    for it in club, twin:
        players = "Ola | Crown | | E4\nJan | Porte | | E6"
        it.found("fire-and-sword", Setup="Turns | 3\nDice seed | same", Players=players).sync()

    with phones(browser, club, "Ola", "Jan") as (ola, jan):
        form = ola.open().fill("scouting", hexes=["E5", "D4", "F3", "F3"], Strength=[12, 5])
        assert "Strength left: 8" in form.inner_text()  # F4: half of 50
        assert ola.submit(ola.fill("scouting", Roster=["Pancerni", "Dragoons"])) == 200
        jan.send("scouting", hexes=["E5"], Strength=10, Roster="Sipahi")
        own = {"Small_points": 9, "Loss_points": 5, "Cohesion": 30}
        other = {"Opponents_small_points": 1, "Opponents_loss_points": 8, "Opponents_cohesion": 20}
        ola.send("skirmish", "Historic victory", **own, **other)
        jan.confirm()
        ola.send("decision", "Fight")
        jan.send("field", Strength=30, Roster="Janissaries")
        assert "Janissaries" in ola.open().text()  # F15
        ola.send("field", Strength=40, Roster="Hussars")
        jan.send("role", "Defender")
        jan.send("division", "Tactical defeat", Small_points=2, Loss_points=6)
        ola.send("division", Small_points=7, Loss_points=3)
        ola.send("movement", hexes=["E5"])
        assert (ola.taps, jan.taps) == (27, 14)

        jan.send(f"{EVERY}-scouting")
        form, ola.taps = ola.open().fill("scouting", hexes=["F4"]), 1
        ola.tap(form.get_by_role("button", name="5 · Dragoons"))
        ola.submit(form)
        ola.send("movement", hexes=["F4"])
        assert ola.taps == 5

        jan.open().form(f"{EVERY}-scouting")
        jan.press(jan.page.get_by_role("button", name="Take it back"))
        assert "Received: Standing order, scouting: taken back" in jan.text()
        jan.send("3-scouting", "No scouts")
        ola.send("scouting", "No scouts")
        assert "The campaign is over" in ola.text()

    twin.type(
        Orders="""
            1 | Ola | Scout | E5 | 12 | Pancerni
            1 | Ola | Scout | D4 | 5 | Dragoons
            1 | Jan | Scout | E5 | 10 | Sipahi
            1 | Ola | Fight
            1 | Jan | Field | | 30 | Janissaries | Defender
            1 | Ola | Field | | 40 | Hussars
            1 | Ola | Move | E5
            2 | Ola | Scout | F4 | 5 | Dragoons
            2 | Jan | No scouts
            2 | Ola | Move | F4
            3 | Ola | No scouts
            3 | Jan | No scouts""",
        Results="""
            1 | Ola | Skirmish | E5 | Historic victory | 9 | 5 | 30
            1 | Jan | Skirmish | E5 | Historic defeat | 1 | 8 | 20
            1 | Ola | Division | | Tactical victory | 7 | 3
            1 | Jan | Division | | Tactical defeat | 2 | 6""",
    )
    result = ends_alike(club, twin)
    # F8: 5/30 of 12, and 8/20 of 10. F17: 3 and 6 more. F19: the loser retreats. F22: 4 and 2.
    assert by_player(result, "strength") == {"Ola": 45, "Jan": 40}
    assert by_player(result, "hex") == {"Ola": "F4", "Jan": "E7"}
    assert by_player(result, "big_points") == {"Ola": 6, "Jan": 0}
