"""Additions to numba's compiler, which make a user's function behave as in Python or stop with its line."""
