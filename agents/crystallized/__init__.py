"""Agents for Crystallized."""

from agents.crystallized.greedy import GREEDY
from agents.crystallized.planner import PLANNER

__all__ = ["GREEDY", "PLANNER"]
