"""All must reach the bar together."""

from guesses import FOLLOWER, reaches_the_bar, variation

from sim.kit import Players

__all__ = ["FOLLOWER", "GAME"]

GAME = variation(
    players=Players(1, 3, default=2), cooperative=True, adds_scores=True, winners=reaches_the_bar
)
