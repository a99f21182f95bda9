"""Every name that format 1 stores. A later version may add names, but never change one of these."""

import json
import sqlite3
import zlib
from contextlib import closing

import msgspec
import pytest

from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.games import GAMES
from tests.support.club import Club, cli
from tests.support.frozen import CAMPAIGNS, FROZEN, journal, kept, rewrite
from tests.support.served import pages_of

# The keys of each kind of record, besides `v` and `kind`.
RECORDS = {
    "begun": "id, rules, check",
    "entry": "round, step, player, subject, nth, against, origin, rows, act, by, check",
    "invited": "player, check",
    "commitment": "hash, check",
    "secret": "secret, check",
    "undone": "act, by, check",
    "replayed": "round, check",
    "sealed": "round, step, player, against, origin, rows",
    "key": "secret",
    "location": "book",
    "published": "revision",
    "rejected": "change",
    "order-book": "player, book",
    "copies": "slot, copies",
    "standings": "round, acts, rows",
    "seen": "digest, time",
}
# Those that came after the frozen campaigns.
LATER_RECORDS = {
    "begun": "edition",
    "uninvited": "player, check",
    "order-book-withdrawn": "player",
    "took-over": "id",
    "faced": "slot, against, digest",
    "asked": "time, questions",
}
CLOCK_RECORDS = {
    "entry": "time",
    "timed": "time, due, terms, questions",
    "reminded": "time, questions",
    "lapsed": "time, moment, questions",
    "heard": "time, slots",
    "ticked": "time, afresh",
}
PAGE_RECORDS = {
    "timed": "grace",
    "taken": "number",
    "overridden": "slot, digest",
    "superseded": "number",
}
WITHDRAWAL_RECORDS = {"withdrawn-answer": "slot, rows, copies", "dead-rows": "tab, digests"}
LATER_RECORD_CHOICES = {
    "origin": "standing, reported, upheld, overruled",
    "by": "postponing, upholding",
}
RECORD_CHOICES = {
    "rules": "bolt-action, fire-and-sword",
    "origin": "typed, default, rolled",
    "by": "acceptance, closing",
}
# The fields in the rows of each step.
STEPS = {
    "bolt-action": {
        "setting": "value",
        "player": "name, side, replacement_points, first_round, last_round",
        "pairing": "opponent",
        "order": "order, fortification_1, fortification_2, fortification_3",
        "scenario": "scenario",
        "result": "outcome, units_lost, units_pinned, assaults_won",
        "ruling": "round, player, what, value, reason",
        "dice": "roll, die_1",
        "roll": "value",
    },
    "fire-and-sword": {
        "setting": "value",
        "player": "name, side, faction, start_hex, strength",
        "map": "hex, name",
        "scouting": "order, hex, strength, roster",
        "skirmish": "outcome, small_points, loss_points, cohesion",
        "decision": "order",
        "field": "order, strength, roster",
        "role": "role",
        "division": "outcome, small_points, loss_points",
        "movement": "order, hex",
        "ruling": "round, player, what, value, reason",
        "dice": "roll, hex, die_1, die_2",
        "roll": "value",
    },
}
SETTINGS = {
    "bolt-action": "name, language, deadline, dice_seed, rounds, replacement_points, pairing, "
    "bye_points, attack_recovery, defend_recovery, attack_victory_points, defend_victory_points, "
    "prepared_positions, arranged_defence, battle_scenarios, attacker_defender_scenarios, "
    "winning_margin, shortfall, points_per_bonus, winner",
    "fire-and-sword": "name, language, deadline, dice_seed, starting_strength, broken_below, "
    "turns, minimum_party, rosters_required, battles, skirmish_draw_margin, division_draw_margin, "
    "hex_layout, big_points_historic_victory, big_points_strategic_victory, "
    "big_points_tactical_victory, big_points_draw, big_points_tactical_defeat, "
    "big_points_strategic_defeat, big_points_historic_defeat",
}
# The values of each field that is a choice. A roll's is also the first word of a die's subject.
FIELD_CHOICES = {
    "bolt-action": {
        "order": "Attack, Defend",
        "fortification": "Anti-tank obstacles, Anti-infantry obstacles, Minefield, Barbed wire, "
        "Trench",
        "outcome": "Victory, Defeat, Draw, Withdrew, Forfeit, Unplayed",
        "what": "Victory points, Replacement points",
        "roll": "Scenario",
    },
    "fire-and-sword": {
        "order": "Scout, No scouts, Fight, Withdraw, Field, Move, Stay",
        "role": "Attacker, Defender",
        "outcome": "Historic victory, Strategic victory, Tactical victory, Draw, Tactical defeat, "
        "Strategic defeat, Historic defeat, Dice",
        "what": "Strength, Big points, Small points, Hex, Retire",
        "roll": "Contest, Skirmish, Division",
    },
}
SETTING_CHOICES = {
    "bolt-action": {
        "language": "en, pl",
        "pairing": "swiss, round robin, manual",
        "shortfall": "debt, penalty, forgive",
        "winner": "player, side",
    },
    "fire-and-sword": {
        "language": "en, pl",
        "battles": "table, dice",
        "hex_layout": "even columns low, odd columns low, even rows right, odd rows right",
    },
}
# What came after the frozen campaigns.
LATER_STEPS = {
    "bolt-action": {
        "feature": "value",
        "player": "army",
        "result": "opponents_units_lost, order, opponents_order, fortifications, "
        "opponents_fortifications",
        "played": "scenario",
        "postponement": "outcome",
    },
    "fire-and-sword": {
        "feature": "value",
        "player": "first_turn",
        "map": "points, reinforcement",
        "skirmish": "opponents_small_points, opponents_loss_points, opponents_cohesion, decision",
        "division": "opponents_small_points, opponents_loss_points, fielded, opponents_fielded, "
        "hex",
    },
}
LATER_SETTING_CHOICES = {
    "bolt-action": {
        "tie_breaks": "head to head, victories, opponents' scores, unit difference",
        "side_score": "sum, average",
        "shortfall": "understrength",
        "orders_given": "ahead, at the table",
        "late_results": "remind, close, postpone",
        "orders_due": "daily 21:00, 2027-01-12 20:00",
    },
    "fire-and-sword": {"probe_claims": "first, last"},
}
CLOCK = "time_zone, orders_due, results_due, days_to_play, late_orders, late_results, paused_until"
LATER = f"{CLOCK}, links_only"
# A feature's subject is a tab, and then a setting's own subject or a column's field.
FEATURES = {
    "bolt-action": {
        "Setup": f"confirmation, tie_breaks, pair_allies, side_score, orders_given, {LATER}, "
        "most_units_missing, draw_points, defence_scenarios, pin_scoring",
        "Players": "army, discord",
        "Results": "opponents_units_lost, order, opponents_order, scenario, fortifications, "
        "opponents_fortifications",
    },
    "fire-and-sword": {
        "Setup": f"confirmation, separate_fronts, probe_claims, minimum_division, {LATER}, "
        "town_points, town_reinforcement, return_after, return_strength",
        "Players": "discord, first_turn",
        "Hexes": "points, reinforcement",
        "Results": "opponents_small_points, opponents_loss_points, opponents_cohesion, decision, "
        "fielded, opponents_fielded",
    },
}
# The values in a row of a `standings` record, in order, by their keys in the JSON.
STANDINGS = {
    "bolt-action": "place, player, side, victory_points, replacement_points, bonus, score, "
    "dropped_out",
    "fire-and-sword": "place, player, side, hex, strength, broken, big_points, small_points",
}

