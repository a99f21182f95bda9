"""What the GM is asked at a terminal."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.club import awaited, by_player, cli


@pytest.fixture(autouse=True)
def terminal(monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)


def test_a_result_corrected_on_both_rows_is_one_decision_with_its_true_effect(played):
    played.set("Results", C2="Defeat", C3="Victory")
    [change] = played.sync().changes
    assert "Results C3: Round 1, Ola, result: was Defeat" in change["message"]
    run = cli("sync", played.path, input="a\n")
    assert "Merry: Place 1 → 3, Victory points 3 → 0, Score 3 → 0" in run.stderr
    assert "Ola: Place 3 → 1, Victory points 0 → 1, Score 1 → 2" in run.stderr
    assert (run.exit_code, "Warning" in run.output, played.sync().round) == (0, False, 2)


def test_one_row_alone_warns_that_the_campaign_goes_back(played):
    run = cli("sync", played.set("Results", C2="Draw").path, input="\n")
    assert "sends the campaign back from Round 2 to Round 1" in run.stderr
    assert "until the other row is corrected too" in run.stderr


def test_an_old_move_is_mended_by_a_hex_ruling(club):
    orders = """
        1 | Ola | Scout | D5 | 5 | x
        1 | Ola | Scout | D7 | 5 | x
        1 | Ola | Move | D5
        2 | Ola | Scout | D4 | 5 | x
        2 | Ola | Stay
        every | Jan | No scouts
    """
    club.found("fire-and-sword", Players="Ola | | | D6\nJan | | | G6", Orders=orders).sync()
    (change,) = club.set("Orders", D4="D7").sync().changes
    assert "add on Rulings: Turn 3, Ola, Hex, D7." in change["message"]


def test_an_old_hex_correction_says_how_far_it_goes_back_and_names_the_ruling(club):
    club.found(
        "fire-and-sword",
        Players="Ola | | | D6\nJan | | | F6",
        Orders="1 | Ola | Scout | E6 | 10 | x\n1 | Jan | Scout | E6 | 10 | x\n1 | Ola | Withdraw",
        Results="1 | Ola | Skirmish | | Tactical victory | 5 | 2 | 20\n"
        "1 | Jan | Skirmish | | Tactical defeat | 5 | 2 | 20",
    )
    for _ in range(3):
        club.sync(close="orders")
    club.set("Results", E2="Tactical defeat", G2=8, E3="Tactical victory")
    warning = (
        "Warning: this sends the campaign back from Turn 4 to Turn 1. To keep what was played "
        "since, reject it and add on Rulings: Turn 4, Jan, Big points, 2; Turn 4, Ola, Strength, "
        "-3; Turn 4, Ola, Big points, -2."
    )
    assert warning in club.sync().changes[0]["message"]
    assert cli("sync", club.path, input="r\n").stderr.splitlines()[2].strip() == warning


@pytest.fixture
def two_rounds_open(club):
    """Merry and Ola are late with round 1; Jan and Zofia have given their orders for round 2."""
    pairs = "\n".join(f"{n} | Merry | Ola\n{n} | Jan | Zofia" for n in (1, 2))
    club.found("bolt-action", Players="Merry\nOla\nJan\nZofia", Pairings=pairs).sync(close="orders")
    club.type(
        Results="1 | Jan | Draw | 0\n1 | Zofia | Draw | 0\n2 | Jan | Victory | 0",
        Orders="2 | Jan | Attack\n2 | Zofia | Attack",
    ).sync()
    return club


def test_a_close_is_narrowed_to_a_round(two_rounds_open):
    result = two_rounds_open.sync(close="results", round=1)
    assert (by_player(result, "victory_points")["Jan"], result.round) == (0, 2)
    assert ("Zofia", "result") in awaited(result)
    assert "Say what to close" in cli("sync", two_rounds_open.path, "--round", "1").stderr


def test_a_close_shows_whom_it_hits_in_each_round_and_asks(two_rounds_open):
    run = cli("sync", two_rounds_open.path, "--close", "results", input="y\nn\n")
    assert "Round 1: closing settles these.\n  Merry, result: Unplayed" in run.stderr
    assert "Round 2: closing settles these.\n  Jan, result: Victory" in run.stderr
    result = two_rounds_open.sync()
    assert (by_player(result, "victory_points")["Jan"], result.round) == (0, 2)


def test_closing_the_orders_of_a_game_that_was_played_warns(league):
    league.type(Results="1 | Merry | Victory | 1\n1 | Ola | Defeat | 1")
    run = cli("sync", league.path, "--close", "orders", input="n\n")
    assert run.stderr.count("has a result already, which is scored by the default") == 2
    assert ("Nothing was closed." in run.stdout, len(league.sync().waiting)) == (True, 4)
    assert "has a result already" in str(league.sync(close="orders").notices)


def test_no_input_asks_nothing(played):
    played.set("Orders", C2="Defend")
    run = cli("sync", played.path, "--no-input", "--close", "orders")
    assert (run.exit_code, run.stderr, run.stdout.count("Closed:")) == (1, "", 4)


def test_nothing_is_locked_while_the_gm_thinks_and_his_word_is_for_what_he_saw(played, monkeypatch):
    def meanwhile(*question, **options):
        played.set("Results", D2=1)
        with ThreadPoolExecutor() as elsewhere:
            assert elsewhere.submit(played.sync).result().status == 1
        return "a"

    monkeypatch.setattr("sheets_sync.journal.file.TIMEOUT", 0)
    monkeypatch.setattr("click.prompt", meanwhile)
    run = cli("sync", played.set("Results", D2=0).path)
    assert (run.exit_code, "Accepted" in run.stdout) == (1, False)
    assert by_player(played.sync(), "replacement_points")["Merry"] == 6 - 4
