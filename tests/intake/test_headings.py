"""A heading is known, a near miss, or the members' own. A column that may be ours is reported."""

from datetime import date

import pytest

from rules.editions import Edition
from sheets_sync import SyncError
from sheets_sync.books.book import Grid
from sheets_sync.forms.common import SETUP
from sheets_sync.games import GAMES
from sheets_sync.intake.table import read_table
from tests.support.club import Club, awaited, by_player, cells, cli, codes

BOTH_ATTACK = "1 | Merry | Attack\n1 | Ola | Attack"
FILLED = {
    "bolt-action": {
        "Setup": "Rounds | 3",
        "Players": "Ola | Axis | 6 | 1 | 3 | Finns | <@123456789012345678>",
        "Orders": "1 | Ola | Obrona | Our own | Trench | Zasieki | Minefield",
        "Results": "1 | Ola | Victory | 4 | 5 | Attack | Defend | Manhunt | 2 | 1 | 0 | 3",
        "Pairings": "1 | Ola | Jan",
        "Rulings": "1 | Ola | KPZ | 2 | painted army",
        "Dice": "1 | Scenario | Ola | 4",
    },
    "fire-and-sword": {
        "Players": "Ola | Crown | Poles | D6 | 50 | 2 | <@123456789012345678>",
        "Hexes": "D6 | Jassy | 1 | 5",
        "Orders": "1 | Ola | Field | D6 | 20 | hussars | Attacker",
        "Results": "1 | Ola | Skirmish | D6 | Draw | 3 | 2 | 9 | 4 | 1 | 8 | Fight | 30 | 20",
        "Rulings": "1 | Ola | PS | 2 | painted army",
        "Dice": "1 | Contest | Ola | D6 | 3 | 4",
    },
}
FORMS = {
    (rules, form.tab.english): form
    for rules, game in GAMES.items()
    for form in (SETUP, *game.all_forms)
    if form.tab.english in FILLED[rules]
}


def table(form, rows, is_order_book=False):
    filled = {
        number: {n: value for n, value in enumerate(row, 1) if value is not None}
        for number, row in enumerate(rows, 1)
    }
    grid = Grid("Tab", {n: row for n, row in filled.items() if row})
    return read_table(form, grid, is_order_book)


def holding_up(found):
    """What holds up the tab in a campaign that uses all our columns."""
    return [*found.problems, *dict.fromkeys(found.problems_if_used.values())]


def said(found):
    return [(it.code, it.place.cell) for it in dict.fromkeys(holding_up(found) + found.notices)]


def layouts(rules, tab):
    """The columns, headings and a whole row: in both languages, and in an order book."""
    form = FORMS[rules, tab]
    for is_order_book in {False, form.by_players}:
        pairs = zip(form.columns, cells(FILLED[rules][tab]), strict=True)
        kept = [pair for pair in pairs if not (is_order_book and pair[0].key == "player")]
        columns, row = map(list, zip(*kept, strict=True))
        for language in "english", "polish":
            yield columns, [getattr(c.word, language) for c in columns], row, is_order_book


def retitled(rules, tab, heading):
    """Each column, with its tab as read under this heading: when filled, and when empty."""
    for columns, top, row, is_order_book in layouts(rules, tab):
        for n, column in enumerate(columns):
            altered = [*top[:n], heading and heading.format(top[n]), *top[n + 1 :]]
            rows = row, [*row[:n], None, *row[n + 1 :]]
            yield column, *(table(FORMS[rules, tab], [altered, it], is_order_book) for it in rows)


def assert_reported(column, found):
    reports = [*holding_up(found), *found.notices]
    assert any(column.word.english in str(it.message) for it in reports), column.key
    assert bool(holding_up(found)) != column.is_remark, column.key
    assert bool(found.rows) == (column.is_remark or column.since > Edition.FIRST), column.key


