"""Plays many games quickly, and keeps a few examples of each way that a move can go."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count, zip_longest
from pathlib import Path

import numpy as np

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator, unheard
from sim.engine.variant import NOBODY, Player, Variant
from sim.errors import InputError
from sim.inputs.syntax import parse_spec
from sim.kernel.forgiving import MISTAKES
from sim.loading.players import choose_player
from sim.script.agents import ScriptAgent
from sim.script.game import Script

SEED = 1
# The game's own agent errs so often, so that it also meets the cards that it would never take.
_NOISE = 0.3
_USUAL_EXAMPLES = 8
# A further example is kept for each of the first values that a variable takes, since a leak may be rare.
_VALUES_A_VARIABLE = 3
_MOST_NOVEL, _ESSENTIAL_NOVEL = 24, 3

# The places where the script waits before a move and after it, and how much longer the game has become.
Route = tuple[frozenset[int], frozenset[int], int]


@dataclass(frozen=True)
class Move:
    """The set-up of a game, or else an action in the game that `before` holds."""

    game: int
    before: np.ndarray | None
    action: int
    route: Route
    # The seat that decides next, and the code of that decision's name.
    next_seat: int
    next_decision: int
    # Whether it is tried even when the usual effort has been spent.
    is_essential: bool = False
    # Whether a variable has a value after it that is new on its route.
    is_novel: bool = False


@dataclass
class _Examples:
    """The moves that are kept of one route."""

    usual: list[Move] = field(default_factory=list)
    # Those in which a variable has a value that it has not had before, for the same seat.
    novel: list[Move] = field(default_factory=list)
    values: defaultdict[tuple[int, int], set[float]] = field(default_factory=lambda: defaultdict(set))

    def consider(self, move: Move, numbers: list[float]) -> None:
        is_novel = False
        for depth, number in enumerate(numbers if len(self.novel) < _MOST_NOVEL else ()):
            seen = self.values[move.next_seat, depth]
            if len(seen) < _VALUES_A_VARIABLE and number not in seen:
                is_novel |= bool(seen)
                seen.add(number)
        if is_novel:
            # The later that a value first comes up, the rarer it is, and so it goes first.
            self.novel.insert(0, replace(move, is_novel=True))
        elif len(self.usual) < _USUAL_EXAMPLES:
            self.usual.append(move)


def survey(variant: Variant, mode: Mode, decisions: int) -> list[Move]:
    """The moves to try, those first that are likeliest to show a leak."""
    routes: defaultdict[Route, _Examples] = defaultdict(_Examples)
    walkers = _walkers(variant)
    walks = (_moves(variant.played_by(walker), mode, decisions // len(walkers)) for walker in walkers)
    for move, numbers in chain.from_iterable(walks):
        routes[move.route].consider(move, numbers)
    # Only a variable that varies can give something away, so such routes come first and are tried most.
    examples = sorted(routes.values(), key=lambda own: (not own.novel, len(own.usual)))
    # The script's place can give something away where one place leads to the same decision in several ways.
    ways = Counter((route[0], own.usual[0].next_decision) for route, own in routes.items())
    # So can any decision, where the length counts them.
    counts_decisions = isinstance(variant.game, Script) and variant.game.counts_decisions
    essential, further = [], []
    for own in examples:
        first = own.usual[0]
        is_rare = len(own.usual) < _USUAL_EXAMPLES
        count_of_usual = int(is_rare or counts_decisions or ways[first.route[0], first.next_decision] > 1)
        essential.append([*own.novel[:_ESSENTIAL_NOVEL], *own.usual[:count_of_usual]])
        further.append([*own.usual[count_of_usual:], *own.novel[_ESSENTIAL_NOVEL:]])
    return [*(replace(move, is_essential=True) for move in _in_turn(essential)), *_in_turn(further)]


def _in_turn(lists: list[list[Move]]) -> list[Move]:
    return [move for moves in zip_longest(*lists) for move in moves if move]


def _walkers(variant: Variant) -> list[Player]:
    """Random play tries every option, and the game's own agent gets to what only sensible play reaches."""
    with suppress(InputError):
        own = choose_player(variant.game, parse_spec(variant.game.default_agent), variant.values, Path())
        # Any other kind of agent may take very long to think.
        if all(isinstance(agent, ScriptAgent) or agent.choose is None for agent in own.agents):
            erring = replace(own, options={**own.options, "noise": _NOISE})
            return [NOBODY, erring] if own.agent.choose else [NOBODY]
    return [NOBODY]


def _moves(variant: Variant, mode: Mode, decisions: int) -> Iterator[tuple[Move, list[float]]]:
    """Each move that leads to a decision, with the numbers that the script then holds."""
    walker = Simulator(variant, SEED, mode, unheard)
    walker.tracks_knowledge = True
    state, position = walker.state, walker.state.script
    # Plain arrays are quicker to slice.
    stacks = position.points, position.numbers, position.reals, position.packed
    points_held, wholes, reals, packed = map(np.asarray, stacks)
    # A mistake in the script ends the survey. The run itself will meet it, and explain it.
    with suppress(*MISTAKES):
        for game in count():
            before, points, length = None, frozenset[int](), 0
            for action in walker.follow(game):
                if (decisions := decisions - 1) < 0:
                    return
                if state.ending:
                    break
                waiting = frozenset(points_held[: position.point_count].tolist())
                route = (points, waiting, min(state.length - length, 3))
                numbers = wholes[: position.number_count].tolist() + reals[: position.real_count].tolist()
                numbers += packed[: position.packed_count].tolist()
                yield Move(game, before, action or 0, route, state.seat, position.decision), numbers
                before, points, length = walker.saved(), waiting, state.length
