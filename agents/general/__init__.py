"""Agents that play any game."""

from sim.kit import Agent

RANDOM = Agent(name="random", about="Chooses uniformly among the legal actions.", choose=None)