@pytest.mark.parametrize(("rules", "tab"), FORMS)
@pytest.mark.parametrize("heading", [None, " ", "#REF!", "My {}", "{}\nfill this in", "{0} / {0}"])
def test_a_blank_heading_or_a_near_miss_holds_up_the_tab_only_if_filled(rules, tab, heading):
    for column, filled, empty in retitled(rules, tab, heading):
        assert_reported(column, filled)
        if not column.needed:
            assert (holding_up(empty), len(empty.rows)) == ([], 1), column.key


# Free text and numbers, where rows can do without them.
LIKE_ANY_OTHER = {
    "Players": "side replacement_points first_round last_round army discord faction strength "
    "first_turn",
    "Orders": "scenario roster",
    "Results": "opponents_units_lost units_pinned assaults_won opponents_small_points "
    "opponents_loss_points opponents_cohesion fortifications opponents_fortifications fielded "
    "opponents_fielded",
    "Hexes": "name points reinforcement",
    "Rulings": "reason",
    "Dice": "die_1 die_2",
}


@pytest.mark.parametrize(("rules", "tab"), FORMS)
def test_another_heading_is_the_members_own_unless_the_column_must_be_ours(rules, tab):
    for column, filled, empty in retitled(rules, tab, "Xyz"):
        if column.key in LIKE_ANY_OTHER.get(tab, "").split() and not column.needed:
            assert (said(filled), len(filled.rows)) == ([], 1), column.key
        else:
            assert_reported(column, filled)
        if not column.needed:
            assert (said(empty), len(empty.rows)) == ([], 1), column.key


@pytest.mark.parametrize(("rules", "tab"), FORMS)
def test_headings_on_two_lines_are_read(rules, tab):
    for columns, top, row, is_order_book in layouts(rules, tab):
        halves = [heading.partition(" ") for heading in top]
        for lines in (
            [[heading.replace(" ", "\n") for heading in top]],
            [[half[0] for half in halves], [half[2] or None for half in halves]],
            [[h[0] if h[2] else None for h in halves], [h[2] or h[0] for h in halves]],
            [top[:1], [None, *top[1:]]],
            [top, ["(see Help)"] * len(top)],
        ):
            found = table(FORMS[rules, tab], [*lines, row], is_order_book)
            expected = {column.key: value for column, value in zip(columns, row, strict=True)}
            assert [typed.cells for typed in found.rows] == [expected], lines


@pytest.mark.parametrize(("rules", "tab"), FORMS)
@pytest.mark.parametrize("heading", ["Uwagi", "Notes", "Xyz", None])
def test_any_column_may_be_added_to_all_of_ours(rules, tab, heading):
    for _columns, top, row, is_order_book in layouts(rules, tab):
        for n in range(len(top) + 1):
            rows = [[*top[:n], heading, *top[n:]], [*row[:n], "see you on Friday", *row[n:]]]
            found = table(FORMS[rules, tab], rows, is_order_book)
            assert (found.problems, found.notices, len(found.rows)) == ([], [], 1)


@pytest.mark.parametrize(
    ("tab", "top", "row", "reported"),
    [
        ("Players", "Player | Army", "Ola | Finns", []),
        ("Players", "Player | Armia | PU | Od rundy | Do rundy", "Ola | Finns", []),
        ("Players", "Player | Favourite tank", "Ola | T-34", []),
        ("Players", "Player | Side | First name | Army points", "Ola | Axis | Ola | 1000", []),
        ("Players", "Player | Side | ", "Ola | Axis | has paid", []),
        ("Orders", "Round | Player | Rozkaz i uwagi", "1 | Ola | Attack", ["C1"]),
        ("Results", "Round | Player | Outcome | Straty | Scenario", "1 | Ola | Draw | 0 | 3", []),
        ("Results", "Round | Player | Outcome | Straty | ", "1 | Ola | Draw | 0 | fun", []),
        ("Results", "Round | Player | Outcome | Casualties", "1 | Ola | Draw | 0", ["D1"]),
        ("Orders", "Round | Player | Order | Uwagi", "1 | Ola | Attack | Trench", ["D1"]),
        ("Orders", "Round | Player | Order | Uwagi", "1 | Ola | Attack | in a trench", []),
        ("Orders", "Round | Player | Order | Mission", "1 | Ola | Attack | Manhunt", ["D1"]),
        ("Results", "Round | Player | Outcome | Straty | ", "1 | Ola | Draw | 0 | 7", ["E1"]),
        ("Orders", "Plan | Round | Player | Scenario", "Attack | 1 | Ola", ["A1"]),
        ("Orders", "Round | Player | Plan | Scenario", "1 | Ola | Atack", ["C1"]),
        ("Pairings", "Round | Versus | Player", "1 | Jan | Ola", ["B1"]),
        ("Dice", "Round | Roll | Player | Die", "1 | Scenario | Ola | 1", ["A1"]),
    ],
)
def test_where_columns_of_ours_are_absent(tab, top, row, reported):
    found = table(FORMS["bolt-action", tab], [cells(top), cells(row)])
    assert [problem.place.cell for problem in holding_up(found)] == reported


