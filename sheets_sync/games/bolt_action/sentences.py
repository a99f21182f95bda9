"""The sentences for a Bolt Action league's Help, faults and events."""

from rules.bolt_action.entries import Roll
from sheets_sync.forms import common
from sheets_sync.games.game import Way
from sheets_sync.locale import _

FIND_YOUR_NAME = _("Open {to_do} and find your name: it says whom you meet and what to type.")
GIVE_AN_ORDER = _(
    "On {orders}, choose Attack or Defend in your row. Attack plays for more points; "
    "Defend recovers more of your losses. Or show your orders across the table."
)
PLAY = _(
    "When both orders are in and the GM has synced, {battles} shows them and the scenario. "
    "Play the game."
)
REPORT = _(
    "On {results}, one of you gives his outcome and the units that each lost, and both orders "
    "if they were shown at the table. To play later, give the outcome Postponed."
)
SEE_WHY = _(
    "After the next sync, see {standings}. {chronicle} shows why each number is what it is."
)
HELP = {
    Way.AT_THE_TABLE: (
        FIND_YOUR_NAME,
        _(
            "When you meet, each chooses Attack or Defend in secret. Attack plays for more points; "
            "Defend recovers more of your losses."
        ),
        _("Show your orders, roll or pick the scenario as {to_do} says, and play the game."),
        _(
            "On {results}, one of you gives his outcome, the units that each lost, and both "
            "orders. To play later, give the outcome Postponed."
        ),
        SEE_WHY,
    ),
    Way.ORDER_BOOKS: (common.OPEN_YOUR_BOOK, GIVE_AN_ORDER, PLAY, REPORT, SEE_WHY),
    Way.OPEN: (FIND_YOUR_NAME, GIVE_AN_ORDER, PLAY, REPORT, SEE_WHY),
}
ROLL_RULES = {Roll.SCENARIO.value: "B10, B12"}

FAULTS = {
    "result-without-orders": _(
        "this result can't count until the battle's orders are revealed. Give first the order "
        "that was played, or put both orders on a full report. Awaited: {players}."
    ),
    "fortified-attack": _("only Defend can buy fortifications (B8). Clear them, or choose Defend."),
    "no-prepared-positions": _(
        "this league plays without Prepared positions (B8). Clear the fortifications."
    ),
    "cannot-pay": _(
        "the fortifications cost {cost}, and the pool can pay {budget} (B8). Take fewer."
    ),
    "unknown-scenario": _("'{typed}' is not on the list (B11). Choose {choices:or}."),
    "order-contradicted": _(
        "this says {reported}, but the order of {player} was {own} (B22). Correct the report."
    ),
    "postponed-already": _(
        "you have postponed your battle of round {round} already, and may postpone one at a time "
        "(B23). Play that one first, or let your opponent or the GM postpone this one."
    ),
    "reported-already": _(
        "{opponent} has reported this battle, so it can't be postponed (B23). Give your own "
        "outcome instead."
    ),
    "report-unreadable": _(
        "{opponent} may have reported this battle, in a row or a book that can't be read. This "
        "word waits until that is mended, or the GM postpones the battle (B23)."
    ),
    "played-already": _(
        "this battle has its result, which counts, so this word does nothing (B23). If the result "
        "is wrong, give the right outcome here; if not, clear this cell."
    ),
    "pins-disagree": _(
        "pins and assaults give {first} points here and {second} in {other}, and a lead of "
        "{margin} wins (B12). An outcome says otherwise: correct the outcome or the counts."
    ),
    "counts-missing": _(
        "with this count blank, pins and assaults did not decide the battle, and the outcome "
        "stands as given (B12). To have it checked, each of you gives both counts, 0 too."
    ),
    "losses-without-a-battle": _(
        "with an absent opponent, nobody lost a unit (B29). Clear this cell, or correct the "
        "outcome."
    ),
    "stays-home": _(
        "{player} has fought neither of the last two battles (B29). To drop that player, give "
        "{last} as the Last round."
    ),
    "rematch": _(
        "this is a rematch of round {earlier}: {players}. If that is not meant, choose another "
        "opponent."
    ),
    "two-dice": _("{other} gives another die for the same battle. Keep one of them."),
    "own-opponent": _("a player can't meet himself. Choose another opponent."),
    "not-joined": _("{player} joins only in round {first}. Choose another player or round."),
    "joins-too-late": _("the campaign ends with round {last}. Give an earlier round."),
    "few-rounds": _("the rules advise at least {advised} rounds (B1)."),
    "uneven-sides": _("the sides differ in size, and the larger has more scores to add up (B18)."),
    "no-sides": _("no player has a side, so the best player wins (B18)."),
}

EVENTS = {
    "bye": _("{player} has a bye. Victory points: {points:+}."),
    "recovered": _(
        "{player} recovers {recovered} of the {lost} paid for the last battle ({order})."
    ),
    "understrength": _("{player} fought with an empty pool. Units missing: {missing}."),
    "fortified": _("{player} spends {spent} on fortifications."),
    "scenario-rolled": _("{players}: the die shows {die}, so the scenario is {scenario}."),
    "major-victory": _("{player} wins a Major Victory. Victory points: {points:+}."),
    "minor-victory": _("{player} wins a Minor Victory. Victory points: {points:+}."),
    "won-by-forfeit": _("{player} wins by forfeit. Victory points: {points:+}."),
    "drew": _("{player} draws. Victory points: {points:+}."),
    "stayed-home": _(
        "{player} did not fight, and pays the round's share of the pool, up to {share}: {before} - "
        "{paid} = {after}."
    ),
    "paid": _("{player} pays for units lost: {before} - {paid} = {after}."),
    "forgiven": _("{player} pays {paid} for {lost} lost; the pool stops at 0."),
    "ruled": common.RULED,
}
