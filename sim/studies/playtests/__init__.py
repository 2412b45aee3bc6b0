"""Rates people's choices by simulated play: for a hint, and afterwards to fit a player to them."""
