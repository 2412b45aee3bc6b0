"""Judges a game's cards by experiment. docs/cards.md explains the results, and docs/methods.md why."""
