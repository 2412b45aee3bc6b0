"""TEMPORARY."""

from sim.authoring.scripts.leaks.search import refuse_leaks

__all__ = ["refuse_leaks"]
