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
    # The numbers of the cards that are not to be judged.
    left_out: frozenset[int] = frozenset()
    pairs: tuple[tuple[int, int], ...] = ()
    # The cards, by their numbers, and the columns that no fix may change.
    kept: frozenset[int | str] = frozenset()
    # Whether to leave out the weaker players, the pairs, the prices, the fixes and the replays.
    is_brief: bool = False
