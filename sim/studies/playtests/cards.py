"""Which cards and options people take more or less often than the best simulated player would."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from sim.analysis.estimates import ALPHA, bounded_mean_of_sample
from sim.studies.playtests.findings import CardUse
from sim.studies.playtests.judging import Judged

FEWEST_OFFERS = 5


def card_uses(judged: Sequence[Judged]) -> list[CardUse]:
    """The clearest difference first."""
    taken = defaultdict[tuple[str, str], list[tuple[float, float]]](list)
    for own in judged:
        offered = set(own.names.values())
        # Where all options have one name, it is taken whatever is chosen.
        for name in offered - {""} if len(offered) > 1 else ():
            by_the_best = fmean(own.names.get(action) == name for action in own.answers[0])
            taken[own.decision, name].append((own.names[own.chosen] == name, by_the_best))
    compared = {key: np.array(own).T for key, own in sorted(taken.items()) if len(own) >= FEWEST_OFFERS}
    uses = [
        CardUse(
            *key,
            len(people),
            float(people.mean()),
            float(best.mean()),
            bounded_mean_of_sample(people - best, alpha=ALPHA / len(compared)),
        )
        for key, (people, best) in compared.items()
    ]
    return sorted(uses, key=lambda own: -abs(own.difference.value) / own.difference.half_width)
