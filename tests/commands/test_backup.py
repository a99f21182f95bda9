import io
import json
import os
import shutil
import sqlite3
import tempfile
import unicodedata
import zipfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import pytest

from sheets_sync import SyncError
from sheets_sync.base import limits
from sheets_sync.commands.backup import backup
from sheets_sync.commands.bring_in import bring_in
from sheets_sync.journal.archive import entry_name
from sheets_sync.syncing.opener import BookOpener
from tests.support.club import Club, awaited, by_player, cli, parts
from tests.support.gm import GM
from tests.support.order_books import invite_all
from tests.support.served import links, pages_of

BOOK = "shared/league.xlsx"


@pytest.fixture
def other(tmp_path_factory):
    return tmp_path_factory.mktemp("Mój 100% $klub")


@pytest.fixture
def move(other, monkeypatch):
    """To the other computer."""
    return lambda: monkeypatch.setenv("SHEETS_SYNC_HOME", str(other / "home"))


def saved(club):
    return backup(club.address, BookOpener()).data


def bring_in_bytes(data, folder):
    with tempfile.TemporaryDirectory() as elsewhere:
        (file := Path(elsewhere, "league.zip")).write_bytes(data)
        return bring_in(file, folder)


def brought(data, folder):
    return Club(bring_in_bytes(data, folder).book)


def refusal(data, folder):
    with pytest.raises(SyncError) as raised:
        brought(data, folder)
    return raised.value.code


def sql(home, statement):
    [path] = (home / "campaigns").glob("*.sqlite")
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_answer_from_a_page_is_news_but_a_servers_running_is_not(played, tmp_path):
    links(played)
    data, folder = saved(played), tmp_path / "club"
    club = brought(data, folder)
    with pages_of(club):
        pass
    with pages_of(brought(data, folder)) as pages:
        pages.order("Ola", "Attack", round=2)
    assert refusal(data, folder) == "campaign-ahead"


def test_a_campaign_goes_on_elsewhere_with_all_its_tables_and_secrets(
    played, private, home, other, move
):
    books = invite_all(played, private)
    books["Ola"].append({"Orders": [[2, "Attack"]]})
    before = played.sync()
    sql(home, "CREATE TABLE unheard_of AS SELECT 'a token'")
    (other / "draft").write_text("mine")
    assert "Keep the backup to yourself" in cli("backup", played.path, other / "b.zip").stdout
    assert os.name == "nt" or (other / "b.zip").stat().st_mode & 0o777 == 0o600
    assert (other / "draft").read_text() == "mine"
    move()
    shutil.rmtree(private)
    run = cli("bring-in", other / "b.zip", other / "club")
    assert run.exit_code == 0 and str(other / "club" / BOOK) in run.stdout
    club = Club(other / "club" / BOOK)
    assert club.sync().to_json() == before.to_json()
    assert sql(other / "home", "SELECT * FROM unheard_of") == [("a token",)]
    for path in (other / "club/private").iterdir():
        if "Ola" not in path.name:
            Club(path).append({"Orders": [[2, "Defend"]]})
    assert {step for _player, step in awaited(club.sync())} == {"result"}
    assert list((other / "home/scratch").iterdir()) == []


def test_an_old_copy_of_a_moved_order_book_is_still_merged(played, private, other, move):
    ola = invite_all(played, private)["Ola"]
    old = ola.path.read_bytes()
    ola.append({"Orders": [[2, "Attack"]]})
    played.sync()
    data = saved(played)
    move()
    club = brought(data, other)
    (other / "private/2-Ola-orders.xlsx").write_bytes(old)
    assert ("Ola", "order") not in awaited(club.sync())


def test_an_open_workbook_goes_in_as_saved(played, tmp_path):
    played.path.with_name("~$league.xlsx").touch()
    assert cli("backup", played.path, tmp_path / "b.zip").exit_code == 0
    assert parts(tmp_path / "b.zip")[BOOK] == played.path.read_bytes()


@pytest.mark.parametrize("mishap", [os.remove, lambda path: path.write_text("ruined")])
def test_a_lost_workbook_is_restored_and_a_lost_order_book_named(
    played, private, other, move, mishap
):
    mishap(invite_all(played, private)["Jan"].path)
    mishap(played.path)
    made = backup(played.address, BookOpener())
    assert "fresh one" in str(made.notes[0]) and "Jan" in str(made.notes[1])
    move()
    result = bring_in_bytes(made.data, other)
    assert "again: Jan." in str(result.notes[-2])
    assert by_player(Club(result.book).sync(), "victory_points")["Merry"] == 3


