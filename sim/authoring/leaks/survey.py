"""Plays many random games quickly, and keeps a few examples of each way that a move can go."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, zip_longest

import numpy as np

from sim.authoring.narrated import NOBODY
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator, unheard
from sim.engine.variant import Variant
from sim.kernel.forgiving import MISTAKES

SEED = 1
_EXAMPLES = 4
# A further example is kept for each of the first values that a variable takes, since a leak may be rare.
_VALUES_A_VARIABLE = 3
_MOST_EXAMPLES = 12

# The places where the script waits before a move and after it, and how much longer the game has become.
Route = tuple[frozenset[int], frozenset[int], int]


@dataclass(frozen=True)
class Move:
    """The set-up of a game, or else an action in the game that `before` holds."""

    game: int
    before: np.ndarray | None
    action: int
    route: Route
    # The seat that decides next.
    next_seat: int


def survey(variant: Variant, mode: Mode, decisions: int) -> list[Move]:
    """One example of each route comes first, the rarest route's before the others; then a second of each."""
    examples: defaultdict[Route, list[Move]] = defaultdict(list)
    values: defaultdict[tuple[Route, int], set[float]] = defaultdict(set)
    for move, numbers in _moves(variant, mode, decisions):
        known = examples[move.route]
        if len(known) == _MOST_EXAMPLES:
            continue
        is_new = len(known) < _EXAMPLES
        for depth, number in enumerate(numbers):
            seen = values[move.route, depth]
            if len(seen) < _VALUES_A_VARIABLE and number not in seen:
                seen.add(number)
                is_new = True
        if is_new:
            known.append(move)
    rounds = zip_longest(*sorted(examples.values(), key=len))
    return [move for moves in rounds for move in moves if move]


def _moves(variant: Variant, mode: Mode, decisions: int) -> Iterator[tuple[Move, list[float]]]:
    """Each move that leads to a decision, with the numbers that the script then holds."""
    walker = Simulator(variant.played_by(NOBODY), SEED, mode, unheard)
    walker.tracks_knowledge = True
    state, position = walker.state, walker.state.script
    # A mistake in the script ends the survey. The run itself will meet it, and explain it.
    with suppress(*MISTAKES):
        for game in count():
            before, points, length = None, frozenset[int](), 0
            for action in walker.follow(game):
                if (decisions := decisions - 1) < 0:
                    return
                if state.ending:
                    break
                waiting = frozenset(position.points[: position.point_count].tolist())
                route = (points, waiting, min(state.length - length, 3))
                numbers = position.numbers[: position.number_count].tolist()
                numbers += position.reals[: position.real_count].tolist()
                yield Move(game, before, action or 0, route, state.seat), numbers
                before, points, length = walker.saved(), waiting, state.length