every_game = pytest.mark.parametrize("rules", STEPS)


def listed(label, table):
    return {(label, key, name) for key, names in table.items() for name in names.split(", ")}


def record_names():
    return listed("key", RECORDS) | listed("choice", RECORD_CHOICES)


def game_names(rules):
    return (
        listed("field", STEPS[rules])
        | listed("choice", FIELD_CHOICES[rules] | SETTING_CHOICES[rules])
        | listed("subject", {"setting": SETTINGS[rules]})
        | listed("subject", dict.fromkeys(["roll", "dice"], FIELD_CHOICES[rules]["roll"]))
    )


def record_names_in(records):
    for record in records:
        yield from (("key", record["kind"], key) for key in record.keys() - {"v", "kind"})
        yield from (("choice", key, record[key]) for key in RECORD_CHOICES if key in record)


def game_names_in(records, rules):
    for record in (record for record in records if "step" in record):
        step, subject = record["step"], record.get("subject")
        if step in ("setting", "roll", "dice"):
            yield "subject", step, subject.split()[0]
        for field, value in (item for row in record["rows"] for item in row.items()):
            yield "field", step, field
            if step == "setting" and subject in SETTING_CHOICES[rules]:
                yield "choice", subject, value
            if (unnumbered := field.rstrip("_123")) in FIELD_CHOICES[rules]:
                yield "choice", unnumbered, value


