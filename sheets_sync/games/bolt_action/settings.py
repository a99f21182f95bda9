"""The settings of a Bolt Action league, as Setup shows them, and their preset."""

from rules.bolt_action import settings as rules
from rules.editions import Edition
from rules.slots import Fact
from sheets_sync.base import limits
from sheets_sync.forms import common
from sheets_sync.forms.form import Group, HouseRule, Setting
from sheets_sync.forms.kinds import Choice, Choices, Listing, Switch
from sheets_sync.forms.numbers import Number
from sheets_sync.games.game import Preset
from sheets_sync.locale import Word, _, register_spellings

register_spellings(
    {
        rules.PairingMode.SWISS: "szwajcarski",
        rules.PairingMode.ROUND_ROBIN: "każdy z każdym",
        rules.PairingMode.MANUAL: "ręcznie",
        rules.OrdersGiven.AHEAD: "z wyprzedzeniem",
        rules.OrdersGiven.AT_THE_TABLE: "przy stole",
        rules.Shortfall.UNDERSTRENGTH: "niepełny stan",
        rules.Shortfall.DEBT: "dług",
        rules.Shortfall.PENALTY: "kara",
        rules.Shortfall.FORGIVE: "umorzenie",
        rules.Winner.PLAYER: "gracz",
        rules.Winner.SIDE: "strona",
        rules.TieBreak.HEAD_TO_HEAD: "bezpośrednie starcia; bezpośredni pojedynek; h2h",
        rules.TieBreak.VICTORIES: "zwycięstwa; liczba zwycięstw; wins",
        rules.TieBreak.OPPONENTS_SCORES: "wyniki przeciwników; opponents' score; Buchholz",
        rules.TieBreak.UNIT_DIFFERENCE: "różnica strat; różnica oddziałów",
        rules.SideScoring.SUM: "suma",
        rules.SideScoring.AVERAGE: "średnia; mean",
    }
)

