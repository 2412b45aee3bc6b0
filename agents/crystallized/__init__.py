"""Agents for Crystallized."""

from .greedy import GREEDY
from .planner import PLANNER

__all__ = ["GREEDY", "PLANNER"]
