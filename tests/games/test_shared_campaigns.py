"""Whole campaigns whose standings two other programs agree on."""

import json

import pytest

from sheets_sync.journal import file
from tests.support.club import HEADINGS, Club, cells, cli
from tests.support.outside import SHARED


def campaigns(rules):
    return [
        pytest.param(json.loads(line), id=f"{path.stem}-{number}")
        for path in sorted(SHARED.glob(f"cases/{rules}.jsonl"))
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines())
    ] or [pytest.param(None, marks=pytest.mark.skip(reason="../shared is missing"))]


CAMPAIGNS, WARS = campaigns("*"), campaigns("fire-and-sword")
WORDS = "Fight", "Withdraw"

STEPS = [
    ("Orders", {"Attack", "Defend", "Scout", "No scouts"}),
    ("Results", {"Skirmish"}),
    ("Orders", {"Fight", "Withdraw"}),
    ("Orders", {"Field"}),
    ("Results", {"Division", "Victory", "Defeat", "Draw", "Withdrew", "Forfeit", "Unplayed", None}),
    ("Orders", {"Move", "Stay"}),
]


def assert_ends_as_expected(result, expected):
    assert (result.problems, result.changes) == ([], [])
    found = result.to_json() | {"standings": {s["player"]: s for s in result.standings}}
    for player, standing in expected["standings"].items():
        assert {key: found["standings"][player][key] for key in standing} == standing
    for key in expected.keys() - {"standings"}:
        assert found[key] == expected[key]


@pytest.mark.sample(8)
@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_synced_once(campaign, club):
    assert_ends_as_expected(club.write(campaign["tabs"]).sync(), campaign["expected"])


@pytest.mark.sample(2)
@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_synced_step_by_step(campaign, club):
    tabs = campaign["tabs"]
    result = club.write(tabs | {tab: tabs[tab][:1] for tab in ("Orders", "Results")}).sync()
    for round in sorted({row[0] for row in tabs["Orders"][1:]}):
        for tab, words in STEPS:
            if rows := [row for row in tabs[tab][1:] if row[0] == round and row[2] in words]:
                result = club.append({tab: rows}).sync()
    assert_ends_as_expected(result, campaign["expected"])


def by_the_counts(own, other):
    """The outcome of a row that leaves it to the pins and assaults (B12)."""
    lead = (own[4] + 2 * own[5]) - (other[4] + 2 * other[5])
    return "Victory" if lead >= 2 else "Defeat" if lead <= -2 else "Draw"


def games(tabs):
    """The two rows of each, with now the first and now the second player to report."""
    rows = tabs["Results"][1:]
    for n, game in enumerate(zip(rows[::2], rows[1::2], strict=True)):
        yield game[::-1] if n % 2 else game


def league_retold(tabs):
    """Orders that buy nothing go on the report too (B22)."""
    orders = {(row[0], row[1]): row for row in tabs["Orders"][1:]}
    reports = [cells("Round | Player | Outcome | Units lost | Opponent's units lost")]
    reports[0] += ["Order", "Opponent's order"]
    for own, other in games(tabs):
        reports.append([*own[:2], own[2] or by_the_counts(own, other), own[3], other[3]])
        both = (own[0], own[1]), (other[0], other[1])
        if not any(cell for who in both for cell in orders[who][4:]):
            reports[-1] += [orders.pop(who)[2] for who in both]
    return tabs | {"Orders": [tabs["Orders"][0], *orders.values()], "Results": reports}


def war_retold(tabs):
    """Dice still take both players' word (F26)."""
    reports = [cells(HEADINGS["fire-and-sword"]["Results"])]
    for own, other in games(tabs):
        reports += [own, other] if own[4] == "Dice" else [[*own, *other[5:]]]
    return tabs | {"Results": reports}


@pytest.mark.sample(8)
@pytest.mark.parametrize("campaign", CAMPAIGNS)
def test_retold_with_one_full_report_a_game(campaign, club):
    retold = league_retold if "Pairings" in campaign["tabs"] else war_retold
    assert_ends_as_expected(club.write(retold(campaign["tabs"])).sync(), campaign["expected"])


def settled_at_the_table(tabs, war, reporter):
    """Put the orders of each fight that was played, and did not lapse, on its report (F30)."""
    orders = {(*row[:3], row[3]): row for row in tabs["Orders"]}
    results = {(*row[:3], row[3] if row[2] == "Skirmish" else None): row for row in tabs["Results"]}

    def retell(turn, fight, *more):
        """Make one full report of the two rows. `more` ends it."""
        own, other = fight.facing[reporter]
        level = fight.level.value
        keys = [(turn.number, it.army.name, level, None) for it in (own, other)]
        keys = [
            (*key[:3], str(it.hex)) if key not in results else key
            for key, it in zip(keys, (own, other), strict=True)
        ]
        hex = str(own.hex) if len(turn.fights_of(own.army)) > 1 else None
        row, opposite = results[keys[0]], results.pop(keys[1])
        results[keys[0]] = [*row[:3], hex, *row[4:], *opposite[5:], *more]

    def take_decision(turn, claim):
        keys = (
            (turn.number, claim.winner.army.name, word, str(claim.winner.hex)) for word in WORDS
        )
        return next((orders.pop(key)[2] for key in keys if key in orders), None)

    for turn in war.turns:
        claims = [battle.claim for battle in turn.battles]
        claimed = (e for e in turn.events_by_step.get("decision", ()) if e.rule == "F13")
        lapsed = [([*e.players], e.facts["hexes"]) for e in claimed]
        for fight in filter(was_played, turn.skirmishes):
            names = [army.name for army in fight.armies]
            has_lapsed = fight not in claims and (names, fight.hexes) in lapsed
            if fight.winner and not has_lapsed:
                retell(turn, fight, take_decision(turn, fight))
        for battle in filter(was_played, turn.battles):
            if battle.claim.winner:
                take_decision(turn, battle.claim)
            fielded = [
                orders.pop((turn.number, it.army.name, "Field", None))[4]
                for it in battle.facing[reporter]
            ]
            retell(turn, battle, None, *fielded)
    headings = cells(HEADINGS["fire-and-sword"]["Results"])
    return tabs | {"Orders": [*orders.values()], "Results": [headings, *[*results.values()][1:]]}


def was_played(fight):
    return any(event.rule == "F22" for event in fight.story)


@pytest.mark.sample(4)
@pytest.mark.parametrize("reporter", [0, 1])
@pytest.mark.parametrize("campaign", WARS)
def test_retold_with_the_orders_on_the_reports(campaign, reporter, club):
    club.write(campaign["tabs"]).sync()
    war = file.load(file.campaign_at(club.address)).replay_settled().state
    tabs = settled_at_the_table(campaign["tabs"], war, reporter)
    twin = Club(club.path.with_name("retold.xlsx"), club.is_pickled)
    assert_ends_as_expected(twin.write(tabs).sync(), campaign["expected"])
    assert_ends_as_expected(twin.sync(), campaign["expected"])
    assert cli("audit", twin.address).exit_code == 0
