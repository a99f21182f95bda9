"""A whole league in the GM's Drive: who can open what, what it costs, and what can go wrong."""

import json
import shutil
from itertools import count

import pytest

from sheets_sync import SyncError
from sheets_sync.books.links import link_to
from sheets_sync.syncing.opener import BookOpener
from tests.support.club import awaited, cli, codes
from tests.support.google_drive import FOLDER, refusal
from tests.support.google_server import ALL_SHEETS, GM, OWN_FILES, client_file
from tests.support.leagues import made, order_books

NEW = "new", "fire-and-sword", "google", "--players", "Ola,Jan"
REQUESTS = 18  # that this takes: `about`, two for the folder, and five for each of three sheets


@pytest.fixture
def war(signed_in):
    return made("fire-and-sword", "google")


def access(google):
    """Return what each file's link allows: its role, and the tabs that can be typed on."""
    return {
        file.name + "/" * (file.type == FOLDER): (file.role, google.edits(link_to(id)))
        for id, file in google.drive.files.items()
    }


AS_DESIGNED = {
    "Moldavian campaign/": (None, []),
    "Moldavian campaign": ("reader", []),
    "Ola · Orders · Moldavian campaign": ("writer", ["Orders", "Results"]),
    "Jan · Orders · Moldavian campaign": ("writer", ["Orders", "Results"]),
}


def test_each_file_is_shared_as_widely_as_it_must_be(signed_in, google):
    google.drive.shares_by_default = True
    shared, books = made("fire-and-sword", "google")
    assert access(google) == AS_DESIGNED
    for file in google.drive.files.values():
        assert (file.owner, file.writers_can_share, file.is_discoverable) == (GM, False, False)
    assert list(google.reads(books["Ola"].address)) == ["Briefing", "Orders", "Results"]
    listed = json.loads(cli("links", shared.address, "--json").stdout)
    assert listed["sheet"] == shared.address
    assert listed["order_books"] == {name: book.address for name, book in books.items()}
    seen = repr([google.reads(shared.address), google.reads(books["Ola"].address), shared.sync()])
    assert books["Jan"].address.split("/")[5] not in seen


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ("writer", ["Results"])),
        (["--open-orders"], ("writer", ["Orders", "Results"])),
        (["--set", "Links only=yes"], ("reader", [])),
    ],
)
def test_a_leagues_sheet_is_edited_only_where_players_type(signed_in, google, options, expected):
    made("bolt-action", "google", *options)
    assert access(google) == {"Bolt Action league/": (None, []), "Bolt Action league": expected}


def test_the_briefing_links_to_the_row(war, google):
    sheet = google.sheet(war[1]["Ola"].address)
    texts = (it["textFormat"] for it in sheet["Briefing"].formats.values())
    orders = sheet["Orders"].properties["sheetId"]
    assert [it["link"] for it in texts if "link" in it] == [{"uri": f"#gid={orders}&range=B2"}]


@pytest.mark.sample(3)
@pytest.mark.parametrize("lands", [False, True])
@pytest.mark.parametrize("last", range(REQUESTS + 1))
def test_it_is_finished_by_running_it_again(signed_in, google, home, last, lands):
    numbers, too_wide = count(), []

    def watched(proper, is_broken=True):
        number = next(numbers)
        reply = proper() if not is_broken or number < last + lands else None
        shared = [it for it in access(google).items() if it[1][0]]
        too_wide.extend(it for it in shared if it not in AS_DESIGNED.items())
        return None if is_broken and number >= last else reply

    google.around_each = watched
    run = cli(*NEW)
    assert (run.exit_code == 0) == (last == REQUESTS)
    if run.exit_code:
        assert ("makes no second one" in run.stderr) == (last > 0)
        google.around_each = lambda proper: watched(proper, is_broken=False)
        shared, books = made("fire-and-sword", "google")
        books["Ola"].set("Orders", B2="No scouts")
        result = shared.sync()
        assert (awaited(result), result.status, result.notices) == ([("Jan", "scouting")], 0, [])
        assert "Sheet1" not in google.reads(shared.address)
    assert (len(google.drive.files), access(google), too_wide) == (4, AS_DESIGNED, [])
    assert len(list(home.glob("campaigns/*.sqlite"))) == 1


