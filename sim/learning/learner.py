"""Improves one set of weights, a batch of games at a time. docs/learning.md gives the method."""

import json, os
import math
from dataclasses import replace
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sim.engine.engine import Mode, general_kernel
from sim.engine.learned import places_of
from sim.engine.variant import Player, Variant
from sim.kernel.layers import SCORE, VALUE, OWN_ROWS
from sim.kernel.vectors import WIDTH, zero_rows
from sim.learning import gradients
from sim.learning.lanes import LEARNER, Lane, is_learner
from sim.learning.rewards import Scale
from sim.loading.networks import Network, settings_of, tables_for
from sim.loading.player_files import Advice, Foresight, PlayerFile, Training
from sim.loading.players import advised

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
K = dict(ahead=0, batch=BATCH_DECISIONS, r0=8e-3, r1=1e-4, j0=2e-3, j1=5e-5, t0=0.05, t1=0.01, e0=0.07, e1=0.04, trace=0.75, pg=1, lead=0.5, lead1=0.0, avg=0.65, gap=100, first=0.08, jfirst=0.03, adv="", advw=3.0, pts=1)
K |= json.loads(os.environ.get("K", "{}"))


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
        self._is_new, looks_ahead = start is None, bool(K["ahead"])
        self.advice = Advice(agent=K["adv"], weight=K["advw"]) if K["adv"] else None
        self.foresight = Foresight(value_weight=0, points_weight=0, gap=K["gap"]) if looks_ahead else None
        self.weights = self.network.weights_from(start, looks_ahead) if start else zero_rows(1 + looks_ahead, self.network.rows)
        self._is_trained = self.weights.any(axis=2).ravel()
        self._draw_first_weights(seed, start)
        rows = len(self._is_trained)
        self._squares = np.zeros(rows)
        self._slopes = zero_rows(lanes, rows)
        if K.get("off"):
            import re
            for place, (first, a, b) in zip(self.network.places, self.network.table):
                if place.name and re.search(K["off"], place.name) and not place.starts_at_zero:
                    self.weights[-1, first : first + a + b + 1] = 0
                    self._squares[looks_ahead * self.network.rows :][first : first + a + b + 1] = 1e200
        self._used = np.zeros((lanes, rows), np.uint8)
        self._settings = settings_of(self.advice, self.foresight)
        self._lanes = [Lane(variants, self._player_in, self.weights, seed, mode) for _ in range(lanes)]
        for lane in self._lanes:
            lane.lesson[["judge_row", "second_layer"]] = looks_ahead * self.network.rows, self.network.rows - WIDTH - 1
        self._span = 1.0
        self._scales = [Scale() for _ in range(lanes)]
        self._variant_count, self._batches, self._spread_of_advantages = len(variants), 0, 1.0
        self._seats, self._decisions_a_seat = max(sum(map(is_learner, variants[0].line_up)), 1), 1.0
        self._summed, self._counts = zero_rows(rows), np.zeros(rows, np.float32)
        # For each lane, in the next batch.
        self._games_a_lane = 1.0
        self._step_settings = np.zeros(1, gradients.STEP)
        self._step_settings[["memory", "floor", "judge_row"]] = MEMORY, 1e-7, self.network.rows
        self._improve = general_kernel(gradients.improve, gradients.IMPROVE_ARRAYS, 1)

    def _player_in(self, variant: Variant) -> Player:
        tables = tables_for(variant.game, variant.values, self.network, self.weights, self._settings)
        return advised(replace(LEARNER, tables=tables | {"sharpness": 1}), variant.game, self.advice, variant.values)

    def _draw_first_weights(self, seed: int, start: PlayerFile | None) -> None:
        """Steps begin at 0, so that a value which was seldom met is judged by the trend alone."""
        rng = np.random.default_rng(seed)
        firsts = self.network.table[[not place.starts_at_zero for place in self.network.places], 0]
        if start is None:
            self.weights[0, firsts] = rng.normal(0, K["first"], (len(firsts), WIDTH))
            self.weights[0, [SCORE, VALUE]] = rng.normal(0, 0.05, (2, WIDTH)) * K["pg"]
        if self.foresight and not (start and start.judge):
            self.weights[1, firsts] = rng.normal(0, K["jfirst"], (len(firsts), WIDTH))
            cards = self.network.table[[" / card " in (p.name or "") for p in self.network.places], 0]
            self.weights[1, cards] *= K.get("cfirst", 1)
            self.weights[1, -WIDTH:] = rng.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
            self.weights[1, [SCORE, VALUE]] = rng.normal(0, K.get("ofirst", 0.02), (2, WIDTH))

    def step(self, done: float, most_games: int, spread: Spread) -> None:
        """Play a batch and learn from it. `done` is how far training has come, from 0 to 1."""
        lanes = len(self._lanes)
        averages = done >= K["avg"] and self._batches % _AVERAGING_GAP == 0
        # A player that has been trained before skips the bold first half.
        done = done if self._is_new else (1 + done) / 2
        total = max(1, min(round(self._games_a_lane) * lanes, most_games))
        counts = [len(range(lane, total, lanes)) for lane in range(min(lanes, total))]
        first, last = K["e0"], K["e1"]
        last /= math.sqrt(max(self._decisions_a_seat, 1.0))
        settings = {
            "trace": K["trace"],
            "advantage_weight": K["pg"] / self._spread_of_advantages,
            "value_weight": VALUE_WEIGHT / self._spread_of_advantages,
            "entropy_weight": first * (last / first) ** done,
        }
        lead_weight = max(K["lead1"], K["lead"] * max(0.0, 1 - done / LEAD_LASTS) if self._is_new else 0.0)
        if self.foresight:
            self.foresight.value_weight = 1 / (K["t0"] * (K["t1"] / K["t0"]) ** done)
            self.foresight.points_weight = K["pts"] / self._scales[0].spreads[0]
            self._settings[:] = settings_of(self.advice, self.foresight)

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
            trained = np.flatnonzero(self._is_trained)
            self._summed[trained] += self.weights.reshape(-1, WIDTH)[trained]
            self._counts[trained] += 1

    def _take_step(self, done: float, decisions: int) -> None:
        first, last = K["r0"], K["r1"]
        # Little is known of the gradient's size in the first steps.
        warmth = min(1.0, self._batches / 20)
        self._step_settings[["rate", "scale"]] = warmth * (first + (last - first) * done), 1 / decisions
        self._step_settings["judge_rate"] = warmth * (K["j0"] + (K["j1"] - K["j0"]) * done)
        self._step_settings[["judge_floor", "decay"]] = K.get("floor", 0) * math.sqrt(self._squares[-self.network.rows]), K.get("decay", 0)
        self._is_trained |= self._used.any(axis=0)
        arrays = self.weights, self._squares, self._slopes, self._used
        self._improve(self._step_settings, *(array.reshape(-1) for array in arrays), len(self._lanes))

    def _resize(self, played: float, decisions: int) -> None:
        """Only counts decide the size of a batch, and not time, so that a seed repeats."""
        room = 0.4 / max(lane.filled for lane in self._lanes)
        wanted = played * min(K["batch"] / max(decisions, 1), room)
        self._games_a_lane = min(max(1.0, min(0.7 * self._games_a_lane + 0.3 * wanted, 4 * played)), 5_000)

    def as_file(self, training: Training) -> PlayerFile:
        stored, size = [], self.network.rows
        for number, weights in enumerate(self.weights):
            rows = np.union1d(np.arange(OWN_ROWS), np.flatnonzero(self._is_trained[number * size :][:size]))
            own = number * size + rows
            stored.append(self.network.stored(rows, (self._summed[own] + weights[rows]) / (self._counts[own, None] + 1)))
        names = [place.name or "" for place in self.network.places]
        own = {"places": names, "advice": self.advice, "foresight": self.foresight and self.foresight.model_copy()}
        return PlayerFile(training.model_copy(update=own), *stored)
