import ast
import re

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