def test_every_reply_may_be_lost_once(signed_in, google):
    seen = set()

    def lose_the_first_of_each(proper):
        calls = google.calls + google.drive_calls
        reply, writes = proper(), [repr(it) for it in calls if it.method == "POST"]
        is_new = not seen.issuperset(writes)
        seen.update(writes)
        return None if is_new else reply

    google.around_each = lose_the_first_of_each
    assert cli(*NEW).exit_code == 0
    assert (len(google.drive.files), access(google)) == (4, AS_DESIGNED)


def test_a_finished_league_is_not_taken_for_the_next(war, google):
    assert made("fire-and-sword", "google")[0].address != war[0].address
    assert len(google.drive.files) == 8


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        (lambda google: google.disabled.add("drive"), "The Google Drive API is off"),
        (lambda google: google.disabled.add("sheets"), "The Google Sheets API is off"),
        (lambda google: setattr(google.drive, "room", 3), "Drive is full. Delete some files"),
        (lambda google: setattr(google.drive, "forbids_links", True), "use a private Google"),
    ],
    ids=["drive off", "sheets off", "full", "links forbidden"],
)
def test_each_refusal_has_its_cure_and_loses_nothing(signed_in, google, fault, cure):
    fault(google)
    run = cli(*NEW)
    assert (run.exit_code > 1, cure in run.stderr) == (True, True), run.stderr
    google.disabled, google.drive.room, google.drive.forbids_links = set(), 99, False
    assert cli(*NEW).exit_code == 0
    assert (len(google.drive.files), access(google)) == (4, AS_DESIGNED)


@pytest.mark.parametrize("status", [403, 429])
def test_drives_rate_limit_is_waited_out(signed_in, google, status):
    busy = refusal(status, "userRateLimitExceeded")
    google.faults["drive"] = [lambda proper: proper(), *[lambda proper: (status, busy.body)] * 3]
    run = cli(*NEW)
    assert (run.exit_code, run.stderr.count("Google is busy")) == (0, 3)
    assert "100%" in run.stderr


def test_a_service_account_is_told_that_it_is_the_wrong_key(google):
    for command in NEW, ["doctor"]:
        run = cli(*command)
        assert (run.exit_code, "needs your own sign-in" in run.stderr) == (2, True)
    assert google.drive_calls == []


def test_a_league_that_could_not_start_makes_no_file(signed_in, google):
    assert cli(*NEW, "--set", "Starting strength=x").exit_code == 2
    assert google.drive.files == {}


def test_the_token_opens_no_other_sheet_until_the_gm_names_one(war, google, signed_in, monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)
    shared, books = war
    private = google.create()
    del google.sheets[books["Jan"].address.split("/")[5]]  # losing a file asks for no more
    assert cli("sync", shared.address).exit_code == 1
    assert {frozenset(grant.scopes) for grant in google.tokens.values()} == {frozenset([OWN_FILES])}
    with pytest.raises(SyncError):
        BookOpener().open_known(private)
    assert "more of your Google account" in cli("doctor", private, "--no-input").stderr
    assert signed_in == []

    assert cli("new", "bolt-action", private, "--players", "Ola,Jan").exit_code == 0
    assert signed_in == [[OWN_FILES, ALL_SHEETS]]


def test_a_lapsed_sign_in_asks_for_no_more_than_before(war, signed_in, home, monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)
    next(home.glob("google/*.json")).unlink()
    assert (cli("sync").exit_code, signed_in) == (0, [[OWN_FILES]])


def test_an_earlier_token_goes_on_working_for_what_it_covers(signed_in, google, home):
    token = next(home.glob("google/*.json"))
    old = {"token": None, "refresh_token": google.grant(ALL_SHEETS), "scopes": [ALL_SHEETS]}
    token.write_text(json.dumps(json.loads(token.read_text()) | old))
    shared, _none = made("bolt-action", google.create())
    assert (shared.sync().status, google.drive_calls, signed_in) == (0, [], [])
    assert google.sheet(shared.address)["Log"].protections[0]["warningOnly"]
    assert "more of your Google account" in cli(*NEW).stderr


def test_a_named_client_file_is_kept_for_later_commands(signed_in, tmp_path, monkeypatch):
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS")
    (key := tmp_path / "client.json").write_text(json.dumps(client_file()))
    assert cli(*NEW, "--credentials", key).exit_code == 0
    assert cli("sync").exit_code == 0