def assert_standings_in_order(records, rules, standings):
    keys = STANDINGS[rules].split(", ")
    stored = {record["round"]: record for record in records if record["kind"] == "standings"}
    rows = [row[: len(keys)] for row in stored[max(stored)]["rows"]]
    assert rows == [[standing[key] for key in keys] for standing in standings]


def frozen(*games):
    names = (name for name in CAMPAIGNS if kept(name, "sync.json")["rules"] in games)
    return [record for name in names for record in journal(FROZEN / name)]


def test_the_frozen_campaigns_hold_just_these_records():
    assert set(record_names_in(frozen(*STEPS))) == record_names()


@every_game
def test_the_frozen_campaigns_hold_just_these_entries(rules):
    assert set(game_names_in(frozen(rules), rules)) == game_names(rules)


@pytest.mark.parametrize("name", ["swiss-finished", "hex-finished"])
def test_the_frozen_standings_are_in_this_order(name):
    result = kept(name, "sync.json")
    assert_standings_in_order(journal(FROZEN / name), result["rules"], result["standings"])


def try_every_choice(club, rules):
    """Sync with each value of each setting, before the start, and leave Setup as it was."""
    row = len(club.rows("Setup")) + 1
    for setting, values in SETTING_CHOICES[rules].items():
        for value in values.split(", "):
            club.set("Setup", **{f"A{row}": setting.replace("_", " "), f"B{row}": value}).sync()
    return club.set("Setup", **{f"A{row}": None, f"B{row}": None})


def test_a_league_still_stores_them(club, home):
    club.found(
        "bolt-action",
        Setup="Rounds | 5\nPrepared positions | yes",
        Players="Ola | Allies | 30 | 1 | 5\nJan | Axis",
        Rulings="0 | Ola | Victory points | 2 | Painted\n0 | Jan | Replacement points | 1",
        Dice="4 | Scenario | Ola | 6",
    )
    try_every_choice(club, "bolt-action").type(
        Orders="""
        1 | Ola | Attack | Manhunt
        1 | Jan | Defend | | Anti-tank obstacles | Anti-infantry obstacles | Minefield
        2 | Ola | Defend | | Barbed wire | Trench
        2 | Jan | Defend
        """
        + "\n".join(f"{n} | {player} | Attack" for n in (3, 4, 5) for player in ("Ola", "Jan")),
        Results="""
        1 | Ola | Victory | 2
        1 | Jan | Defeat | 1
        2 | Ola | Draw | 1 | 2 | 1
        2 | Jan | Draw | 1 | 2 | 1
        3 | Ola | Victory | 0
        3 | Jan | Withdrew | 1
        4 | Ola | Victory | 0
        4 | Jan | Forfeit
        5 | Ola | Unplayed
        5 | Jan | Unplayed
        """,
    )
    result, records = club.sync(), journal(home / "campaigns")
    assert game_names("bolt-action") - set(game_names_in(records, "bolt-action")) == set()
    assert_standings_in_order(records, "bolt-action", result.standings)


