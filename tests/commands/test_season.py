import shutil

import pytest

from tests.support.club import Club, by_player, cli
from tests.support.frozen import CAMPAIGNS, FROZEN, kept
from tests.support.gm import GM
from tests.support.served import pages_of

FOUR = "--players", "Merry,Ola,Jan,Zofia"


def new(club, rules, *options):
    run = cli("new", rules, club.address, *options)
    assert run.exit_code == 0, run.output
    return run.stdout


def setup(club, tab="Setup"):
    return {row[0]: row[1] for row in club.rows(tab)[1:] if row[1:]}


def players(club, *columns):
    headings, *rows = club.rows("Players")
    cells = [dict(zip(headings, row, strict=False)) for row in rows]
    return [tuple(row.get(column) for column in ("Player", *columns)) for row in cells]


@pytest.fixture
def spring(tmp_path):
    return Club(tmp_path / "spring.xlsx")


@pytest.mark.parametrize(
    ("rules", "advised"),
    [
        (
            "bolt-action",
            {
                "Tie-breaks": "head to head; victories; opponents' scores; unit difference",
                "Pair allies": "yes",
                "Side score": "average",
                "Replacement points": 6,
                "Most units missing": 8,
            },
        ),
        (
            "fire-and-sword",
            {
                "Separate fronts": "yes",
                "Probe claims": "last",
                "Minimum party": 4,
                "Minimum division": 12,
                "Turns": 8,
                "Return after": 0,
            },
        ),
    ],
)
def test_the_club_preset_writes_the_advised_rules_and_no_others(club, spring, rules, advised):
    new(club, rules, *FOUR)
    new(spring, rules, *FOUR, "--preset", "club")
    assert setup(spring) == setup(club) | advised
    assert spring.sync().status == 0


def test_rounds_sides_and_settings_in_either_language(club):
    options = "--set", "bye  POINTS = 2", "--set", "Dobór par=każdy z każdym", "--set", "Name=a=b"
    new(
        club,
        "bolt-action",
        *FOUR,
        "--open-orders",
        "--rounds",
        5,
        "--sides",
        "Red, Blue,Green",
        *options,
    )
    given = {"Rounds": 5, "Bye points": 2, "Pairing": "round robin", "Name": "a=b"}
    assert given.items() <= setup(club).items()
    assert [side for _name, side in players(club, "Side")] == ["Red", "Blue", "Green", "Red"]
    for tab in "Orders", "Results":
        assert [row[0] for row in club.rows(tab)[1:]] == sorted([1, 2, 3, 4, 5] * 4)
    assert set(by_player(club.sync(), "replacement_points").values()) == {10}  # B2


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--set", "Minimum prty=4"], "Did you mean Minimum party?"),
        (["--set", "Battles=dise"], "Did you mean dice?"),
        (["--set", "Weather=rain"], "Choose Name, Language"),
        (["--set", "Turns"], '"Setting=Value"'),
        (["--set", "Rules=bolt-action"], "fills in 'Rules' itself"),
        (["--set", "Turns=4", "--rounds", "5"], "two different values"),
        (["--set", "Starting strength=10"], "could not start"),
        (["--rounds", "0"], "--rounds: 0 is beyond the limit"),
        (["--preset", "klub"], "Choose club."),
        (["--sides", "North"], "at least two sides"),
        (["--sides", "A,B,C,D,E"], "a player for each"),
        (["--sides", "North,north"], "letter case"),
        (["--from", "missing.xlsx"], "missing.xlsx"),
        (["--from", FROZEN / "bolt-action/league.xlsx"], "for the rules bolt-action"),
        (["--from", FROZEN / "hex-sealed/jan.xlsx"], "order book"),
        (["--language", "pl", "--set", "Liczba tor=3"], "Liczba tur?"),
    ],
)
def test_a_bad_option_is_refused_and_nothing_written(club, options, told):
    run = cli("new", "fire-and-sword", club.path, *FOUR, *options)
    assert (run.exit_code, told in run.stderr, club.path.exists()) == (2, True, False), run.stderr


def test_an_endless_campaign_gets_a_book_of_a_sane_size(club):
    assert "stop at Turn 250" in new(
        club, "fire-and-sword", *FOUR, "--open-orders", "--rounds", 999
    )
    assert len(club.rows("Orders")) == 1 + 5_000


def test_the_old_book_gives_way_to_the_preset_and_that_to_the_options(club, spring):
    old = "Turns | 3\nMinimum party | 2\nMinimum division | 5\nBroken below | 15"
    club.found("fire-and-sword", Setup=old, Players="Ola | N | | E3\nJan | S | | G8")
    options = "--set", "Minimum party=6", "--set", "Turns=", "--preset", "club"
    new(spring, "fire-and-sword", *options, "--from", club.path)
    names = "Broken below", "Minimum division", "Minimum party", "Turns"
    assert [setup(spring)[name] for name in names] == [15, 12, 6, None]