def test_doctor_tries_all_that_a_league_takes_on_one_sheet(signed_in, google):
    for _twice in range(2):
        run = cli("doctor")
        assert (run.exit_code, run.stdout.count("OK")) == (0, 5)
    assert access(google) == {"sheets-sync doctor": (None, [])}
    google.drive.forbids_links = True
    assert "forbid sharing by link" in cli("doctor", "google").stderr


def test_24_armies_keep_within_a_minutes_quota(signed_in, google):
    names = [f"P{n}" for n in range(24)]
    shared, books = made("fire-and-sword", "google", players=",".join(names))

    def cost():
        google.clock.sleep(61)
        google.counted()
        started = google.clock.now
        assert (shared.sync().status, google.clock.now, google.throttled) == (0, started, 0)
        return google.counted()

    cost()
    assert cost() == (2 + 24, 0)
    google.sheet(books["P0"].address)["Orders"].values[1, 1] = "Scout"  # a row that is begun
    assert cost() == (2 + 24 + 1, 1)
    for book in books.values():
        google.sheet(book.address)["Orders"].values[1, 1] = "No scouts"
    assert cost() == (2 + 2 * 24, 1 + 24)
    assert cost() == (2 + 24, 0)


def test_an_order_book_in_the_bin_holds_up_its_owner_alone(war, google):
    shared, books = war
    for book in books.values():
        book.set("Orders", B2="No scouts")
    file = google.drive.file(books["Ola"].address)
    file.is_binned = True
    result = shared.sync(close="orders")
    assert (awaited(result), codes(result)[0][0]) == (
        [("Ola", "scouting")],
        "order-book-unreadable",
    )
    assert "bin of the GM's Google Drive. Restore it" in result.problems[0]["message"]
    file.is_binned = False
    assert (shared.sync().round, shared.sync().status) == (2, 0)


def test_a_sync_goes_on_without_drive(war, google):
    google.disabled.add("drive")
    shared, books = war
    books["Ola"].set("Orders", B2="No scouts")
    result = shared.sync()
    assert (result.status, awaited(result)) == (0, [("Jan", "scouting")])
    assert "The Google Drive API is off" in result.notices[0]["message"]


def test_an_order_book_that_is_gone_is_made_anew_with_its_rows(war, google):
    shared, books = war
    books["Ola"].set("Orders", B2="No scouts")
    shared.sync()
    del google.sheets[books["Ola"].address.split("/")[5]]
    assert "sheets-sync invite" in shared.sync().problems[0]["message"]
    assert cli("invite", shared.address, "Ola").exit_code == 0
    assert (awaited(result := shared.sync()), result.status) == ([("Jan", "scouting")], 0)


def test_a_full_drive_holds_up_only_the_player_who_joins(signed_in, google):
    shared, _books = made("bolt-action", "google", "--order-books")
    google.drive.room = 0
    result = shared.type(Players="Ewa\nAdam").sync()
    assert {"no-place", "remark"} <= {notice["code"] for notice in result.notices}
    assert (result.status, "Drive is full" in repr(result.notices)) == (0, True)
    google.drive.room = 99
    assert cli("invite", shared.address, "--all").exit_code == 0
    files = [google.drive.file(book.address) for book in order_books(shared).values()]
    assert [(it.role, it.parent) for it in files] == [("writer", files[0].parent)] * 4


def test_no_order_book_is_made_in_a_folder_that_the_gm_has_shared(signed_in, google):
    shared, _none = made("bolt-action", "google")
    google.drive.file(shared.address).parent.link_role = "reader"
    assert cli("invite", shared.address, "Ola").exit_code == 0
    assert google.drive.file(order_books(shared)["Ola"].address).parent.role is None


def test_a_reset_moves_a_player_to_a_new_order_book(war, google):
    shared, books = war
    shared.sync()
    closed = []
    for _twice in range(2):
        books["Ola"].set("Orders", B2="No scouts")  # which no sync has seen, the first time
        closed.append(books["Ola"].address)
        assert cli("links", shared.address, "--reset", "Ola").exit_code == 0
        books = order_books(shared)
        assert google.edits(books["Ola"].address) == ["Orders", "Results"]
        assert [google.reads(link) for link in closed] == [None] * len(closed)
        assert awaited(shared.sync()) == [("Jan", "scouting")]


