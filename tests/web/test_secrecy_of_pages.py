"""Nothing that anybody else can fetch or read depends on what an unrevealed order says."""

import random
import re
import shutil

import pytest

from tests.support.club import cli
from tests.support.served import links, pages_of

LEAGUE = "bolt-action", {"Setup": "Prepared positions | yes", "Players": "Ola\nJan\nEwa\nAdam"}
WAR = "fire-and-sword", {"Players": "Ola | | | D6\nJan | | | F6\nEwa | | | E2"}
SCOUTS = "1 | Ola | Scout | E6 | 5 | x\n1 | Jan | Scout | E6 | 5 | x\n1 | Ewa | No scouts"
DRAW = "1 | Ola | Skirmish | | Draw | 0 | 0 | 9 | 0 | 0 | 9"
ORDERS = ["1 | Ola | Attack", "1 | Ola | Attack | Manhunt", "1 | Ola | Defend | | Trench"]
# The game, the rows so far, what Ola may send, and what anybody may type under her name.
MOMENTS = {
    "order": (LEAGUE, {}, ORDERS, ""),
    "order over a row": (LEAGUE, {}, ORDERS, "1 | Ola | Attack"),
    "order under a report": (LEAGUE, {"Results": "1 | Jan | Victory | 1 | | | 2"}, ORDERS, ""),
    "scouting": (
        WAR,
        {},
        [
            "1 | Ola | No scouts",
            "1 | Ola | Scout | E6 | 7 | hussars",
            "1 | Ola | Scout | D5 | 4 | dragoons\n1 | Ola | Scout | E6 | 5 | horse",
            "every | Ola | No scouts",
        ],
        "",
    ),
    "division": (
        WAR,
        {"Orders": SCOUTS, "Results": DRAW},
        [
            "1 | Ola | Field | | 20 | foot",
            "1 | Ola | Field | | 45 | hussars | Attacker",
            "1 | Ola | Field | | 30 | guns\nevery | Ola | Withdraw",
        ],
        "1 | Ola | Field | | 20 | foot",
    ),
    "movement": (
        WAR,
        {"Orders": SCOUTS.replace("E6", "D5", 1)},
        ["1 | Ola | Move | D5", "1 | Ola | Stay", "every | Ola | Stay"],
        "",
    ),
}
REFUSED = [{"Order": "Charge"}, {"Round": 9, "Turn": 9, "Order": "Stay"}, {"against": 99}]


def seen_by_others(pages, etags):
    """Every address with its headers, afresh and as a poll; then the book, JSON and chat."""
    readers = [None, *(name for name in pages.links["players"] if name != "Ola")]
    ends = "", "?lang=pl", "/manifest.json", "/map", "/orders", "/results"
    replies = [pages.client.get(pages.path(it) + end) for it in readers for end in ends]
    replies += [pages.get(it, headers={"If-None-Match": etags[it]}) for it in readers]
    replies += [pages.post(it, "orders", Order="Charge") for it in readers[1:]]
    pages.rest()
    commands = ["sync", "--dry-run"], ["sync"], ["sync", "--json"], ["chat"]
    runs = [cli(command, pages.club.path, *flags) for command, *flags in commands]
    return [
        *((reply.status, list(reply.headers), reply.text) for reply in replies),
        *((run.exit_code, run.output) for run in runs),
        pages.club.tabs(),
    ]


@pytest.mark.sample(2)
@pytest.mark.parametrize("moment", MOMENTS)
def test_others_see_the_same_whatever_he_has_sent(moment, club, home, at, discord, private):
    (rules, tabs), so_far, orders, row = MOMENTS[moment]
    club.found(rules, **tabs).type(**so_far).sync()
    club.type(Orders=row).sync()
    links(club)
    cli("chat", club.path, "--discord", discord.url)
    book, rng, seen = club.path.read_bytes(), random.Random(moment), []
    shutil.copytree(home, private / "home")
    for last in orders:
        shutil.rmtree(home)
        shutil.copytree(private / "home", home)
        club.path.write_bytes(book)
        discord.taken()
        with pages_of(club) as pages:
            etags = {it: pages.get(it).headers["ETag"] for it in [None, *pages.links["players"]]}
            # Nor may it show how often she has changed her mind, or been refused.
            for order in [*rng.choices(orders, k=rng.randint(0, 1)), last]:
                pages.fill("Orders", order)
                assert pages.post("Ola", "orders", **rng.choice(REFUSED)).status_code in (409, 422)
            assert "Received" in pages.text("Ola")
            seen.append([*seen_by_others(pages, etags), discord.taken()])
    for other in seen[1:]:
        for one, another in zip(seen[0], other, strict=True):
            assert one == another


def test_no_page_holds_anothers_link(league):
    with pages_of(league) as pages:
        for reader in None, *pages.links["players"]:
            found = set(re.findall(r"/p/[\w-]+|token=", pages.get(reader).text))
            assert found == ({pages.path(reader)} if reader else set())
