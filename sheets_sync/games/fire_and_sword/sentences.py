"""The sentences for a hex campaign's Help, faults and events."""

from rules.fire_and_sword.entries import Roll
from sheets_sync.forms import common
from sheets_sync.games.fire_and_sword.words import HEXES_TAB
from sheets_sync.games.game import Way
from sheets_sync.locale import _

FIND_YOUR_NAME = _(
    "Open {to_do} and find your name: it gives the row to type, with your legal hexes."
)
A_TURN = (
    _("Each turn, on {orders}: Scout with up to 3 parties, a row each, or order No scouts."),
    _("Add your Move, with the hexes that you scout, the best first: F5; G4; Stay."),
    _("If parties meet, play the skirmish. If its winner wants a battle, play that at once too."),
    _("On {results}, one row reports each game for both. See {map}, and {battles} for every sum."),
)
HELP = {Way.ORDER_BOOKS: (common.OPEN_YOUR_BOOK, *A_TURN), Way.OPEN: (FIND_YOUR_NAME, *A_TURN)}

ROLL_RULES = {Roll.CONTEST.value: "F6", Roll.SKIRMISH.value: "F9", Roll.DIVISION.value: "F18"}

FAULTS = {
    "result-without-orders": _(
        "this result can't count until the battle's orders are revealed. Give first the order "
        "that was played, or put what both fielded on a full report. Awaited: {players}."
    ),
    "not-adjacent": _("{hex} does not touch {start}: choose {hexes:or}."),
    "off-the-map": _("{hex} is off the map: choose {hexes:or}."),
    "party-too-weak": _("a party needs a strength of at least {least} (rule F4)."),
    "scouts-and-none": _("there are both Scout and No scouts for this turn. Clear one of them."),
    "too-many-parties": _("an army sends at most {most} parties (rule F4). Clear a row."),
    "parties-too-strong": _(
        "the parties come to {total}, and an army of {army} may send at most {limit} (rule F4)."
    ),
    "wrong-division": _(
        "a division needs a strength from {least} to {army}, the whole army (rule F15)."
    ),
    "wrongly-fielded": _(
        "after the skirmishes, this army could field from {least} to {army} (rule F30). Correct "
        "this cell, or the skirmish's report."
    ),
    "not-fielded": _(
        "this battle is not known yet. If you have played it, fill in Fielded and Opponent's "
        "fielded, and it counts (rule F30). If not, correct the turn."
    ),
    "which-battle": _(
        "say which of your fights led to this battle (rule F30), by the hex where your party "
        "went, or your own if you were probed: {hexes:or}. If two were there, let your opponent "
        "report it."
    ),
    "no-battle-follows": _(
        "no division battle follows that fight, since an army broke in the skirmishes: {players} "
        "(rule F30). Clear this row, or correct the skirmish's report."
    ),
    "battle-declined": _(
        "the skirmish's report gives the decision Withdraw, so no battle follows (rule F30). Clear "
        "this row, or correct that decision."
    ),
    "reported-battle-lapses": _(
        "an army fights one battle a turn, and the claim at {hexes} ({players}) comes before this "
        "one (rule F13). This counts if that claim's Fight is changed to Withdraw, or if the GM "
        "upholds it. Else clear this row."
    ),
    "order-contradicted": _(
        "this says {reported}, but the player's own order was {own} (rule F30). Correct the report."
    ),
    "no-hex-allowed": _(
        "the army can go to none of these hexes (rule F31): choose {hexes:or}, or order Stay."
    ),
    "losses-above-cohesion": _(
        "loss points can't be above the starting cohesion, {most} (rule F8)."
    ),
    "losses-above-fielded": _(
        "loss points can't be above the strength fielded, {most} (rule F17)."
    ),
    "cannot-go-there": _(
        "the army can't go to {hex} (rule F20): choose {hexes:or}, or order Stay."
    ),
    "which-skirmish": _(
        "give each skirmish one row, with the hex that your own party was sent to: {hexes:or}."
    ),
    "dice-decide": _(
        "in this campaign dice decide every battle, so this row is not used. Clear it."
    ),
    "needs-hex": _("this ruling needs a hex, like D6."),
    "needs-number": _("this ruling needs a number, like 5 or -5."),
    "hex-not-free": _(
        "{hex} is off the map or has an army on it, so this is not applied (rule F23)."
    ),
    "start-off-the-map": _("{hex} is not on the map. Choose a hex from {hexes}.", hexes=HEXES_TAB),
    "start-taken": _("{hex} is taken already ({player}). Choose another hex."),
    "one-side": _("everybody is on one side, so nobody can fight. Give somebody another side."),
    "nobody-to-fight": _(
        "an army of {strength} is broken from the start, being below {limit} (rule F3), and fewer "
        "than two sides are left to fight. Raise the strength, or lower Broken below."
    ),
    "starts-broken": _(
        "an army of {strength} is broken from the start, being below {limit} (rule F3). Raise the "
        "strength."
    ),
    "arrives-too-late": _("the campaign ends with turn {last}. Give an earlier turn."),
    "returns-broken": _(
        "an army that returns with {strength} is broken at once, being below {limit} (rule F35). "
        "Raise the Return strength."
    ),
    "ruled-out-at-start": _(
        "after this ruling fewer than two sides stand at the start, so nothing can be played "
        "(rule F24). Correct it, or give it a later turn."
    ),
    "fewer-small-points": _(
        "the winner has no more small points than the loser, {winner} to {loser}. It counts as "
        "given: correct the report if that is a typo."
    ),
    "map-too-wide": _("{hex} is too far off: the limit for a map is {most} columns and rows."),
}

