"""The kernel functions that a translated script calls.

Most take `position`, the part of the state that holds the cards and the script's progress, and `facts`, the
part of the rules that holds the card list and the zones' declarations. `sim/script/records.py` lays both out.
A card is a number. The copies of one row of the card list have consecutive numbers, in the list's order.
"""
