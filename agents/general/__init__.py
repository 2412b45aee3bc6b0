"""Agents that play any game."""

from sim.kit import Agent

from .flat_mc import FLAT_MC
from .ismcts import ISMCTS

__all__ = ["FLAT_MC", "ISMCTS", "RANDOM"]

RANDOM = Agent(name="random", about="Picks any legal move at random.", choose=None)