EVENTS = {
    "arrived": _("{player} arrives on {hex}, with a strength of {strength}."),
    "returned": _("{player} returns to {hex}, with a strength of {strength}."),
    "kept-waiting": _("{player} waits another turn, since an army holds {hex} ({holder})."),
    "party-sent": _("{player} sends a party of {strength} to {hex}."),
    "blocked": _("{player}: the party is blocked, since an allied army holds {hex} ({others})."),
    "contested": _("Contest for {hex}: {player} rolls {die} + {strength} = {total}."),
    "turned-back": _(
        "{player}: the party turns back from {hex}, having lost the contest ({others})."
    ),
    "scored": _("{player}: {outcome}. Points: {big} big, {small} small."),
    "lost-share": _("{player} loses {points} ÷ {cohesion} × {strength} = {share}, so {loss}."),
    "lost-whole-share": _("{player} loses {points} ÷ {cohesion} × {strength} = {loss}."),
    "lost": _("{player} loses {loss}."),
    "lost-all": _("{player} loses {loss}: all that fought, though the dice gave {number}."),
    "rolled": _("{player} rolls {die} - 2 + {bonus} = {hits}."),
    "rolled-below-zero": _("{player} rolls {die} - 2 + {bonus}, which stops at 0."),
    "probe-won": _("{player}: a probe counts as a historic victory, without points."),
    "won-by-dice": _("{player}: a tactical victory, {high} to {low}. Dice give no points."),
    "drawn-by-dice": _("A draw, {high} to {low}. Dice give no points."),
    "weakened": _("{player}: the army's strength is {before} - {lost} = {after}."),
    "broken": _("{player}: the army is broken, since {strength} is below {limit}."),
    "still-to-arrive": _("{player}: the army is to arrive, since {strength} is below {limit}."),
    "declined": _("{player} withdraws: no battle at {hexes}."),
    "lapsed": _("The claim at {hexes} ({players}) lapses. Already in a battle this turn: {busy}."),
    "battle-joined": _("A division battle at {hexes}: {players}."),
    "learnt-strength": _("{player}: your scouts report that {opponent} fields {strength}."),
    "learnt-roster": _(
        "{player}: your scouts report that {opponent} fields {strength}. The roster: {roster}"
    ),
    "retreated": _("{player} retreats from {start} to {end}."),
    "retreated-aside": _(
        "{player} retreats from {start} to {end}, since an army holds {straight}."
    ),
    "driven-off": _("{player}: the army is driven off the map from {start}, and is broken."),
    "cut-off": _("{player}: the army has no free hex to retreat to from {start}, and is broken."),
    "moved": _("{player} moves from {start} to {end}."),
    "gave-way": _("{player} stays on {start}: {end} goes to the one who won there ({taker})."),
    "all-stayed": _(
        "{player} stays on {start}: several named {end}, and none has the better claim ({rivals})."
    ),
    "held": _("{player} holds {hex}. Big points: {points:+}."),
    "reinforced": _("{player} is reinforced on {hex}: {before} + {gained} = {after}."),
    "ruled": common.RULED,
    "placed": _("{player}, by the GM's ruling: the army is put on {value}."),
    "retired": _("{player}, by the GM's ruling: the army retires."),
}

# The short forms of the events that a chat is told of.
GISTS = {
    **dict.fromkeys(["arrived", "returned"], _("{player} arrives on {hex}")),
    "held": _("{player} holds {hex} ({points:+})"),
    "party-sent": _("{player} to {hex}"),
    "declined": _("{player} declines battle at {hexes}"),
    **dict.fromkeys(["retreated", "retreated-aside"], _("{player} retreats to {end}")),
    "moved": _("{player} to {end}"),
    **dict.fromkeys(["broken", "driven-off", "cut-off"], _("{player}: army broken")),
}