@pytest.mark.parametrize(
    ("rules", "tab", "top", "row"),
    [
        ("bolt-action", "Players", "Player | Team", "Ola | Axis"),
        ("bolt-action", "Players", "Player | Joined", "Ola | 2024"),
        ("bolt-action", "Orders", "Round | Player | Order | Mission", "1 | Ola | Attack | x"),
        ("bolt-action", "Rulings", "Round | Player | What | Value | Why", "1|Ola|KPZ|2|x"),
        ("fire-and-sword", "Hexes", "Hex | Town", "D6 | Jassy"),
        ("fire-and-sword", "Orders", "Turn|Player|Order|Hex|Strength|Notes", "1|Ola|Stay|||late"),
    ],
)
def test_nothing_is_said_of_the_members_own_column(rules, tab, top, row):
    found = table(FORMS[rules, tab], [cells(top), cells(row)])
    assert (len(found.rows), said(found)) == (1, [])


def test_text_beside_the_table_gets_a_notice_until_it_has_a_heading(league):
    headings = cells("Round | Player | Outcome | Units lost")
    league.write(league.tabs() | {"Results": [headings, cells("1 | Ola | Draw | 0 | fun")]})
    result = league.type(Orders=BOTH_ATTACK).sync()
    assert (result.problems, [notice["cell"] for notice in result.notices]) == ([], ["E1"])
    assert league.set("Results", E1="Notes").sync().notices == []


def test_ordinary_columns_beside_a_short_results_tab_hold_up_nobody(league):
    headings = cells("Date | Round | Player | Outcome | Units lost | Notes | Table")
    row = [date(2027, 1, 9), *cells("1 | Merry | Victory | 0 | a close game | 2")]
    league.write(league.tabs() | {"Results": [headings, row]})
    result = league.type(Orders=BOTH_ATTACK).sync(close="results")
    assert (result.problems, [notice for notice in result.notices if notice["tab"]]) == ([], [])
    assert by_player(result, "victory_points")["Merry"] == 3


def test_sides_that_lost_their_heading_stop_the_sync(league):
    with pytest.raises(SyncError, match=r"Players B1: .* If it is Side"):
        league.set("Players", B1=None, B2="Allies").sync()


OLD = "Round | Player | Outcome | Units lost | Units pinned | Assaults won"


def said_of_results(more_headings, more_cells):
    rows = [cells(f"{OLD} | {more_headings}"), cells(f"1 | Ola | Draw | 0 | | | {more_cells}")]
    found = table(FORMS["bolt-action", "Results"], rows)
    assert (found.problems, len(found.rows)) == ([], 1)
    return said(found)


@pytest.mark.parametrize(
    ("top", "row", "code", "cell"),
    [
        ("Oponent's units lost", "3", "misspelt-heading", "G1"),
        ("Oponent's units lost", "", "misspelt-heading", "G1"),
        ("Scenario | Scenario", "Manhunt | Sectors", "repeated-heading", "H1"),
        ("Order | Opponent's order | ", "Attack | Defend | 3", "missing-heading", "I1"),
        ("Scenario | Notes", "Manhunt | Attack", "missing-heading", "H1"),
        ("Opponent's units lost | Date | Plan", "3 | 4 | Attack", "missing-heading", "I1"),
    ],
)
def test_trouble_with_a_later_heading_refuses_no_tab_by_itself(top, row, code, cell):
    assert said_of_results(top, row) == [(code, cell)]


