"""The built-in agents: general ones, and one module or package of heuristics for each game.

This folder is installed as `evenhand_agents`, since `agents` is a name that other packages and users' own
files take. Its modules import each other by relative path, so that they work under either name.
"""
