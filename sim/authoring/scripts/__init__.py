"""The tools that exist only for scripts, and the only part of the lab that looks inside one.

They play games, so they cannot lie in `sim/script`, which is below the engine. Their entries take any game,
and find nothing to do in one that is written by hand.
"""
