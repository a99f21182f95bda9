"""The settings of the clock. The rules read none of them."""

from enum import Enum

from rules.slots import Fact
from sheets_sync.base.schedule import Deadline
from sheets_sync.forms.form import ClockSetting, Setting
from sheets_sync.forms.kinds import Choice
from sheets_sync.forms.moments import Day, Moments, Zone
from sheets_sync.forms.numbers import Number
from sheets_sync.locale import Word, _, register_spellings


class Late(Enum):
    """What the clock does when an answer is missing at its due moment."""

    REMIND = "remind"
    CLOSE = "close"
    POSTPONE = "postpone"


register_spellings({Late.REMIND: "przypomnij", Late.CLOSE: "zamknij", Late.POSTPONE: "przełóż"})

TIME_ZONE = ClockSetting[str | None](
    "time_zone",
    Word("Time zone", "Strefa czasowa"),
    Zone(),
    None,
    _("The zone of the deadlines, such as Europe/Warsaw."),
    "C2",
)
ORDERS_DUE = ClockSetting[tuple[Deadline, ...] | None](
    "orders_due",
    Word("Orders due", "Termin rozkazów"),
    Moments(),
    None,
    _("Such as: Tuesday 20:00; Friday 20:00. Or: daily 21:00. An order gets at least 20 hours."),
    "C1",
)
RESULTS_DUE = ClockSetting[tuple[Deadline, ...] | None](
    "results_due",
    Word("Results due", "Termin wyników"),
    Moments(),
    None,
    _("Such as: Sunday 22:00. Or dates: 2027-01-17 22:00; 2027-01-31 22:00."),
    "C1",
)
DAYS_TO_PLAY = ClockSetting(
    "days_to_play",
    Word("Days to play", "Dni na rozegranie"),
    Number(1, 365),
    4,
    _("The least time for a table game, in days, such as 7."),
    "C1",
)
LATE_ORDERS = ClockSetting(
    "late_orders",
    Word("Late orders", "Spóźnione rozkazy"),
    Choice([Late.REMIND, Late.CLOSE]),
    Late.REMIND,
    _("When an order is late: remind, or close it with the default."),
    "C3",
)
PAUSED_UNTIL = ClockSetting[str | None](
    "paused_until",
    Word("Paused until", "Przerwa do"),
    Day(),
    None,
    _("A date, such as 2027-01-06. Nothing falls due until that day is over."),
    "C1",
)
SETTINGS: tuple[Setting[Fact], ...] = (
    TIME_ZONE,
    ORDERS_DUE,
    RESULTS_DUE,
    DAYS_TO_PLAY,
    PAUSED_UNTIL,
    LATE_ORDERS,
)


def late_results(*choices: Late) -> Setting[Late]:
    return ClockSetting(
        "late_results",
        Word("Late results", "Spóźnione wyniki"),
        Choice(choices),
        Late.REMIND,
        _("When a result is late: {choices:or}.", choices=choices),
        "C3",
    )
