"""A sync that pairs nobody anew does not search for pairs, or import networkx to do so."""

import sys

import pytest

import rules.bolt_action
from rules.bolt_action import pairing
from tests.support.club import awaited, cli

FIVE = "--players", "Merry,Ola,Jan,Zofia,Ewa"


def new(club, *options):
    assert cli("new", "bolt-action", club.address, *options).exit_code == 0


@pytest.mark.parametrize(
    "options",
    [[], ["--sides", "Red,Blue"], ["--sides", "Red,Blue,Green"], ["--order-books"]],
    ids=str,
)
def test_only_a_new_round_is_paired(club, monkeypatch, options):
    new(club, *FIVE, *options)
    calls, match = [], pairing.match
    monkeypatch.setattr(pairing, "match", lambda *given: calls.append(1) or match(*given))
    monkeypatch.delitem(sys.modules, "rules.bolt_action.graph")
    monkeypatch.delattr(rules.bolt_action, "graph")
    for is_dry in True, False, False:
        assert len(awaited(club.sync(dry_run=is_dry))) == 4
    if options != ["--order-books"]:
        club.type(Results="1 | Merry | Victory | 1 | 2 | Attack | Attack")
        assert len(awaited(club.sync())) == len(awaited(club.sync())) == 2
        assert (calls, "rules.bolt_action.graph" in sys.modules) == ([], False)
        club.type(Results="1 | Jan | Victory | 1 | 2 | Attack | Attack")
        assert (club.sync().round, club.sync().round, calls.pop()) == (2, 2, 1)
    assert calls == []


@pytest.mark.parametrize(
    ("tab", "cells"),
    [
        ("Players", {"A2": "Ewa", "A6": "Merry"}),
        ("Pairings", {"A2": 1, "B2": "Merry", "C2": "bye"}),
    ],
)
def test_a_first_sync_pairs_anew_after_an_edit(club, tab, cells):
    new(club, *FIVE)
    waiting = {player for player, _step in awaited(club.set(tab, **cells).sync())}
    assert waiting == {"Ola", "Jan", "Zofia", "Ewa"}
