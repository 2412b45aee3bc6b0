"""Decides what to play next, from what has been played."""
