"""A small game and agent as a user's files, for tests to plant edits and mistakes in."""

GAME = """\
from enum import IntEnum

import numpy as np

from sim.kit import *

BONUS = 0


class Ending(IntEnum):
    HOME = 1


def setup(state, rules, rng):
    for seat in range(rules.players):
        state.secret[seat] = below(rng, 3)


def legal_actions(state, rules, actions):
    actions[0] = 1
    actions[1] = 2
    return 2


def apply(state, rules, steps, rng):
    state.score[state.seat] += steps + state.secret[state.seat] + BONUS
    if state.score[state.seat] >= rules.goal:
        state.ending = Ending.HOME
    state.seat = (state.seat + 1) % rules.players


def resample(state, rules, seat, rng):
    for other in range(rules.players):
        if other != seat:
            state.secret[other] = below(rng, 3)


GAME = Game(
    name="race",
    players=Players(2, 3),
    parameters=[Whole("goal", 10, low=1, high=40)],
    state={"secret": (np.int8, 3), "spare": np.int8},
    setup=setup,
    legal_actions=legal_actions,
    max_actions=2,
    apply=apply,
    resample=resample,
    endings=Ending,
    max_length=200,
)
"""

AGENT = """\
import numpy as np

from sim.kit import *


def choose(state, rules, me, rng):
    return 2


AGENT = Agent(name="runner", choose=choose)
"""


def write(path, text, *edits):
    """Save `text` with each (old, new) edit made once, and return the path as a name for the registry."""
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new, 1)
    path.write_text(text, encoding="utf-8")
    return str(path)


def in_apply(code):
    """The edit that makes `code` the start of `apply`."""
    header = "def apply(state, rules, steps, rng):\n"
    return header, header + "".join(f"    {line}\n" for line in code.split("\n"))
