"""What the GM's console needs of a campaign, besides the league's view and the agenda."""

from collections.abc import Sequence
from typing import NamedTuple

from sheets_sync.campaign import describe
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.locale import Wording


class Preview(NamedTuple):
    """What a decision would do. It holds nothing that the league may not see."""

    remarks: Sequence[Wording]
    standing_changes: Sequence[Wording]
    is_final: bool  # orders would be revealed or dice rolled, which can't be undone
    digest: str  # for `SyncRequest.expected_digest`


def preview(present: Campaign, dry_run: Campaign) -> Preview:
    outcome = dry_run.outcome or dry_run.replay
    changes = describe.standing_changes(
        present.replay.position.standings,
        outcome.position.standings,
        describe.renames(present.ledger.past, dry_run.ledger.past),
    )
    return Preview(dry_run.remarks, changes, outcome.transcript.held_back, dry_run.preview_digest)
