"""What the hex campaign's rules have to say, in words."""

from rules.fire_and_sword.entries import Roll
from sheets_sync.forms import common
from sheets_sync.games.fire_and_sword.forms import HEXES_TAB
from sheets_sync.locale import _

HELP = (
    _("Open {to_do} and find your name: it gives the row to type, with your legal hexes."),
    _("Each turn, on {orders}: Scout with up to 3 parties, a row each, or order No scouts."),
    _("If parties meet, play the skirmish and report it on {results}, or both report Dice."),
    _("The winner orders Fight or Withdraw. For a battle, Field a division, play it and report."),
    _("Then Move to a hex you scouted, or Stay. See {map}, and {battles} for every sum."),
)

ROLL_RULES = {Roll.CONTEST.value: "F6", Roll.SKIRMISH.value: "F9", Roll.DIVISION.value: "F18"}

FAULTS = {
    "not-adjacent": _("{hex} does not touch {start}: choose {hexes:or}."),
    "off-the-map": _("{hex} is off the map: choose {hexes:or}."),
    "party-too-weak": _("a party needs a strength of at least {least} (F4)."),
    "scouts-and-none": _("there are both Scout and No scouts for this turn. Clear one of them."),
    "too-many-parties": _("an army sends at most {most} parties (F4). Clear a row."),
    "parties-too-strong": _(
        "the parties come to {total}, and an army of {army} may send at most {limit} (F4)."
    ),
    "wrong-division": _("a division needs a strength from 1 to {army}, the whole army (F15)."),
    "losses-above-cohesion": _("loss points can't be above the starting cohesion, {most} (F8)."),
    "losses-above-fielded": _("loss points can't be above the strength fielded, {most} (F17)."),
    "cannot-go-there": _("the army can't go to {hex} (F20): choose {hexes:or}, or order Stay."),
    "which-skirmish": _(
        "give each skirmish one row, with the hex that your own party was sent to: {hexes:or}."
    ),
    "dice-decide": _(
        "in this campaign dice decide every battle, so this row is not used. Clear it."
    ),
    "needs-hex": _("this ruling needs a hex, like D6."),
    "needs-number": _("this ruling needs a number, like 5 or -5."),
    "hex-not-free": _("{hex} is off the map or has an army on it, so this is not applied (F23)."),
    "start-off-the-map": _("{hex} is not on the map. Choose a hex from {hexes}.", hexes=HEXES_TAB),
    "start-taken": _("{hex} is taken already ({player}). Choose another hex."),
    "one-side": _("everybody is on one side, so nobody can fight. Give somebody another side."),
    "map-too-wide": _("{hex} is too far off: the limit for a map is {most} columns and rows."),
}

EVENTS = {
    "party": _("{player} sends a party of {strength} to {hex}."),
    "blocked": _("{player}: the party is blocked, since an allied army holds {hex} ({others})."),
    "contest": _("Contest for {hex}: {player} rolls {die} + {strength} = {total}."),
    "turned-back": _(
        "{player}: the party turns back from {hex}, having lost the contest ({others})."
    ),
    "points": _("{player}: {outcome}. Points: {big} big, {small} small."),
    "loses-share": _("{player} loses {points} ÷ {cohesion} × {strength} = {share}, so {loss}."),
    "loses": _("{player} loses {loss}."),
    "loses-all": _("{player} loses {loss}: all that fought, though the dice gave {number}."),
    "rolls": _("{player} rolls {die} - 2 + {bonus} = {hits}."),
    "rolls-below-zero": _("{player} rolls {die} - 2 + {bonus}, which stops at 0."),
    "probe-won": _("{player}: a probe counts as a historic victory, without points."),
    "dice-won": _("{player}: a tactical victory, {high} to {low}. Dice give no points."),
    "dice-drawn": _("A draw, {high} to {low}. Dice give no points."),
    "weakened": _("{player}: the army's strength is {before} - {lost} = {after}."),
    "broken": _("{player}: the army is broken, since {strength} is below {limit}."),
    "declined": _("{player} withdraws: no battle at {hexes}."),
    "lapsed": _("The claim at {hexes} ({players}) lapses. Already in a battle this turn: {busy}."),
    "battle": _("A division battle at {hexes}: {players}."),
    "learns-strength": _("{player}: your scouts report that {opponent} fields {strength}."),
    "learns-roster": _(
        "{player}: your scouts report that {opponent} fields {strength}. The roster: {roster}"
    ),
    "retreats": _("{player} retreats from {start} to {end}."),
    "retreats-aside": _("{player} retreats from {start} to {end}, since an army holds {straight}."),
    "driven-off": _("{player}: the army is driven off the map from {start}, and is broken."),
    "cut-off": _("{player}: the army has no free hex to retreat to from {start}, and is broken."),
    "moves": _("{player} moves from {start} to {end}."),
    "gives-way": _("{player} stays on {start}: {end} goes to the one who won there ({taker})."),
    "all-stay": _(
        "{player} stays on {start}: several named {end}, and none has the better claim ({rivals})."
    ),
    "ruling": common.RULED,
    "placed": _("{player}, by the GM's ruling: the army is put on {value}."),
    "retired": _("{player}, by the GM's ruling: the army retires."),
}
