"""Trains a player by self-play."""
