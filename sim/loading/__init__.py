"""Finds games and agents by name or by file, and builds variants of them."""
