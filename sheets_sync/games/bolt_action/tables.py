"""The standings and chronicle of a Bolt Action league."""

from collections.abc import Iterator, Sequence

from rules.bolt_action import standings
from rules.bolt_action.campaign import League
from rules.bolt_action.settings import SideScoring, TieBreak
from rules.editions import Edition
from sheets_sync.forms import words
from sheets_sync.games.bolt_action.cards import BATTLE_COLUMNS, cards, rulings
from sheets_sync.games.bolt_action.forms import ARMY, REPLACEMENT_POINTS, VICTORY_POINTS
from sheets_sync.games.position import Chronicle, Position, SideScore, Standing, Standings
from sheets_sync.layout.styles import NUMBER, STRONG, Columns, RoundRow
from sheets_sync.locale import Joined, Showable, Word, Wording, _

COLUMNS = {
    "victory_points": VICTORY_POINTS,
    "replacement_points": REPLACEMENT_POINTS,
    "bonus": Word("Bonus", "Premia za PU"),
    "score": Word("Score", "Wynik końcowy"),
}
SHORT = {
    "victory_points": Word("VP", "KPZ"),
    "replacement_points": Word("RP", "PU"),
    "bonus": Word("Bonus", "Premia"),
    "score": Word("Score", "Wynik"),
}
TALLIES = (
    Word("Played", "Rozegrane"),
    Word("Won", "Wygrane"),
    Word("Drawn", "Remisy"),
    Word("Lost", "Przegrane"),
)
TIE_BREAK = Word("Tie-break", "Rozstrzyga")
TIE_BREAKS = {
    TieBreak.HEAD_TO_HEAD: (
        Word("Head to head", "Bezpośrednie starcia"),
        _("battles won against those who are level"),
    ),
    TieBreak.VICTORIES: (Word("Victories", "Zwycięstwa"), _("battles won")),
    TieBreak.OPPONENTS_SCORES: (
        Word("Opponents' scores", "Wyniki przeciwników"),
        _("summed over the battles played"),
    ),
    TieBreak.UNIT_DIFFERENCE: (
        Word("Unit difference", "Różnica strat"),
        _("the opponents' losses, less one's own"),
    ),
}
BYES_IN_TIE_BREAK = _(
    "Among the opponents' scores, a bye or a forfeit won counts as one's own score, and a forfeit "
    "lost as 0."
)
SIDE_SCORES = {
    SideScoring.SUM: _("A side's score is the sum of its players' scores."),
    SideScoring.AVERAGE: _("A side's score is the average of its players' scores."),
}


def position(league: League) -> Position:
    table, tie_breaks = league.standings, list(_headings(league.settings.tie_breaks or ()))
    army = [ARMY] if any(standing.army for standing in table) else []
    players = [_standing(it)._replace(extras=_extras(it, table, tie_breaks)) for it in table]
    sides = [SideScore(side, score, {}, None) for side, score in league.sides.items()]
    rounds_of: dict[str, list[int]] = {it.player: [] for it in players}
    for battle in league.battles:
        for seat in battle.seats if battle.is_open else ():
            rounds_of[seat.force.name].append(battle.round)
    return Position(
        league.round,
        league.present_round,
        league.finished,
        league.winners,
        Standings(
            players,
            sides,
            COLUMNS,
            SHORT,
            total="score",
            charted="replacement_points",
            state=["replacement_points"],
            note=_scoring_note(league),
            extras=[*([TIE_BREAK] if tie_breaks else []), *TALLIES, *army],
            possible_extras=[TIE_BREAK, *TALLIES, ARMY],
            former_extras=[*tie_breaks, *TALLIES, *army],
        ),
        [[_standing(s) for s in round] for round in league.by_round],
        [[_standing(s) for s in round] for round in league.unfinished],
        rounds_of,
        cards(league),
        BATTLE_COLUMNS,
        _chronicle(league),
        news_items=rulings(league),
    )


