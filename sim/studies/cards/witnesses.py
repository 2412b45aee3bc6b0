"""Pools the trials of a league's best players, and tells how much the luck of their trainings matters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, around, critical_z
from sim.engine.variant import Variant
from sim.studies.cards.tallies import Tally

# The trainings of one league share their first plan, so they agree more than those of two leagues would. A
# figure is assumed to vary by this share of itself besides; or by the second, where only one training counts.
BETWEEN_LEAGUES, OF_ONE_TRAINING = 0.1, 0.25
# The spread that all cards show counts for each of them as much as so many further players would.
USUAL_SPREADS_WEIGHT = 2


@dataclass(frozen=True)
class Witness:
    # With this player in every seat.
    variant: Variant
    is_training: bool
    # False for one that is far behind. It only shows how much a figure depends on the way of playing.
    counts: bool = True


def pooled(tallies: Sequence[Tally], witnesses: Sequence[Witness]) -> Tally:
    """Of those that count. Its example games are those of the first, who is to replay them."""
    first = tallies[0]
    tally = Tally(first.subjects)
    for own, witness in zip(tallies, witnesses, strict=True):
        if witness.counts:
            tally.take_in(replace(own, best={}, worst={}))
    return replace(tally, best=first.best, worst=first.worst)


def training_errors(
    name: str, tallies: Sequence[Tally], witnesses: Sequence[Witness], span: float
) -> np.ndarray:
    """For each subject, the standard error that the choice of players gives the ratio of this name."""
    count, counted = tallies[0].subjects, [own for own in witnesses if own.counts]
    trainings = sum(own.is_training for own in witnesses)
    sizes, spreads, freedoms = np.zeros((3, count))
    for place in range(count):
        if found := [own for tally in tallies if (own := tally[name].mean(place, span))]:
            values = np.array([own.value for own in found])
            sizes[place], freedoms[place] = abs(values.mean()), len(found) - 1
            by_deals = np.mean([(own.half_width / critical_z(ALPHA)) ** 2 for own in found])
            spreads[place] = values.var(ddof=1) - by_deals if len(found) > 1 else 0.0
    usual = max(float(np.median(spreads[freedoms > 0])), 0.0) if freedoms.any() else 0.0
    variances = (freedoms * spreads + USUAL_SPREADS_WEIGHT * usual) / (freedoms + USUAL_SPREADS_WEIGHT)
    share = {0: 0.0, 1: OF_ONE_TRAINING}.get(trainings, BETWEEN_LEAGUES)
    return np.sqrt(np.maximum(variances, 0) / len(counted) + (share * sizes) ** 2)


def of_one_training(estimate: Estimate, before: float) -> Estimate:
    """Widened by the luck of one retraining. That is no smaller for having undone what there was `before`."""
    luck = critical_z(ALPHA) * OF_ONE_TRAINING * max(abs(estimate.value), before)
    return around(estimate.value, float(np.hypot(estimate.half_width, luck)))
