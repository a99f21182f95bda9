"""An example league: two rounds played, and the third under way."""

from sheets_sync.forms.common import DICE_SEED, NAME
from sheets_sync.games.bolt_action.forms import PLAYERS
from sheets_sync.games.bolt_action.settings import PREPARED_POSITIONS
from sheets_sync.games.game import Demo

SIDES = {"Merry": "Allies", "Ola": "Axis", "Jan": "Allies", "Zofia": "Axis"}

DEMO = Demo(
    "bolt-action.xlsx",
    {NAME: "Winter League", PREPARED_POSITIONS: True, DICE_SEED: "demo"},
    {PLAYERS: [{"name": name, "side": side} for name, side in SIDES.items()]},
    rounds=2,
)
