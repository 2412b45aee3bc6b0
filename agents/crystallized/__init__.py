"""Agents for Crystallized."""

from agents.crystallized.greedy import GREEDY

__all__ = ["GREEDY"]
