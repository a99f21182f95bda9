"""A GM in the console meets no flag, no dead end and no 500."""

import ast
import re

import pytest

from sheets_sync.base.problems import SyncError
from tests.support.catalogue import sentences
from tests.support.club import Club, parts, repack
from tests.support.gm import GM, open_book
from tests.support.outside import ROOT
from tests.support.served import pages_of, text

COMMAND = re.compile(
    r"--[a-z{]|in a terminal|sheets-sync (adopt|backup|chat|invite|new|restore|serve|sync)"
)
# No page of the console shows these; or, of order books, only a command made them.
ELSEWHERE = (
    "--{option} m",
    "A server is running already",
    "Choose either --restart",
    "For the GM: run",
    "Nothing was adopted",
    "Say what to close",
    "Say which with --round",
    "The old book is for the rules",
    "Unless you agree, the GM",
)
READ = "Read the spreadsheet now"


def cures_by_command():
    for file in (ROOT / "sheets_sync").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "with_cure":
                yield node.args[0].args[0].value


def test_only_a_cure_that_pages_leave_out_names_a_flag():
    shown = {it for file, it in sentences() if not file.startswith("cli")} - {*cures_by_command()}
    flagged = [it for it in shown if COMMAND.search(str(it))]
    assert [it for it in flagged if not it.startswith(ELSEWHERE)] == []


# With these, every route gets as far as its work.
QUERY = "?undo=1"
FIELDS = {"player": "Ola", "book": "", "task": "shortcut", "expected_digest": ""}


def test_a_refusal_in_any_route_of_a_campaign_is_shown_on_the_refusal_page(league, monkeypatch):
    def refuse(*_arguments):
        raise SyncError("made-up", "The moon is in the way.")

    with pages_of(league) as pages:
        gm, (worker,) = GM(pages), pages.site.workers
        _action, signed = gm.form(READ)
        monkeypatch.setattr(worker, "current", refuse)
        monkeypatch.setattr(worker, "carry_out", refuse)
        monkeypatch.setattr(pages.site, "listen", refuse)
        monkeypatch.setattr("sheets_sync.web.console.today.invite", refuse)
        monkeypatch.setattr("sheets_sync.commands.autostart.add_shortcut", refuse)
        rules = [it for it in gm.client.application.url_map.iter_rules() if "/gm/<id>" in it.rule]
        assert rules
        for rule in rules:
            address = rule.rule.replace("<id>", worker.id) + QUERY
            if "POST" in rule.methods:
                reply = gm.client.post(address, data=signed | FIELDS)
                reply = gm.open(reply.location) if reply.location else reply
            else:
                reply = gm.open(address)
            assert reply.status_code == 409, rule
            assert "That could not be done The moon is in the way." in text(reply), rule


def lose(home):
    for file in (home / "campaigns").iterdir():
        file.unlink()


def damage(home):
    for file in (home / "campaigns").iterdir():
        file.write_bytes(b"junk" * 500)


@pytest.mark.parametrize("harm", [lose, damage])
@pytest.mark.parametrize("page", ["", "/share", "/cards", "/download/backup"])
def test_a_campaign_file_that_fails_under_the_server_is_rebuilt(played, home, harm, page):
    with pages_of(played) as pages:
        gm = GM(pages)
        harm(home)
        assert gm.open("/gm/campaigns").status_code == 200
        assert gm.open(gm.today + page).status_code == 409
        assert not COMMAND.search(gm.text)
        gm.press("Rebuild it from the book")
        gm.press("Go on from this Log")
        assert "Round 2" in gm.text
        assert "behind" not in gm.text


@pytest.mark.parametrize("harm", [lose, damage])
def test_or_it_is_brought_in_from_a_backup_with_its_links(played, home, tmp_path, harm):
    with pages_of(played) as pages:
        gm = GM(pages)
        (tmp_path / "backup.zip").write_bytes(gm.open(gm.today + "/download/backup").data)
        harm(home)
        gm.open(gm.today)
        gm.follow("Bring in a backup")
        gm.press("Open it", book=str(tmp_path))
        assert "backup.zip" in gm.text
        gm.press("Open it", book=f'"{tmp_path / "backup.zip"}"')
        gm.press("Bring it in", folder=str(tmp_path / "new"))
        assert "Needs you" in gm.text
        assert f"is now {tmp_path / 'new'}" in gm.text
        assert f"{played.path} is no longer read" in gm.text
        assert "Round 2" in pages.text("Ola")


def test_a_backup_that_is_not_there_is_named(played, tmp_path):
    with pages_of(played) as pages:
        gm = GM(pages)
        gm.open("/gm/open")
        gm.press("Open it", book=str(tmp_path / "gone.zip"))
        gm.press("Bring it in", folder=str(tmp_path / "new"))
        assert "gone.zip cannot be read" in gm.text
        assert not (tmp_path / "new").exists()


