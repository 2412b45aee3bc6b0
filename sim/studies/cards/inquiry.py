"""What a card study is asked."""

from dataclasses import dataclass

from sim.experiments.setting import Setting
from sim.studies.cards.listing import Columns
from sim.studies.league.findings import StudySize


@dataclass(frozen=True)
class Inquiry:
    setting: Setting
    margin: float
    columns: Columns
    size: StudySize
    decision: str | None = None
    # Whether to leave out the weaker players, the pairs, the fixes and the replays.
    is_brief: bool = False
