"""Finds the best play that a study can afford, by a league of players. docs/league.md describes it."""
