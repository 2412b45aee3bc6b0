"""Improves one set of weights, a batch of games at a time. docs/learning.md gives the method."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sim.engine.engine import Mode, general_kernel
from sim.engine.learned import places_of
from sim.engine.variant import Variant
from sim.kernel.network import SCORE, VALUE
from sim.kernel.vectors import WIDTH, zero_rows
from sim.learning import gradients
from sim.learning.lanes import Lane, is_learner
from sim.learning.rewards import Scale
from sim.loading.networks import Network
from sim.loading.player_files import PlayerFile, Training

# Calls a function for each lane's number, perhaps on threads.
Spread = Callable[[Callable[[int], int], Iterable[int]], Iterable[int]]
# A tape counts games in 31 bits.
_GAME_NUMBERS = 2**30
# The weights of one batch in so many go into the mean.
_AVERAGING_GAP = 8

# One recipe for every game. A pair is the value when training starts, and when it ends.
BATCH_DECISIONS = 4096
RATES = (8e-3, 1e-4)
# The last is for a game of one decision a seat. A longer game divides it by the root of their number.
ENTROPY_WEIGHTS = (0.07, 0.04)
# From here on the player is the mean of its weights, which evens out the noise of single steps.
AVERAGES_FROM = 0.65
TRACE = 0.75
VALUE_WEIGHT = 0.5
# The score's part in a beginner's reward, and how far into training it lasts.
LEAD_WEIGHT, LEAD_LASTS = 0.5, 0.6
# The standard deviation of the weights that a new player starts with.
FIRST_WEIGHTS = 0.08
# How much of a row's mean squared gradient outlasts a step.
MEMORY = 0.99


class Learner:
    """`variants` have the LEARNER in some seats. The lanes take them in turn."""

    def __init__(
        self,
        variants: Sequence[Variant],
        start: PlayerFile | None,
        seed: int,
        lanes: int,
        mode: Mode,
    ) -> None:
        self.games = 0
        self.network = Network(tuple(places_of(variants[0].game, variants[0].values)))
        rows, self._is_new = self.network.rows, start is None
        self.weights = self.network.weights_from(start) if start else self._first_weights(seed)
        self._is_trained = self.weights.any(axis=1) & (start is not None)
        self._squares = np.zeros(rows)
        self._slopes = zero_rows(lanes, rows)
        self._used = np.zeros((lanes, rows), np.uint8)
        self._lanes = [Lane(variants, self.network, self.weights, seed, mode) for _ in range(lanes)]
        self._scales = [Scale() for _ in range(lanes)]
        self._variant_count, self._batches, self._spread_of_advantages = len(variants), 0, 1.0
        self._seats, self._decisions_a_seat = max(sum(map(is_learner, variants[0].line_up)), 1), 1.0
        self._summed, self._sums = np.zeros_like(self.weights), 0
        # For each lane, in the next batch.
        self._games_a_lane = 1.0
        self._step_settings = np.zeros(1, gradients.STEP)
        self._step_settings[["memory", "floor"]] = MEMORY, 1e-7
        self._improve = general_kernel(gradients.improve, gradients.IMPROVE_ARRAYS, 1)

    def _first_weights(self, seed: int) -> np.ndarray:
        """Steps begin at 0, so that a value which was seldom met is judged by the trend alone."""
        weights, rng = zero_rows(self.network.rows), np.random.default_rng(seed)
        firsts = self.network.table[:, 0]
        weights[firsts] = rng.normal(0, FIRST_WEIGHTS, (len(firsts), WIDTH))
        weights[[SCORE, VALUE]] = rng.normal(0, 0.05, (2, WIDTH))
        return weights

    def step(self, done: float, most_games: int, spread: Spread) -> None:
        """Play a batch and learn from it. `done` is how far training has come, from 0 to 1."""
        lanes = len(self._lanes)
        averages = done >= AVERAGES_FROM and self._batches % _AVERAGING_GAP == 0
        # A player that has been trained before skips the bold first half.
        done = done if self._is_new else (1 + done) / 2
        total = max(1, min(round(self._games_a_lane) * lanes, most_games))
        counts = [len(range(lane, total, lanes)) for lane in range(min(lanes, total))]
        first, last = ENTROPY_WEIGHTS
        last /= math.sqrt(max(self._decisions_a_seat, 1.0))
        settings = {
            "trace": TRACE,
            "advantage_weight": 1 / self._spread_of_advantages,
            "value_weight": VALUE_WEIGHT / self._spread_of_advantages,
            "entropy_weight": first * (last / first) ** done,
        }
        lead_weight = LEAD_WEIGHT * max(0.0, 1 - done / LEAD_LASTS) if self._is_new else 0.0

        def work(number: int) -> int:
            lane, scale = self._lanes[number], self._scales[number]
            variant = (self._batches * lanes + number) % self._variant_count
            found = lane.play(variant, self.games % _GAME_NUMBERS + sum(counts[:number]), counts[number])
            scale.follow(found)
            lane.lesson[list(settings)] = tuple(settings.values())
            return lane.learn(scale.rewards(found, lead_weight), self._slopes[number], self._used[number])

        decisions = sum(spread(work, range(len(counts))))
        self.games, self._batches = self.games + total, self._batches + 1
        if decisions:
            squares = sum(float(lane.lesson["squared_advantages"][0]) for lane in self._lanes[: len(counts)])
            spread_now = max(math.sqrt(squares / decisions), 0.02)
            self._spread_of_advantages += 0.1 * (spread_now - self._spread_of_advantages)
            self._take_step(done, decisions)
        self._decisions_a_seat += 0.05 * (decisions / total / self._seats - self._decisions_a_seat)
        self._resize(total / lanes, decisions)
        if averages:
            self._summed += self.weights
            self._sums += 1

    def _take_step(self, done: float, decisions: int) -> None:
        first, last = RATES
        # Little is known of the gradient's size in the first steps.
        warmth = min(1.0, self._batches / 20)
        self._step_settings[["rate", "scale"]] = warmth * (first + (last - first) * done), 1 / decisions
        self._is_trained |= self._used.any(axis=0)
        arrays = self.weights, self._squares, self._slopes, self._used
        self._improve(self._step_settings, *(array.reshape(-1) for array in arrays), len(self._lanes))

    def _resize(self, played: float, decisions: int) -> None:
        """Only counts decide the size of a batch, and not time, so that a seed repeats."""
        room = 0.4 / max(lane.filled for lane in self._lanes)
        wanted = played * min(BATCH_DECISIONS / max(decisions, 1), room)
        self._games_a_lane = min(max(1.0, min(0.7 * self._games_a_lane + 0.3 * wanted, 4 * played)), 5_000)

    def as_file(self, training: Training) -> PlayerFile:
        weights = (self._summed + self.weights) / np.float32(self._sums + 1)
        return self.network.as_file(weights, np.flatnonzero(self._is_trained), training)
