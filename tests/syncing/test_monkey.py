"""Ordinary edits and commands in any order."""

import json
import random

import pytest

from sheets_sync.books.excel.book import ExcelBook
from sheets_sync.games import GAMES
from tests.support.club import HEADINGS, Club, cli

NAMES = ["Ola", "Jan", "Ewa", "Iga", "Tom"]
HEXES = [f"{column}{row}" for column in "DEF" for row in (4, 5, 6)]
CELLS = [None, 1, 2, "Defend", "Draw", "Ola", "E5", "?"]


class Monkey:
    def __init__(self, club, rules, rng, folder):
        self.club, self.rules, self.rng, self.folder = club, rules, rng, folder
        self.names, self.books, self.copies = NAMES[: rng.randint(2, 5)], {}, []
        self.is_league = rules == "bolt-action"
        starts = ["" if self.is_league else hex for hex in rng.sample(HEXES, 5)]
        players = (f"{name} | {'AB'[n % 2]} | | {starts[n]}" for n, name in enumerate(self.names))
        club.found(rules, Setup="Rounds | 4" if self.is_league else "Turns | 4")
        club.type(Players="\n".join(players))

    @property
    def everything(self):
        return [self.club, *self.books.values()]

    def typed_cells(self):
        books = (ExcelBook(book.path) for book in self.everything)
        return [[b.grid(t) for t in b.titles if t in HEADINGS[self.rules]] for b in books]

    def run(self, command, *arguments):
        before = self.typed_cells()
        run = cli(command, self.club.path, *arguments)
        assert run.exit_code < 3, run.output
        assert self.typed_cells() == before
        return run

    def answer(self, waiting):
        rng, player = self.rng, waiting["player"]
        won = NAMES.index(player) % 2 if player in NAMES else 0
        own = f"Historic {'victory' if won else 'defeat'} | 3 | 2 | 9"
        fight = rng.choice(["Dice", own, own, own, f"{own} | 3 | {rng.choice([2, 2, 4])} | 9"])
        result = f"{'Victory' if won else 'Defeat'} | 2"
        # The shared book has the pins and assaults next.
        full = f"{result} {'' if player in self.books else '| |'} | {rng.choice([2, 2, 4])}"
        reports = [full, f"{full} | Attack | {rng.choice(['Attack', 'Defend'])}", "Postponed"]
        cells = rng.choice(
            {
                "order": ["Attack", "Attack | Manhunt", "Defend", "Defend | | Trench"],
                "result": [result, result, result, "Forfeit", *reports],
                "scouting": [f"Scout | {hex} | 5 | horse" for hex in HEXES],
                "skirmish": [f"Skirmish | {waiting.get('hex', '')} | {fight}"],
                "decision": ["Fight", "Fight", "Withdraw"],
                "field": ["Field | | 15 | foot", "Field | | 20 | foot | Attacker"],
                "division": [f"Division | | {fight}"],
                "movement": ["Stay", f"Move | {rng.choice(HEXES)}"],
            }[waiting["step"]]
        )
        book, name = (
            (self.books[player], "") if player in self.books else (self.club, f"{player} |")
        )
        tab, round = waiting["tab"], waiting["round"]
        if waiting["step"] == "order" and rng.random() < 0.3:
            tab, cells = "Results", rng.choice(reports)
        elif waiting["step"] in ("decision", "field", "movement") and rng.random() < 0.3:
            round = "every"
        book.type(**{tab: f"{round} | {name} {cells}"})

    def meddle(self, round):
        rng, club = self.rng, self.club
        player, book = rng.choice(self.names), rng.choice(self.everything)
        row = rng.randint(2, len(self.names) + 1)
        actions = [
            lambda: self.run("undo"),
            lambda: self.run("sync", "--postpone", player),
            lambda: self.invite(player),
            lambda: self.invite(player),
            lambda: self.withdraw(player),
            lambda: self.copies.append((book.path, book.path.read_bytes())),
            lambda: self.copies.append((club.path, club.path.read_bytes())),
            lambda: self.copies and (copy := rng.choice(self.copies))[0].write_bytes(copy[1]),
            lambda: book.edit(lambda it: it["Orders"].delete_rows(rng.randint(2, 6))),
            lambda: book.set(
                rng.choice(["Orders", "Results"]),
                **{f"{rng.choice('ABCD')}{rng.randint(1, 8)}": rng.choice(CELLS)},
            ),
            lambda: club.set("Players", **{f"A{row}": f"{NAMES[row - 2]} K"}),
        ]
        if self.is_league:
            actions += [
                lambda: club.type(Rulings=f"{round} | {player} | Victory points | 1"),
                lambda: club.type(Pairings=f"{round} | {player} | {rng.choice([*NAMES, 'bye'])}"),
                lambda: club.set("Players", **{f"E{row}": rng.choice([round - 1, round, None])}),
                lambda: club.type(Players=f"New {rng.randint(1, 999)} | | | {round}"),
            ]
        else:
            actions += [
                lambda: club.type(Rulings=f"{round - 1} | {player} | Strength | -9"),
                lambda: club.type(Dice=f"{round} | Skirmish | {player} | | 6"),
            ]
        rng.choice(actions)()

    def invite(self, player):
        if self.run("invite", player, path := self.folder / f"{player}.xlsx").exit_code < 2:
            self.books[player] = Club(path)

    def withdraw(self, player):
        if self.run("invite", "--withdraw", player).exit_code < 2:
            self.books.pop(player, None)


FLAGS = [
    [],
    [],
    ["--accept-changes"],
    ["--accept-changes"],
    ["--close", "orders"],
    ["--close", "results"],
]


@pytest.mark.sample(2)
@pytest.mark.parametrize("seed", [0, 9, 12, 21, 41])
@pytest.mark.parametrize("rules", GAMES)
def test_no_traceback_no_cell_changed_and_every_repeat_idle(rules, seed, club, tmp_path_factory):
    rng = random.Random(seed)
    monkey = Monkey(club, rules, rng, tmp_path_factory.mktemp("private"))
    for _ in range(15):
        flags = ["--restart"] if rng.random() < 0.03 else rng.choice(FLAGS)
        monkey.run("sync", *flags)
        before = [book.path.read_bytes() for book in monkey.everything]
        result = json.loads(cli("sync", club.path, "--json").stdout)
        assert [book.path.read_bytes() for book in monkey.everything] == before, flags
        if "reports-disagree" in str(result) and rng.random() < 0.5:
            monkey.run("sync", "--uphold", rng.choice(monkey.names))
        for waiting in result.get("waiting", []):
            if waiting["player"] and rng.random() < 0.7:
                monkey.answer(waiting)
        for _ in range(rng.randint(0, 2)):
            monkey.meddle(result.get("round", 1))
    if monkey.run("sync").exit_code < 2:
        assert (audit := monkey.run("audit")).exit_code == 0, audit.output
