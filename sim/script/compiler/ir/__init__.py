"""The typed form of a script: its types and their layouts, its expressions, its steps and its functions."""
