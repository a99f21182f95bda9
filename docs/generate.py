"""Writes the references in docs/ and the workbooks in templates/ from the product itself."""

import os
import tempfile
from pathlib import Path

import click

from sheets_sync.base import limits
from sheets_sync.cli.main import main
from sheets_sync.commands.new import NewLeague
from sheets_sync.forms import common, deadlines, words
from sheets_sync.games import GAMES
from sheets_sync.games.game import Opening
from sheets_sync.locale import Language, in_language, show, word_for
from sheets_sync.syncing.opener import BookOpener

ROOT = Path(__file__).parents[1]
MADE = "<!-- Made by `make generated`. Edit the product, not this page. -->\n"
WRITTEN = {
    words.TO_DO: "A block for each player: what he is awaited for, with a link to his row, his "
    "problems, disputes and news. What concerns the whole league stands above the blocks.",
    words.STANDINGS: "Place, name, score, and the pool or the hex and strength. Then the move "
    "since last round, recent form, the pool's or strength's course, and the score's parts.",
    words.BATTLES: "A row for each battle, with its result and figures: disputes, then battles "
    "to play, postponed, paired ahead and finished, newest round first.",
    words.CHRONICLE: "A row for each player and round, which adds up. Also read as History.",
    words.MAP: "The hex campaign's map, armies, and latest fights and moves.",
    words.LOG: "All that is settled, in order, with rule numbers and a machine-readable record.",
    words.BRIEFING: "In an order book: its player's problems, tasks, advice, news and receipts.",
    words.HELP: "Five lines for a new player. It is rewritten only when the language changes.",
}
LIMITS = {
    "PLAYERS": "Players",
    "ROUNDS": "Rounds of a league",
    "TURNS": "Turns of a hex campaign",
    "SEASONS": "Seasons of a forecast",
    "NUMBER": "A number",
    "NAME_LENGTH": "Characters in a name",
    "SETTING_LENGTH": "Characters in Name, Deadline or Dice seed",
    "TEXT_LENGTH": "Characters in a roster or reason",
    "CELL_LENGTH": "Characters in any cell",
    "ROWS": "Filled rows on a tab that people fill",
    "CELLS": "Filled cells on a tab that is read",
    "PICTURE_SIZE": "Your own picture of the map",
    "FILE_SIZE": "A workbook",
    "UNPACKED_SIZE": "A workbook or a backup, unpacked",
    "FILLED_TAB_SIZE": "The filled part of one tab, unpacked",
    "PART_SIZE": "A workbook's styles, one row or one shared string, unpacked",
    "PART_MARKUP": "XML tags and attributes in the styles",
    "ROW_MARKUP": "XML tags and attributes in one row or shared string",
    "LISTED_HEXES": "Rows of Hexes that a dropdown offers; any hex can be typed",
    "PREFILLED_ROWS": "Prefilled rows on a tab of a new book",
    "SPARE_ROWS": "Rows with dropdowns below those; further rows are read too",
    "CONFLICT_ROWS": "Rows named in the warning about a conflict copy",
}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(map(show, line)) + " |\n" for line in lines)


def polish(word):
    return "; ".join(spelling for spelling in word.spellings[1:])


def commands():
    yield "# Commands\n"
    yield "BOOK is an `.xlsx` or `.xlsm` file, or a Google Sheets link in quotes.\n"
    for name, command in main.commands.items():
        context = click.Context(
            command, info_name=f"sheets-sync {name}", terminal_width=96, **main.context_settings
        )
        yield f"## {name}\n\n```\n{command.get_help(context)}\n```\n"


def tabs():
    yield "# Tabs\n"
    yield (
        "Only Setup and Players must exist; Orders and Results may be in [order books](trust.md). "
        "Every name is read in English and in Polish. "
        "[Settings](settings.md) describes Setup.\n"
    )
    yield "## Tabs that the tool writes\n"
    yield table(["Tab", "Polish", "Shows"], [(tab, tab.polish, s) for tab, s in WRITTEN.items()])
    for game in GAMES.values():
        yield f"## {game.title}\n"
        for form in game.all_forms:
            who = "the players" if form.by_players else "the GM"
            yield f"### {form.tab} ({polish(form.tab)})\n\n{form.purpose} Filled by {who}.\n"
            rows = [(c.word, polish(c.word), takes(c.kind)) for c in form.columns]
            yield table(["Column", "Also read", "Takes"], rows)
    yield "## Limits\n"
    yield table(["What", "At most"], [(what, limit(name)) for name, what in LIMITS.items()])


def limit(name):
    value = getattr(limits, name)
    return f"{value // limits.MEGABYTE} MB" if name.endswith("SIZE") else f"{value:,}"


def takes(kind):
    if choices := getattr(kind, "choices", None):
        return ", ".join(f"{word} ({word.polish})" for word in map(word_for, choices))
    return kind.description


def settings():
    def rows(settings):
        for setting in settings:
            default = setting.default
            shown = default is not None and setting.kind.shown(default, None)
            yield (
                setting.word,
                polish(setting.word),
                takes(setting.kind),
                shown if default is not None else "blank",
                setting.note,
            )

    headings = ["Setting", "Also read", "Takes", "Default", "Meaning"]
    yield "# Settings\n"
    yield (
        f"These are the rows of Setup. `Rules` is {' or '.join(f'`{name}`' for name in GAMES)}, "
        f"and `Format` is {common.FORMAT.default}. Any other may be left out. Once a player has "
        "answered, an edit counts for the whole campaign, past rounds too, and waits for the "
        "GM's acceptance; only Name, Language and Deadline are free.\n"
    )
    yield "## Every game\n"
    yield table(headings, rows([*common.SETTINGS, common.LINKS_ONLY]))
    yield "## Deadlines\n"
    yield "See [Deadlines and chat](clock.md). `Late results` is among each game's own.\n"
    yield table(headings, rows(deadlines.SETTINGS))
    for game in GAMES.values():
        yield f"## {game.title}\n"
        yield table(headings, rows([*game.settings, game.late_results]))
        for name, preset in game.presets.items():
            yield f"`new --preset {name}` writes these:\n"
            written = [(s.word, s.kind.shown(value, None)) for s, value in preset.settings.items()]
            yield table(["Setting", "Value"], written)
            if preset.opening is Opening.IN_CONTACT:
                yield "It also starts enemies in pairs, whose parties can meet in turn 1.\n"


def references():
    return {
        f"{page.__name__}.md": "\n".join([MADE, *page()]) for page in (commands, tabs, settings)
    }


def make_templates(folder):
    for game in GAMES.values():
        for language in Language:
            path = folder / f"{game.name}.{language.value}.xlsx"
            path.unlink(missing_ok=True)
            with in_language(language):
                rows = game.starting_rows([f"{words.PLAYER} {n}" for n in (1, 2, 3, 4)])
                league = NewLeague(game, rows, game.settings_for(game.usual_way), game.usual_way)
                BookOpener().open(str(path), create=True).write(league.template())


if __name__ == "__main__":
    for name, text in references().items():
        (ROOT / "docs" / name).write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as os.environ["SHEETS_SYNC_HOME"]:
        make_templates(ROOT / "templates")
