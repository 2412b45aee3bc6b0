"""Turns users' files and text into values."""
