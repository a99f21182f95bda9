"""The words for each question of a turn, and for the standing orders."""

from collections.abc import Iterator

from rules.fire_and_sword import entries, questions
from rules.fire_and_sword.entries import Order, Outcome, Role
from rules.fire_and_sword.settings import ProbeClaims, Settings
from rules.questions import Among, Field, Question, Within
from rules.slots import Fact
from sheets_sync.games.fire_and_sword import advice
from sheets_sync.games.prompt import Prompt, confirmation, full_report_lines
from sheets_sync.locale import Joined, Phrase, Wording, _

AHEAD = _(
    "To spare waiting, type later orders ahead: what is not needed is ignored. With the turn "
    "'every', Fight, Withdraw, Field, Stay or No scouts is a standing order."
)
RANKING = _(
    "A move such as F5; G4; Stay takes the first of these that is open to you after the battles. "
    "It stays secret, and you can change it until the armies move."
)
FIELDING = _(
    "At the table, each chooses his division in secret, up to what the skirmishes left of his "
    "army. Whoever fields less chooses to attack or defend, unless the skirmish was a draw."
)
AT_ONCE = _(
    "Put the winner's Decision, Fight or Withdraw, on the skirmish's report. A division battle "
    "needs no sync before it: its report gives Fielded and Opponent's fielded, and the hex of your "
    "fight if you have several."
)
EXTRA_POINTS = _("Extra small points use the attacker's scale.")
REGIMENTS = _("A division needs at least 3 basic regiments, by the rulebook: the tool won't check.")
OR_DICE = _("Or both give the outcome Dice, and the tool rolls it, for no points.")
ROSTERS = _("Each party and division needs its roster.")
FIELDS_OF_GLORY = _("The scenario is the one from Pola Chwały (Fields of Glory).")
AFTER_A_DRAW = _(
    "A draw means a division battle in the Pola Chwały (Fields of Glory) scenario. It lapses if "
    "either army breaks, or has a battle with a better claim."
)
SEEN_IF_BEATEN = _("After a strategic or historic defeat in a skirmish, the winner sees it first.")
SEEN_BY_WINNER = {
    Outcome.STRATEGIC_VICTORY: _(
        "Having won a strategic victory, {winner} will see the strength of your division, and "
        "only then choose. From then on you can't change it."
    ),
    Outcome.HISTORIC_VICTORY: _(
        "Having won a historic victory, {winner} will see the strength and the roster of your "
        "division, and only then choose. From then on you can't change them."
    ),
}


def prompt(question: Question) -> Prompt:
    match question:
        case questions.ScoutingQuestion():
            return _scouting(question)
        case questions.DivisionQuestion(is_ahead=True):
            return _battle_ahead(question)
        case questions.SkirmishQuestion() | questions.DivisionQuestion():
            return _fight(question)
        case questions.DecisionQuestion():
            return _decision(question)
        case questions.FieldingQuestion():
            return _fielding(question)
        case questions.RoleQuestion():
            return Prompt(_("You field less, so choose your role"))
        case questions.MovementQuestion():
            return _movement(question)
    raise ValueError(question)


def standing_orders(settings: Settings) -> dict[str, Prompt]:
    return {
        entries.SCOUTING: Prompt(_("Send no scouts, every turn")),
        entries.DECISION: Prompt(_("After every victory in a skirmish")),
        entries.FIELD: Prompt(
            _("Your division, in every battle"),
            [_("With no strength, the whole army."), SEEN_IF_BEATEN],
            extra_fields=[
                Field("strength", Within(settings.minimum_division), needed=False),
                Field("roster", needed=settings.needs_rosters),
            ],
        ),
        entries.MOVEMENT: Prompt(_("Stay where you are, every turn")),
    }


