"""Translates our own functions, and those that a script becomes, straight from their syntax trees to LLVM.

They use a small part of Python: numbers, records, arrays, tuples, loops and calls. numba would spend most of
a compilation on working that out. It still compiles whatever a user wrote by hand, and any function of ours
that is handed something else. The two kinds of code call each other in numba's convention.

`values.py` has what an expression gives, and `writer.py` a function in the making. `numbers.py`, `arrays.py`
and `calls.py` write operations, `body.py` walks the tree, and `program.py` gathers one call's functions.
"""
