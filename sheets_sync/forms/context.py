"""What a cell's meaning may depend on: who plays, and the settings and columns in force."""

from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple, Protocol, TypeVar, cast

from rules.editions import LATEST, Edition
from rules.slots import Fact
from sheets_sync.base.text import fold
from sheets_sync.forms.names import Names

S = TypeVar("S")
T_co = TypeVar("T_co", bound=Fact, covariant=True)


class HasDefault(Protocol[T_co]):
    """A `Setting`, as far as a kind of cell knows it: settings are themselves made of kinds."""

    @property
    def default(self) -> T_co: ...


class SettingValues:
    """The value of each setting. One that is not among the `given` has its default."""

    def __init__(self, given: Mapping[S, Fact]) -> None:
        self._given = cast("Mapping[object, Fact]", given)

    def __getitem__(self, setting: HasDefault[T_co]) -> T_co:
        return cast(T_co, self._given.get(setting, setting.default))


class Handover(NamedTuple):
    """A name's passing to another player. Up to `last_round` it still means the `former` one."""

    former: int
    last_round: int
    is_stand_in: bool  # the `former` only took the place of whoever had the name


class Context(NamedTuple):
    names: Names
    settings: SettingValues
    handovers: Mapping[str, Handover] = MappingProxyType({})  # by folded name
    unaccepted: Collection[object] = ()  # the newer columns and settings not yet accepted
    replaced_names: Collection[str] = ()  # folded; rows under them answer nothing any more
    edition: Edition = LATEST

    def uses(self, column_or_setting: object) -> bool:
        return column_or_setting not in self.unaccepted

    def former_bearer(self, name: str, round: int) -> int | None:
        handover = self.handovers.get(fold(name))
        return handover.former if handover and 0 <= round <= handover.last_round else None

    def has_left(self, name: str, round: int) -> bool:
        """Whether the name means somebody whose place, in that round, a stand-in has taken."""
        is_handed_over = self.former_bearer(name, round) and self.handovers[fold(name)].is_stand_in
        return bool(is_handed_over) or fold(name) in self.replaced_names


NO_CONTEXT = Context(Names(), SettingValues({}))
