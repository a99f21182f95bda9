"""Books and campaign files as format 1 wrote them must open, and play on, for ever."""

import shutil

import pytest

from tests.support.club import Club, awaited, by_player, cli
from tests.support.outside import ROOT


@pytest.fixture
def stored(home, tmp_path):
    def unpack(rules):
        folder = ROOT / "tests/format_1" / rules
        (home / "campaigns").mkdir(parents=True)
        for file in folder.iterdir():
            shutil.copyfile(
                file, (home / "campaigns" if file.suffix == ".sqlite" else tmp_path) / file.name
            )
        league, jan = Club(tmp_path / "league.xlsx"), Club(tmp_path / "jan.xlsx")
        assert cli("invite", league.path, "Jan", jan.path).exit_code == 0  # both books have moved
        result = league.sync()
        assert (result.status, result.notices) == (0, [])
        return league, jan, result

    return unpack


def test_a_league(stored):
    """Ola beat Jan, losing 4 units to his 3. He has a ruling, and has ordered Defend for round 2.

    A change of her losses to 0 was rejected, and is still in the book.
    """
    league, _jan, result = stored("bolt-action")
    assert awaited(result) == [("Ola", "order")]
    assert by_player(result, "victory_points") == {"Ola": 3, "Jan": 1}
    result = league.set("Orders", C4="Attack").sync()
    assert by_player(result, "replacement_points") == {"Ola": 6 - 4 + 2, "Jan": 6 - 3 + 3}
    for closing in "results", "orders", "results":
        result = league.sync(close=closing)
    assert (result.winners, "Dice checked: 2." in cli("audit", league.path).stdout) == (
        ["Ola"],
        True,
    )


def test_a_hex_campaign_in_polish(stored):
    """Ola won a strategic victory on E6 in turn 2, and Jan's division of 36 is sealed."""
    league, jan, result = stored("fire-and-sword")
    assert (awaited(result), by_player(result, "strength")) == (
        [("Ola", "field")],
        {"Ola": 46, "Jan": 44},
    )
    league.type(
        Rozkazy="2 | Ola | Dywizja | | 40 | husaria\n2 | Ola | Ruch | E6",
        Wyniki="2 | Ola | Dywizja | | Zwycięstwo Taktyczne | 5 | 7",
    )
    jan.type(Wyniki="2 | Dywizja | | Porażka Taktyczna | 2 | 13")
    result = league.sync()
    assert by_player(result, "hex") == {"Ola": "E6", "Jan": "G7"}
    assert by_player(result, "strength") == {"Ola": 46 - 7, "Jan": 44 - 13}
    assert "Jan, 36 PS: janissaries" in league.text("Bitwy")
    assert cli("audit", league.path).exit_code == 0


@pytest.mark.parametrize("rules", ["bolt-action", "fire-and-sword"])
def test_the_log_alone_can_be_adopted(rules, tmp_path):
    league = Club(
        shutil.copyfile(ROOT / "tests/format_1" / rules / "league.xlsx", tmp_path / "l.xlsx")
    )
    assert cli("adopt", league.path, "--yes").exit_code == 0
    assert (league.sync().round, league.sync().standings[0]["player"]) == (2, "Ola")
