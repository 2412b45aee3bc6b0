"""TEMPORARY."""

from sim.model.texts import code_of, text_of

__all__ = ["code_of", "text_of"]
