"""The one limit on stalled games, and how far they may have moved an estimate."""

from sim.analysis.estimates import Estimate

# The share of games that may stall before no study calls a game fair. Assumed: see docs/methods.md.
STALL_LIMIT = 0.01


def are_too_many(stalls: Estimate) -> bool:
    """Whether the share of games that stall is clearly above the limit."""
    return stalls.low > STALL_LIMIT


def allowing_for(stalls: Estimate, estimate: Estimate, span: float) -> Estimate:
    """Where too many games stall, the interval widened to hold however those might have ended.

    `span` is how far the estimate would move if every game had ended in the opposite way.
    """
    reach = stalls.value * span if are_too_many(stalls) else 0.0
    return Estimate(estimate.value, estimate.low - reach, estimate.high + reach)