def test_a_google_sheet_travels_as_its_link(sheet, other, move):
    before = sheet.found("bolt-action", Players="Merry\nOla").sync()
    data = saved(sheet)
    move()
    bring_in_bytes(data, other / "club")
    assert sheet.sync().to_json() == before.to_json()
    assert not (other / "club").exists()
    sheet.sync(restart=True)
    assert refusal(data, other) == "book-taken"


def test_no_file_is_overwritten(played, other, move):
    data, book = saved(played), played.path.read_bytes()
    assert cli("backup", played.path, played.path).exit_code == 2
    assert played.path.read_bytes() == book
    move()
    (other / "shared").mkdir()
    (other / BOOK).write_text("mine")
    assert refusal(data, other) == "file-exists"
    assert (other / BOOK).read_text() == "mine" and not (other / "home/campaigns").exists()
    (other / "club").mkdir()
    (other / "outside").mkdir()
    (other / "club/shared").symlink_to(other / "outside")
    assert refusal(data, other / "club") == "file-exists"


@pytest.mark.parametrize("news", ["settled", "seen", "elsewhere"])
def test_a_campaign_file_that_is_ahead_stays(played, home, other, news):
    data = saved(played)
    if news == "elsewhere":
        sql(home, "CREATE TABLE unheard_of AS SELECT 'an order from a page'")
    else:
        played.type(Orders="2 | Ola | Attack").sync(close="orders" if news == "settled" else None)
    before = files_in(home / "campaigns")
    assert refusal(data, other) == "campaign-ahead"
    assert files_in(home / "campaigns") == before and files_in(other) == {}


def test_it_can_be_repeated_and_can_come_back(played, home, other, move, monkeypatch):
    data = saved(played)
    move()
    brought(data, other)
    club = brought(data, other)
    later = club.sync(close="orders")
    data = saved(club)
    monkeypatch.setenv("SHEETS_SYNC_HOME", str(home))
    assert brought(data, other / "back").sync().waiting == later.waiting
    assert len(list(home.glob("campaigns/*.old"))) == 1


def test_it_replaces_a_damaged_campaign_file(played, home, other):
    data = saved(played)
    next(home.glob("campaigns/*.sqlite")).write_text("ruined" * 50)
    assert brought(data, other).sync().round == 2


def unpacked(data, folder):
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    for litter in ".DS_Store", "shared/.DS_Store", "private/Thumbs.db", "shared/~$league.xlsx":
        (folder / litter).parent.mkdir(exist_ok=True)
        (folder / litter).write_text("litter")
    return folder


def zipped_again(folder, rename, extras=()):
    with zipfile.ZipFile(path := folder.with_name("again.zip"), "w") as package:
        for it in folder.rglob("*"):
            name = rename(it.relative_to(folder).as_posix() + "/" * it.is_dir())
            package.writestr(name, b"" if it.is_dir() else it.read_bytes())
        for name in extras:
            package.writestr(name, b"")
    return path


def as_finder_names(name):
    """It writes decomposed UTF-8 and doesn't say so, which makes readers assume code page 437."""
    return unicodedata.normalize("NFD", f"Żubr/{name}").encode().decode("cp437")


HANDLED = {
    "unpacked": lambda folder: folder,
    "unpacked into another folder": lambda folder: folder.parent,
    "Finder": lambda folder: zipped_again(
        folder, as_finder_names, [as_finder_names(""), "__MACOSX/", "__MACOSX/x/._backup.json"]
    ),
    "Explorer": lambda folder: zipped_again(folder, lambda it: it.encode("cp852").decode("cp437")),
    "PowerShell": lambda folder: zipped_again(folder, lambda it: f"b/{it}".replace("/", "\\")),
}


@pytest.mark.parametrize("how", HANDLED)
def test_a_backup_that_was_unpacked_or_zipped_again_is_brought_in(club, private, other, move, how):
    club.path = club.path.with_name("Żółw.xlsx")
    club.found("bolt-action", Players="Łukasz\nŁucja").sync()
    invite_all(club, private)["Łucja"].append({"Orders": [[1, "Attack"]]})
    backup = HANDLED[how](unpacked(saved(club), other / "downloads/Żółw"))
    move()
    assert cli("bring-in", backup, other / "club").exit_code == 0
    assert awaited(Club(other / "club/shared/Żółw.xlsx").sync()) == [("Łukasz", "order")]
    for own in private.rglob("*.xlsx"):
        assert len(list(other.glob(f"club/private/?-{own.name}"))) == 1


