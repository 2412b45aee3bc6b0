"""Agents that play any game."""

from agents.general.flat_mc import FLAT_MC
from agents.general.ismcts import ISMCTS
from sim.kit import Agent

__all__ = ["FLAT_MC", "ISMCTS", "RANDOM"]

RANDOM = Agent(name="random", about="Chooses uniformly among the legal actions.", choose=None)
