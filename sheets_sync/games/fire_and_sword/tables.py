"""The standings, chronicle and map of a hex campaign."""

from rules.editions import Edition
from rules.fire_and_sword.board import ArmyStatus
from rules.fire_and_sword.campaign import War
from rules.fire_and_sword.turn import ArmyTurn
from sheets_sync.forms import words
from sheets_sync.games.fire_and_sword.atlas import HexAtlas
from sheets_sync.games.fire_and_sword.cards import BATTLE_COLUMNS, cards, news_items
from sheets_sync.games.fire_and_sword.words import BIG_POINTS, HEX, SMALL_POINTS, STATUSES, STRENGTH
from sheets_sync.games.position import Chronicle, Figures, Position, SideScore, Standing, Standings
from sheets_sync.layout.styles import NUMBER, STRONG, Columns, RoundRow
from sheets_sync.locale import Joined, Showable, Word, Wording, _

COLUMNS = {"hex": HEX, "strength": STRENGTH, "big_points": BIG_POINTS, "small_points": SMALL_POINTS}
SHORT = {
    "hex": HEX,
    "strength": Word("Str.", "PS"),
    "big_points": Word("BP", "DP"),
    "small_points": Word("SP", "MP"),
}


def position(war: War) -> Position:
    players = [_standing(standing) for standing in war.standings]
    sides = [
        SideScore(it.side, it.score, {"broken": it.broken}, STATUSES.get(it.status))
        for it in war.sides
    ]
    rounds_of = {
        army.name: [turn.number for turn in war.turns[1:] if turn.lines[army].hex_before]
        for army in war.board.armies
    }
    return Position(
        war.round,
        war.present_round,
        war.finished,
        war.winners,
        Standings(
            players,
            sides,
            COLUMNS,
            SHORT,
            total="big_points",
            charted="strength",
            state=["hex", "strength"],
            note=_scoring_note(war),
        ),
        [[_standing(s) for s in turn] for turn in war.by_round],
        [players] if len(war.turns) > len(war.by_round) else [],
        rounds_of,
        list(cards(war)),
        BATTLE_COLUMNS,
        _chronicle(war),
        HexAtlas(war),
        [item for turn in war.turns for item in news_items(turn)],
    )


def _standing(standing: ArmyTurn) -> Standing:
    figures: Figures = {
        "hex": str(standing.hex_after) if standing.hex_after else None,
        "strength": standing.after,
        "broken": standing.is_out,
        "big_points": standing.big_points,
        "small_points": standing.small_points,
        "status": standing.status.value,
    }
    remark: Wording | None = STATUSES.get(standing.status)
    if standing.due and standing.status is ArmyStatus.BROKEN:
        remark = _("broken, returns from turn {turn}", turn=standing.due)
    elif standing.due:
        remark = _("to arrive from turn {turn}", turn=standing.due)
    return Standing(standing.place, standing.name, standing.side, figures, remark)


def _scoring_note(war: War) -> Wording:
    survivors = list(dict.fromkeys(army.side or army.name for army in war.board.standing))
    left = _("Left in the field: {sides}.", sides=survivors) if war.finished and survivors else None
    sides = _("A side's score is the sum of its players' big points.") if war.sides else None
    order = _("Most big points wins, broken or not; then most small points.")
    return Joined("\n", left, order, sides)


def _chronicle(war: War) -> Chronicle:
    lines = [(turn.number, line) for turn in war.turns for line in turn.lines.values()]
    # An older campaign's tab grows only if it must, since members may have cells beside it.
    has_gains = war.edition >= Edition.THIRD or any(line.reinforcements for _turn, line in lines)
    gains = [_("Gained")] if has_gains else []
    numbers = (_("Before"), _("Skirmish losses"), _("Battle losses"), *gains, _("Rulings"))
    columns: Columns = [
        (words.TURN, 5, NUMBER),
        (words.PLAYER, 14, STRONG),
        (_("From"), 6, NUMBER),
        (_("To"), 8, NUMBER),
        *((title, 6, NUMBER) for title in numbers),
        (_("After"), 6, NUMBER._replace(bold=True)),
    ]
    rows: list[RoundRow] = []
    for turn, it in lines:
        if (turn and it.hex_before) or it.rulings or it.hex_before != it.hex_after:
            gained = [it.reinforcements] if has_gains else []
            strength = [it.before, it.skirmishes, it.battle, *gained, it.rulings, it.after]
            end = it.hex_after or STATUSES[it.status]
            cells: tuple[Showable, ...] = it.name, it.hex_before, end, *strength
            rows.append((turn, *cells))
    note = _("Strength: Before - losses + Rulings = After.")
    if has_gains:
        note = _(
            "Strength: Before - losses + Gained + Rulings = After. Strength is gained in a town, "
            "or by an army that returns."
        )
    return Chronicle(columns, rows, note)
