"""Starting a season: from the GM's options, a preset and an old book to a ready book."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rules.slots import PLAYER, Fact
from sheets_sync.base import clock, limits
from sheets_sync.base.problems import SyncError
from sheets_sync.base.text import fold, key, shorten
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.commands import carry_over
from sheets_sync.commands.new import TOO_FEW, NewLeague, new
from sheets_sync.forms import common
from sheets_sync.forms.context import NO_CONTEXT, SettingValues, labels_a_total
from sheets_sync.forms.deadlines import TIME_ZONE
from sheets_sync.forms.form import Setting, Values
from sheets_sync.forms.kinds import Name, Unreadable, did_you_mean
from sheets_sync.forms.words import spells
from sheets_sync.games import GAMES, find_game
from sheets_sync.games.game import Game, Opening, Preset, Way
from sheets_sync.journal.ledger import Ledger
from sheets_sync.locale import Joined, Language, Phrase, Wording, _, set_language
from sheets_sync.syncing.opener import BookOpener
from sheets_sync.syncing.order_books import BESIDE, is_beside
from sheets_sync.tabs.blank_forms import rounds_to_prefill


@dataclass(frozen=True)
class SeasonRequest:
    """The GM's options. The preset overrides the old book, and other options override both."""

    rules: str
    book: str
    old_book: str | None = None
    preset: str | None = None
    players: Sequence[str] = ()
    sides: Sequence[str] = ()
    rounds: int | None = None
    settings: Sequence[str] = ()  # each as Setting=Value
    language: Language | None = None
    way: Way | None = None  # else as the old book had it, or as the game usually has
    folder: Path | None = None  # for order books that are files


class Proposal:
    """What the console's form proposes for the season after a campaign."""

    def __init__(self, campaign: Campaign) -> None:
        ledger, names = campaign.ledger, campaign.ledger.names
        self.game, self.language = ledger.game, ledger.language
        self.is_in_drive = bool(ledger.made_sheet)
        answers = {slot: settled.answer for slot, settled in ledger.settled.items()}
        gone = {slot.nth for slot in self.game.drop_outs(answers, ledger.settings)}
        self.players = [name for number, name in names.playing.items() if number not in gone]
        old = {setting: ledger.settings[setting] for setting in self.game.all_settings.values()}
        kept, self.notes = carry_over.lasting(self.game, old, {})
        self.notes += carry_over.left_out([names[number] for number in sorted(gone)])
        self.settings = {s: s.kind.shown(value, names) for s, value in kept.items() if value}


def start_season(request: SeasonRequest, opener: BookOpener) -> tuple[Ledger, str, list[Wording]]:
    """Write the books and switch to their language.

    Return the ledger, the address by which the GM names the shared book, and notes for him.
    """
    set_language(request.language or Language.ENGLISH)
    game, preset = _game_and_preset(request.rules, request.preset)
    given = given_settings(game, request.settings, request.rounds, request.language)
    old = carry_over.OldSeason({}, {}, [], [], game.usual_way)
    if request.old_book:
        old = carry_over.old_season(game, opener.open(request.old_book))
    here: dict[Setting[Fact], Fact] = {TIME_ZONE: clock.zone_name()}
    carried, notes = carry_over.lasting(game, old.settings, given)
    way = request.way or old.way
    for_the_way = game.settings_for(way) if request.way or not request.old_book else {}
    settings = {**here, **carried, **for_the_way, **preset.settings, **given}
    values = SettingValues(settings)
    if way is Way.AT_THE_TABLE and not game.is_at_the_table(values):
        way = Way.ORDER_BOOKS  # orders are to be given ahead, and must have a secret place
    set_language(values[common.LANGUAGE])

    form, rows = game.form_of[PLAYER], old.rows
    if request.old_book:
        rows = game.carried_over(old.rows, SettingValues(old.settings))
    entrants = _entrants(request, rows.get(form, []), old.drop_outs)
    if request.old_book:
        entrants = game.reordered(entrants, values, old.met_first)
    opening = preset.opening or (Opening.IN_CAMPS if request.sides else None)
    rows = game.completed(rows | {form: entrants}, values, opening)
    notes += [*carry_over.notes_on_players(form, old, rows[form]), *old.notes]
    league = NewLeague(game, rows, settings, way)
    ledger, context = new(league, request.book, opener, request.folder), league.context
    if any(is_beside(book, ledger.location or "") for book in ledger.order_books):
        notes.append(BESIDE)  # the GM's data folder is inside the shared book's
    ready = len(rounds_to_prefill(game, context, players=len(entrants)))
    if ready < (values[game.last_round] or 0):
        message = _(
            "To keep the book small, the prefilled rows stop at {round} {number}. After that, any "
            "empty row does as well.",
            round=game.round,
            number=ready,
        )
        notes.append(message)
    if len(context.names.playing) < 2:
        notes.append(TOO_FEW.with_cure(_("With --players, they need commas between them.")))
    return ledger, ledger.sheet or request.book, notes


