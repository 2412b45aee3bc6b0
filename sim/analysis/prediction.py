"""How well a deal alone predicts its winner."""

import numpy as np

from sim.analysis.estimates import Estimate, bounded_mean, share


def held_out_hits(
    training: np.ndarray, test: np.ndarray, alpha: float
) -> tuple[Estimate, Estimate, Estimate]:
    """The win share of the predicted seat, knowing the deal and not knowing it, and the difference.

    Both arrays are win shares by [replica, deal, seat]. Predictions use `training` and are scored on `test`.
    """
    overall, outcomes = training.mean(axis=(0, 1)), test.mean(axis=0)
    deals = len(outcomes)
    # The overall shares count as one more game, which settles ties in favour of the better seat.
    informed = outcomes[np.arange(deals), (training.sum(axis=0) + overall).argmax(axis=1)]
    blind = outcomes[:, overall.argmax()]
    gain = informed - blind
    informed_share, blind_share = (share(hits.mean(), deals, hits.var(ddof=1)) for hits in (informed, blind))
    return informed_share, blind_share, bounded_mean(gain.mean(), gain.var(ddof=1), deals, 1.0, alpha)
