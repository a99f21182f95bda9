import errno
import io
import json
import os
import re
import stat
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from rules.hexes import Layout
from sheets_sync.cli import terminal
from sheets_sync.cli.main import main
from sheets_sync.games.fire_and_sword.forms import HexName
from tests.support.club import Club, awaited, cli
from tests.support.outside import ROOT


def test_exit_statuses(league):
    assert cli("sync", league.path).exit_code == 0
    run = cli("sync", league.type(Orders="1 | Mery | Attack").path)
    assert run.exit_code == 1
    assert "Orders B2: no player 'Mery'. Did you mean Merry?" in run.stdout
    assert "Orders B2: no player 'Mery'. Did you mean Merry?" in league.text("To do")
    run = cli("sync", league.type(Setup="Rounds | many").path, "--json", "--restart")
    assert run.exit_code == 2
    assert json.loads(run.stdout)["problems"][0]["cell"] == "B3"


@pytest.mark.real_workbooks
def test_json_is_one_plain_object(played):
    run = subprocess.run(
        [sys.executable, "-m", "sheets_sync", "sync", played.path, "--json"],
        capture_output=True,
        text=True,
        check=True,
    )
    result = json.loads(run.stdout)
    assert result == played.sync().to_json()
    assert result["standings"][0] == {
        "place": 1,
        "player": "Merry",
        "side": None,
        "victory_points": 3,
        "replacement_points": 2,
        "bonus": 0,
        "score": 3,
        "dropped_out": False,
        "played": 1,
        "won": 1,
        "drawn": 0,
        "lost": 0,
    }
    assert result["waiting"][0] == {
        "player": "Merry",
        "round": 2,
        "step": "order",
        "tab": "Orders",
        "due": None,
    }


def test_players_text_stays_text(club):
    names = ["=1+1", "[red]x[/red]", "<b>&{a}", "_x0041_"]
    assert cli("new", "bolt-action", club.path, "--players", ",".join(names)).exit_code == 0
    run = cli("sync", club.path)
    assert all(name in run.stdout for name in names)
    assert [row[1] for row in club.rows("Standings")[1:4]] == names[:3]
    assert [standing["player"] for standing in club.sync().standings] == names


@pytest.mark.real_workbooks
def test_piped_output_is_plain(played):
    played.type(Orders="2 | Mery | Attack")
    command = [sys.executable, "-m", "sheets_sync", "sync", played.path]
    shown = subprocess.run(command, capture_output=True, text=True).stdout
    assert "\x1b" not in shown
    assert re.search(r"(?m)^ +1 +Merry +3 +2 +0 +3$", shown)
    assert "\nAwaited\n  Round 2, order: Merry, Jan, Ola, Zofia\n" in shown
    assert "\nProblems\n  Orders B6: no player 'Mery'. Did you mean Merry?\n" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_no_other_user_can_look_into_the_gms_folders(league, home, request):
    umask = os.umask(0)
    request.addfinalizer(lambda: os.umask(umask))
    league.sync()
    modes = {f.name: stat.S_IMODE(f.stat().st_mode) for f in [home, *home.iterdir()] if f.is_dir()}
    assert {"campaigns", "backups"} <= modes.keys()
    assert modes == dict.fromkeys(modes, 0o700)


def test_a_fault_of_our_own_is_no_traceback(league, monkeypatch, home):
    monkeypatch.setattr("sheets_sync.cli.everyday.run", lambda *arguments: 1 / 0)
    run = cli("sync", league.path)
    assert (run.exit_code, "Traceback" in run.output) == (3, False)
    assert "Please report it, with the file errors/last.txt" in run.stderr
    assert "ZeroDivisionError" in (home / "errors" / "last.txt").read_text()
    assert sys.platform == "win32" or stat.S_IMODE((home / "errors").stat().st_mode) == 0o700


def test_help_lists_each_command_once_under_one_of_three_headings():
    sections = re.findall(r"(?m)^(\w[\w ]+):\n((?:  .*\n)+)", cli("--help").stdout)
    listed = {heading: re.findall(r"(?m)^  (\S+)  +\w", rows) for heading, rows in sections[1:]}
    assert list(listed) == ["Everyday", "Setting up", "Mending"]
    assert [names[0] for names in listed.values()] == ["sync", "demo", "undo"]
    assert [name for names in listed.values() for name in names] == list(main.commands)