def test_what_was_true_of_one_season_stays_behind(club, spring):
    club.found(
        "bolt-action",
        Setup="Name | Winter\nRounds | 4\nDeadline | Friday\nDice seed | known",
        Players="Merry | Allies | 9 | | | US\nOla | Axis | 3 | 3\nJan | Axis | | | 2\n"
        "Zofia | Allies | | | 4\nTotal | | 12",
    )
    assert "dropped out of the old campaign: Jan." in new(
        spring, "bolt-action", "--from", club.path
    )
    names = "Name", "Rounds", "Deadline", "Dice seed"
    assert [setup(spring)[name] for name in names] == ["Winter", 4, None, None]
    columns = "Side", "Army", "Replacement points", "First round", "Last round"
    assert sorted(players(spring, *columns)) == [
        ("Merry", "Allies", "US", 9, None, None),
        ("Ola", "Axis", None, None, None, None),
        ("Zofia", "Allies", None, None, None, None),
    ]


WINTER = {
    "Setup": "Deadline | Friday\nDice seed | known\nTime zone | Europe/Warsaw\n"
    "Orders due | Tuesday 20:00; 2027-01-15 20:00\nLate orders | close\n"
    "Results due | 2027-01-17 22:00; 2027-03-31 22:00\nLate results | close",
    "Players": "Merry\nOla | | 3 | 2\nJan | | | | 1\nZofia",
}
CLOCK = "Orders due", "Late orders", "Results due", "Late results"
LEFT_BEHIND = (
    "for one season only: Deadline, Dice seed.",
    "The dates in Orders due are not carried over.",
    "The dates in Results due are not carried over.",
    "Late results was close, and is now remind, since Results due is blank.",
    "dropped out of the old campaign: Jan.",
)


@pytest.mark.parametrize("way", ["command", "console"])
def test_all_that_stays_behind_is_said(club, spring, at, way):
    club.found("bolt-action", **WINTER).sync()
    if way == "command":
        told = new(spring, "bolt-action", "--from", club.path)
    else:
        with pages_of(club) as pages:
            gm = GM(pages)
            gm.open(f"/gm/start?after={gm.today.rpartition('/')[2]}")
            assert [it for it in LEFT_BEHIND if it not in gm.text] == []
            gm.press("Start the campaign", name="spring")
            told = gm.text
    cells = "Replacement points is not carried over for: Ola.", "First round is not carried over"
    assert [it for it in (*LEFT_BEHIND, *cells, "order books") if it not in told] == []
    assert [setup(spring)[name] for name in CLOCK] == ["Tuesday 20:00", "close", None, "remind"]
    assert ("known" in told, sorted(players(spring))) == (False, [("Merry",), ("Ola",), ("Zofia",)])


def test_new_dates_keep_what_the_clock_does_at_them(club, spring, at):
    due = "--set", "Results due=2027-06-01 20:00"
    told = new(spring, "bolt-action", "--from", club.found("bolt-action", **WINTER).path, *due)
    assert (setup(spring)["Late results"], "Results due" in told) == ("close", False)


def test_closing_with_no_deadline_is_written_if_asked_for_with_a_warning(club, spring):
    options = "--set", "Late results=close", "--players", "Merry,Jan"
    told = new(spring, "bolt-action", "--from", club.found("bolt-action", **WINTER).path, *options)
    assert setup(spring)["Late results"] == "close"
    assert "Late results does nothing while Results due is blank." in told
    assert ("players given: Ola, Zofia." in told, "dropped out" in told) == (True, False)


def test_start_hexes_that_are_chosen_afresh_are_said(club, spring):
    club.found("fire-and-sword", Players="Ola | N | | A1\nJan | S | | C3", Hexes="A1:C3")
    assert "Start hex" not in new(spring, "fire-and-sword", "--from", club.path)
    summer = Club(club.path.with_name("summer.xlsx"))
    told = new(summer, "fire-and-sword", "--from", club.path, "--preset", "club")
    assert "Start hex is not carried over for:" in told


def test_named_players_keep_their_rows_and_a_newcomer_joins_the_smallest_side(club, spring):
    club.found("bolt-action", Players="Merry | Allies\nOla | Axis\nJan | Allies | | | 1 | US")
    new(spring, "bolt-action", "--from", club.path, "--players", "Ewa,Merry,Jan")
    assert sorted(players(spring, "Side", "Army")) == [
        ("Ewa", "Axis", None),
        ("Jan", "Allies", "US"),
        ("Merry", "Allies", None),
    ]


