"""The built-in games, one package each, found through entry points like any other."""
