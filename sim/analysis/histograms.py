"""A distribution in bins. The process that draws charts gets these, and should not have to load DuckDB."""

from dataclasses import dataclass

from sim.analysis.estimates import Estimate


@dataclass(frozen=True)
class Bin:
    """Values from `start` up to, not including, `stop`."""

    start: float
    stop: float
    share: Estimate


@dataclass(frozen=True)
class Histogram:
    # None from a single game, which gives no interval.
    mean: Estimate | None
    bins: list[Bin]
    is_whole: bool
