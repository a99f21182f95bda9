"""The registry of games. No module outside this package names one."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from sheets_sync.base.text import key
from sheets_sync.games.game import Game

if TYPE_CHECKING:
    from sheets_sync.games.model import Model


class _Registry(Mapping[str, Game]):
    """Each game is the `GAME` of its folder, imported when it is first asked for."""

    def __init__(self, *names: str) -> None:
        self._folders = {name: name.replace("-", "_") for name in names}

    def __getitem__(self, name: str) -> Game:
        game: Game = import_module(f"{__name__}.{self._folders[name]}.game").GAME
        return game

    def model(self, game: Game) -> "type[Model]":
        """Return the game's model, which is a module of its own so that no sync imports it."""
        model: type[Model] = import_module(f"{__name__}.{self._folders[game.name]}.model").MODEL
        return model

    def __iter__(self) -> Iterator[str]:
        return iter(self._folders)

    def __len__(self) -> int:
        return len(self._folders)


GAMES = _Registry("bolt-action", "fire-and-sword")


def find_game(name: str) -> Game | None:
    matching = (it for it in GAMES.values() if key(name) in map(key, (it.name, *it.other_names)))
    return GAMES.get(name) or next(matching, None)
