"""A forecast's figures, as charts for the terminal and the console, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, isinf
from typing import NamedTuple

from sheets_sync.base.problems import Json
from sheets_sync.games.model import (
    CHANCES,
    SCORE,
    SIDE_SCORE,
    SIDE_WINS,
    STANDING,
    WINS,
    Estimates,
    Model,
)
from sheets_sync.locale import Joined, Wording, _, decimal

RACES = {  # each chart's title, and the score that stands beside its chances
    WINS: (_("Chance to win, and expected score"), SCORE),
    SIDE_WINS: (_("Each side's chance to win, and expected score"), SIDE_SCORE),
    STANDING: (_("Each side's chance to be left standing"), ""),
}


class Bar(NamedTuple):
    label: Wording
    length: float  # from 0 to 1
    figure: Wording
    score: Wording | None
    is_tried: bool  # it is for the settings on trial, and stands under the bar for the book's own


class Chart(NamedTuple):
    title: Wording
    bars: Sequence[Bar]


class Run(NamedTuple):
    """The seasons of one model."""

    model: Model
    estimates: Estimates

    def ranked(self, name: str) -> list[str]:
        """Return the players or sides that have this figure, with the highest first."""
        values = {who: it.value for (its, who), it in self.estimates.items() if its == name}
        return sorted(values, key=lambda who: (-values[who], who))

    def text(self, name: str, who: str) -> Wording | None:
        if not (it := self.estimates.get((name, who))):
            return None
        if name in CHANCES:
            return f"{it.value:.0%} ± {ceil(100 * it.margin)}"
        margin = "?" if isinf(it.margin) else decimal(ceil(10 * it.margin) / 10, 1)
        return Joined(" ± ", decimal(it.value, 1), margin)

    def to_json(self) -> Json:
        def figures(who: str, **names: str) -> Json:
            found = {key: self.estimates.get((name, who)) for key, name in names.items()}
            values = {key: it and round(it.value, 6) for key, it in found.items()}
            known = {key: it for key, it in found.items() if it and not isinf(it.margin)}
            return {**values, "margins": {key: round(it.margin, 6) for key, it in known.items()}}

        of_sides = {"wins": SIDE_WINS, "score": SIDE_SCORE}
        of_sides |= {"standing": STANDING} if self.ranked(STANDING) else {}
        players, sides = self.ranked(WINS), self.ranked(SIDE_WINS)
        return {
            "players": [{"player": it, **figures(it, wins=WINS, score=SCORE)} for it in players],
            "sides": [{"side": it, **figures(it, **of_sides)} for it in sides],
            "design": figures("", **{name: name for group in self.model.design for name in group}),
            "verdicts": [*map(str, self.model.verdicts(self.estimates))],
        }


class Forecast(NamedTuple):
    seasons: int
    runs: Sequence[Run]  # with the book's own settings, and then with any that are tried
    tried: Sequence[Wording]  # those settings, with their values

    @property
    def trial(self) -> Wording | None:
        told = _("Tried beside the book's own settings, and both from the very start: {settings}.")
        return told.fill(settings=Joined("; ", *self.tried)) if self.tried else None

    @property
    def assumptions(self) -> list[Wording]:
        caveat = _(
            "This is a model: imagined players have played by the real rules. Seasons: {seasons}. "
            "More seasons would move a figure by less than its ±, 19 times in 20.",
            seasons=self.seasons,
        )
        start = _("Orders and results count once a sync has settled them, and never while secret.")
        lines = {str(line): line for run in self.runs for line in run.model.assumptions()}
        return [caveat, self.trial or start, *lines.values()]

    @property
    def verdicts(self) -> list[Wording]:
        headings = (_("As it is"), _("As tried")) if self.tried else (None,)
        return [
            Joined(": ", heading, verdict)
            for heading, run in zip(headings, self.runs, strict=True)
            for verdict in run.model.verdicts(run.estimates)
        ]

    @property
    def charts(self) -> list[Chart]:
        own = self.runs[0]
        charts = [
            Chart(title, [*self._bars({(name, who): who for who in own.ranked(name)}, score)])
            for name, (title, score) in RACES.items()
        ]
        groups = ({(name, ""): label for name, label in it.items()} for it in own.model.design)
        charts.append(
            Chart(_("How these settings play"), [bar for it in groups for bar in self._bars(it)])
        )
        return [chart for chart in charts if chart.bars]

    def _bars(self, labels: Mapping[tuple[str, str], Wording], score: str = "") -> Iterator[Bar]:
        """Yield bars to one scale. A figure that no season of a run had gets an empty one."""
        values = [it.value for run in self.runs for key in labels if (it := run.estimates.get(key))]
        for (name, who), label in labels.items():
            full = 1 if name in CHANCES else max([*values, 1])
            for n, run in enumerate(self.runs):
                value = max(0, it.value) if (it := run.estimates.get((name, who))) else 0
                texts = run.text(name, who) or _("never"), run.text(score, who)
                yield Bar(_("(as tried)") if n else label, value / full, *texts, bool(n))

    def to_json(self) -> Json:
        own, *tried = self.runs
        assumptions = {**own.model.numbers, "in_words": [*map(str, self.assumptions)]}
        trial = {"tried": tried[0].to_json()} if tried else {}
        return {"seasons": self.seasons, "assumptions": assumptions, **own.to_json(), **trial}