def test_cards_lead_to_the_order_books_where_there_are_no_pages(war, tmp_path):
    shared, books = war
    assert cli("links", shared.address, "--cards", tmp_path / "cards.html").exit_code == 0
    cards = (tmp_path / "cards.html").read_text(encoding="utf-8")
    assert [book.address in cards for book in (shared, *books.values())] == [True] * 3
    assert "/p/" not in cards


def test_a_backup_says_that_the_client_file_is_needed(war, tmp_path):
    assert "same client file" in cli("backup", war[0].address, tmp_path / "backup.zip").stdout


def test_a_closed_order_book_never_comes_back(war, google, home):
    shared, books = war
    closed = [books["Ola"].address]

    def adopt():
        now = order_books(shared)
        shutil.rmtree(home / "campaigns")
        cli("adopt", shared.address, "--yes")
        for name, book in now.items():
            cli("invite", shared.address, name, book.address)

    for meanwhile in shared.sync, lambda: shared.sync(restart=True), adopt:
        meanwhile()
        assert cli("links", shared.address, "--reset", "Ola").exit_code == 0
        assert [google.reads(link) for link in closed] == [None] * len(closed)
        closed.append(order_books(shared)["Ola"].address)


def test_a_reset_waits_until_it_can_read_the_old_rows(war, google):
    shared, books = war
    shared.sync()
    books["Ola"].set("Orders", B2="No scouts")

    def drop_the_old_cells(proper):
        reply = proper()
        return None if "No scouts']" in repr(reply) else reply

    google.around_each = drop_the_old_cells
    assert cli("links", shared.address, "--reset", "Ola").exit_code == 3
    google.around_each = lambda proper: proper()
    assert cli("links", shared.address, "--reset", "Ola").exit_code == 0
    assert awaited(shared.sync()) == [("Jan", "scouting")]


def test_an_order_book_that_cannot_be_shared_by_link_can_be_shared_by_hand(signed_in, google):
    shared, _none = made("bolt-action", "google")
    google.drive.forbids_links = True
    run = cli("invite", shared.address, "Ola")
    assert (run.exit_code, "by hand" in run.stdout, list(order_books(shared))) == (0, True, ["Ola"])


def test_a_named_sheet_is_finished_too_and_keeps_its_own_tab(signed_in, google):
    link = google.create()
    BookOpener(may_ask=True).open(link)
    command = "new", "fire-and-sword", link, "--players", "Ola,Jan"

    def drop_out_once_it_is_written(proper):
        reply = proper()
        return None if len(google.sheet(link).tabs) > 1 else reply

    google.around_each = drop_out_once_it_is_written
    assert cli(*command).exit_code == 3
    google.around_each = lambda proper: proper()
    shared, books = made("fire-and-sword", link)
    books["Ola"].set("Orders", B2="No scouts")
    assert (awaited(shared.sync()), len(google.drive.files)) == ([("Jan", "scouting")], 4)
    assert (google.sheet(link)["Sheet1"].values, google.drive.file(link).role) == ({}, None)


def test_order_books_alone_ask_for_no_wider_access(war, signed_in, home, tmp_path, monkeypatch):
    monkeypatch.setattr("sheets_sync.cli.frame.is_interactive", lambda: True)
    war[0].sync()
    cli("restore", war[0].address, book := tmp_path / "league.xlsx")
    next(home.glob("google/*.json")).unlink()
    assert (cli("sync", book, "--moved").exit_code, signed_in) == (0, [[OWN_FILES]])


def test_another_language_costs_no_more_reads(war, google):
    war[0].setting("Language", "polski").sync()
    google.counted()
    assert (war[0].sync().status, google.counted()) == (0, (2 + 2, 0))


def test_a_broken_off_league_that_the_gm_threw_away_is_made_anew(signed_in, google):
    google.drive.forbids_links = True
    assert "drive.google.com/drive/folders/" in cli(*NEW).stderr
    google.drive.forbids_links, next(iter(google.drive.files.values())).is_binned = False, True
    shared, _books = made("fire-and-sword", "google")
    assert (shared.sync().status, google.drive.file(shared.address).trashed) == (0, False)


def test_the_leagues_sheet_in_the_bin_is_a_problem_that_holds_nobody_up(signed_in, google):
    shared, _none = made("bolt-action", "google")
    google.drive.file(shared.address).is_binned = True
    result = shared.sync(close="results")
    assert (codes(result), result.round) == ([("in-the-bin", None, None)], 2)
