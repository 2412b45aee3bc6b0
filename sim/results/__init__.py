"""Turns stored runs into summaries."""
