"""Compiles a script's Python into kernel functions over one record. docs/architecture.md has the plan.

`program.py` drives the stages. `builder` reads the syntax tree and gives the typed form of `ir`, `passes`
check and rewrite that form, and `codegen` makes functions of it.
"""