def test_a_retired_army_is_left_out_and_the_rest_keep_their_map_and_starts(club, spring):
    club.found(
        "fire-and-sword",
        Players="Ola | N | Poles | A1 | 60\nJan | S | | C3\nEwa | S | | C1\nIga | N | | A3 | 0",
        Hexes="A1:C3\nB2 | Bar",
        Orders="1 | Ola | No scouts\n1 | Jan | No scouts\n1 | Ewa | No scouts",
        Rulings="1 | Ewa | Retire",
    ).sync()
    new(spring, "fire-and-sword", "--from", club.path)
    assert players(spring, "Faction", "Start hex", "Strength") == [
        ("Ola", "Poles", "A1", 60),
        ("Jan", None, "C3", None),
        ("Iga", None, "A3", None),
    ]
    assert (len(spring.rows("Hexes")), ["B2", "Bar"] in spring.rows("Hexes")) == (1 + 9, True)


def test_moldavia_is_laid_out_anew_for_another_layout_and_language(club, spring, tmp_path):
    options = "--set", "Hex layout=odd rows right", "--language", "pl", "--preset", "club"
    new(club, "fire-and-sword", *FOUR)
    new(spring, "fire-and-sword", "--from", club.path, *options)
    new(fresh := Club(tmp_path / "fresh.xlsx"), "fire-and-sword", *FOUR, *options)
    assert spring.rows("Heksy") == fresh.rows("Heksy")
    assert by_player(spring.sync(), "hex") == by_player(fresh.sync(), "hex")


def test_the_language_is_the_old_books_unless_given(club, spring, tmp_path):
    new(club, "bolt-action", *FOUR, "--set", "Język=polski")
    assert "is ready" not in new(spring, "bolt-action", "--from", club.path)
    assert spring.tabs().keys() == club.tabs().keys()
    english = Club(tmp_path / "english.xlsx")
    assert "is ready" in new(english, "bolt-action", "--from", club.path, "--language", "en")
    assert setup(english)["Language"] == "en"


def test_a_members_note_under_a_later_name_is_passed_over(club, spring):
    club.found(
        "bolt-action",
        Setup="Tie-breaks | ask Merry\nSide scores | see the board\nPair allies | yes",
        Players=f"Merry | | | | | {'long ' * 20}\nOla | | | | | US\n| | | | | paint these",
    )
    told = new(spring, "bolt-action", "--from", club.path)
    assert all(cell in told for cell in ("Setup B3", "Setup A4", "Players F2"))
    assert (setup(spring)["Tie-breaks"], setup(spring)["Pair allies"]) == (None, "yes")
    assert players(spring, "Army") == [("Merry", None), ("Ola", "US")]


def test_so_is_a_members_column_whose_heading_clashes(league, spring):
    told = new(spring, "bolt-action", "--from", league.set("Players", G1="Armia", G2="US").path)
    assert ("Players G1" in told, len(players(spring))) == (True, 4)


def test_an_unreadable_old_setting_is_refused_with_its_cell(league, spring):
    run = cli("new", "bolt-action", spring.path, "--from", league.type(Setup="Rounds | x").path)
    assert (run.exit_code, "Setup B3" in run.stderr, spring.path.exists()) == (2, True, False)


def test_what_the_gm_never_accepted_is_pointed_out(played, spring):
    played.type(Setup="Bye points | 9").set("Players", C3=99)
    assert "not played so: Bye points, Ola." in new(spring, "bolt-action", "--from", played.path)


@pytest.mark.sample(2)
@pytest.mark.parametrize("name", CAMPAIGNS)
def test_every_book_of_the_first_release_has_a_next_season(name, club, spring):
    old = shutil.copyfile(FROZEN / name / "league.xlsx", club.path).read_bytes()
    ended = kept(name, "sync.json")
    told = new(spring, ended["rules"], "--from", club.path)
    result = spring.sync()
    assert (result.status, result.round, club.path.read_bytes()) == (0, 1, old)
    sides = by_player(result, "side")
    for standing in ended["standings"]:
        name = standing["player"]
        assert sides[name] == standing["side"] if name in sides else name in told


def test_from_a_google_sheet(sheet, spring):
    sheet.found("bolt-action", Setup="Rounds | 5", Players="Merry\nOla").sync()
    before = sheet.tabs()
    new(spring, "bolt-action", "--from", sheet.address)
    assert (setup(spring)["Rounds"], players(spring)) == (5, [("Merry",), ("Ola",)])
    assert sheet.tabs() == before
