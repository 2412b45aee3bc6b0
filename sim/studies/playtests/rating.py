"""Rates the options of one decision by rollouts.

Each rollout begins from a guess of the seat to move, so a rating rests only on what that seat could know.
The options are tried in the same guesses and with the same luck, which cancels much of that between them.
"""

import math
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate, bounded_mean_of_sample, share_of_sample
from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.outcomes import leads
from sim.engine.simulator import Simulator
from sim.engine.variant import Player, Variant
from sim.model.agent import NOISE
from sim.model.game import IMPOSSIBLE
from sim.results.blocks import DealBlock
from sim.studies.training.own_agents import is_a_search

# Among more options, the worse half is dropped from time to time.
FINALISTS = 6
# No interval can be made from fewer, and more would hardly change a rating that is shown in whole points.
FEWEST_GUESSES, MOST_GUESSES = 2, 4_000
# No luck is left if it changes nothing in so many tries. The players then make this share of random choices.
_PROBES, SLIPS = 8, 0.1


def _slipping(player: Player) -> Player:
    return replace(player, options=player.options | {NOISE.name: max(player.options[NOISE.name], SLIPS)})


class Rollouts:
    """The variant's players play them.

    Without luck, an agent plays much the same game each time, and the result of that one game would pass for
    certain. So in such a position it slips now and then. Random play and searches vary by themselves.
    """

    def __init__(self, variant: Variant, mode: Mode, seed: int) -> None:
        self._variant, self._luck = variant, np.random.default_rng(seed)
        self._may_slip = any(own.agent.choose and not is_a_search(own) for own in variant.line_up)
        slipping = replace(variant, line_up=tuple(map(_slipping, variant.line_up)))
        self._steady, self._slipping = Simulator(variant, seed, mode), Simulator(slipping, seed, mode)
        self._simulator = self._steady

    def go_to(self, saved: np.ndarray) -> None:
        self._simulator = self._slipping if self._may_slip and self._has_no_luck(saved) else self._steady
        self._simulator.restore(saved)

    def _has_no_luck(self, saved: np.ndarray) -> bool:
        with explaining(steady := self._steady):
            steady.restore(saved)
            choice = [steady.decide(0)]
            rows = (steady.play_out(choice, self._luck, np.random.default_rng(0))[0] for _ in range(_PROBES))
            first = next(rows)
            return all(own == first for own in rows)

    @property
    def have_slips(self) -> bool:
        return self._simulator is self._slipping

    def play(self, tried: Iterable[Sequence[int]], seconds: float) -> tuple[np.ndarray, np.ndarray]:
        """The payoffs of the seat to move, from 0 to 1, and its leads in score; both by [guess, action].

        `tried` has the actions of each guess. One that comes twice in a guess is played once. A guess that
        proves impossible counts as a tie between the actions.
        """
        with explaining(self._simulator):
            rows = np.stack(list(self._rows(tried, time.monotonic() + seconds)))
        block, seat = DealBlock.of_rows(self._variant, rows.reshape(-1), 0), self._simulator.state.seat
        own = [block.payoffs[seat].clip(0, 1), leads(self._variant.scoring, block.scores.T)[:, seat]]
        found, is_possible = np.reshape(own, (2, *rows.shape)), (rows["ending"] != IMPOSSIBLE).all(axis=1)
        typical = found[:, is_possible] if is_possible.any() else found
        found[:, ~is_possible] = typical.mean(axis=(1, 2), keepdims=True)
        return found[0], found[1]

    def _rows(self, tried: Iterable[Sequence[int]], deadline: float) -> Iterator[np.ndarray]:
        for count, actions in enumerate(tried, 1):
            places = {action: place for place, action in enumerate(dict.fromkeys(actions))}
            yield self._simulator.play_out(list(places), self._luck)[[places[own] for own in actions]]
            if count >= FEWEST_GUESSES and time.monotonic() > deadline:
                return

    def compare(self, actions: Sequence[int], seconds: float, most: int = MOST_GUESSES) -> np.ndarray:
        """The payoffs, with the same actions in each guess."""
        return self.play(repeat(actions, most), seconds)[0]


@dataclass(frozen=True)
class Rating:
    action: int
    # In the first so many of the guesses that all options share.
    payoffs: np.ndarray

    @property
    def estimate(self) -> Estimate:
        return share_of_sample(self.payoffs)

    def gain_over(self, other: "Rating", alpha: float = ALPHA) -> Estimate:
        count = min(len(self.payoffs), len(other.payoffs))
        return bounded_mean_of_sample(self.payoffs[:count] - other.payoffs[:count], alpha=alpha)


def rate_options(
    rollouts: Rollouts, actions: Sequence[int], seconds: float, kept: Collection[int] = ()
) -> list[Rating]:
    """The best first, and those that were dropped last. Those that are `kept` stay in to the end."""
    rounds, deadline = 1 + math.ceil(math.log2(max(len(actions) / FINALISTS, 1))), time.monotonic() + seconds
    left, dropped = [Rating(action, np.empty(0)) for action in actions], list[Rating]()
    for rounds_left in range(rounds, 0, -1):
        share = (deadline - time.monotonic()) / rounds_left
        found = rollouts.compare([own.action for own in left], share, MOST_GUESSES // rounds)
        left = [Rating(own.action, np.append(own.payoffs, found[:, n])) for n, own in enumerate(left)]
        left.sort(key=lambda own: -own.payoffs.mean())
        if rounds_left > 1:
            half = math.ceil(len(left) / 2)
            dropped[:0] = [own for own in left[half:] if own.action not in kept]
            left[half:] = [own for own in left[half:] if own.action in kept]
    return left + dropped
