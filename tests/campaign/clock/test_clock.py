"""C1 to C7. The first sync is on Monday 2027-01-04 at noon."""

import pytest

from sheets_sync import SyncError
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.watcher import watch
from tests.support.club import Club, awaited, by_player, cli, codes
from tests.support.served import pages_of

ZONE = "Time zone | Europe/Warsaw\n"
CLOSING = "Orders due | Tuesday 20:00\nResults due | Sunday 22:00\nLate orders | close\n"
TUESDAY, SUNDAY = "2027-01-05T20:00:00+01:00", "2027-01-10T22:00:00+01:00"
ORDERS = "1 | Merry | Attack\n1 | Ola | Defend\n1 | Jan | Defend\n1 | Zofia | Defend"


def dues(result):
    return {waiting["player"]: waiting["due"] for waiting in result.waiting}


def notices(result):
    return {notice["code"]: notice["message"] for notice in result.notices}


@pytest.fixture
def timed(league, at):
    """Setup has the zone in B3, the lists in B4 and B5, and Late orders in B6."""
    league.type(Setup=ZONE + CLOSING).sync()
    return league


def test_a_book_without_deadlines_has_no_clock(league, at):
    league.type(Setup=ZONE + "Deadline | Friday\nLate orders | close").sync()
    at("2028-01-01")
    assert set(dues(league.sync()).values()) == {None}
    assert "Deadline: Friday" in league.text("To do")
    assert "Last synced" not in league.text("To do")


@pytest.mark.parametrize(
    ("first_sync", "due"),
    [("2027-01-05 00:00", TUESDAY), ("2027-01-05 00:01", "2027-01-12T20:00:00+01:00")],
)
def test_an_order_gets_at_least_twenty_hours(league, at, first_sync, due):
    at(first_sync)
    assert set(dues(league.type(Setup=ZONE + CLOSING).sync()).values()) == {due}


@pytest.mark.parametrize(
    ("opened", "due"),
    [
        ("2027-03-21T21:30+01:00", "2027-03-28T22:00:00+02:00"),
        ("2027-03-21T22:01+01:00", "2027-04-04T22:00:00+02:00"),
        ("2027-10-24T22:00+02:00", "2027-10-31T22:00:00+01:00"),
        ("2027-10-24T22:30+02:00", "2027-11-07T22:00:00+01:00"),
    ],
)
def test_days_to_play_are_counted_on_the_wall_clock(league, at, opened, due):
    at(opened)
    league.type(Setup=ZONE + CLOSING + "Days to play | 7", Orders=ORDERS)
    assert set(dues(league.sync()).values()) == {due}


@pytest.mark.parametrize(
    ("opened", "due"),
    [
        ("2027-03-27T23:30+01:00", "2027-03-29T20:00:00+02:00"),  # 19.5 hours until Sunday's
        ("2027-10-31T00:30+02:00", "2027-10-31T20:00:00+01:00"),  # 20.5 hours
    ],
)
def test_an_orders_twenty_hours_are_hours_that_pass(league, at, opened, due):
    at(opened)
    assert set(dues(league.type(Setup=ZONE + "Orders due | daily 20:00").sync()).values()) == {due}


@pytest.mark.parametrize(
    ("language", "typed", "shown"),
    [
        ("en", "Sunday midnight", "Sunday 10 January, 24:00 (midnight)"),
        ("en", "Monday 12am", "Sunday 10 January, 24:00 (midnight)"),
        ("pl", "10.01.2027 o północy", "niedziela 10 stycznia, 24:00 (północ)"),
    ],
)
def test_midnight_is_shown_as_the_end_of_its_day(league, at, language, typed, shown):
    setup = f"{ZONE}Orders due | {typed}\nLate orders | close\nLanguage | {language}"
    result = league.type(Setup=setup).sync()
    assert set(dues(result).values()) == {"2027-01-11T00:00:00+01:00"}
    with pages_of(league) as pages:
        texts = [pages.text(), repr(league.tabs())]
    for text in *texts, *(cli(command, league.path).output for command in ("chat", "sync")):
        assert shown in " ".join(text.split())
    at("2027-01-11 00:00:02")
    league.sync()
    assert f"{shown})" in league.text("Log" if language == "en" else "Dziennik")


