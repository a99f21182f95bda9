"""The forecast, as a GM runs it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from math import comb
from pathlib import Path

import pytest

from tests.support import frozen
from tests.support.club import Club, cli
from tests.support.outside import ROOT

pytestmark = pytest.mark.real_workbooks


def forecast(club, *options, seasons=20):
    run = cli("forecast", club.path, "--json", "--seasons", seasons, *options)
    assert run.exit_code == 0, run.output
    return json.loads(run.stdout)


def of_players(result, figure="wins"):
    return {it["player"]: it[figure] for it in result["players"]}


def new(club, rules, players, *options):
    assert cli("new", rules, club.path, "--players", players, *options).exit_code == 0
    return club


def at_most(lost, mean):
    p = mean / 12
    return sum(comb(12, n) * p**n * (1 - p) ** (12 - n) for n in range(lost + 1))


def test_one_round_between_two_players_is_as_worked_out_by_hand(club):
    """Ola's 8 points give a bonus of 2 if she loses no unit, and 1 if at most 4. Jan has none."""
    club.found("bolt-action", Setup="Rounds | 1", Players="Ola | | 8\nJan | | 0")
    result = forecast(club, seasons=4000)
    victory, draw = 0.425, 0.15
    points = victory * (3 + 1) / 2
    bonus = sum(
        chance * (at_most(0, mean) + at_most(4, mean))
        for chance, mean in [(victory, 4), (draw, 5), (victory, 6)]
    )
    after_a_draw = at_most(4, 5) + (1 - at_most(4, 5)) / 2
    after_a_minor_defeat = at_most(0, 6) + (at_most(4, 6) - at_most(0, 6)) / 2
    wins = victory + draw * after_a_draw + victory / 2 * after_a_minor_defeat
    expected = {"Ola": (wins, points + bonus), "Jan": (1 - wins, points)}
    for player in result["players"]:
        for figure, value in zip(["wins", "score"], expected[player["player"]], strict=True):
            assert abs(player[figure] - value) <= player["margins"][figure] < 0.05
    design = result["design"]
    for strategy, prize in ("always_attack", 3), ("always_defend", 1), ("careful", 3):
        value = victory * prize + bonus / 2  # the two take turns to try it
        assert abs(design[strategy] - value) <= design["margins"][strategy] < 0.06


def test_a_missing_unit_moves_the_chance_to_the_opponent(club):
    club.found("bolt-action", Setup="Rounds | 1", Players="Ola | | 0\nJan | | 0")
    club.type(Rulings="0 | Jan | Replacement points | -2")
    result = forecast(club, "--draws", 0, "--missing-unit", 0.25)
    assert of_players(result) == {"Ola": 1, "Jan": 0}


def test_a_player_who_cannot_be_caught_has_a_chance_of_1(league):
    # Two more rounds give at most 6 victory points, and a pool of 6 a bonus of 1.
    league.type(Rulings="1 | Jan | Victory points | 8")
    league.type(Results="1 | Merry | Draw | 0 | | | 0 | Attack | Attack")
    league.type(Results="1 | Jan | Draw | 0 | | | 0 | Attack | Attack").sync()
    assert of_players(forecast(league)) == {"Jan": 1, "Merry": 0, "Ola": 0, "Zofia": 0}


@pytest.mark.parametrize(
    ("rules", "orders"),
    [
        ("bolt-action", ["1 | Ola | Attack", "1 | Ola | Defend"]),
        ("fire-and-sword", ["1 | Ola | Scout | E4 | 9 | horse", "1 | Ola | No scouts"]),
    ],
)
def test_an_unrevealed_order_and_the_dice_secret_make_no_difference(tmp_path, rules, orders):
    results = []
    for n, order in enumerate(["", *orders]):
        club = new(Club(tmp_path / f"{n}.xlsx"), rules, "Ola,Jan", "--open-orders")
        assert club.type(Orders=order).sync().status == 0
        results.append(forecast(club))
    assert results[0] == results[1] == results[2]


def test_a_revealed_order_counts(club):
    club.found("bolt-action", Setup="Rounds | 1", Players="Ola\nJan")
    club.type(Orders="1 | Ola | Attack\n1 | Jan | Defend").sync()
    result = forecast(club, "--draws", 0)
    wins, scores = of_players(result), of_players(result, "score")
    assert scores == pytest.approx({"Ola": 3 * wins["Ola"], "Jan": wins["Jan"]})


def test_a_copy_gives_the_same_on_any_cores_and_nothing_is_written(played, home, monkeypatch):
    def files():
        return {it: it.read_bytes() for it in home.parent.rglob("*") if it.is_file()}

    before, result = files(), forecast(played)
    assert files() == before
    copy = Club(shutil.copy(played.path, played.path.with_name("copy.xlsx")))
    shutil.rmtree(home)
    for cores in 1, 3:
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        assert forecast(copy) == result
    assert forecast(copy, "--seed", "other") != result