@pytest.mark.parametrize("name", main.commands)
def test_every_commands_help_has_an_example(name):
    assert f"Example:\n    sheets-sync {name}" in cli(name, "--help").stdout


@pytest.mark.real_workbooks
def test_new_lays_out_a_book_that_is_ready(club):
    cli("new", "bolt-action", club.path, "--open-orders", "--players", "Merry, Ola")
    tabs = club.tabs()
    assert list(tabs)[:4] == ["Help", "To do", "Orders", "Results"]
    assert tabs["Orders"][1:] == [[round, name] for round in (1, 2, 3) for name in ("Merry", "Ola")]
    assert "Merry vs Ola" in club.text("Battles")
    assert {len(row) for row in tabs["Setup"]} == {1, 3}  # a title, or a setting with its note

    def every_input_column_is_checked(book):
        for title in "Players", "Orders", "Results", "Pairings", "Rulings", "Dice":
            sheet = book[title]
            assert sheet[sheet.freeze_panes].row == 2
            for cell in sheet[2][: len(tabs[title][0])]:
                assert any(
                    cell.coordinate in c.sqref for c in sheet.data_validations.dataValidation
                )

    club.edit(every_input_column_is_checked)
    result = club.sync()
    assert (result.status, awaited(result)) == (0, [("Merry", "order"), ("Ola", "order")])


@pytest.mark.parametrize(
    ("players", "reason"),
    [("Ola,ola", "letter case"), ("Łukasz,Lukasz", "accents"), ("x" * 61, "60 characters")],
)
def test_new_refuses_names_that_will_not_do(club, players, reason):
    run = cli("new", "bolt-action", club.path, "--players", players)
    assert (run.exit_code, reason in run.stderr, club.path.exists()) == (2, True, False)


def test_new_never_overwrites_a_tab(league):
    before = league.path.read_bytes()
    run = cli("new", "bolt-action", league.path)
    assert (run.exit_code, league.path.read_bytes()) == (2, before)
    assert "already has a tab called" in run.stderr


@pytest.mark.usefixtures("pickled")
def test_demo_can_be_run_again_but_spares_a_real_book(tmp_path, home):
    first, second = cli("demo", tmp_path), cli("demo", tmp_path)
    assert (first.exit_code, second.exit_code) == (0, 0)
    assert len({re.sub(r"moldavia-\w+", "", run.stdout) for run in (first, second)}) == 1
    assert len(list(home.glob("order-books/*/*/*.xlsx"))) == 4
    result = Club(tmp_path / "bolt-action.xlsx").sync()
    assert (result.status, result.round) == (0, 3)
    real = Club(tmp_path / "bolt-action.xlsx").found("bolt-action", Players="A\nB")
    run = cli("demo", tmp_path)
    assert (run.exit_code, "bolt-action.xlsx is not a demo" in run.stderr) == (2, True)
    assert real.rows("Players")[1] == ["A"]


@pytest.mark.parametrize("players", [2, 5, 16])
def test_a_new_hex_campaign_is_playable_at_once(club, players):
    cli("new", "fire-and-sword", club.path, "--players", ",".join(f"P{n}" for n in range(players)))
    result = club.sync()
    assert (result.status, len(result.waiting), len(result.sides)) == (0, players, 2)
    hexes = [HexName().read(standing["hex"], None) for standing in result.standings]
    assert min(Layout.EVEN_COLUMNS_LOW.distance(a, b) for a in hexes[::2] for b in hexes[1::2]) >= 3
    assert ["G5", "Iași"] in club.rows("Hexes")
    assert all(mark in club.text("Map") for mark in ("● P0 50", "■ P1 50"))


def test_news_is_told_once(club):
    club.found("bolt-action", Players="Merry\nOla\nJan")
    assert "Jan has a bye" in cli("sync", club.path).stdout
    assert "Nothing new was settled" in cli("sync", club.path).stdout
    assert "Jan has a bye" not in cli("sync", club.path, "--close", "orders").stdout


def test_the_prompt_takes_plain_words(played, monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)
    run = cli("sync", played.set("Results", C2="Draw", C3="Draw", D4=2).path, input="Yes\n\n")
    assert (run.stdout.count("Accepted:"), len(played.sync().changes)) == (1, 1)


