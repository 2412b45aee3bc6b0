"""Short ways through numba for what games are made of: fields, indexes and sums of whole numbers.

numba's general ways give the same results, but take most of a compilation's time.
"""
