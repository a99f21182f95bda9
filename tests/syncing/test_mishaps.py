"""A sync that is killed, runs out of disk, or meets another sync."""

import json
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from sheets_sync import SyncError
from sheets_sync.campaign.advance import as_settled
from sheets_sync.campaign.pages.sending import SentRows
from sheets_sync.games.bolt_action.forms import ORDERS
from sheets_sync.journal import file
from tests.support.club import Club, awaited, cli
from tests.support.outside import ROOT
from tests.support.watching import Script, watched

pytestmark = [
    pytest.mark.real_workbooks,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
]
COMMAND = [sys.executable, "-m", "sheets_sync"]


@pytest.fixture
def ready(league, tmp_path):
    """All orders are in, so the next sync reveals, rolls, and writes two books.

    Merry's has just come from her page, over a row.
    """
    cli("invite", league.path, "Ola", tmp_path / "ola.xlsx")
    ledger, order = file.load(*file.campaigns()), {"round": "1", "order": "Attack"}
    answers = SentRows(as_settled(ledger), 1, ORDERS, [order]).answers()
    file.receive(ledger, answers)
    league.type(Orders="1 | Merry | Defend\n1 | Jan | Defend\n1 | Zofia | Defend")
    return league, Club(tmp_path / "ola.xlsx").set("Orders", B2="Attack")


def cells(books):
    return re.sub(r"\d\d:\d\d", "", repr([book.tabs() for book in books]))


def with_mishap(kind, n, *arguments):
    script = ROOT / "tests/support/mishap.py"
    run = subprocess.run(
        [sys.executable, script, kind, str(n), *arguments], capture_output=True, text=True
    )
    assert "Traceback" not in run.stderr
    assert "fault of its own" not in run.stderr
    return run.returncode == 0 and "left for the next sync" not in run.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "step"), [("kill", 1), ("full", 2), ("limit", 6000)])
def test_after_a_mishap_the_next_sync_gives_the_result_of_an_unbroken_run(
    ready, kind, step, tmp_path, tmp_path_factory
):
    league, saved = ready[0], tmp_path_factory.mktemp("saved") / "state"
    shutil.copytree(tmp_path, saved)
    before = [cells([book]) for book in ready]
    expected, after = league.sync(), [cells([book]) for book in ready]
    for n in count(1, step):
        shutil.rmtree(tmp_path)
        shutil.copytree(saved, tmp_path)
        unbroken = with_mishap(kind, n, "sync", league.path)
        for book, *whole in zip(ready, before, after, strict=True):
            assert cells([book]) in whole
        assert (league.sync(), [cells([book]) for book in ready]) == (expected, after)
        if unbroken:
            break
    assert n > 3 * step


@pytest.mark.slow
def test_a_first_sync_that_is_killed_needs_no_flag_afterwards(league, home):
    blank = league.path.read_bytes()
    for n in count(1):
        league.path.write_bytes(blank)
        shutil.rmtree(home, ignore_errors=True)
        unbroken = with_mishap("kill", n, "sync", league.path)
        result = league.sync()
        assert (result.status, len(result.waiting), "Merry" in league.text("Log")) == (0, 4, True)
        if unbroken:
            break


def test_a_close_that_failed_and_is_run_again_closes_once(club, monkeypatch):
    club.found("fire-and-sword", Players="Ola | | | D6\nJan | | | F6").sync()
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda file: open("/nowhere/at/all"))  # noqa: SIM115
        with pytest.raises(SyncError) as raised:
            club.sync(close="orders")
    result = club.sync(close="orders")
    assert (raised.value.status, result.round) == (3, 2)
    assert "this one was not carried out" in result.notices[0]["message"]


@pytest.mark.slow
def test_syncs_started_together_do_no_harm(league, home):
    league.type(Orders="1 | Merry | Attack\n1 | Ola | Attack")
    runs = [
        subprocess.Popen([*COMMAND, "sync", league.path], stdout=subprocess.PIPE) for _ in range(4)
    ]
    assert [(bool(run.communicate()[0]), run.returncode) for run in runs] == [(True, 0)] * 4
    assert len(list((home / "campaigns").iterdir())) == 1
    assert league.text("Log").count("Merry, order: Attack") == 1
    assert cli("audit", league.path).exit_code == 0


@pytest.fixture
def overlap(midway, monkeypatch):
    """Runs a whole second sync while a first stands still, and gives the second's JSON."""
    monkeypatch.setattr("sheets_sync.journal.file.TIMEOUT", 0)

    def run(first, second, *flags):
        runs = []
        with ThreadPoolExecutor() as elsewhere:
            command = "sync", second.path, "--json", *flags
            midway(lambda: runs.append(elsewhere.submit(cli, *command).result()))
            first.sync(close="orders")
        return json.loads(runs[0].stdout)

    return run


def test_a_campaign_takes_one_sync_at_a_time_even_through_a_copy(played, overlap, tmp_path):
    copy = Club(shutil.copy(played.path, tmp_path / "copy.xlsx"))
    assert overlap(played, copy, "--moved").get("error", {}).get("code") == "busy"
    assert {step for _, step in awaited(copy.sync(moved=True))} == {"result"}


def test_a_book_takes_one_sync_at_a_time_even_before_it_has_a_campaign(league, overlap):
    assert overlap(league, league).get("error", {}).get("code") == "busy"
    assert {step for _, step in awaited(league.sync())} == {"result"}


def test_watch_waits_for_quiet_outlives_an_open_file_and_accepts_nothing(played, monkeypatch):
    lock = played.path.with_name("~$league.xlsx")
    script = Script(
        lambda: played.type(Orders="2 | Merry | Attack"),
        lambda: played.set("Orders", C2="Defend"),
        *(lock.touch, None, None, lock.unlink, None, None),
    )
    first, trouble, last = watched(played, script, monkeypatch)
    assert (len(first.waiting), trouble, len(last.waiting)) == (4, "file-open", 3)
    assert (len(last.changes), last.standings) == (1, first.standings)


@pytest.mark.slow
def test_watch_keeps_within_the_quota_and_outlives_an_outage(sheet, google, tmp_path, monkeypatch):
    links = {f"P{n}": google.create() for n in range(20)}
    (tmp_path / "links").write_text("\n".join(f"{name} {link}" for name, link in links.items()))
    sheet.found("bolt-action", Players="\n".join(links))
    cli("invite", sheet.address, "--links", tmp_path / "links")
    google.clock.sleep(60)
    google.throttled = 0

    def outage():
        google.faults["GET"] = [lambda proper: (503, "down")] * 500
        google.sheet(links["P0"])["Orders"].values[1, 1] = "Attack"

    script = Script(
        None, None, outage, None, lambda: google.faults["GET"].clear(), None, clock=google.clock
    )
    first, trouble, last = watched(sheet, script, monkeypatch)
    assert (len(first.waiting), trouble, google.throttled) == (20, "google-unreachable", 0)
    assert ("P0", "order") not in awaited(last)


def test_watch_stops_cleanly_on_ctrl_c(league):
    def by_default():  # a test run in the background inherits "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "watch", league.path],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=by_default,
    ) as process:
        next(line for line in process.stdout if "Awaited" in line)
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read().endswith("Stopped.\n"), process.wait()) == (True, 0)


def test_an_undo_that_did_not_reach_the_book_and_is_run_again_undoes_once(league):
    league.sync(close="orders")
    league.sync(close="results")
    stale = league.path.read_bytes()
    for _ in range(2):
        league.path.write_bytes(stale)
        cli("undo", league.path)
    assert {step for _, step in awaited(league.sync())} == {"result"}