DEFAULTS = rules.Settings()
FOR_A_DIE = Listing(1, 2, 3, 6)  # so that the names share its faces evenly
ROUNDS = Setting(
    "rounds",
    Word("Rounds", "Liczba bitew", "Liczba rund"),
    Number(1, limits.ROUNDS),
    DEFAULTS.rounds,
    _("How many battles each player fights; 3 or more is advised."),
    "B1",
    group=Group.CAMPAIGN,
)
PREPARED_POSITIONS = Setting(
    "prepared_positions",
    Word("Prepared positions", "Przygotowane pozycje"),
    Switch(),
    DEFAULTS.prepared_positions,
    _("Whether Defend may buy up to 3 fortifications, a point each."),
    "B8",
)
PAIRING = HouseRule(
    "pairing",
    Word("Pairing", "Dobór par"),
    Choice(rules.PairingMode),
    DEFAULTS.pairing,
    _("Who meets whom: swiss, round robin or manual."),
    "B3",
    group=Group.CAMPAIGN,
)
BATTLE_SCENARIOS = Setting(
    "battle_scenarios",
    Word("Battle scenarios", "Scenariusze Atak-Atak"),
    FOR_A_DIE,
    DEFAULTS.battle_scenarios,
    _("For Attack against Attack: 1, 2, 3 or 6, which share the faces of a die."),
    "B10",
)
ATTACKER_DEFENDER_SCENARIOS = Setting(
    "attacker_defender_scenarios",
    Word("Attacker-Defender scenarios", "Scenariusze Atak-Obrona"),
    Listing(),
    DEFAULTS.attacker_defender_scenarios,
    _("For Attack against Defend: the attacker picks one."),
    "B11",
)
DEFENCE_SCENARIOS = Setting(
    "defence_scenarios",
    Word("Defence scenarios", "Scenariusze Obrona-Obrona", "Defense scenarios"),
    FOR_A_DIE,
    DEFAULTS.defence_scenarios,
    _("For Defend against Defend: 1, 2, 3 or 6, which share the faces of a die."),
    "B31",
    since=Edition.THIRD,
)
TIE_BREAKS = HouseRule[tuple[rules.TieBreak, ...] | None](
    "tie_breaks",
    Word("Tie-breaks", "Rozstrzyganie remisów", "Tiebreakers", "Tie-break", "Tiebreaki"),
    Choices(rules.TieBreak),
    DEFAULTS.tie_breaks,
    _("For equal scores, in order: head to head; victories; opponents' scores; unit difference."),
    "B25",
    since=Edition.SECOND,
    group=Group.POINTS,
)
PAIR_ALLIES = HouseRule(
    "pair_allies",
    Word("Pair allies", "Pary sojuszników", "Parowanie sojuszników"),
    Switch(),
    DEFAULTS.pair_allies,
    _("Whether allies meet, where that saves byes."),
    "B26",
    since=Edition.SECOND,
    group=Group.CAMPAIGN,
)
SIDE_SCORE = HouseRule(
    "side_score",
    Word("Side score", "Wynik strony"),
    Choice(rules.SideScoring),
    DEFAULTS.side_score,
    _("A side's score: the sum or the average of its players' scores."),
    "B26",
    since=Edition.SECOND,
    group=Group.POINTS,
)
ORDERS_GIVEN = HouseRule(
    "orders_given",
    Word("Orders given", "Wydawanie rozkazów"),
    Choice(rules.OrdersGiven),
    DEFAULTS.orders_given,
    _("When orders are chosen: ahead, or at the table, to be reported with the result."),
    "B28",
    since=Edition.THIRD,
    group=Group.CAMPAIGN,
)
PIN_SCORING = Setting(
    "pin_scoring",
    Word("Pin scoring", "PZ za piny"),
    Switch(),
    DEFAULTS.pin_scoring,
    _("Whether pins and assaults decide a battle in which both defend."),
    "B31",
    since=Edition.THIRD,
)
REPLACEMENT_POINTS = Setting(
    "replacement_points",
    Word("Replacement points", "Limit PU", "Punkty Uzupełnień"),
    Number(),
    DEFAULTS.replacement_points,
    _("Each player's pool. Blank: twice the number of rounds."),
    "B2",
    group=Group.CAMPAIGN,
)
MOST_UNITS_MISSING = HouseRule(
    "most_units_missing",
    Word("Most units missing", "Najwięcej brakujących oddziałów"),
    Number(),
    DEFAULTS.most_units_missing,
    _("Under understrength, the most units that an empty pool takes from a battle."),
    "B27",
    since=Edition.THIRD,
    group=Group.ARMIES,
)
SETTINGS: tuple[Setting[Fact], ...] = (
    ROUNDS,
    REPLACEMENT_POINTS,
    PAIRING,
    HouseRule(
        "bye_points",
        Word("Bye points", "KPZ za pauzę"),
        Number(),
        DEFAULTS.bye_points,
        _("Victory points for a round without an opponent."),
        "B4",
        group=Group.POINTS,
    ),
    Setting(
        "attack_recovery",
        Word("Attack recovery", "Odzyskiwane PU: Atak"),
        Number(),
        DEFAULTS.attack_recovery,
        _("The most that Attack recovers of the last battle's losses."),
        "B7",
        group=Group.ARMIES,
    ),
    Setting(
        "defend_recovery",
        Word("Defend recovery", "Odzyskiwane PU: Obrona"),
        Number(),
        DEFAULTS.defend_recovery,
        _("The most that Defend recovers of the last battle's losses."),
        "B7",
        group=Group.ARMIES,
    ),
    Setting(
        "attack_victory_points",
        Word("Attack victory points", "KPZ za Duże Zwycięstwo"),
        Number(),
        DEFAULTS.attack_victory_points,
        _("For a Major Victory: winning under Attack."),
        "B14",
        group=Group.POINTS,
    ),
    Setting(
        "defend_victory_points",
        Word("Defend victory points", "KPZ za Małe Zwycięstwo"),
        Number(),
        DEFAULTS.defend_victory_points,
        _("For a Minor Victory: winning under Defend."),
        "B14",
        group=Group.POINTS,
    ),
    PREPARED_POSITIONS,
    Setting(
        "arranged_defence",
        Word("Arranged defence", "Aranżowanie obrony"),
        Switch(),
        DEFAULTS.arranged_defence,
        _("Whether a defender may move one terrain piece."),
        "B9",
    ),
    BATTLE_SCENARIOS,
    ATTACKER_DEFENDER_SCENARIOS,
    HouseRule(
        "winning_margin",
        Word("Winning margin", "Przewaga PZ do zwycięstwa"),
        Number(),
        DEFAULTS.winning_margin,
        _("The lead in points that wins when both defend."),
        "B12",
    ),
    HouseRule(
        "shortfall",
        Word("Shortfall", "Gdy zabraknie PU"),
        Choice(rules.Shortfall),
        DEFAULTS.shortfall,
        _("When a pool runs out: understrength (he fields fewer units), debt, penalty or forgive."),
        "B16",
        older_defaults=dict.fromkeys([Edition.FIRST, Edition.SECOND], rules.Shortfall.DEBT),
        group=Group.ARMIES,
    ),
    Setting(
        "points_per_bonus",
        Word("Points per bonus", "PU za 1 KPZ"),
        Number(1),
        DEFAULTS.points_per_bonus,
        _("Unused replacement points that make one point of score."),
        "B17",
        group=Group.POINTS,
    ),
    Setting(
        "winner",
        Word("Winner", "Zwycięzca kampanii"),
        Choice(rules.Winner),
        DEFAULTS.winner,
        _("Who wins the campaign: a player or a side."),
        "B18",
        group=Group.CAMPAIGN,
    ),
    common.confirmation("B21"),
    TIE_BREAKS,
    PAIR_ALLIES,
    SIDE_SCORE,
    ORDERS_GIVEN,
    MOST_UNITS_MISSING,
    HouseRule(
        "draw_points",
        Word("Draw points", "KPZ za remis"),
        Number(),
        DEFAULTS.draw_points,
        _("Victory points for each player after a draw."),
        "B31",
        since=Edition.THIRD,
        group=Group.POINTS,
    ),
    DEFENCE_SCENARIOS,
    PIN_SCORING,
)
# docs/forecast.md shows why the pool and the most units missing are these.
CLUB = Preset(
    {
        TIE_BREAKS: tuple(rules.TieBreak),
        PAIR_ALLIES: True,
        SIDE_SCORE: rules.SideScoring.AVERAGE,
        REPLACEMENT_POINTS: 6,
        MOST_UNITS_MISSING: 8,
    }
)
