"""Refuses a script that would let an agent gain from what its seat cannot know.

Resampling redraws hidden cards and counters. It cannot redraw what the script has worked out from them: its
variables, its place, and its count of decisions. So a leak is looked for before any game is played, and is
refused only with proof: two games that look alike to a seat, in which one of those differs.

`survey.py` finds the moves that are worth trying, `twins.py` plays two such games from each, and
`comparing.py` says what differs. `search.py` runs the three.
"""
