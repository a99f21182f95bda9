"""Round 1 of a next season is not the last season's over again (B3)."""

import pytest

from rules.slots import Slot
from sheets_sync.journal import file
from tests.support.club import Club, cli
from tests.support.gm import GM
from tests.support.served import pages_of

FIVE = "Merry\nOla\nJan\nZofia\nEwa"
MODES = pytest.mark.parametrize("mode", ["swiss", "round robin"])


def battles(*names):
    return {frozenset(it.split()) for it in names}


def first_round(club):
    ledger = file.load(file.campaign_at(club.address))
    opponents = {n: ledger.settled[Slot(1, "pairing", n)].answer[0] for n in ledger.names.playing}
    return battles(
        *(f"{ledger.names[n]} {ledger.names[it or n]}" for n, (it,) in opponents.items())
    )


def after(old, *options):
    new = Club(old.path.with_stem(f"{old.path.stem}+"))
    run = cli("new", "bolt-action", new.address, "--from", old.address, *options)
    assert run.exit_code == 0, run.output
    return new


def names(club):
    return [row[0] for row in club.rows("Players")[1:]]


@MODES
def test_over_five_seasons_each_of_five_has_the_bye_once(club, mode):
    club.found("bolt-action", Setup=f"Pairing | {mode}", Players=FIVE)
    old, byes = battles("Merry Ola", "Jan Zofia", "Ewa"), []
    for _season in range(5):
        new = first_round(club := after(club))
        assert (len(new), new & old) == (3, set())
        old, byes = new, [*byes, *min(new, key=len)]
    assert sorted(byes) == sorted(FIVE.split())


@MODES
def test_the_pairs_that_were_played_count_and_not_the_rows(club, mode):
    club.found(
        "bolt-action",
        Setup=f"Pairing | {mode}",
        Players="Merry | Allies\nOla | Axis\nJan | Allies\nZofia | Axis",
        Pairings="1 | Merry | Zofia",
        Orders="1 | Merry | Attack",
    ).sync()
    club.set("Players", A3="Zofia", A5="Ola")
    assert first_round(after(club)) == battles("Merry Ola", "Jan Zofia")


@MODES
def test_a_side_is_one_side_however_it_is_spelt(club, mode):
    players = "Merry | Allies\nOla | allies.\nJan | Axis\nZofia | AXIS"
    club.found("bolt-action", Setup=f"Pairing | {mode}", Players=players)
    assert first_round(after(club)) == battles("Merry Zofia", "Ola Jan")


@MODES
@pytest.mark.parametrize(
    "options",
    [[], ["--players", "Iga,Adam,MERRY,ola,Ewa"], ["--sides", "Red,Blue"]],
)
def test_a_changed_field_repeats_nothing_either(club, mode, options):
    players = "Merry\nOla\nJan | | | | 1\nZofia\nIga\nAdam | | | | 2\nEwa"
    club.found(
        "bolt-action", Setup=f"Pairing | {mode}", Players=players, Orders="1 | Ola | Attack"
    ).sync()
    new = {frozenset(map(str.title, it)) for it in first_round(after(club, *options))}
    assert (len(new), new & battles("Merry Ola", "Jan Zofia", "Iga Adam", "Ewa")) == (3, set())


def test_the_console_does_the_same(played):
    with pages_of(played) as pages:
        gm = GM(pages)
        gm.open(f"/gm/start?after={gm.today.rpartition('/')[2]}")
        gm.press("Start the campaign", name="spring")
    new = first_round(Club(played.path.with_name("spring.xlsx")))
    assert (len(new), new & battles("Merry Ola", "Jan Zofia")) == (2, set())


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        (["--set", "Pairing=manual"], "Merry Ola Jan Zofia Ewa"),
        (["--players", "Ewa,Ola,Jan,Merry,Zofia"], "Ewa Ola Jan Merry Zofia"),
    ],
)
def test_rows_that_would_repeat_nothing_stay_in_their_order(club, options, rows):
    assert names(after(club.found("bolt-action", Players=FIVE), *options)) == rows.split()


@MODES
@pytest.mark.parametrize("players", ["", "Ola", "Ola\nJan"])
def test_too_few_to_pair_otherwise_are_carried_over(club, mode, players):
    club.found("bolt-action", Setup=f"Pairing | {mode}", Players=players)
    assert names(after(club)) == players.split()
