"""How well a deal alone predicts its winner."""

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean, share

# The seats' overall shares count as this many more games of each deal.
PRIOR_WEIGHTS = (1, 4, 16, 64, 1e9)


def held_out_hits(
    training: np.ndarray, test: np.ndarray, alpha: float
) -> tuple[Estimate, Estimate, Estimate]:
    """The win share of the predicted seat, knowing the deal and not knowing it, and the difference.

    Both arrays are win shares by [replica, deal, seat]. Predictions use `training` and are scored on `test`.
    """
    outcomes = test.mean(axis=0)
    deals = len(outcomes)
    # Where the deal says little, a few replicas mislead. The last two of them choose how far to trust it.
    prior_weight = max(
        PRIOR_WEIGHTS,
        key=lambda prior_weight: _hits(training[:-2], training[-2:].mean(axis=0), prior_weight).mean(),
    )
    informed = _hits(training, outcomes, prior_weight)
    blind = outcomes[:, training.mean(axis=(0, 1)).argmax()]
    gain = informed - blind
    informed_share, blind_share = (share(hits.mean(), deals, hits.var(ddof=1)) for hits in (informed, blind))
    return informed_share, blind_share, bounded_mean(gain.mean(), gain.var(ddof=1), deals, 1.0, alpha)


def _hits(training: np.ndarray, outcomes: np.ndarray, prior_weight: float) -> np.ndarray:
    predicted = (training.sum(axis=0) + prior_weight * training.mean(axis=(0, 1))).argmax(axis=1)
    return outcomes[np.arange(len(outcomes)), predicted]
