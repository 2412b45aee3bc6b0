"""Checks and rewritings of the typed form. `program.py` runs them in turn."""
