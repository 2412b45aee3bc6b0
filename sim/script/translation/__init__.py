"""Translates a script's Python into kernel functions over one record. docs/architecture.md has the plan.

`program.py` drives it. `translator.py` walks one function, with the help of a module for each part of the
language, and gives the statements of `steps.py`. `pausing.py` cuts up the functions that must wait for a
decision, and `emission.py` turns the statements into Python again.

In the modules for the parts of the language, `t` is the translator of the function in hand, which they know
as a `Builder`.
"""
