"""Put dates and times into words."""

from datetime import date, datetime, timedelta

from sheets_sync.locale import Showable, Word, Wording, _

# A word of three letters or more is also recognised by its first letters: see forms/moments.py.
WEEKDAYS = (
    Word("Monday", "poniedziałek", "Mondays", "poniedziałki", "pn", "mo"),
    Word("Tuesday", "wtorek", "Tuesdays", "wtorki", "wt", "tu"),
    Word("Wednesday", "środa", "Wednesdays", "środę", "środy", "śr", "weds"),
    Word("Thursday", "czwartek", "Thursdays", "czwartki", "cz", "th"),
    Word("Friday", "piątek", "Fridays", "piątki", "pt", "fr"),
    Word("Saturday", "sobota", "Saturdays", "sobotę", "soboty", "sb", "so", "sa"),
    Word("Sunday", "niedziela", "Sundays", "niedzielę", "niedziele", "nd", "ndz", "su"),
)
MONTHS = (
    Word("January", "stycznia", "styczeń"),
    Word("February", "lutego", "luty"),
    Word("March", "marca", "marzec"),
    Word("April", "kwietnia", "kwiecień"),
    Word("May", "maja", "maj"),
    Word("June", "czerwca", "czerwiec"),
    Word("July", "lipca", "lipiec"),
    Word("August", "sierpnia", "sierpień"),
    Word("September", "września", "wrzesień"),
    Word("October", "października", "październik"),
    Word("November", "listopada", "listopad"),
    Word("December", "grudnia", "grudzień"),
)


def day(when: date) -> Wording:
    """Return a date in the form "12 January"."""
    return _("{day} {month}", day=when.day, month=MONTHS[when.month - 1])


def moment(when: datetime) -> Wording:
    """Return a time in the form "Tuesday 12 January, 20:00", by the clock of its own zone."""
    time: Showable = f"{when:%H:%M}"
    if time == "00:00":  # people read "Monday, 00:00" as Monday night
        when, time = when - timedelta(days=1), _("24:00 (midnight)")
    return _("{weekday} {day}, {time}", weekday=WEEKDAYS[when.weekday()], day=day(when), time=time)