def test_a_lapsed_key_is_replaced_where_it_is_told(google, sheet, tmp_path):
    sheet.found("bolt-action", Players="A\nB").sync()
    with pages_of(sheet) as pages:
        gm = GM(pages)
        google.tokens.clear()
        google.faults["token"] += [lambda _answer: (400, {"error": "invalid_grant"})] * 50
        assert gm.press(READ).status_code == 409
        google.faults["token"].clear()
        with (tmp_path / "key.json").open("rb") as key:
            gm.press("Try again", key=key)
        assert "runs by itself" in gm.text


def test_a_damaged_campaign_that_is_not_served_does_not_vanish(played, home, tmp_path):
    damage(home)
    with pages_of(Club(tmp_path / "other.xlsx").found("bolt-action", Players="A\nB")) as pages:
        gm = GM(pages)
        assert "is damaged" in gm.text
        open_book(gm, played.path)
        gm.press("Rebuild it from the book")
        gm.press("Go on from this Log")
        assert "is damaged" not in text(gm.open("/gm/"))


def test_a_button_that_finds_the_book_at_fault_offers_the_cure_and_today_knows(played):
    with pages_of(played) as pages:
        gm = GM(pages)
        played.delete("Players")
        gm.press(READ)
        assert not COMMAND.search(gm.text)
        pages.until(lambda: pages.site.workers[0].trouble)
        assert "runs by itself" not in text(gm.open(gm.today))
        gm.press("Write a fresh workbook")
        assert "Round 2" in gm.text


def test_a_book_that_never_had_a_campaign_is_not_offered_back(league, tmp_path):
    with pages_of(league) as pages:
        gm = GM(pages)
        open_book(gm, Club(tmp_path / "shopping.xlsx").write({"Milk": [[1]]}).path)
        assert "fresh workbook" not in gm.text
        assert gm.follow("Start a campaign").status_code == 200


def test_a_rejected_change_can_be_accepted_after_all(played):
    played.set("Results", D2=0)
    with pages_of(played) as pages:
        gm = GM(pages)
        gm.follow("Reject…")
        gm.press("Reject it")
        assert not COMMAND.search(gm.text)
        gm.follow("Accept it after all…")
        gm.press("Accept it")
        assert (gm.text.count("Accepted: "), "Notices" in gm.text) == (1, False)


def test_a_path_from_nobodys_home_is_only_not_there(league):
    with pages_of(league) as pages:
        gm = GM(pages)
        assert gm.open("/gm/open?folder=~no-such-member").status_code == 200
        gm.press("Open it", book="~no-such-member/league.xlsx")
        assert "There is no file league.xlsx." in gm.text


def test_an_outage_of_googles_is_not_blamed_on_the_key(google, sheet, monkeypatch):
    monkeypatch.setattr("google.auth._exponential_backoff.time", google.clock)
    sheet.found("bolt-action", Players="A\nB").sync()
    with pages_of(sheet) as pages:
        gm = GM(pages)
        google.tokens.clear()
        google.faults["token"] += [lambda _answer: (503, "<html>")] * 50
        gm.press(READ)
        assert "Google can't be reached" in gm.text
        assert "key" not in gm.text


def test_a_cure_does_nothing_once_the_book_is_back(played):
    with pages_of(played) as pages:
        gm, away = GM(pages), played.path.rename(played.path.with_suffix(".away"))
        gm.press(READ)
        away.rename(played.path)
        gm.press("Write a fresh workbook")
        assert "nothing had to be mended" in gm.text
    assert [*played.path.parent.glob("*.xlsx")] == [played.path]


def test_a_cure_that_is_sent_again_writes_no_third_book(played):
    with pages_of(played) as pages:
        gm = GM(pages)
        played.path.write_text("junk")
        gm.press(READ)
        action, fields = gm.form("Write a fresh workbook")
        for _press in range(2):
            gm.open(gm.client.post(action, data=fields).location)
    assert len([*played.path.parent.glob("*.xlsx")]) == 2


def test_a_campaign_whose_book_is_gone_is_put_away_and_can_come_back(played):
    with pages_of(played) as pages:
        gm, away = GM(pages), played.path.rename(played.path.with_suffix(".away"))
        gm.press(READ)
        gm.press("Put this campaign away")
        assert ("Round 2" in gm.text, pages.get("Ola").status_code) == (False, 404)
        open_book(gm, away.rename(played.path))
        gm.press("The league uses this one now")
        assert ("Round 2" in gm.text, pages.get("Ola").status_code) == (True, 200)


@pytest.mark.real_workbooks
def test_a_cure_is_carried_out_for_damage_that_only_a_write_meets(played):
    written = max(name for name in parts(played.path) if re.search(r"sheets/sheet\d+.xml$", name))
    played.type(Orders="2 | Merry | Attack")
    repack(played.path, lambda name, data: data[:-30] if name == written else data)
    with pages_of(played) as pages:
        (gm := GM(pages)).press("Write a fresh workbook")
        assert "The league's workbook is now" in gm.text
