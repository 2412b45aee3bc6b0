"""The code that is compiled into every game."""
