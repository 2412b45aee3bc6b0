"""Translates a script's Python into kernel functions over one record. docs/architecture.md has the plan.

`program.py` drives it. `translator.py` walks one function, with the help of a module for each part of the
language, and gives the statements of `steps.py`. `emission.py` turns those into Python again.
"""
