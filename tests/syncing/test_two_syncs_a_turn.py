"""A hex turn takes one sync for the scouting, and one for the club night (F30, F31)."""

import re

import pytest

from tests.support.club import by_player, cli
from tests.support.leagues import distance, made

SIX = "Merry,Ola,Jan,Zofia,Adam,Ewa"
SCOUTING = r"On Orders: Turn (\d+), Scout: up to \d+ strength over (.*?)\. Or"
SKIRMISH = r"Skirmish against (\w+): .*\n.*Results: Turn (\d+), Skirmish, (\w+)\."
PROBE = r"victory against (\w+)\. Does .*\nOn Orders: Turn (\d+), Fight or Withdraw, (\w+)\."


def add_row(book, tab, **by_heading):
    headings = [heading.replace("'", "").replace(" ", "_") for heading in book.rows(tab)[0]]
    assert by_heading.keys() <= set(headings)
    book.append({tab: [[by_heading.get(heading) for heading in headings]]})


def scout(name, book, briefing):
    """Send two parties towards the nearest enemy, and rank their hexes for the move."""
    turn, hexes = re.search(SCOUTING, briefing).groups()
    assert "Move, and in the one cell the hexes that you scout" in briefing
    armies = re.findall(r"\d\. (\w+) \| (\w+), Hex: (\w+)", briefing)
    [own] = (side for player, side, _hex in armies if player == name)
    enemies = [hex for _player, side, hex in armies if side != own]
    best = sorted(hexes.split(", "), key=lambda hex: min(distance(hex, it) for it in enemies))[:2]
    for hex in best:
        add_row(book, "Orders", Turn=turn, Order="Scout", Hex=hex, Strength=5, Roster="horse")
    add_row(book, "Orders", Turn=turn, Order="Move", Hex="; ".join([*best, "Stay"]))


def club_night(books, briefings):
    """Play every skirmish, and a battle wherever both armies are free. Return how many games."""
    in_a_battle, games = set(), 0
    figures = {"Small_points": 9, "Loss_points": 1, "Opponents_small_points": 2}
    figures |= {"Opponents_loss_points": 1, "Outcome": "Tactical victory"}

    def decision(name, enemy, turn, hex):
        if not in_a_battle.isdisjoint([name, enemy]):
            return "Withdraw"
        assert "If a division battle follows, play it at once" in briefings[name]
        in_a_battle.update([name, enemy])
        fielded = {"Fielded": 15, "Opponents_fielded": 14}
        add_row(books[name], "Results", Turn=turn, Battle="Division", Hex=hex, **figures, **fielded)
        return "Fight"

    for name, briefing in briefings.items():
        for enemy, turn, hex in (it for it in re.findall(SKIRMISH, briefing) if name < it[0]):
            row = {"Turn": turn, "Battle": "Skirmish", "Hex": hex, **figures}
            row |= {"Cohesion": 10, "Opponents_cohesion": 10}
            add_row(books[name], "Results", **row, Decision=decision(name, enemy, turn, hex))
            games += 1
        for enemy, turn, hex in re.findall(PROBE, briefing):
            if decision(name, enemy, turn, hex) == "Withdraw":
                add_row(books[name], "Orders", Turn=turn, Order="Withdraw", Hex=hex)
    return games + len(in_a_battle) // 2


@pytest.mark.sample(1)
@pytest.mark.parametrize("options", [[], ["--preset", "club"]])
@pytest.mark.parametrize("on_google", [False, True])
def test_six_armies_play_six_turns_in_two_syncs_each(club, options, on_google, request):
    if on_google:
        request.getfixturevalue("signed_in")
    place = "google" if on_google else club.path
    lasting = "--rounds", 6, "--set", "Starting strength=150", "--set", "Dice seed=1"
    shared, books = made("fire-and-sword", place, *lasting, *options, players=SIX)
    games = 0
    for _sync in range(12):
        briefings = {name: book.text("Briefing") for name, book in books.items()}
        for name, briefing in briefings.items():
            if re.search(SCOUTING, briefing):
                scout(name, books[name], briefing)
        games += club_night(books, briefings)
        result = shared.sync()
        assert (result.problems, result.changes) == ([], [])
        if result.finished:
            break
    assert (result.finished, result.round, games >= 12) == (True, 6, True)
    assert sum(by_player(result, "big_points").values()) == 2 * games  # each a tactical victory
    assert cli("audit", shared.address).exit_code == 0
