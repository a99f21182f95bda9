"""The words for each question of a Bolt Action league."""

from collections.abc import Mapping, Sequence

from rules.bolt_action import questions
from rules.bolt_action.entries import FOUGHT, RESULT, Outcome, Stance
from rules.bolt_action.results import was_fought
from rules.bolt_action.settings import OrdersGiven
from rules.editions import Edition
from rules.questions import Among, Field, Question, Within
from rules.slots import Fact
from sheets_sync.games.bolt_action.forms import BYE_WORD, PAIRINGS, as_listed
from sheets_sync.games.prompt import Prompt, confirmation, full_report_lines
from sheets_sync.locale import Joined, Phrase, Wording, _

OUTCOME_HINTS: dict[Fact, Wording] = {
    Outcome.WITHDREW: _("you gave up"),
    Outcome.OPPONENT_ABSENT: _("you came, and you win"),
    Outcome.FORFEIT: _("your opponent wins"),
    Outcome.UNPLAYED: _("no points for either"),
}
SCENARIO_PLAYED = Field("scenario", needed=False, when=FOUGHT)
PLAYED_ALREADY = Prompt(
    _("Played already, with orders shown across the table?"),
    hints=OUTCOME_HINTS,
    extra_fields=[
        Field("opponents_units_lost", Within(), when=FOUGHT),
        Field("order", Among([*Stance]), when=FOUGHT),
        Field("opponents_order", Among([*Stance]), when=FOUGHT),
        SCENARIO_PLAYED,
    ],
    is_aside=True,
)
PLAYED_OR_MISSED = PLAYED_ALREADY._replace(headline=_("Played already, or did somebody not come?"))
ABSENCE = _(
    "If your opponent did not come, the outcome Opponent absent is a whole report, and you win. "
    "Whoever stays at home pays that round's share of his pool; after Unplayed, both do."
)
POSTPONEMENT = Prompt(
    _("Can't play in time? Postpone it"),
    [_("The league goes on, and this battle counts in its own round once played.")],
    how=[_("Can't play in time? Give the outcome Postponed on {results}, and play later.")],
    is_aside=True,
)
ACROSS_THE_TABLE = _(
    "You may show your orders across the table, play at once, and put both on a full report: one "
    "row on {results}, with the units that each of you lost."
)
COUNTS = _("You both defend: give the enemy units you pinned and the assaults you won too.")


def prompt(question: Question) -> Prompt:
    match question:
        case questions.PairingQuestion():
            ask = _("on {pairings}, give each of these an opponent or {bye}: {players}.")
            players = [*question.free.values()]
            return Prompt(ask.fill(pairings=PAIRINGS.tab, bye=BYE_WORD, players=players))
        case questions.OrderQuestion():
            return _order_ahead(question) if question.is_optional else _order(question)
        case questions.ScenarioQuestion():
            return Prompt(_("You attack, so pick the scenario"))
        case questions.ResultQuestion():
            headline = _("Your battle against {opponent}", opponent=question.opponent)
            return (_at_the_table if question.needs_orders else _result)(question, headline)
        case questions.PostponementQuestion():
            return POSTPONEMENT
    raise ValueError(question)


def _order(question: questions.OrderQuestion) -> Prompt:
    can_recover = question.attack_recovers or question.defend_recovers
    recovery = _(
        "Attack recovers {attack_recovers}, Defend {defend_recovers}.",
        attack_recovers=question.attack_recovers,
        defend_recovers=question.defend_recovers,
    )
    scores = _(
        "A win scores {attack_wins} with Attack, {defend_wins} with Defend.",
        attack_wins=question.attack_wins,
        defend_wins=question.defend_wins,
    )
    offer = _("With Defend you may buy fortifications, a point each: up to {fortifications}.")
    most = question.most_fortifications
    fortifications = [offer.fill(fortifications=most)] if most else []
    shortfall = would_miss(question.units_missing)
    why = _("Your pool is empty, so you leave out units of your choice.")
    advice = [recovery if can_recover else None, shortfall and Joined(" ", why, shortfall)]
    is_third = question.edition >= Edition.THIRD

    def hint(stance: Stance, wins: int, recovers: int, *more: Wording) -> Wording:
        back = _("Replacement points back: {recovers}.", recovers=recovers) if can_recover else None
        short = _("Units missing: {missing}.", missing=question.units_missing[stance])
        return Joined(" ", _("A win scores {wins}.", wins=wins), back, shortfall and short, *more)

    return Prompt(
        _("Your order against {opponent}", opponent=question.opponent),
        typing=_("On {orders}: {row}, Attack or Defend."),
        book_advice=[*filter(None, advice), *fortifications],
        how=[scores],
        how_in_full=[ACROSS_THE_TABLE],
        how_else=[ABSENCE] if is_third else [],
        hints={
            Stance.ATTACK: hint(Stance.ATTACK, question.attack_wins, question.attack_recovers),
            Stance.DEFEND: hint(
                Stance.DEFEND, question.defend_wins, question.defend_recovers, *fortifications
            ),
        },
        alternatives={RESULT: PLAYED_OR_MISSED if is_third else PLAYED_ALREADY},
    )


