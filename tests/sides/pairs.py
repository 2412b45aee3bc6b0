"""Seats 1 and 3 against 2 and 4."""

from guesses import FOLLOWER, variation

__all__ = ["FOLLOWER", "GAME"]

GAME = variation(teams=["odd", "even"], adds_scores=True)
