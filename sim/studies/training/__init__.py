"""Trains a player, and measures what it has learned."""
