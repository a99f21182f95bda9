"""What the shared code counts on, in every game."""

import ast
import random
from functools import partial
from importlib import import_module
from string import Formatter

import pytest

from rules.dice import keyed_die
from rules.editions import Edition
from rules.questions import Among, Within
from rules.reports import ReportQuestion
from rules.submissions import Submission, Submissions
from rules.transcript import Status
from sheets_sync.campaign import describe
from sheets_sync.forms.context import NO_CONTEXT
from sheets_sync.games import GAMES
from sheets_sync.journal import file
from sheets_sync.locale import Word, show
from tests.support.club import awaited, cli
from tests.support.outside import ROOT


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture
def package(game):
    return f"rules.{game.name.replace('-', '_')}"


@pytest.fixture
def ledger(game, club):
    """With so many players that on a map, too, enemies start next to each other."""
    cli(
        "new",
        game.name,
        club.path,
        "--open-orders",
        "--players",
        ",".join(f"P{n}" for n in range(70)),
    )
    club.sync()
    return file.load(file.campaign_at(club.address))


def test_the_settings_fill_the_rules_fields_and_outlast_being_stored(game, package):
    defaults = game.make_settings(setting.default for setting in game.settings)
    assert defaults == import_module(f"{package}.settings").Settings()
    for setting in game.all_settings.values():
        if (value := setting.default) is not None:
            assert setting.kind.load(setting.kind.dump(value)) == value
            assert setting.kind.read(show(setting.kind.shown(value, None)), NO_CONTEXT) == value


def test_a_steps_columns_fill_its_entry(game):
    for form in game.all_forms:
        for step in form.steps:
            assert {*step.columns, *step.subject_from} <= form.column.keys()
            assert len(step.entry({})) == len(step.columns)


def placeholders(sentence):
    named = {name for _text, name, *_how in Formatter().parse(sentence.message) if name}
    return named - sentence.facts.keys()


def calls(package):
    """Each call in the rules, with what its function has assigned to each name before it."""
    for path in (ROOT / package.replace(".", "/")).glob("*.py"):
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(function, ast.FunctionDef):
                nodes = [node for node in ast.walk(function) if hasattr(node, "lineno")]
                known = {}
                for node in sorted(nodes, key=lambda node: node.lineno):
                    match node:
                        case ast.Assign([ast.Name(name)], value):
                            known[name] = value
                        case ast.AnnAssign(ast.Name(name), _, value):
                            known[name] = value
                        case ast.Call():
                            yield node, known


def called(call, known):
    """The function's name and its keywords, with those that `partial` has given it."""
    keywords = {keyword.arg for keyword in call.keywords}
    match known.get(ast.unparse(call.func)):
        case ast.Call(ast.Name("partial"), [function, *_], given):
            name, earlier = called(ast.Call(function, [], given), known)
            return name, keywords | earlier
    return ast.unparse(call.func).rpartition(".")[2], keywords


def codes_in(node, known):
    match node:
        case ast.Constant(str(text)) if text.islower():
            return [text]
        case ast.IfExp(_, either, other):
            return codes_in(either, known) + codes_in(other, known)
        case ast.Name("code"):
            return codes_in(known.get("code"), known)
    return []


def test_every_event_has_a_sentence_made_of_its_facts(game, package):
    told = set()
    for call, known in calls(package):
        name, keywords = called(call, known)
        for n, argument in enumerate(call.args if name in ("tell", "confide") else ()):
            facts = keywords - {"fight", "about", "to", "reason"}  # the GM's reason follows it
            facts |= {"player"} if call.args[n + 1 :] or "to" in keywords else set()
            for code in codes_in(argument, known):
                named = {it.replace("players", "player") for it in placeholders(game.events[code])}
                assert named == facts, code
                told.add(code)
    assert told == game.events.keys()


def keys_of(node, known):
    match node:
        case ast.Name(name):
            return keys_of(known[name], known)
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return set().union(*({k.value} if k else keys_of(v, known) for k, v in pairs))
    pytest.fail(f"the facts of a fault are not spelt out: {ast.unparse(node)}")


def test_every_fault_has_a_sentence_that_its_facts_fill(game, package):
    sentences = {**describe.FAULTS, **game.faults}
    for call, known in calls(package):
        if ast.unparse(call.func) == "Fault":
            facts = keys_of(call.args[2], known) if call.args[2:] else set()
            for code in codes_in(call.args[0], known):
                assert placeholders(sentences[code]) - {"other"} <= facts, code