def test_settings_are_tried_afresh_and_on_the_same_luck(played):
    played.type(Rulings="1 | Jan | Victory points | 99").sync(accept_changes=True)
    assert of_players(forecast(played))["Jan"] == 1
    result = forecast(played, "--set", "Bye points=5")  # of which four players have none
    assert of_players(result)["Jan"] < 1
    assert result["tried"] == {key: result[key] for key in result["tried"]}
    # A pool of 106 ends with 70 to 106 points.
    tried = forecast(played, "--set", "Limit PU=106")["tried"]["design"]
    assert (tried["with_bonus"], tried["run_out"], tried["run_out_in_round"]) == (4, 0, None)


def test_before_the_start_the_set_up_counts_without_a_sync(club):
    new(club, "bolt-action", "Ola,Jan").type(Players="Ewa").setting("Pairing", "manual")
    result = forecast(club)
    assert of_players(result).keys() == {"Ola", "Jan", "Ewa"}
    assert "paired as Swiss" in result["assumptions"]["in_words"][-1]


def test_ten_games_give_the_leagues_own_draws_and_losses(club):
    club.found("bolt-action", Setup="Rounds | 12", Players="Ola\nJan")
    for round in range(1, 11):
        assumed = forecast(club, seasons=1)["assumptions"] if round == 10 else None
        outcome = "Draw" if round <= 4 else "Victory"
        club.type(Results=f"{round} | Ola | {outcome} | 1 | | | 2 | Attack | Attack").sync()
    assert (assumed["draws"], assumed["losses"]) == (0.15, 5)
    assumed = forecast(club, seasons=1)["assumptions"]
    assert (assumed["draws"], assumed["losses"]) == (0.4, 1.5)
    assert forecast(club, "--losses", 3, seasons=1)["assumptions"]["losses"] == 3


@pytest.mark.sample(4)
@pytest.mark.parametrize("name", frozen.FOLDERS)
def test_every_stored_campaign_can_be_played_out(name, tmp_path, home):
    club = frozen.unpack(name, tmp_path, home)
    assert sum(of_players(forecast(club)).values()) == pytest.approx(1, abs=1e-4)


def test_a_finished_campaign_gives_its_real_winners(club):
    club.found("bolt-action", Setup="Rounds | 1", Players="A | Red\nB | Blue\nC | Red\nD | Blue")
    for winner in "AC":
        club.type(Results=f"1 | {winner} | Victory | 1 | | | 1 | Attack | Attack")
    assert club.sync().finished
    result = forecast(club)
    assert of_players(result) == {"A": 0.5, "C": 0.5, "B": 0, "D": 0}
    assert {it["margins"]["wins"] for it in result["players"]} == {0}
    sides = [(it["side"], it["wins"], it["score"]) for it in result["sides"]]
    assert sides == [("Red", 1, 6), ("Blue", 0, 0)]


def test_armies_that_never_meet_stop_after_30_turns(club):
    new(club, "fire-and-sword", "Ola,Jan", "--set", "Minimum party=26")  # more than half an army
    result = forecast(club)
    design = result["design"]
    assert (design["turns"], design["games_a_turn"], design["without_a_game"]) == (30, 0, 2)
    assert [(it["wins"], it["standing"]) for it in result["sides"]] == [(0.5, 1), (0.5, 1)]
    assert "most players have no game" in result["verdicts"][-1]
    assumed = forecast(club.setting("Turns", 2), "--set", "Turns=")["assumptions"]["in_words"]
    assert assumed[-1] == "The campaign stops after turn 30."


def test_an_unfair_start_is_told(club):
    new(club, "fire-and-sword", "Ola,Jan", "--preset", "club")
    club.type(Rulings="0 | Jan | Big points | 999").sync(accept_changes=True)
    assert forecast(club, seasons=100)["verdicts"] == [
        "From these start hexes, Ottomans would win 10 times in 10.",
        "Jan is more than twice as likely to win as Ola.",
        "Try other start hexes or strengths on Players.",
    ]
    assert cli("forecast", club.path, "--losses", 3).exit_code == 2


def test_a_decision_in_a_report_stands_while_another_skirmish_is_open(club):
    players = "A | Red | | C3\nB | Blue | | C5\nC | Red | | G6\nD | Blue | | G8"
    club.found("fire-and-sword", Setup="Turns | 2", Players=players)
    for player, hex in zip("ABCD", ["C4", "C4", "G7", "G7"], strict=True):
        club.type(Orders=f"1 | {player} | Scout | {hex} | 5 | horse")
    club.sync()
    club.type(Results="1 | A | Skirmish | | Tactical victory | 5 | 0 | 9 | 1 | 9 | 9 | Withdraw")
    assert club.sync().status == 0
    result = forecast(club)
    assert result["design"]["turns"] == 2  # no army can lose 31 of its 50 in so short a time
    assert not any("start hexes" in it for it in result["verdicts"])


