"""Campaigns in plain text, each named for the rule it shows. See tests/cases/README.md."""

import json
import re
import shlex

import pytest

from rules.editions import Edition
from tests.support.club import HEADINGS, cells, cli
from tests.support.outside import ROOT

CASES = sorted((ROOT / "tests/cases").glob("*.txt"))
RULES = {"B": "bolt-action", "F": "fire-and-sword"}
WORDS = {"yes": True, "no": False}


def sections(text):
    text = re.sub(r"(?m)^#.*\n", "", text)
    for title, body in re.findall(r"(?ms)^\[(.+?)\]$(.*?)(?=^\[|\Z)", text):
        yield title, [line for line in body.splitlines() if line.strip()]


def table(lines):
    keys, *rows = map(cells, lines)
    padded = ([WORDS.get(v, v) for v in row] + [None] * len(keys) for row in rows)
    return keys, [row[: len(keys)] for row in padded]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, club, monkeypatch):
    rules, expectations = RULES[path.name[0]], 0
    club.found(rules)
    for title, lines in sections(path.read_text(encoding="utf-8")):
        verb, _, what = title.partition(" ")
        if title in HEADINGS[rules]:
            club.type(**{title: "\n".join(lines)})
        elif verb == "edition":
            monkeypatch.setattr("sheets_sync.journal.ledger.LATEST", Edition(int(what)))
        elif verb == "edit":
            club.set(what, **dict(map(cells, lines)))
        elif verb == "sync":
            run = cli("sync", club.path, "--json", *shlex.split(what))
            result = json.loads(run.stdout)
            assert run.exit_code < 3, run.output
        elif verb == "undo":
            assert cli("undo", club.path).exit_code < 2
        elif verb == "expect":
            expectations += 1
            check(club, result, what, lines)
        else:
            pytest.fail(f"unknown section [{title}]")
    assert expectations


def check(club, result, what, lines):
    if what == "campaign":
        keys, [row] = table(lines)
        found = [", ".join(v) or None if isinstance(v := result[key], list) else v for key in keys]
        assert found == row
    elif what in result:
        keys, rows = table(lines) if lines else (["code"], [])
        assert [[item.get(key) for key in keys] for item in result[what]] == rows
    else:
        text = club.text(what)
        for line in lines:
            assert line[1:] not in text if line.startswith("!") else line in text, text


@pytest.mark.parametrize(("letter", "count"), [("B", 31), ("F", 35)])
def test_every_rule_has_a_case(letter, count):
    covered = {path.name.split("-")[0] for path in CASES}
    assert {f"{letter}{n:02}" for n in range(1, count + 1)} <= covered
