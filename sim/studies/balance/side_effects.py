"""The ties and the stalls that a change of the rules may bring."""

from sim.analysis.estimates import judge
from sim.model.parameters import Values
from sim.results.variant_summary import VariantSummary
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.scenarios import StallShare, TieShare

# By their names in a summary.
SIDE_EFFECTS: dict[str, type[TieShare | StallShare]] = {"ties": TieShare, "stalls": StallShare}


def _watched(summary: VariantSummary) -> dict[str, type[TieShare | StallShare]]:
    """A draw is no fault where the game is played for points."""
    return {
        name: probe for name, probe in SIDE_EFFECTS.items() if name == "stalls" or summary.scoring.minds_ties
    }


def broken_limits(before: VariantSummary, after: VariantSummary) -> list[str]:
    """Which of "ties" and "stalls" a change raises, and does not clearly keep within its limit.

    Games that nobody wins alone have level seats too, and are no cure.
    """
    broken = []
    for name, probe in _watched(after).items():
        level, rise = getattr(after, name), getattr(after.versus_baseline, name)
        is_raised = rise.low > 0 or level.value > max(probe.limit, getattr(before, name).high)
        if is_raised and level.high >= probe.limit:
            broken.append(name)
    return broken


def raised(after: VariantSummary) -> list[str]:
    """Which of "ties" and "stalls" a change clearly raises."""
    return [name for name in _watched(after) if getattr(after.versus_baseline, name).low > 0]


def side_effects(after: VariantSummary, changes: Values) -> dict[str, Claim[Measure]]:
    """That those which the changes raise keep their limits."""
    claims = {}
    for name in raised(after):
        level, probe = getattr(after, name), SIDE_EFFECTS[name]
        measure = Measure(level, probe.limit, judge(level, probe.limit))
        claims[name] = Claim(probe(changes), measure, measure.verdict)
    return claims