def test_a_report_that_contradicts_a_revealed_order_does_not_stop_the_seasons(club):
    club.found("fire-and-sword", Setup="Turns | 2", Players="A | Red | | C3\nB | Blue | | C5")
    club.type(Orders="1 | A | Scout | C4 | 5 | horse\n1 | B | Scout | C4 | 5 | horse").sync()
    club.type(Orders="1 | A | Fight")
    club.type(Results="1 | A | Skirmish | | Tactical victory | 5 | 0 | 9 | 1 | 9 | 9 | Withdraw")
    assert [it["code"] for it in club.sync().problems] == ["order-contradicted"]
    assert forecast(club)["design"]["turns"] >= 1


def test_a_bonus_that_is_worth_defending_for_is_told(club):
    club.found("bolt-action", Setup="Replacement points | 20\nPoints per bonus | 2", Players="A\nB")
    assert "for the bonus" in forecast(club, seasons=1000)["verdicts"][0]


def test_too_few_seasons_give_no_margin_and_no_verdict(league):
    result = forecast(league, seasons=20)  # of which two try the strategies
    assert "careful" not in result["design"]["margins"]
    assert "too close to tell" in result["verdicts"][0]


def test_only_those_who_play_throughout_try_the_strategies(club):
    players = "A | | 0\nB | | 0\nC | | 400 | | 0"
    club.found("bolt-action", Setup="Rounds | 1", Players=players)
    assert forecast(club, seasons=30)["design"]["always_attack"] == pytest.approx(3 * 0.425)


@pytest.mark.slow
def test_under_the_clubs_presets_defend_pays_and_the_sides_are_even(tmp_path):
    league, war = Club(tmp_path / "league.xlsx"), Club(tmp_path / "war.xlsx")
    new(league, "bolt-action", "A,B,C,D,E,F,G,H", "--preset", "club", "--rounds", 6)
    assert forecast(league, seasons=1000)["verdicts"][0].startswith("Defend sometimes pays")
    debt = forecast(league, "--set", "Shortfall=debt", seasons=100)["tried"]["verdicts"]
    assert debt == ["With these numbers Defend never pays. Try Shortfall: understrength."]
    new(war, "fire-and-sword", "A,B,C,D,E,F", "--preset", "club")
    result = forecast(war, seasons=1000)
    assert all(side["wins"] <= 0.55 for side in result["sides"])
    assert result["verdicts"] == ["From these start hexes, nobody is clearly ahead."]


def test_the_terminal_has_bars_margins_and_assumptions_in_the_campaigns_language(club):
    new(club, "bolt-action", "Ola,Jan", "--language", "pl").type(
        **{"Decyzje prowadzącego": "0 | Ola | KPZ | 99"}
    ).sync(accept_changes=True)
    run = cli("forecast", club.path, "--seasons", 100)
    assert "  ####################  100% ± 3  " in run.stdout
    assert "To jest model" in run.stdout and "na remis wynosi 0,15." in run.stdout
    assert "100%" in run.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seasons", 100_001], "from 1 to 100000"),
        (["--seasons", 0], "from 1 to 100000"),
        (["--set", "Rounds=many"], '--set "Rounds=many": '),
        (["--set", "Ronds=4"], "Did you mean Rounds?"),
        (["--set", "Rounds"], "Setting=Value"),
        (["--set", "Rounds=1"], "could not start with these settings"),
        (["--draws", "nan"], "--draws must be from 0 to 1."),
        (["--losses", 13], "--losses must be from 0 to 12."),
    ],
)
def test_what_cannot_be_played_is_refused_before_any_season(club, monkeypatch, options, message):
    club.found("bolt-action", Players="Ola\nJan\nEwa | | | 2")
    monkeypatch.delattr(subprocess, "Popen")
    run = cli("forecast", club.path, *options)
    assert (run.exit_code, message in run.stderr) == (2, True), run.stderr


def children(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(league, stop):
    command = [sys.executable, "-m", "sheets_sync", "forecast", league.path, "--seasons", "100000"]
    process = subprocess.Popen(
        command,
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while len(workers := children(process.pid)) < min(os.cpu_count(), 8):
        time.sleep(0.01)
    os.killpg(process.pid, stop)
    said = process.communicate(timeout=60)[1]
    if stop is signal.SIGINT:
        assert (process.returncode, said) == (130, "Stopped. Nothing is left half written.\n")
    for _attempt in range(600):
        if any(map(is_running, workers)):
            time.sleep(0.1)
    assert not any(map(is_running, workers))
