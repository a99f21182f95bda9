"""A club's evening: nobody waits for the GM, or for another table."""

from functools import partial

from tests.support.club import awaited, by_player, cli
from tests.support.order_books import invite_all
from tests.support.watching import Script, watched


def test_eight_play_a_round_with_no_sync_before_and_a_row_a_game_after(club):
    cli(
        "new",
        "bolt-action",
        club.path,
        "--open-orders",
        "--preset",
        "club",
        "--players",
        "A,B,C,D,E,F,G,H",
    )
    games = [row[1].split(" vs ") for row in club.rows("Battles")[1:]]
    # The report, and then each player's victory points and pool, which began at 6 (B14, B15).
    told = [
        (["Victory", 1, 4, "Attack", "Defend", "Manhunt"], (3, 5), (0, 2)),
        (["Defeat", 5, 0, "Attack", "Defend"], (0, 1), (1, 6)),
        (["Tie", 2, 3, "Defend", "Defend"], (0, 4), (0, 3)),
        (["Conceded", 7, 1, "Attack", "Attack"], (0, -1), (3, 5)),
    ]
    ready, expected = club.rows("Results"), {}
    for (reporter, opponent), (report, own, other) in zip(games, told, strict=True):
        row = ready.index([1, reporter]) + 1
        club.set("Results", **{f"{c}{row}": v for c, v in zip("CDEHIJ", report, strict=False)})
        expected |= {reporter: own, opponent: other}

    result = club.sync()
    found = {s["player"]: (s["victory_points"], s["replacement_points"]) for s in result.standings}
    assert (found, result.status, result.round) == (expected, 0, 2)
    assert sorted(awaited(result)) == [(name, "order") for name in "ABCDEFGH"]


def test_two_neighbours_fight_a_turn_in_four_rows_while_another_front_is_silent(
    club, private, monkeypatch
):
    cli(
        "new",
        "fire-and-sword",
        club.path,
        "--open-orders",
        "--preset",
        "club",
        "--players",
        "Ola,Jan,Ewa,Adam",
    )
    # F5 lies between the first two, and I6 between the others.
    assert [row[3] for row in club.rows("Players")[1:]] == ["F4", "F6", "I5", "I7"]
    books = invite_all(club, private)
    for name in "Ola", "Jan":
        books[name].type(Orders="every | Fight\nevery | Field | | 30 | foot")
    for name in "Ewa", "Adam":
        books[name].type(Orders="1 | Scout | I6 | 10 | horse")
    ola, jan = books["Ola"], books["Jan"]
    four_rows = [
        partial(ola.type, Orders="1 | Scout | F5 | 10 | horse"),
        partial(jan.type, Orders="1 | Scout | F5 | 8 | horse"),
        partial(ola.type, Results="1 | Skirmish | | Strategic victory | 9 | 4 | 20 | 2 | 10 | 20"),
        partial(jan.type, Results="1 | Division | | Tactical victory | 7 | 6 | | 5 | 11"),
    ]
    script = Script(*(step for row in four_rows for step in (row, None)))

    results = watched(club, script, monkeypatch)
    steps = [dict(awaited(result)) for result in results]
    silent = {"Ewa": "skirmish", "Adam": "skirmish"}
    assert steps == [
        {"Ola": "scouting", "Jan": "scouting"},
        {"Jan": "scouting"},
        {"Ola": "skirmish", "Jan": "skirmish"} | silent,
        {"Ola": "division", "Jan": "division"} | silent,
        silent,
    ]
    assert {result.status for result in results} == {0}
    assert by_player(results[-1], "big_points") == {"Ola": 3, "Jan": 2, "Ewa": 0, "Adam": 0}
    assert by_player(results[-1], "small_points") == {"Ola": 14, "Jan": 9, "Ewa": 0, "Adam": 0}
    # 4/20 × 10 and 10/20 × 8. The battle's losses wait for all fronts (F27).
    assert by_player(results[-1], "strength") == {"Ola": 48, "Jan": 46, "Ewa": 50, "Adam": 50}
