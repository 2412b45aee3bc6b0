"""Helps a designer write a game: `new`, `check`, and the explanation of a mistake."""
