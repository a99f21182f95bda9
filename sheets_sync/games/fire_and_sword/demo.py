"""An example campaign: a march, then a skirmish, a probe, a division battle and a retreat."""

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
    (
        """
        [Orders]
        1 | Ola   | Scout | E4 | 8 | 2 banners of light horse
        1 | Ola   | Move  | E4
        1 | Merry | Scout | G4 | 6 | Cossack horse
        1 | Merry | Move  | G4
        1 | Jan   | Scout | E6 | 7 | Sipahis
        1 | Jan   | Move  | E6
        1 | Zofia | Scout | G5 | 5 | A Tatar raiding band
        1 | Zofia | Move  | G5
        """,
        """
        [Orders]
        2 | Ola   | Scout | E5 | 11 | Pancerni and dragoons
        2 | Ola   | Move  | E5; Stay
        2 | Jan   | Scout | E5 | 10 | Sipahis and delis
        2 | Merry | Scout | F4 | 6  | Cossack horse
        2 | Merry | Move  | F4; Stay
        2 | Zofia | Scout | G4 | 5  | A Tatar raiding band
        2 | Zofia | Scout | H5 | 4  | A Tatar raiding band
        2 | Zofia | Move  | G4; H5; Stay
        """,
        """
        [Results]
        2 | Ola | Skirmish | | Strategic victory | 9 | 10 | 25 | 3 | 12 | 20 | Fight
        2 | Ola | Division | | Tactical victory | 12 | 7 | | 6 | 13 | | | 40 | 36
        [Orders]
        2 | Zofia | Withdraw
        """,
    ),
)