def test_an_unpacked_backup_has_the_same_limits_and_no_links(played, other, move):
    folder = unpacked(saved(played), other / "backup")
    move()

    def code(backup):
        with pytest.raises(SyncError) as raised:
            bring_in(backup, other / "club")
        return raised.value.code

    os.truncate(folder / BOOK, limits.FILE_SIZE + 1)
    assert code(folder) == "too-large"
    (folder / BOOK).unlink()
    (folder / BOOK).symlink_to(played.path)
    assert code(folder) == code(folder / "private") == "bad-backup"
    assert not (other / "club").exists()


def test_the_console_offers_an_unpacked_backup(played, other):
    folder = unpacked(saved(played), other / "autumn")
    with pages_of(played) as pages:
        gm = GM(pages)
        for listed in other, folder:
            gm.open("/gm/open?" + urlencode({"folder": listed}))
            assert "The backup in autumn" in gm.text


def test_a_backups_folder_is_made(played, other):
    assert cli("backup", played.path, other / "new/folder/b.zip").exit_code == 0
    assert parts(other / "new/folder/b.zip")[BOOK] == played.path.read_bytes()


def altered(data, entries=(), without=None, method=zipfile.ZIP_DEFLATED, **contents):
    old = parts(io.BytesIO(data))
    old["backup.json"] = json.dumps(json.loads(old["backup.json"]) | contents)
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as package:
        for name, content in (old | dict(entries)).items():
            if name != without:
                package.writestr(name, content)
    return out.getvalue()


def test_what_is_no_sound_backup_is_refused_with_nothing_written(played, home, other, move):
    data = saved(played)
    database = parts(io.BytesIO(data))["campaign.sqlite"]
    names = (
        "../x.xlsx",
        "shared/../../x.xlsx",
        f"{other}/x.xlsx",
        "shared/..\\x.xlsx",
        "shared/x.sh",
    )
    bad = [
        *(b"", played.path.read_bytes(), data[:-40], data[:600] + bytes(50) + data[650:]),
        *(altered(data, {name: b"x"}, without=BOOK, book=name) for name in names),
        *(altered(data, {"campaign.sqlite": it}) for it in (b"", b"x" * 999, database[:5000])),
        *(altered(data, {"backup.json": it}) for it in (b"[]", b"\xff", b"[" * 99_999)),
        *(altered(data, campaign=it) for it in ("../x", "0badcafe", 7)),
        altered(data, {"extra": b""}),
        altered(data, without=BOOK),
        altered(data, order_books={"/old.xlsx": BOOK}),
        altered(data, method=zipfile.ZIP_BZIP2),
    ]
    sql(home, """INSERT INTO journal VALUES (NULL, 'x', '{"v": 2, "kind": "x"}')""")
    future = {"campaign.sqlite": next(home.glob("campaigns/*.sqlite")).read_bytes()}
    move()
    assert [refusal(it, other / "club") for it in bad] == ["bad-backup"] * len(bad)
    assert refusal(altered(data, format=2, book=[]), other) == "newer-format"
    assert refusal(altered(data, future), other) == "newer-format"
    assert refusal(altered(data, {BOOK: bytes(limits.FILE_SIZE + 1)}), other) == "too-large"
    assert cli("bring-in", other / "none.zip", other).exit_code == 2
    assert files_in(other) == {}


@pytest.mark.parametrize(
    "name, fit",
    [
        ("Żółw 100%.xlsm", "Żółw 100%.xlsm"),
        ("a:b?.xlsx", "a_b_.xlsx"),
        ("nul.xlsx", "nul_.xlsx"),
        (".xlsx", "xlsx.xlsx"),
        ("ż" * 120 + ".xlsx", "ż" * 80 + ".xlsx"),
    ],
)
def test_a_books_name_is_made_fit_for_any_system_once(name, fit):
    assert entry_name("shared", name) == entry_name("shared", fit) == f"shared/{fit}"


@pytest.mark.parametrize("name", ["CLOCK$.xlsx", "COM¹.xlsx", "a\x7f.XLSX", "a. .xlsx", "_nu.xlsx"])
def test_a_backup_is_brought_in_with_any_name_that_a_release_gave_its_book(
    played, other, move, name
):
    data, book = saved(played), f"shared/{name}"
    move()
    data = altered(data, {book: played.path.read_bytes()}, without=BOOK, book=book)
    club = Club(bring_in_bytes(data, other).book)
    assert club.path.parent == other / "shared"
    assert club.sync().round == 2
