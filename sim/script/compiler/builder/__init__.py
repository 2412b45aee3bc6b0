"""Reads a function's syntax tree, works out its types, and gives its steps.

`translator.py` walks one function, with the help of a module for each part of the language. Those know it as
a `Builder`. A kind of value, such as a dict, says what it can do by filling `registry.py`.
"""
