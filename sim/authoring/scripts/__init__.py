"""The tools that exist only for scripts, and the only part of the lab that looks inside one.

They play games, so they cannot lie in `sim/script`, which is below the engine. `refuse_leaks` and
`script_checks` take any game, and find nothing to do in one that is written by hand.
"""
