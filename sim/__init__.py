"""Evenhand: a balance lab for board games."""