def test_a_hex_campaign_still_stores_them(club, home):
    club.found(
        "fire-and-sword",
        Setup="Turns | 3\nDice seed | names",
        Players="Ola | Crown | Hussars | D5 | 70\nMerry | Crown | | E6\nJan | Porte | | D7",
        Dice="1 | Contest | Ola | D6 | 6 | 6\n3 | Skirmish | Ola | D6 | 3\n"
        "3 | Division | Ola | | 1",
        Rulings="""
        3 | Ola | Strength | 2 | Recruits
        3 | Ola | Big points | 1
        3 | Ola | Small points | 1
        3 | Ola | Hex | D3
        3 | Merry | Retire
        """,
    )
    try_every_choice(club, "fire-and-sword").type(
        Orders="""
        1 | Ola | Scout | D6 | 9 | horse
        1 | Merry | Scout | D6 | 2 | horse
        1 | Jan | Scout | D6 | 9 | horse
        1 | Ola | Fight
        1 | Ola | Field | | 20 | foot | Attacker
        1 | Jan | Field | | 30 | foot
        2 | Ola | Scout | D6 | 9 | horse
        2 | Merry | No scouts
        2 | Jan | Scout | D6 | 9 | horse
        2 | Ola | Withdraw
        2 | Ola | Stay
        2 | Jan | Stay
        3 | Ola | Scout | D6 | 9 | horse
        3 | Merry | Scout | E5 | 2 | horse
        3 | Jan | Scout | D6 | 9 | horse
        3 | Ola | Fight
        3 | Jan | Fight
        3 | Ola | Field | | 20 | foot
        3 | Jan | Field | | 30 | foot
        3 | Ola | Stay
        3 | Merry | Move | E5
        3 | Jan | Stay
        """,
        Results="""
        1 | Ola | Skirmish | | Historic victory | 9 | 2 | 20
        1 | Jan | Skirmish | | Historic defeat | 1 | 4 | 20
        1 | Ola | Division | | Draw | 5 | 1
        1 | Jan | Division | | Draw | 5 | 1
        2 | Ola | Skirmish | | Strategic victory | 7 | 2 | 20
        2 | Jan | Skirmish | | Strategic defeat | 2 | 4 | 20
        3 | Ola | Skirmish | | Dice
        3 | Jan | Skirmish | | Dice
        3 | Ola | Division | | Dice
        3 | Jan | Division | | Dice
        """,
    )
    club.sync()
    # Corrections bring the other role, and the last pair of outcomes.
    club.set("Orders", G6="Defender").set("Results", E6="Tactical victory", E7="Tactical defeat")
    result, records = club.sync(accept_changes=True), journal(home / "campaigns")
    assert game_names("fire-and-sword") - set(game_names_in(records, "fire-and-sword")) == set()
    assert_standings_in_order(records, "fire-and-sword", result.standings)


@every_game
def test_the_later_names_are_still_declared(rules):
    game = GAMES[rules]
    features = {(slot.step, *slot.subject.split()) for slot in game.features}
    assert features == listed("feature", FEATURES[rules])
    for _label, step, field in listed("field", LATER_STEPS[rules]):
        assert field in game.steps[step].columns
    for _label, setting, choice in listed("choice", LATER_SETTING_CHOICES[rules]):
        kind = game.all_settings[setting].kind
        assert kind.dump(kind.read(choice, NO_CONTEXT)) in (choice, [choice])


def test_every_kind_of_record_is_still_stored(club, home, tmp_path):
    club.found("bolt-action", Players="Ola\nJan").sync()
    club.found(
        "fire-and-sword",
        Setup="Turns | 1\nRosters required | no",
        Players="Ola | | | D5\nJan | | | D7",
        Orders="1 | Ola | Scout | D6 | 9\n1 | Jan | Scout | D6 | 9\n1 | Ola | Fight\n"
        "1 | Ola | Fight\n1 | Jan | Field | | 30",  # one row twice, and one that is sealed
        Results="1 | Ola | Skirmish | | Historic victory | 9 | 2 | 20\n"
        "1 | Jan | Skirmish | | Historic defeat | 1 | 4 | 20",
    ).sync(restart=True)
    club.sync(close="orders")
    cli("undo", club.path)
    club.type(Rulings="1 | Ola | Big points | 1\n1 | Jan | Big points | 9")
    fair, unfair = club.sync().changes
    club.sync(accept=[fair["id"]], reject=[unfair["id"]])
    for step in "orders", "results", "orders":
        club.sync(close=step)
    rewrite(home / "campaigns", '[[1, "Ola"', '[[2, "Ola"')  # as if by other rules
    cli("invite", club.path, "Jan", tmp_path / "jan.xlsx")
    assert record_names() - set(record_names_in(journal(home / "campaigns"))) == set()


def test_the_later_origins_and_acts_are_stored(league, home, tmp_path):
    league.type(Results="1 | Merry | Victory | 1 | | | 2 | Attack | Attack").sync(postpone="Jan")
    league.type(Results="1 | Ola | Draw | 2").sync(uphold="Ola")
    Club(tmp_path / "war.xlsx").found(
        "fire-and-sword",
        Players="Ola | | | D5\nJan | | | D7",
        Orders="every | Ola | No scouts\n1 | Jan | No scouts",
    ).sync()
    records = journal(home / "campaigns")
    assert listed("choice", LATER_RECORD_CHOICES) <= set(record_names_in(records))
    assert [{"outcome": "Postponed"}] in [record.get("rows") for record in records]