def some_value(legal, rng):
    match legal:
        case Among(choices):
            return rng.choice(choices)
        case Within(low, high):
            return rng.randint(low or 0, 4 if high is None else high)
    return "text"


def some_row(question, rng):
    """As a form would be filled by somebody who knows nothing of the game."""
    first, *others = question.fields
    row = {first.column: some_value(first.legal, rng)}
    for field in others:
        applies = not field.when or row[first.column] in field.when
        if applies and (field.needed or rng.random() < 0.5):
            row[field.column] = some_value(field.legal, rng)
    return row


def is_offered(question, row):
    """Whether each of the row's cells holds what its field lists."""
    for field in (it for it in question.fields if row[it.column] is not None):
        value = row[field.column]
        match field.legal:
            case Among(choices) if value not in choices:
                return False
            case Within(low, high) if value < (low or -99) or (high is not None and value > high):
                return False
    return True


def spoilt(question, row):
    """The row with one cell just beyond what its field allows, or blank though it is needed."""
    for field in question.fields[1:]:
        if field.column in row and isinstance(field.legal, Within) and field.legal.high:
            yield row | {field.column: field.legal.high + 1}
        if field.column in row and field.needed and field.column != "units_lost":  # B13
            yield row | {field.column: None}


def test_it_can_be_played_to_the_end_from_its_questions_alone(game, ledger):
    rng, typed, asked = random.Random(game.name), Submissions(), set()
    ledger.settle({game.last_round.slot: stored(ledger, game.last_round, 2)})
    for _ in range(200):
        replay = game.replay(ledger.past, typed, partial(keyed_die, "seed"))
        ledger.settle(replay.transcript.settled)
        if replay.state.finished:
            break
        players = GAMES.model(game)(ledger.past, {}).players("seed")
        for open in replay.transcript.questions:
            question, step = open.question, game.steps[open.slot.step]
            asked.add(open.status)
            assert replay.transcript.asked.get(open.slot, question) is question  # pages go by that
            prompt = game.prompt(question)
            assert show(prompt.headline)
            assert prompt.typing or open.status is Status.OPTIONAL or not open.slot.player
            assert {field.column for field in question.fields} <= set(step.columns)
            if question.default:
                assert all(fault.pardonable for fault in question.faults((question.default,)))
            if open.status is Status.ANSWERED or rng.random() < 0.3:
                continue
            if open.closing and rng.random() < 0.05:
                ledger.settle(open.closing)
                for slot in open.closing:
                    typed.by_slot.pop(slot, None)
                break
            rows = (some_row(question, rng) for _ in range(100))
            row = next(row for row in rows if not list(question.faults((step.entry(row),))))
            assert all(list(question.faults((step.entry(bad),))) for bad in spoilt(question, row))
            answer = players(question)
            if not (answer or isinstance(question, ReportQuestion)):
                assert open.status is Status.OPTIONAL  # imagined players leave only such ones
                answer = (step.entry(row),)
            assert not (answer and list(question.faults(answer)))
            assert all(is_offered(question, step.values(entry)) for entry in answer)
            if answer:
                typed.by_slot[open.slot] = Submission(answer)
    assert replay.state.finished
    assert asked == set(Status)


def stored(ledger, setting, value):
    old = ledger.settled[setting.slot]
    return old._replace(answer=(old.answer[0]._replace(value=value),))


@pytest.mark.parametrize("edition", Edition)
def test_the_rules_are_told_the_campaigns_edition(game, ledger, edition, monkeypatch):
    told, play = [], game.play
    monkeypatch.setattr(game, "play", lambda s, r: told.append(r.edition) or play(s, r))
    game.replay(ledger.past._replace(edition=edition))
    assert told == [edition]


def test_a_form_is_secret_and_closed_under_any_name(game, club, monkeypatch):
    [orders] = (form for form in game.forms if form.is_secret)
    monkeypatch.setitem(vars(orders), "tab", Word("Commands", "Komendy"))
    monkeypatch.setattr(game, "tab_names", type(game).tab_names.func(game))
    cli("new", game.name, club.path, "--open-orders", "--players", "Ola,Jan")
    before = club.sync()
    assert "n Commands" in club.text("To do")
    after = club.sync(close="orders")
    assert (before.round, awaited(before)) != (after.round, awaited(after))
    assert len(club.set("Players", A2="Ewa").sync().changes) == 1  # the campaign has started
