"""Make a book to time: python -m benchmarks.campaigns BOOK RULES PLAYERS ROUNDS PLAYED

Imagined players fill it. All is synced but the last step's rows, left for the timed sync.
"""

import sys
from pathlib import Path

from sheets_sync import sync
from sheets_sync.commands.demo import imagined_rows, type_rows
from sheets_sync.commands.new import NewLeague, new
from sheets_sync.forms.common import DICE_SEED
from sheets_sync.games import GAMES
from sheets_sync.games.game import Way
from sheets_sync.syncing.opener import BookOpener

# Every player types his own rows, and a broken army is back at once, so that all last to the end.
SETTINGS = {
    "confirmation": True,
    "starting_strength": 200,
    "return_after": 0,
    "return_strength": 200,
}


def is_last(form, row, round):
    """Whether the row is one of the round's results in a league, or of its moves on a map."""
    steps = {step.name for step in form.steps_selected(row.get(form.selector))}
    return row.get("round") == round and bool(steps & {"result", "movement"})


def main(book, rules, players, rounds, played):
    game, opener = GAMES[rules], BookOpener()
    setup = game.starting_rows([f"Player {n}" for n in range(1, players + 1)])
    settings = {it: SETTINGS[it.key] for it in game.settings if it.key in SETTINGS}
    settings |= {game.last_round: rounds, DICE_SEED: "seed"}
    league = NewLeague(game, setup, settings, Way.OPEN)
    ledger = new(league, book, opener)
    rows = imagined_rows(ledger, played)
    earlier = {form: [it for it in rows[form] if not is_last(form, it, played)] for form in rows}
    type_rows(league, ledger, earlier, opener)
    assert sync(book).round == played
    type_rows(league, ledger, rows, opener)


main(str(Path(sys.argv[1]).resolve()), sys.argv[2], *map(int, sys.argv[3:]))