@pytest.mark.real_workbooks
def test_a_zone_that_an_earlier_release_took_keeps_its_clock(league, at, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("sheets_sync.forms.moments.Zone.parse", lambda self, text, context: "EST")
        league.type(Setup="Time zone | est\n" + CLOSING).sync()
    result = league.sync()
    assert (result.problems, result.changes) == ([], [])
    assert "America/New_York" in notices(result)["unknown-zone"]
    assert set(dues(result).values()) == {"2027-01-05T20:00:00-05:00"}
    at("2027-01-05T20:00-05:00")
    assert {step for _player, step in awaited(league.sync())} == {"result"}
    assert cli("audit", league.path).exit_code == 0
    assert codes(league.set("Setup", B3="MST").sync()) == [("unknown-zone", "Setup", "B3")]


@pytest.mark.parametrize(("here", "written"), [("EST", None), ("Etc/UTC", "Etc/UTC")])
def test_a_new_book_gets_the_computers_zone_only_if_setup_takes_it(
    club, monkeypatch, here, written
):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: here)
    cli("new", "bolt-action", club.path, "--players", "A,B")
    assert {row[0]: row[1:] for row in club.rows("Setup")}["Time zone"][0] == written


def test_each_question_has_its_own_time(timed, at):
    timed.type(Orders="1 | Merry | Attack\n1 | Ola | Defend").sync()
    at("2027-01-06 22:01")  # a minute less than four days before Sunday's
    result = timed.type(Orders="1 | Jan | Attack\n1 | Zofia | Defend").sync()
    assert dues(result) == dict.fromkeys(["Merry", "Ola"], SUNDAY) | dict.fromkeys(
        ["Jan", "Zofia"], "2027-01-17T22:00:00+01:00"
    )
    assert "Due Sunday 10 January, 22:00." in timed.text("To do")


def test_the_clock_closes_what_is_missing_once_and_undo_takes_it_back(timed, at):
    at("2027-01-05 19:59")
    assert len(timed.type(Orders="1 | Merry | Attack").sync().waiting) == 3
    at("2027-03-01 08:15")
    timed.type(Orders="1 | Jan | Attack")
    assert awaited(timed.sync(dry_run=True)) == [("Ola", "order"), ("Zofia", "order")]
    result = timed.sync()
    assert set(dues(result).values()) == {"2027-03-07T22:00:00+01:00"}
    log = timed.text("Log")
    assert "Ola, order: Defend (by the clock, Monday 1 March, 08:15)" in log
    assert "Jan, order: Attack |" in log
    assert "The deadline passed without your answer" in timed.text("To do")
    assert cli("audit", timed.path).exit_code == 0

    at("2027-03-02 19:00")
    cli("undo", timed.path)
    assert dues(timed.sync()) == dict.fromkeys(["Ola", "Zofia"], "2027-03-02T20:00:00+01:00")


def test_an_unreported_battle_is_postponed_once_and_a_reported_one_closed(timed, at):
    timed.type(Setup="Late results | postpone\nRounds | 1", Orders=ORDERS).sync(accept_changes=True)
    at(SUNDAY)
    result = timed.type(Results="1 | Merry | Victory | 1").sync()
    assert by_player(result, "victory_points")["Merry"] == 3
    assert dues(result) == dict.fromkeys(["Jan", "Zofia"], "2027-01-17T22:00:00+01:00")
    assert timed.text("Log").count("Postponed (by the clock") == 1
    at("2027-01-17 22:00")
    assert timed.sync().finished
    assert "Jan, result: Unplayed" in timed.text("Log")


def test_a_postponed_battle_has_no_deadline_while_others_go_on(timed, at):
    timed.type(Orders=ORDERS).sync()
    result = timed.type(Results="1 | Jan | Postponed").sync()
    assert dues(result) == {"Merry": SUNDAY, "Ola": SUNDAY, "Jan": None, "Zofia": None}


def test_a_dispute_is_never_closed(timed, at):
    timed.type(Setup="Late results | close", Orders=ORDERS).sync(accept_changes=True)
    at(SUNDAY)
    result = timed.type(Results="1 | Merry | Victory | 1\n1 | Ola | Victory | 1").sync()
    assert awaited(result) == [("Merry", "result"), ("Ola", "result")]


def test_nobody_is_closed_while_his_order_book_is_gone(timed, at, tmp_path):
    book = tmp_path / "private" / "ola.xlsx"
    cli("invite", timed.path, "Ola", book)
    book.rename(away := book.with_name("away.xlsx"))
    at(TUESDAY)
    assert ("Ola", "order") in awaited(timed.sync())
    away.rename(book)
    assert "Due Tuesday 5 January, 20:00." in Club(book).text("Briefing")
    assert ("Ola", "result") in awaited(timed.sync())


