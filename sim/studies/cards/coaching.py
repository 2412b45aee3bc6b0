"""Trains a card study's players within an allowance, and makes them try the cards that they dislike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sim.engine.steering import Target, order_for, steered
from sim.engine.variant import Player
from sim.inputs.files import UserFile
from sim.runs.progress import Progress
from sim.script.runtime.steering import Steer
from sim.studies.cards.allowance import Allowance
from sim.studies.training.course import Course, teach_all, trainings_at_once
from sim.studies.training.crew import Crew

# The shares of its training games in which a seat is made to take no target, one and two.
TRIED_OUT = (0.4, 0.4, 0.2)
# Games take so many random orders in turn. It is a prime, so that they keep in step with no other cycle.
ORDERS = 4_099
SHORTEST_TRAINING, FEWEST_TRAINING_GAMES = 0.3, 200


def trying_out(targets: Sequence[Target], players: int, seed: int) -> Callable[[Player], Player]:
    """Makes one seat take some of the targets, in a share of the games that a player trains on.

    Left alone, it would never learn to use a card that it does not like, which would then seem too weak.
    """
    if not targets:
        return lambda player: player
    luck = np.random.default_rng(seed)

    def order() -> np.ndarray:
        count = int(luck.choice(len(TRIED_OUT), p=TRIED_OUT))
        wanted = [(Steer.TAKE_AT_ONCE, targets[place]) for place in luck.integers(len(targets), size=count)]
        return order_for(1 << int(luck.integers(players)), *wanted)

    return partial(steered, orders=np.array([order() for _ in range(ORDERS)]))


def training_games(allowance: Allowance, courses: int = 1) -> int | None:
    """The games for each course; None where the allowance is one of seconds."""
    return max(int(allowance.size / courses), FEWEST_TRAINING_GAMES) if allowance.counts_games else None


def train(courses: Sequence[Course], crew: Crew, allowance: Allowance) -> list[UserFile]:
    """Each course's player. The courses share the whole of the allowance."""
    turns = math.ceil(len(courses) / trainings_at_once(crew, len(courses)))
    seconds = max(allowance.size / turns, SHORTEST_TRAINING)
    sized = [replace(own, seconds=seconds, games=training_games(allowance, len(courses))) for own in courses]
    taught = list(teach_all(sized, replace(crew, progress=Progress())))
    allowance.count(sum(games for _, games in taught))
    return [file for file, _ in taught]
