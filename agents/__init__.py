"""The built-in agents: general ones, and one module or package of heuristics a game."""