@pytest.mark.parametrize("title", ["Ordres", "Old stuff"])
def test_nobody_is_closed_while_the_tab_that_he_types_on_is_gone(timed, at, title):
    timed.type(Orders="1 | Ola | Attack").rename("Orders", title)
    at(TUESDAY)
    assert set(dues(timed.sync()).values()) == {TUESDAY}
    timed.rename(title, "Orders").sync()
    assert "Ola, order: Attack |" in timed.text("Log")
    assert timed.text("Log").count("(by the clock") == 3


def test_a_moment_that_never_reached_the_book_binds_nobody(league, at, midway):
    def full_disk():
        raise OSError(28, "No space left on device")

    league.type(Setup=ZONE + CLOSING)
    midway(full_disk)
    with pytest.raises(SyncError):
        league.sync()
    at("2027-01-06 12:00")
    assert set(dues(league.sync()).values()) == {"2027-01-12T20:00:00+01:00"}


@pytest.mark.parametrize("started", [False, True])
def test_an_edited_deadline_waits_for_the_gm(timed, at, started):
    timed.type(Orders="1 | Merry | Attack\n1 | Ola | Defend" * started).sync()
    at("2027-01-04 23:00")
    result = timed.set("Setup", B4="daily 18:00").sync()
    assert dues(result)["Jan"] == TUESDAY
    assert [change["cell"] for change in result.changes] == ["B4"]
    assert timed.sync() == result

    result = timed.sync(accept=result.changes[0]["id"])
    assert dues(result)["Jan"] == TUESDAY.replace("05T20", "06T18")  # the 5th's is 19 hours off
    before = timed.path.read_bytes()
    assert (timed.sync().changes, timed.path.read_bytes()) == ([], before)
    cli("undo", timed.path)
    assert len(timed.sync().changes) == 1


def test_a_player_who_clears_or_pauses_a_deadline_is_closed_all_the_same(timed, at):
    timed.set("Setup", B4=None, B6="remind").type(Setup="Paused until | 2027-06-01")
    at(TUESDAY)
    result = timed.sync()
    assert {step for _player, step in awaited(result)} == {"result"}
    assert len(result.changes) == 3


@pytest.mark.parametrize(
    "row",
    ["Late orders | remind", "Late orders | maybe", "Late order | remind", "Links only | yes"],
)
def test_a_row_added_to_setup_neither_stops_the_clock_nor_voids_an_order(timed, at, row):
    assert timed.type(Setup=row, Orders="1 | Merry | Attack").sync().status == 1
    at(TUESDAY)
    assert set(dues(timed.sync()).values()) == {SUNDAY}
    assert "Merry: Attack" in timed.revealed()


@pytest.mark.parametrize("rows", ["Orders due\n{filled}", "{filled}\nOrders due"])
def test_a_blank_row_of_a_setting_gives_way_to_a_filled_one(league, at, rows):
    result = league.type(Setup=ZONE + rows.format(filled="Orders due | wt 20:00")).sync()
    assert (result.status, set(dues(result).values())) == (0, {TUESDAY})


def test_the_gm_edits_the_players_freely_though_deadlines_are_out(timed):
    result = timed.type(Players="Ewa\nPiotr").sync()
    assert (result.changes, len(result.waiting)) == ([], 6)


def test_a_pause_moves_what_is_open(timed, at):
    result = timed.type(Setup="Paused until | 12.01.2027").sync(accept_changes=True)
    assert set(dues(result).values()) == {"2027-01-19T20:00:00+01:00"}
    assert "12 January" in notices(result)["paused"]


def test_turning_to_close_gives_those_who_are_late_new_time(league, at):
    league.type(Setup=ZONE + "Orders due | Tuesday 20:00").sync()
    at("2027-01-06 12:00")
    assert set(dues(league.sync()).values()) == {TUESDAY}
    assert "Late! It was due Tuesday 5 January, 20:00." in league.text("To do")
    result = league.type(Setup="Late orders | close").sync(accept_changes=True)
    assert set(dues(result).values()) == {"2027-01-12T20:00:00+01:00"}