def would_miss(units: Mapping[Stance, int]) -> Phrase | None:
    """Return how many units short each order would leave a player, unless neither would (B27)."""
    told = _("Units missing: {attack} with Attack, {defend} with Defend.")
    attack, defend = units.get(Stance.ATTACK), units.get(Stance.DEFEND)
    return told.fill(attack=attack, defend=defend) if attack or defend else None


def _by_die(sentence: Phrase, scenarios: Sequence[str]) -> Phrase:
    """Fill in each scenario with its faces of the die, such as "1-3 No Man's Land"."""
    each = 6 // len(scenarios)
    faces = (f"{first}-{first + each - 1}" if each > 1 else first for first in range(1, 7, each))
    listed = [f"{it} {name}" for it, name in zip(faces, scenarios, strict=True)]
    return sentence.fill(scenarios=listed)


def _order_ahead(question: questions.OrderQuestion) -> Prompt:
    """Return the prompt for an order that a player may as well give at the table (B28)."""
    return Prompt(
        _("Give your order against {opponent} ahead, if you like", opponent=question.opponent),
        [_("It stays secret until your opponent has given his too, or the result is in.")],
        how=[_("If you like, give your order ahead on {orders}, and not at the table.")],
        hints=_order(question).hints,
        is_aside=True,
    )


def _at_the_table(question: questions.ResultQuestion, headline: Phrase) -> Prompt:
    """Return the prompt for a battle whose players choose orders and scenario there (B28)."""
    order, settings = _order(question.orders[0]), question.settings
    both_attack = _("If both attack, roll a die for the scenario: {scenarios}.")
    rules = [
        _("When you meet, each chooses Attack or Defend in secret. Then show your orders."),
        *order.how,
        _by_die(both_attack, settings.battle_scenarios),
        _(
            "If one attacks, he picks the scenario, and the defender the table edge: "
            "{scenarios:or}.",
            scenarios=settings.attacker_defender_scenarios,
        ),
        _by_die(_("If both defend, roll a die: {scenarios}."), settings.defence_scenarios),
    ]
    if settings.pin_scoring:
        pins = _(
            "If both defend, score 1 for each enemy unit pinned and 2 for each assault won, in "
            "place of kills. A lead of {margin} wins."
        )
        rules.append(pins.fill(margin=settings.winning_margin))
    if settings.arranged_defence:
        rules.append(_("Whoever defends may move one terrain piece."))
    report = _(
        "One of you reports for both: his outcome ({outcomes:or}), the units that each lost, and "
        "both orders.",
        outcomes=as_listed(question.outcomes, question.edition),
    )
    fortified = _("If anybody bought fortifications, add how many.")
    hints = {**OUTCOME_HINTS, **order.hints}
    battle = Prompt(headline, hints=hints, extra_fields=[SCENARIO_PLAYED])
    return _confirmation(question, battle) or battle._replace(
        advice=order.book_advice,
        typing=_("Play, and report on {results}: {row}."),
        rules=rules,
        how=full_report_lines(question, report) + [fortified] * settings.prepared_positions,
        how_else=order.how_else,
    )


def _confirmation(question: questions.ResultQuestion, battle: Prompt) -> Prompt | None:
    """Return the request to confirm a full report, or a row that says that nobody played."""
    report = question.opponents_report
    if not report or report.is_full or was_fought(report):
        return confirmation(question, battle)
    typing = _(
        "{round}: {opponent} says that the battle was not fought. If so, give your outcome on "
        "{results}: {outcome}.",
        opponent=question.opponent,
        outcome=question.opposite(report),
    )
    return battle._replace(typing=typing)


def _result(question: questions.ResultQuestion, headline: Phrase) -> Prompt:
    advice = [COUNTS] if question.counts_pins else []
    if question.units_missing:
        short = _("Your pool is empty: leave out units of your choice. Units missing: {missing}.")
        advice.append(short.fill(missing=question.units_missing))
    battle = Prompt(headline, advice, hints=OUTCOME_HINTS)
    pick = _("Pick the scenario in your row on {orders}: {scenarios:or}.")
    if question.settings.orders_given is OrdersGiven.AT_THE_TABLE:  # there may be no Orders tab
        pick = _("Pick the scenario, and give it in your report: {scenarios:or}.")
    how = _(
        "A report is your outcome ({outcomes:or}) and the units you lost.",
        outcomes=as_listed(question.outcomes, question.edition),
    )
    in_full = _("Add the units that your opponent lost, and your row speaks for both.")
    return _confirmation(question, battle) or battle._replace(
        typing=_("Play, and report on {results}: {row}."),
        book_advice=[pick.fill(scenarios=question.pick.scenarios)] if question.pick else [],
        how=[how],
        how_in_full=full_report_lines(question, in_full),
        how_else=[ABSENCE] if question.edition >= Edition.THIRD else [],
    )