@pytest.mark.parametrize("scenario", ["Scenario", "Xyz"])
@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Opponent", "Jan"),
        ("Opponent's score", "3"),
        ("Date", "12"),
        ("Opponent's losses", "3"),
        ("Notes", "Attack at dawn"),
        ("Points", "1000"),
    ],
)
def test_own_columns_in_an_old_layout_are_not_reported(scenario, heading, value):
    about_the_scenarios = [("missing-heading", "G1")] if scenario == "Xyz" else []
    assert said_of_results(f"{scenario} | {heading}", f"Manhunt | {value}") == about_the_scenarios


def test_a_later_column_is_not_taken_for_an_older_one_that_is_absent():
    top = "Round | Player | Outcome | Units lost | Opponent's units lost | Assaults won"
    for headings in top, top.replace("Opponent", "Oponent"):
        found = table(FORMS["bolt-action", "Results"], [cells(headings), cells("1|Ola|Draw|0|3")])
        assert (found.problems, len(found.rows)) == ([], 1)


def test_a_later_column_makes_no_player_of_a_title_or_a_total():
    title = "Autumn league | | Finns"
    rows = "Player | Side | Army", "Ola | | Finns", " | Total | Finns"
    found = table(FORMS["bolt-action", "Players"], list(map(cells, [title, *rows])))
    assert said(found) == [("title-or-player", "A1")]
    assert [row.cells for row in found.rows] == [{"name": "Ola", "army": "Finns"}]


@pytest.mark.parametrize("heading", [None, "What I do", "Notes", "Uwagi"])
def test_closing_passes_over_orders_that_lost_their_heading(league, heading):
    result = league.type(Orders=BOTH_ATTACK).set("Orders", C1=heading).sync(close="orders")
    assert (result.status, codes(result)) == (1, [("missing-heading", "Orders", "C1")])
    assert {step for _, step in awaited(result)} == {"order"}
    league.set("Orders", C1="Order").type(Results="1 | Merry | Victory | 0\n1 | Ola | Defeat | 0")
    assert by_player(league.sync(), "victory_points")["Merry"] == 3


@pytest.mark.parametrize("heading", [None, "Oponent's units lost"])
def test_closing_passes_over_a_full_report_that_lost_a_heading(league, heading):
    league.type(Orders=BOTH_ATTACK, Results="1 | Merry | Victory | 1 | | | 3")
    result = league.set("Results", G1=heading).sync(close="results")
    assert [place for _code, *place in codes(result)] == [["Results", "G1"]]
    result = league.set("Results", G1="Opponent's units lost").sync()
    assert by_player(result, "replacement_points")["Ola"] == 3


def test_under_the_members_own_heading_a_figure_makes_no_full_report(league):
    league.type(Orders=BOTH_ATTACK, Results="1 | Merry | Victory | 1 | | | 3")
    result = league.set("Results", G1="Enemy losses").sync()
    assert (result.problems, ("Ola", "result") in awaited(result)) == ([], True)


def test_only_its_owner_is_told_of_an_order_books_column(league, tmp_path):
    ola = Club(tmp_path / "ola.xlsx")
    cli("invite", league.path, "Ola", ola.path)
    ola.set("Orders", B2="Defend", D2="Trench", D1=None)
    run = cli("sync", league.path, "--close", "orders", "--json")
    assert "If it is Fortification 1" in ola.text("Briefing")
    public = run.output + league.text("To do")
    assert (run.exit_code, "Fortification 1, type" in public, "Trench" in run.output) == (
        0,
        False,
        False,
    )
    assert ("Ola", "order") in awaited(league.sync())