def test_a_begun_row_is_not_answered_with_a_fresh_one(club):
    cli("new", "fire-and-sword", club.path, "--open-orders", "--players", "Ola,Jan")
    club.set("Orders", C2="Scout", D2="E4", E2=30, F2="horse").sync()
    assert re.findall(r"Orders (\w+): your row is ready", club.text("To do")) == ["C7"]


@pytest.mark.parametrize("command", ["sync", "audit"])
def test_an_order_book_is_told_from_the_shared_book(league, tmp_path, command):
    assert cli("invite", league.path, "Ola", book := tmp_path / "new/ola.xlsx").exit_code == 0
    assert "This is a player's order book" in cli(command, book).stderr


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["--help"], r"Data folder: .*Łukasz"),
        (["demo", "Łódź"], r"Łódź.bolt-action\.xlsx: Winter League · Round 3 of 3"),
    ],
    ids=["help", "demo"],
)
def test_redirected_output_is_utf_8_whatever_the_code_page(arguments, line, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("SHEETS_SYNC_HOME", str(tmp_path / "Łukasz"))
    command = [sys.executable, "-m", "sheets_sync", *arguments]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, encoding="utf-8")
    assert re.search(f"(?m)^{line}$", run.stdout), run.stdout


def test_a_terminal_keeps_its_encoding_and_loses_only_the_letters_that_it_lacks(monkeypatch):
    class Screen(io.BytesIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(screen := Screen(), "cp1252"))
    terminal.prepare_streams()
    print("Łódź", end="", flush=True)
    assert screen.getvalue().decode("cp1252") == "?ód?"


def test_colour_is_switched_on_before_anything_is_shown(monkeypatch):
    monkeypatch.setattr(terminal, "ON_WINDOWS", True)
    monkeypatch.setattr("colorama.just_fix_windows_console", lambda: print("switched on"))
    assert cli("--help").stdout.startswith("switched on\nUsage")


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (OSError(errno.ENOSPC, "Disk full"), "The system reports: Disk full."),
        (OSError("unplugged"), "The system reports: unplugged."),
        (OSError(errno.EIO, "Unreadable", "notes.txt"), "notes.txt: Unreadable."),
    ],
)
def test_a_system_error_is_told_with_or_without_a_file(league, monkeypatch, error, said):
    def fail(*arguments):
        raise error

    monkeypatch.setattr("sheets_sync.syncing.opener.BookOpener.open", fail)
    run = cli("sync", league.path)
    assert (run.exit_code, run.stderr) == (3, f"{said} Mend that and try again.\n")


@pytest.mark.parametrize(
    ("system", "machine", "is_capped"),
    [("darwin", "x86_64", True), ("darwin", "arm64", False), ("linux", "x86_64", False)],
)
def test_only_intel_macs_are_held_to_an_older_cryptography(system, machine, is_capped):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [cap] = [r for r in map(Requirement, project["dependencies"]) if r.name == "cryptography"]
    applies = cap.marker.evaluate({"sys_platform": system, "platform_machine": machine})
    assert (applies and "49" not in cap.specifier) == is_capped


@pytest.mark.real_workbooks
def test_it_runs_with_no_streams_as_under_pythonw(league):
    code = "import sys; sys.stdin = sys.stdout = sys.stderr = None; import sheets_sync.__main__"
    for book, status in (league.path, 0), (league.path.with_name("gone.xlsx"), 2):
        assert subprocess.run([sys.executable, "-c", code, "sync", book]).returncode == status
    assert "Merry vs Ola" in league.text("Battles")


@pytest.mark.parametrize(("order", "is_told"), [("Attack", True), ("Defend", False)])
def test_a_win_by_a_tie_break_is_pointed_out(club, order, is_told):
    """Two Major Victories are level at 3, and Merry's is by more units. A Minor one is 1."""
    options = "--rounds", "1", "--set", "Tie-breaks=unit difference", "--open-orders"
    cli("new", "bolt-action", club.path, "--players", "Merry,Ola,Jan,Zofia", *options)
    club.type(
        Orders=f"1 | Merry | Attack\n1 | Ola | Attack\n1 | Jan | {order}\n1 | Zofia | Attack",
        Results="1 | Merry | Victory | 0 | 5\n1 | Jan | Victory | 0 | 1",
    )
    shown = cli("sync", club.path).stdout
    assert "Won by: Merry." in shown
    assert ("The best scores are equal. Standings shows what decides." in shown) is is_told