def _scouting(question: questions.ScoutingQuestion) -> Prompt:
    outlook = [*advice.on_scouting(question)]
    if not question.can_scout:
        typing = _("On {orders}: {row}, No scouts.")
        return Prompt(_("No party can be sent"), outlook, typing=typing)
    typing = _("On {orders}: {row}, Scout: up to {limit} strength over {hexes}. Or No scouts.")
    parties = _(
        "A row for each party, up to 3, with its hex and a strength of at least {least}. Only a "
        "scouted hex can be moved to.",
        least=question.least,
    )
    return Prompt(
        _("Send out your scouts"),
        outlook,
        typing=typing.fill(limit=question.limit, hexes=question.hexes),
        how=[parties, ROSTERS, AHEAD] if question.needs_roster else [parties, AHEAD],
        hints={
            Order.SCOUT: _("Up to 3 parties of at least {least} each.", least=question.least),
            Order.NO_SCOUTS: _("You can move only to a hex that you have scouted."),
        },
        budget=question.limit,
    )


def _decision(question: questions.DecisionQuestion) -> Prompt:
    headline = _("{outcome} against {opponent}. Does a division battle follow?")
    headline = headline.fill(outcome=question.outcome, opponent=question.opponent)
    typing = _("On {orders}: {row}, Fight or Withdraw, {hex}.", hex=question.hex)
    if question.is_ahead:
        return Prompt(headline, book_advice=[headline, typing])
    return Prompt(headline, [*advice.on_coming_battle(question.stakes)], typing=typing, how=[AHEAD])


def _movement(question: questions.MovementQuestion) -> Prompt:
    hints: dict[Fact, Wording] = {hex: advice.gains(it) for hex, it in question.values.items()}
    hints[Order.STAY] = Joined(": ", _("on {hex}", hex=question.start), hints.get(question.start))
    if question.is_ahead:
        typing = _(
            "On {orders}: {row}, Move, and in the one cell the hexes that you scout, the best "
            "first, and then Stay. Or just Stay."
        )
        return Prompt(_("Give your move now"), book_advice=[typing], rules=[RANKING], hints=hints)
    typing = _("On {orders}: {row}, Move, {hexes:or}. Or Stay, to remain on {start}.")
    return Prompt(
        _("Move your army"),
        typing=typing.fill(hexes=question.hexes, start=question.start),
        book_advice=[*advice.on_values(question.values)],
        how=[AHEAD],
        hints=hints,
    )


def _battle_ahead(question: questions.DivisionQuestion) -> Prompt:
    """Return the prompt for a division battle that is played with no sync before it (F30)."""
    typing = _(
        "If a division battle follows, play it at once, and report on {results}: {row}, Division, "
        "the outcome, and what each of you fielded, scored and lost."
    )
    which = _("Add the hex of the fight that it came from: {hexes:or}.", hexes=question.hexes)
    left = _(
        "Your army has {strength}, less what any open skirmish costs it. An army that falls below "
        "{limit} is broken, and fights no battle.",
        strength=question.armies[0],
        limit=question.settings.broken_below,
    )
    needed = (*entries.FIELDED, "opponents_small_points", "opponents_loss_points")
    fields = [it._replace(needed=True) for it in question.fields if it.column in (*needed, "hex")]
    return Prompt(
        _("Played a division battle already?"),
        rules=[FIELDING, EXTRA_POINTS, REGIMENTS],
        book_advice=[typing, *([which] if question.hexes else [])],
        advice=[left],
        how=[AT_ONCE],
        columns_needed=(*needed, "decision"),
        extra_fields=fields,
        is_aside=True,
    )


def _what_follows(settings: Settings) -> list[Phrase]:
    """Return the big points for each outcome of a skirmish, and what it leads to (F30)."""
    points = (Joined(" ", it, settings.big_points(it)) for it in entries.PLAYED)
    are_probes_last = settings.probe_claims is ProbeClaims.LAST
    probes = _("A probe's claim comes after every skirmish's.")
    return [
        _("Big points: {points}.", points=Joined(", ", *points)),
        _(
            "After a victory, the winner chooses whether a division battle follows. After a "
            "strategic one, the loser shows first what strength he fields; after a historic one, "
            "his roster too."
        ),
        _("Claims to a battle go in this order: historic, strategic, tactical, draw."),
        probes if are_probes_last else _("A probe is a historic victory."),
    ]