@pytest.mark.parametrize(
    ("cell", "typed", "code"),
    [("B4", "Tuesday-ish", "bad-moment"), ("B3", "Europe/Warszawa", "unknown-zone")],
)
def test_the_clock_goes_by_the_terms_in_force_while_their_cell_cannot_be_read(
    timed, at, cell, typed, code
):
    at(TUESDAY)
    result = timed.set("Setup", **{cell: typed}).type(Orders="1 | Ola | Attack").sync()
    assert codes(result) == [(code, "Setup", cell)]
    assert {step for _player, step in awaited(result)} == {"result"}
    assert "Merry, order: Defend (by the clock" in timed.text("Log")


def test_the_clock_does_not_start_while_one_of_its_terms_cannot_be_read(league, at):
    terms = "Time zone | Europe/Warsaw\nOrders due | Tue 20:00\nLate orders | close"
    league.type(Setup=f"{terms}\nPaused until | Easter").sync()
    at("2027-01-20 12:00")
    result = league.sync()
    assert ([cell for *_rest, cell in codes(result)], set(dues(result).values())) == (
        ["B6"],
        {None},
    )
    assert {step for _player, step in awaited(result)} == {"order"}


def test_deadlines_need_a_zone(league, at):
    assert codes(league.type(Setup=CLOSING).sync()) == [("no-zone", "Setup", "B3")]


def test_dates_that_have_run_out_close_nobody(league, at):
    league.type(Setup=ZONE + "Orders due | 2027-01-04 20:00\nLate orders | close").sync()
    at("2027-02-01")
    result = league.sync()
    assert codes(result) == [("no-moment-left", "Setup", "B4")]
    assert list(dues(result).values()) == [None] * 4


def test_a_clock_that_has_jumped_back_closes_nobody_until_the_gm_resets_it(timed, at):
    at("2030-01-01")
    timed.rename("Orders", "Ordrs").sync()  # so that this sync closes nobody
    at("2027-01-06 12:00")
    result = timed.rename("Ordrs", "Orders").sync()
    assert codes(result) == [("clock-jumped-back", None, None)]
    assert {step for _player, step in awaited(result)} == {"order"}
    result = timed.sync(reset_clock=True)
    assert (codes(result), set(dues(result).values())) == ([], {"2027-01-12T20:00:00+01:00"})


def test_the_clock_stops_after_three_silent_deadlines_until_somebody_answers(timed, at):
    timed.type(Setup="Late results | close").sync(accept_changes=True)
    at(TUESDAY)
    assert "missed-deadlines" not in notices(timed.sync())
    at(SUNDAY)
    told = notices(timed.sync())["missed-deadlines"]
    assert "Merry (2), Ola (2), Jan (2), Zofia (2). To drop a player, fill in his Last" in told
    at("2027-01-12 20:00")
    assert "clock-stopped" in notices(timed.sync())
    at("2027-03-01 12:00")
    result = timed.sync()
    assert (result.round, set(dues(result).values())) == (2, {None})
    result = timed.type(Results="2 | Ola | Draw | 0").sync()
    assert "clock-stopped" not in notices(result)
    assert set(dues(result).values()) == {"2027-03-07T22:00:00+01:00"}


def test_an_idle_sync_writes_once_a_day(timed, at):
    before = timed.path.read_bytes()
    at("2027-01-04 23:59")
    timed.sync()
    assert timed.path.read_bytes() == before
    at("2027-01-05 00:01")
    timed.sync()
    assert "Last synced: 2027-01-05." in timed.text("To do")


def test_watch_wakes_for_a_deadline_that_passed_in_its_sleep(timed, at, monkeypatch):
    naps = iter(["2027-01-04 12:01"] * 4 + ["2027-01-06 07:00"])
    monkeypatch.setattr("time.sleep", lambda seconds: at(next(naps)))
    views = watch(timed.address, BookOpener(), 1)
    steps = [{asked.question.slot.step for asked in next(views).awaited} for _sync in range(2)]
    assert steps == [{"order"}, {"result"}]


def test_a_new_book_has_the_rows_ready_and_the_next_season_keeps_the_weekdays(club, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Europe/Warsaw")
    due = "Orders due=wt 20.00; 2027-01-01 12:00"
    cli("new", "bolt-action", club.path, "--preset", "club", "--players", "A,B", "--set", due)
    spring = Club(club.path.with_name("spring.xlsx"))
    cli("new", "bolt-action", spring.path, "--from", club.path)
    rows = {row[0]: row[1:] for row in spring.rows("Setup")}
    assert (rows["Time zone"][0], rows["Orders due"][0]) == ("Europe/Warsaw", "Tuesday 20:00")
    assert rows["Results due"][0] is None
    assert "Sunday 22:00" in rows["Results due"][1]