def _game_and_preset(rules: str, name: str | None) -> tuple[Game, Preset]:
    if not (game := find_game(rules)):
        message = _("There are no rules called '{typed}'. Choose {games:or}.", typed=rules)
        raise SyncError("unknown-rules", message.fill(games=list(GAMES)))
    if name is not None and key(name) not in game.presets:
        message = _("There is no preset called '{typed}'. Choose {presets:or}.")
        raise SyncError(
            "unknown-preset", message.fill(typed=shorten(name), presets=[*game.presets])
        )
    return game, Preset({}) if name is None else game.presets[key(name)]


def given_settings(
    game: Game, texts: Sequence[str], rounds: int | None = None, language: Language | None = None
) -> dict[Setting[Fact], Fact]:
    """Read each "Setting=Value", and the two settings that have options of their own."""
    options = [(f'--set "{shorten(text)}"', *_split(game, text)) for text in texts]
    if rounds is not None:
        options.append(("--rounds", game.last_round, str(rounds)))
    if language:
        options.append(("--language", common.LANGUAGE, language.value))
    given: dict[Setting[Fact], Fact] = {}
    for flag, setting, text in options:
        try:
            value = setting.kind.read(text, NO_CONTEXT)
        except Unreadable as error:
            raise SyncError(error.code, Joined(": ", flag, error.message)) from None
        value = setting.default if value is None else value
        if given.setdefault(setting, value) != value:
            message = _("{setting} is given two different values. Keep one.", setting=setting.word)
            raise SyncError("settings-disagree", Joined(": ", flag, message))
    return given


def _split(game: Game, text: str) -> tuple[Setting[Fact], str]:
    name, equals, value = text.partition("=")
    settings = game.all_settings.values()
    spelt = {spelling: setting for setting in settings for spelling in setting.word.spellings}
    message: Wording
    if not equals:
        message = _('write it as "Setting=Value", in quotes.')
    elif setting := next((it for it in settings if spells(name, it.word)), None):
        return setting, value
    else:
        choices = _("Choose {settings:or}.", settings=[setting.word for setting in settings])
        unknown = _("no setting is called '{typed}'.", typed=shorten(name))
        if spells(name, common.RULES.word) or spells(name, common.FORMAT.word):
            unknown = _("the tool fills in '{typed}' itself.", typed=shorten(name))
        message = Joined(" ", unknown, did_you_mean(name, spelt) or choices)
    raise SyncError("unknown-setting", Joined(": ", f'--set "{shorten(text)}"', message))


def _entrants(request: SeasonRequest, old: list[Values], drop_outs: list[str]) -> list[Values]:
    """Make the rows of Players. An old player keeps his row; a newcomer joins the smallest side."""
    gone = set(map(fold, drop_outs))
    rows = [row for row in old if fold(str(row["name"])) not in gone]
    if request.players:
        names = _checked_names(request.players, "players")
        for total in filter(labels_a_total, names):
            fault = _("'{name}' would be taken for a total. Use another name.", name=total)
            raise _refusal("players", fault)
        known = {fold(str(row["name"])): row for row in old}
        rows = [{**known.get(fold(name), {}), "name": name} for name in names]
    if request.sides:
        sides = _checked_names(request.sides, "sides")
        if not 2 <= len(sides) <= len(rows):
            fault = _(
                "Give at least two sides, with commas between them, and a player for each. Sides: "
                "{sides}; players: {players}."
            )
            raise _refusal("sides", fault.fill(sides=len(sides), players=len(rows)))
        return [{**row, "side": sides[n % len(sides)]} for n, row in enumerate(rows)]
    old_sides = list(dict.fromkeys(row["side"] for row in old))
    for n, row in enumerate(rows):
        if old_sides and "side" not in row:
            smallest = min(old_sides, key=[other.get("side") for other in rows].count)
            rows[n] = {**row, "side": None if None in old_sides else smallest}
    return rows


def _checked_names(typed: Sequence[str], option: str) -> list[str]:
    try:
        names = [Name().read(name, NO_CONTEXT) or "" for name in typed]
    except Unreadable as error:
        raise _refusal(option, _("A name will not do: {fault}", fault=error.message)) from None
    if "" in names or len(names) > limits.PLAYERS:
        fault = _("Give up to {most} names, none of them blank.", most=limits.PLAYERS)
        raise _refusal(option, fault)
    times = Counter(map(fold, names))
    if alike := [name for name in names if times[fold(name)] > 1]:
        fault = _("Names must differ by more than letter case and accents: {names}.", names=alike)
        raise _refusal(option, fault)
    return names


def _refusal(option: str, fault: Phrase) -> SyncError:
    return SyncError(f"bad-{option}", fault.with_cure(_("Correct --{option}.", option=option)))