def _fight(question: questions.SkirmishQuestion | questions.DivisionQuestion) -> Prompt:
    if isinstance(question, questions.SkirmishQuestion):
        headline = _("Skirmish against {opponent}: your {own} against {other}")
        typing = _("Play, and report on {results}: {row}, Skirmish, {hex}.", hex=question.hex)
        loss = _(
            "You will lose your loss points ÷ your starting cohesion × {own}. A half rounds up.",
            own=question.own,
        )
        others = advice.on_other_fights(question.stakes)
        stakes = [*advice.on_fight(question.stakes), loss, AFTER_A_DRAW, *others]
        rules = _what_follows(question.settings)
        how = _(
            "A skirmish's report is the outcome, your small points, your own loss points and your "
            "starting cohesion."
        )
    else:
        headline = _("Division battle against {opponent}: your {own} against {other}")
        if not question.terms:  # its report brings the divisions (F30)
            headline = _("Division battle against {opponent}")
        typing = _("Play, and report on {results}: {row}, Division.")
        terms = terms_to_play(question.terms) if question.terms else ()
        stakes, rules = [*terms, *advice.on_fight(question.stakes)], []
        how = _(
            "A division battle's report is the outcome, your small points and your own loss points."
        )
    headline = headline.fill(opponent=question.opponent, own=question.own, other=question.other)
    fight = Prompt(headline, hints={Outcome.DICE: _("if you both choose it; no points")})
    in_full = _("Add the same figures for your opponent, and your row speaks for both.")
    return confirmation(question, fight) or fight._replace(
        advice=stakes,
        rules=rules,
        typing=typing,
        how=[how],
        how_in_full=full_report_lines(question, in_full),
        how_else=[OR_DICE, AHEAD],
    )


def _fielding(question: questions.FieldingQuestion) -> Prompt:
    typing = _("On {orders}: {row}, Field, with a strength from {least} to {army}.")
    role = _("Add a role, Attacker or Defender: it counts if you field less.")
    unconfirmed = _(
        "Your scouts report only once {opponent} has confirmed the skirmish, or given a new Field "
        "order. You may order without waiting.",
        opponent=question.opponent,
    )
    lines: list[Wording] = [unconfirmed] if question.awaits_confirmation else []
    lines.append(FIELDS_OF_GLORY if question.is_fields_of_glory else role)
    how = [
        REGIMENTS,
        _("To leave a division battle to the dice, both report Division, Dice on {results}."),
        AHEAD,
    ]
    role_field = Field("role", Among([*Role]), needed=False)
    seen = SEEN_BY_WINNER[question.shown_after] if question.shown_after else None
    return Prompt(
        _("Field a division against {opponent}", opponent=question.opponent),
        [*lines, *advice.on_coming_battle(question.stakes)],
        typing=typing.fill(least=question.least, army=question.army),
        how=[ROSTERS, *how] if question.needs_roster else how,
        hints={Order.FIELD: seen.fill(winner=question.opponent)} if seen else {},
        extra_fields=[] if question.is_fields_of_glory else [role_field],
    )


def terms_to_play(terms: questions.BattleTerms) -> Iterator[Phrase]:
    """Yield the scenario or the roles of a division battle that is yet to be played."""
    if terms.is_fields_of_glory:
        yield FIELDS_OF_GLORY
        return
    if terms.role:
        yield _(
            "{chooser} fields less, and chooses: {role}.", chooser=terms.chooser, role=terms.role
        )
    elif terms.chooser:
        yield _("{chooser} fields less, and chooses Attacker or Defender.", chooser=terms.chooser)
    yield EXTRA_POINTS