def _standing(standing: standings.Standing) -> Standing:
    figures = {
        "victory_points": standing.victory_points,
        "replacement_points": standing.replacement_points,
        "bonus": standing.bonus,
        "score": standing.score,
        "dropped_out": standing.dropped_out,
        "played": standing.played,
        "won": standing.won,
        "drawn": standing.drawn,
        "lost": standing.lost,
    }
    remark = aside = None  # the aside says why the bonus is not what the pool would give (B17)
    if standing.dropped_out:
        remark, aside = _("dropped out"), _("no bonus after dropping out")
    elif standing.replacement_points < 0 and not standing.bonus:
        aside = _("in debt, so the bonus is 0")
    return Standing(standing.place, standing.player, standing.side, figures, remark, aside=aside)


def _headings(tie_breaks: Sequence[TieBreak]) -> Iterator[Word]:
    """Yield the tie-breaks' headings. A repeated one may give another figure, so it is numbered."""
    for n, tie_break in enumerate(tie_breaks, start=1):
        word, times = TIE_BREAKS[tie_break][0], tie_breaks[:n].count(tie_break)
        yield word if times == 1 else Word(f"{word.english} {times}", f"{word.polish} {times}")


def _extras(
    s: standings.Standing, table: Sequence[standings.Standing], tie_breaks: Sequence[Word]
) -> dict[Word, Showable]:
    """Return a player's further figures. Tie-break names those that part him from his equals."""
    level = [it for it in table if it.score == s.score]
    above = [it for it in level if it.place < s.place][-1:]
    below = [it for it in level if it.place > s.place][:1]
    parting = {
        next(n for n, figure in enumerate(s.tie_breaks) if figure != other.tie_breaks[n])
        for other in (*above, *below)
    }
    told = [Joined(": ", tie_breaks[n], s.tie_breaks[n]) for n in sorted(parting)]
    why = Joined("\n", *told) if told else None
    figures: list[Showable] = [why, *s.tie_breaks, s.played, s.won, s.drawn, s.lost, s.army]
    return dict(zip([TIE_BREAK, *tie_breaks, *TALLIES, ARMY], figures, strict=True))


def _scoring_note(league: League) -> Wording:
    settings = league.settings
    score = _(
        "Score = victory points + bonus. Bonus = replacement points ÷ {each}, rounded down.",
        each=settings.points_per_bonus,
    )
    tie_breaks = settings.tie_breaks or ()
    ties = _("At equal scores these decide, in order, more being better:")
    is_fair_to_byes = league.edition >= Edition.THIRD and TieBreak.OPPONENTS_SCORES in tie_breaks
    return Joined(
        "\n",
        score,
        ties if tie_breaks else _("Equal scores share a place."),
        *(Joined(". ", n, Joined(": ", *TIE_BREAKS[it])) for n, it in enumerate(tie_breaks, 1)),
        BYES_IN_TIE_BREAK if is_fair_to_byes else None,
        SIDE_SCORES[settings.side_score] if league.sides else None,
    )


def _chronicle(league: League) -> Chronicle:
    has_absence = league.edition >= Edition.THIRD
    absence = [_("Absence")] if has_absence else []
    numbers = (_("Start"), _("Recovered"), _("Spent"), _("Lost"), *absence, _("Rulings"))
    columns: Columns = [
        (words.ROUND, 6, NUMBER),
        (words.PLAYER, 14, STRONG),
        *((title, 6, NUMBER) for title in numbers),
        (_("End"), 6, NUMBER._replace(bold=True)),
        (VICTORY_POINTS, 7, NUMBER),
    ]
    rows: list[RoundRow] = []
    for it in league.history:
        paid = (it.spent, it.lost, it.absence) if has_absence else (it.spent, it.lost)
        pool = [it.start, it.recovered, *paid, it.rulings, it.end]
        cells: tuple[Showable, ...] = it.player, *pool, it.victory_points
        rows.append((it.round, *cells))
    note = _("Replacement points: Start + Recovered - Spent - Lost + Rulings = End.")
    if has_absence:
        note = _(
            "Replacement points: Start + Recovered - Spent - Lost - Absence + Rulings = End. "
            "Absence is the round's share of the pool, paid for a forfeit or an unplayed battle."
        )
    return Chronicle(columns, rows, note)
