"""Campaigns that are hard on a page: many players, long names, and armies on top of each other."""

from itertools import product

from sheets_sync.campaign.gm.request import SyncRequest
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.sync import run

FIRST_NAMES = ["Aleksander", "Włodzimierz", "Przemysław", "Bartłomiej"]
SURNAMES = [
    "Chrząszczewski",
    "Wojciechowski",
    "Grzegorzewski",
    "Brzęczyszczykiewicz",
    "Skrzetuski",
    "Wołodyjowski",
]
NAMES = [" ".join(pair) for pair in product(FIRST_NAMES, SURNAMES)]
SIDES = ["Rzeczpospolita", "Imperium Osmańskie", "Kozaczyzna", "Siedmiogród"]


def view_of(club):
    """The league's, after a sync."""
    view = run(club.address, SyncRequest(), BookOpener(None, False)).view
    assert view.problems == []
    return view


def big_league(club):
    """24 players in round 2, but for the first two, who are late. The fourth is in debt."""
    players = [f"{name} | {SIDES[n % 2]}" for n, name in enumerate(NAMES)]
    reports = [
        f"1 | {name} | {('Victory', 'Defeat')[n % 2]} | {n % 5}" for n, name in enumerate(NAMES)
    ]
    reports[3] = f"1 | {NAMES[3]} | Defeat | 15"
    orders = [f"1 | {name} | {('Attack', 'Defend')[n % 3 > 0]}" for n, name in enumerate(NAMES)]
    pairs = [f"1 | {a} | {b}" for a, b in zip(NAMES[::2], NAMES[1::2], strict=True)]
    later = [f"2 | {a} | {b}" for a, b in zip(NAMES[::2], [*NAMES[3::2], NAMES[1]], strict=True)]
    return club.found(
        "bolt-action",
        Setup="Name | Liga Szczebrzeszyńska\nDeadline | Friday\nDice seed | 1\nPairing | manual",
        Players="\n".join(players),
        Pairings="\n".join([*pairs, *later]),
        Orders="\n".join([*orders, f"2 | {NAMES[4]} | Attack"]),
        Results="\n".join(reports[2:]),
    )


def crowded_map(club):
    """Eight armies of four sides around Iași. One breaks, and turn 2's skirmishes are open."""
    a, b, c, d, e, f, g, h = names = [*NAMES[:3], NAMES[7], NAMES[9], NAMES[16], "Ola", "Jan"]
    hexes = ["F5", "G6", "G5", "F6", "H5", "E6", "H6", "G7"]
    players = [
        f"{name} | {SIDES[n % 4]} | | {hex} | {21 if name == b else 50}"
        for n, (name, hex) in enumerate(zip(names, hexes, strict=True))
    ]
    club.found(
        "fire-and-sword",
        Setup="Name | Mołdawia 1653\nDice seed | 1",
        Players="\n".join(players),
        Orders=f"""
            1 | {a} | Scout | G6 | 12 | horse
            1 | {b} | Scout | F5 | 7 | horse
            1 | {c} | Scout | H4 | 8 | horse
            1 | {e} | Scout | H4 | 9 | horse
            1 | {d} | Scout | E6 | 6 | horse
            1 | {f} | No scouts
            1 | {g} | Scout | I7 | 5 | horse
            1 | {h} | Scout | G8 | 5 | horse""",
    ).sync()
    club.type(
        Results=f"""
            1 | {a} | Skirmish | G6 | Strategic victory | 9 | 2 | 20 | 2 | 15 | 20
            1 | {c} | Skirmish | H4 | Tactical victory | 7 | 4 | 20 | 5 | 6 | 20""",
        Orders=f"""
            1 | {c} | Fight
            1 | {d} | Withdraw
            1 | {c} | Field | | 40 | foot
            1 | {e} | Field | | 40 | foot""",
    ).sync()
    club.type(
        Results=f"1 | {c} | Division | | Tactical victory | 12 | 7 | | 6 | 13",
        Orders=f"1 | {a} | Stay\n1 | {c} | Move | H4\n1 | {g} | Move | I7\n1 | {h} | Stay",
    ).sync()
    return club.type(
        Orders=f"""
            2 | {a} | Scout | F6 | 8 | horse
            2 | {a} | Scout | G5 | 8 | horse
            2 | {d} | Scout | F5 | 9 | horse
            2 | {h} | Scout | H6 | 6 | horse
            2 | {g} | Scout | H6 | 7 | horse
            2 | {f} | Scout | F6 | 5 | horse
            2 | {c} | Scout | H5 | 5 | horse
            2 | {e} | Scout | G5 | 6 | horse"""
    )
