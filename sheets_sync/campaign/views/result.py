"""What a sync hands to a program: plain values in English, with no path, and no time but `due`."""

from dataclasses import asdict, dataclass

from sheets_sync.base.problems import NEEDS_ATTENTION, SYNCED, Json, Problem, message_json
from sheets_sync.campaign.views.view import QuestionView, View
from sheets_sync.games.position import SideScore, Standing


@dataclass(frozen=True)
class SyncResult:
    """The fields are the keys of `sheets-sync sync --json`."""

    rules: str
    round: int
    finished: bool
    winners: list[str]
    standings: list[Json]
    sides: list[Json]
    waiting: list[Json]
    problems: list[Json]
    changes: list[Json]
    notices: list[Json]

    @property
    def status(self) -> int:
        """The command's exit status: 1 if there are problems or changes to look at, else 0."""
        return NEEDS_ATTENTION if self.problems or self.changes else SYNCED

    def to_json(self) -> Json:
        return asdict(self)


def result_of(view: View) -> SyncResult:
    position = view.position
    notices = [*view.notices, *(Problem("remark", remark) for remark in view.remarks)]
    return SyncResult(
        rules=view.rules,
        round=position.round,
        finished=position.finished,
        winners=list(position.winners),
        standings=[standing_json(standing) for standing in position.standings.players],
        sides=[_side_json(side) for side in position.standings.sides],
        waiting=[_waiting_json(asked) for asked in view.awaited],
        problems=[problem.to_json() for problem in view.problems],
        changes=[{"id": c.id, **message_json(c.place, c.message)} for c in view.changes],
        notices=[notice.to_json() for notice in notices],
    )


def standing_json(standing: Standing) -> Json:
    who = {"place": standing.place, "player": standing.player, "side": standing.side}
    return {**who, **standing.figures}


def _side_json(side: SideScore) -> Json:
    score = int(side.score) if side.score.denominator == 1 else float(side.score)
    return {"side": side.side, "score": score, **side.figures}


def _waiting_json(asked: QuestionView) -> Json:
    slot = asked.question.slot
    known = {"player": asked.player, "round": slot.round, "step": slot.step}
    known |= {"tab": asked.tab.english, "due": asked.due.isoformat() if asked.due else None}
    return known | ({"hex": slot.subject} if slot.subject else {})
