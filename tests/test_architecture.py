import ast
import re

import sheets_sync
from tests.support.outside import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            yield from (name.partition(".")[0] for name in names)


def test_the_rules_reach_for_no_files_clock_network_or_words():
    used = {name for path in (ROOT / "rules").rglob("*.py") for name in imports(path)}
    assert not used & {
        "sheets_sync",
        "os",
        "pathlib",
        "time",
        "datetime",
        "random",
        "secrets",
        "socket",
        "gettext",
    }


def test_no_shared_module_names_a_game():
    game = re.compile(r"bolt.?action|fire.?and.?sword|moldavia", re.IGNORECASE)
    shared = [
        path
        for path in (ROOT / "sheets_sync").rglob("*.py")
        if "games" not in path.relative_to(ROOT).parts
    ]
    assert [path for path in shared if game.search(path.read_text(encoding="utf-8"))] == []


def sources():
    return {
        path.relative_to(ROOT / "sheets_sync").as_posix(): path.read_text(encoding="utf-8")
        for path in (ROOT / "sheets_sync").rglob("*.py")
    }


def test_only_play_and_the_gms_decisions_write_to_the_ledger():
    writes = re.compile(r"ledger\.(add|settle|begin|commit_to)\(")
    writers = {name for name, text in sources().items() if writes.search(text)}
    assert {name for name in writers if not name.startswith("campaign/play/")} == {
        "campaign/advance.py",
        "campaign/gm/review.py",
        "commands/new.py",
        "syncing/commit.py",
    }


def test_the_console_reads_no_ledger_or_replay():
    console = {name: text for name, text in sources().items() if name.startswith("web/console/")}
    reads = re.compile(r"\bledger\.\w|\.(replay|transcript|parsed)\b")
    assert console and [name for name, text in console.items() if reads.search(text)] == []


def test_just_three_names_are_offered():
    assert sorted(sheets_sync.__all__) == ["SyncError", "SyncResult", "sync"]
