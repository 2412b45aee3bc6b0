"""Searches for plans: short lists of rules that play well, and that a designer can read."""