def test_the_later_records_and_the_sightings_are_stored(league, home, tmp_path):
    league.sync()
    league.sync(restart=True)
    cli("invite", league.path, "Jan", tmp_path / "jan.xlsx")
    league.type(Orders="1 | Merry | Attack").sync(close="orders", close_for="Jan")
    cli("invite", league.path, "--withdraw", "Jan")
    assert listed("key", LATER_RECORDS) <= set(record_names_in(journal(home / "campaigns")))

    stamp = league.rows("Log")[0][-1].split()[1]
    with closing(sqlite3.connect(home / "campaigns" / f"{stamp[:8]}.sqlite")) as database:
        query = "SELECT number, found_at, is_written, shown, kept FROM sightings WHERE book = ''"
        *counts, shown, kept = database.execute(f"{query} ORDER BY number DESC").fetchone()
    assert (counts, json.loads(zlib.decompress(kept))) == ([2, 1, 1], [])
    orders = json.loads(zlib.decompress(shown))["Orders"]
    assert orders == [[2, {"round": 1, "player": "Merry", "order": "Attack"}]]


def test_the_folder_of_a_league_in_drive_is_stored(signed_in, home):
    cli("new", "bolt-action", "google", "--players", "Ola,Jan")
    stored = set(record_names_in(journal(home / "campaigns")))
    assert listed("key", {"folder": "folder, sheet"}) <= stored


def test_the_clock_and_the_outbox_are_stored(league, home, at, discord):
    league.type(Setup="Time zone | Europe/Warsaw\nOrders due | Thu 20:00\nLate orders | close")
    league.type(Orders="1 | Ola | Attack").sync(reset_clock=True)
    cli("chat", league.path, "--discord", discord.url)
    discord.troubles = [(429, 10**6)]
    for time in "2027-01-07 12:00", "2027-01-07 20:00":
        at(time)
        league.sync()
    records = journal(home / "campaigns")
    assert listed("key", CLOCK_RECORDS) | {("choice", "by", "clock")} <= set(
        record_names_in(records)
    )
    assert [{"value": ["3 20:00"]}] in [record.get("rows") for record in records]
    with closing(sqlite3.connect(next((home / "campaigns").glob("*.sqlite")))) as database:
        (stored_value,) = database.execute(
            "SELECT value FROM shelves WHERE name = 'discord'"
        ).fetchone()
    outbox = msgspec.msgpack.decode(stored_value)
    assert (list(outbox), list(outbox["posts"][0])) == (
        ["address", "told", "posts", "not_before"],
        ["content"],
    )


def test_what_comes_from_pages_is_stored(league, home, at):
    league.type(Setup="Time zone | UTC\nOrders due | daily 20:00\nLate orders | close")
    with pages_of(league.type(Setup="Links only | yes", Orders="1 | Ola | Defend")) as pages:
        pages.fill("Orders", "1 | Ola | Attack\n1 | Merry | Defend")
        pages.type(Orders="1 | Merry | Attack")
    at("2027-01-05 21:00")
    league.sync()
    assert listed("key", PAGE_RECORDS) <= set(record_names_in(journal(home / "campaigns")))
    with closing(sqlite3.connect(next((home / "campaigns").glob("*.sqlite")))) as database:
        (stored_value,) = database.execute(
            "SELECT value FROM shelves WHERE name = 'links'"
        ).fetchone()
        *letter, record = database.execute("SELECT n, rules, record FROM inbox").fetchone()
        uptime = database.execute("SELECT start, until FROM uptime").fetchall()
    links = msgspec.msgpack.decode(stored_value)
    assert (list(links), list(links["players"])) == (["league", "players"], [1, 2, 3, 4])
    assert letter == [1, "bolt-action"]
    answer = {"round": 1, "step": "order", "player": 2, "against": 1, "rows": [{"order": "Attack"}]}
    assert answer.items() <= json.loads(record).items()
    assert uptime == [("2027-01-04T12:00:00+01:00",) * 2]


def test_what_a_withdrawal_leaves_is_stored(league, home, private):
    cli("invite", league.path, "Ola", private / "ola.xlsx")
    Club(private / "ola.xlsx").type(Orders="1 | Attack\n1 | Attack")
    cli("invite", league.path, "--withdraw", "Ola")
    assert listed("key", WITHDRAWAL_RECORDS) <= set(record_names_in(journal(home / "campaigns")))
