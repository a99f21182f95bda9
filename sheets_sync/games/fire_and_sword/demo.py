"""An example campaign: two turns played, in which the armies meet."""

from rules.hexes import Hex
from sheets_sync.forms.common import DICE_SEED, NAME
from sheets_sync.games.fire_and_sword.forms import PLAYERS
from sheets_sync.games.game import Demo

ARMIES = (
    ("Ola", "Commonwealth", "Crown army", Hex(5, 3)),
    ("Merry", "Commonwealth", "Cossacks", Hex(7, 3)),
    ("Jan", "Ottomans", "Ottoman army", Hex(5, 7)),
    ("Zofia", "Ottomans", "Tatars", Hex(7, 6)),
)

DEMO = Demo(
    "moldavia.xlsx",
    {NAME: "Moldavia 1653", DICE_SEED: "demo"},
    {
        PLAYERS: [
            {"name": name, "side": side, "faction": faction, "start_hex": hex}
            for name, side, faction, hex in ARMIES
        ]
    },
    rounds=2,
)
