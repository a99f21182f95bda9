"""The dashes, quotes and spaces that phones and word processors put in place of the plain ones."""

import unicodedata
from contextlib import contextmanager

import pytest

from sheets_sync import SyncError
from sheets_sync.base import text
from sheets_sync.forms.context import NO_CONTEXT, Context, Names
from sheets_sync.forms.kinds import PlayerName, Text
from sheets_sync.forms.numbers import Number
from sheets_sync.games.fire_and_sword.forms import HexName
from tests.support.club import awaited, by_player, cli

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\ufe58\ufe63\uff0d"
LOOK_ALIKES = {
    "-": DASHES,
    "'": "`\xb4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032\uff07",
    '"': "\xab\xbb\u201c\u201d\u201e\u201f\u2033\uff02",
    " ": [it for it in map(chr, range(0x3001)) if unicodedata.category(it) == "Zs"],
    "": "\xad\u200b\u2060",
}
PLAIN, NO_BREAK = "Anna-Maria", "Anna\u2011Maria"


@pytest.mark.parametrize("plain", LOOK_ALIKES)
def test_a_name_is_found_whichever_of_the_two_has_them(plain):
    for other in LOOK_ALIKES[plain]:
        for listed, typed in (plain, other), (other, plain):
            (names := Names()).add(7, f"Jan{listed}Lis")
            assert PlayerName().read(f"Jan{typed}Lis", Context(names, NO_CONTEXT.settings)) == 7


def test_any_dash_is_a_minus_a_blank_or_part_of_a_hex():
    for dash in DASHES:
        assert Number(-9).read(f"{dash}3", NO_CONTEXT) == -3
        assert Text().read(dash, NO_CONTEXT) is None
        assert str(HexName().read(f"D{dash}6", NO_CONTEXT)) == "D6"


def test_what_is_stored_stays_as_typed():
    """Digests and ids are made of it."""
    assert Text().read(typed := f"a{DASHES}\xb4\xab", NO_CONTEXT) == typed


def test_in_rows_in_sides_and_on_the_command_line(club):
    players = f"{PLAIN} | Austro-Węgry\nJan | Rosja\nOla | Austro\u2011Węgry\nEwa | Rosja"
    result = club.found("bolt-action", Players=players, Orders=f"1 | {NO_BREAK} | Attack").sync()
    assert result.problems == [] and (PLAIN, "order") not in awaited(result)
    assert {it["side"] for it in result.sides} == {"Austro-Węgry", "Rosja"}
    assert cli("links", club.path, "--reset", "Anna\u2010Maria").exit_code == 0


def test_two_new_players_must_differ_by_more(club):
    with pytest.raises(SyncError, match="can't be told from"):
        club.found("bolt-action", Players=f"{PLAIN}\n{NO_BREAK}").sync()


@contextmanager
def told_apart():
    """Compare names as the releases did that took look-alikes for different."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_LOOK_ALIKES", {})
        text.fold.cache_clear()
        yield
    text.fold.cache_clear()


@pytest.mark.parametrize("has_started", [False, True])
def test_a_stored_campaign_keeps_two_players_and_two_sides_that_look_alike(club, has_started):
    orders = f"1 | {PLAIN} | Attack\n1 | {NO_BREAK} | Defend"
    with told_apart():
        club.found("bolt-action", Players=f"{PLAIN}\n{NO_BREAK}")
        if has_started:
            club.set("Players", B2="A-B", B3="A\u2011B").type(Orders=orders)
        club.sync()
    if not has_started:
        club.type(Orders=orders)
    club.type(Results=f"1 | {PLAIN} | Defeat | 2\n1 | {NO_BREAK} | Victory | 1")
    result = club.sync()
    assert (result.problems, result.changes) == ([], [])
    assert by_player(result, "won") == {PLAIN: 0, NO_BREAK: 1}
    assert "Gone from this tab" not in club.text("To do")
