"""One seat, dealt at random, against the rest."""

from guesses import FOLLOWER, team_of, variation

from sim.kit import Players

__all__ = ["FOLLOWER", "GAME"]

GAME = variation(players=Players(3, 4), teams=["loyal", "traitor"], team_of=team_of, adds_scores=True)
