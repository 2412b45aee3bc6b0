"""Searches for the fairest rules, or for an agent's strongest options."""
