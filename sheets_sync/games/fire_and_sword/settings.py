"""The settings of a hex campaign, as Setup shows them, and their preset."""

from rules.editions import Edition
from rules.fire_and_sword.entries import PLAYED, Outcome
from rules.fire_and_sword.settings import Battles, ProbeClaims, Settings
from rules.hexes import Layout
from rules.slots import Fact
from sheets_sync.base import limits
from sheets_sync.forms import common
from sheets_sync.forms.form import Group, HouseRule, Setting
from sheets_sync.forms.kinds import Choice, Switch
from sheets_sync.forms.numbers import Number
from sheets_sync.games.fire_and_sword.words import BIG_POINTS
from sheets_sync.games.game import Opening, Preset
from sheets_sync.locale import Word, _, register_spellings, word_for

register_spellings(
    {
        Battles.TABLE: "na stole",
        Battles.DICE: "losowo",
        ProbeClaims.FIRST: "najpierw; pierwsze; na początku",
        ProbeClaims.LAST: "na końcu; ostatnie",
        Layout.EVEN_COLUMNS_LOW: "parzyste kolumny niżej",
        Layout.ODD_COLUMNS_LOW: "nieparzyste kolumny niżej",
        Layout.EVEN_ROWS_RIGHT: "parzyste rzędy w prawo",
        Layout.ODD_ROWS_RIGHT: "nieparzyste rzędy w prawo",
    }
)


def _big_points(outcome: Outcome) -> Setting[int]:
    english, *polish = word_for(outcome).spellings
    word = Word(
        f"{BIG_POINTS.english}: {english.lower()}", *(f"{BIG_POINTS.polish}: {p}" for p in polish)
    )
    meaning = _("Our own default: put in your tournament's table.")
    key, default = f"big_points_{english.lower().replace(' ', '_')}", DEFAULTS.big_points(outcome)
    return HouseRule(key, word, Number(-limits.NUMBER), default, meaning, "F22", Group.POINTS)


DEFAULTS = Settings()
TURNS = HouseRule[int | None](
    "turns",
    Word("Turns", "Liczba tur"),
    Number(1, limits.TURNS),
    DEFAULTS.turns,
    _("The last turn. Blank: until one side is left."),
    "F24",
    group=Group.CAMPAIGN,
)
HEX_LAYOUT = Setting(
    "hex_layout",
    Word("Hex layout", "Układ heksów"),
    Choice(Layout),
    DEFAULTS.hex_layout,
    _("Which columns or rows of your map are shifted by half a hex."),
    "F2",
    group=Group.CAMPAIGN,
)
BATTLES = Setting(
    "battles",
    Word("Battles", "Rozstrzyganie starć"),
    Choice(Battles),
    DEFAULTS.battles,
    _("How fights are decided: table, or dice for all of them."),
    "F9",
    group=Group.CAMPAIGN,
)
SEPARATE_FRONTS = HouseRule(
    "separate_fronts",
    Word("Separate fronts", "Osobne fronty", "Oddzielne fronty"),
    Switch(),
    DEFAULTS.separate_fronts,
    _("Whether armies that have met fight on without waiting for the others."),
    "F27",
    since=Edition.SECOND,
    group=Group.CAMPAIGN,
)
PROBE_CLAIMS = HouseRule(
    "probe_claims",
    Word("Probe claims", "Bitwa po sprawdzeniu sił"),
    Choice(ProbeClaims),
    DEFAULTS.probe_claims,
    _("Whether a probe claims its division battle first, or last, after every skirmish."),
    "F29",
    since=Edition.SECOND,
)
MINIMUM_DIVISION = HouseRule(
    "minimum_division",
    Word("Minimum division", "Najmniejsza dywizja"),
    Number(1),
    DEFAULTS.minimum_division,
    _("The least strength that an army may field, if it has that much."),
    "F29",
    since=Edition.SECOND,
    group=Group.ARMIES,
)
MINIMUM_PARTY = HouseRule(
    "minimum_party",
    Word("Minimum party", "Najmniejszy podjazd"),
    Number(1),
    DEFAULTS.minimum_party,
    _("A tiny party probes cheaply; the rulebook's forces start near 4."),
    "F4",
    group=Group.ARMIES,
)
RETURN_AFTER = HouseRule(
    "return_after",
    Word("Return after", "Powrót po turach"),
    Number(0, limits.TURNS),
    DEFAULTS.return_after,
    _("The whole turns that a broken army sits out. Blank: it never returns."),
    "F35",
    since=Edition.THIRD,
    group=Group.ARMIES,
)
SETTINGS: tuple[Setting[Fact], ...] = (
    Setting(
        "starting_strength",
        Word("Starting strength", "Początkowe PS"),
        Number(1),
        DEFAULTS.starting_strength,
        _("Of an army that has none of its own."),
        "F1",
        group=Group.CAMPAIGN,
    ),
    Setting(
        "broken_below",
        Word("Broken below", "Armia rozbita poniżej"),
        Number(1),
        DEFAULTS.broken_below,
        _("An army weaker than this leaves the map."),
        "F3",
        group=Group.ARMIES,
    ),
    TURNS,
    MINIMUM_PARTY,
    Setting(
        "rosters_required",
        Word("Rosters required", "Rozpiski obowiązkowe"),
        Switch(),
        DEFAULTS.rosters_required,
        _("Whether each party and division needs a roster."),
        "F4",
        group=Group.ARMIES,
    ),
    BATTLES,
    HouseRule(
        "skirmish_draw_margin",
        Word("Skirmish draw margin", "Próg remisu: Podjazd"),
        Number(),
        DEFAULTS.skirmish_draw_margin,
        _("By dice, a lead of at most this is a draw."),
        "F9",
    ),
    HouseRule(
        "division_draw_margin",
        Word("Division draw margin", "Próg remisu: Dywizja"),
        Number(),
        DEFAULTS.division_draw_margin,
        _("By dice, a lead of at most this is a draw."),
        "F18",
    ),
    HEX_LAYOUT,
    *map(_big_points, PLAYED),
    common.confirmation("F26"),
    SEPARATE_FRONTS,
    PROBE_CLAIMS,
    MINIMUM_DIVISION,
    HouseRule(
        "town_points",
        Word("Town points", "DP za miasto"),
        Number(),
        DEFAULTS.town_points,
        _("Big points for an army that ends a turn on a hex with a name."),
        "F34",
        since=Edition.THIRD,
        group=Group.POINTS,
    ),
    HouseRule(
        "town_reinforcement",
        Word("Town reinforcement", "Posiłki z miasta"),
        Number(),
        DEFAULTS.town_reinforcement,
        _("Strength that such an army gains, up to what it started with."),
        "F34",
        since=Edition.THIRD,
        group=Group.ARMIES,
    ),
    RETURN_AFTER,
    HouseRule(
        "return_strength",
        Word("Return strength", "PS po powrocie"),
        Number(1),
        DEFAULTS.return_strength,
        _("The strength with which a broken army returns."),
        "F35",
        since=Edition.THIRD,
        group=Group.ARMIES,
    ),
)
CLUB = Preset(
    {
        SEPARATE_FRONTS: True,
        PROBE_CLAIMS: ProbeClaims.LAST,
        MINIMUM_PARTY: 4,
        MINIMUM_DIVISION: 12,
        TURNS: 8,
        RETURN_AFTER: 0,  # for more games a turn, as docs/forecast.md shows
    },
    Opening.IN_CONTACT,
)
