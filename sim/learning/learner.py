"""Improves one player's weights, a batch of games at a time. docs/learning.md gives the method."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from sim.engine.engine import Mode, general_kernel
from sim.engine.learned import places_of
from sim.engine.variant import Player, Variant
from sim.kernel.inputs import CARD_MARK
from sim.kernel.layers import OWN_ROWS, SCORE, VALUE
from sim.kernel.vectors import WIDTH, zero_rows
from sim.learning import gradients
from sim.learning.lanes import LEARNER, Lane, is_learner
from sim.learning.recipes import Ends, Recipe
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
# With fewer decisions, a lane's part of a batch is not worth waking its thread for.
_FEWEST_DECISIONS_A_LANE = 160

# From here on the player is the mean of its weights, which evens out the noise of single steps.
AVERAGES_FROM = 0.65
VALUE_WEIGHT = 0.5
# The score's part in a beginner's reward, and how far into training it lasts.
LEAD_WEIGHT, LEAD_LASTS = 0.5, 0.6
# The standard deviations of the weights that a new policy and a new judge start with: of inputs, and outputs.
FIRST_WEIGHTS, FIRST_JUDGES_WEIGHTS = (0.08, 0.05), (0.03, 0.08)
# How much of a row's mean squared gradient outlasts a step.
MEMORY = 0.99
# Advice has no bonus where a seat has as few decisions as the first, and its whole bonus from the second on.
# A short game is learned without it, and there it would only spoil the mix of a player's bluffs.
ADVISED_DECISIONS = (4, 12)
# A plan may need every one of its steps, and a beginner who strays often would learn that it loses. So its
# advice has this much more weight at first, which fades until so far into training.
PLANS_EXTRA_WEIGHT, EXTRA_LASTS = 8.0, 0.4
# This share of a common row's usual gradient is added to that of each of the judge's rows. A rare input, such
# as one card, then takes smaller steps, and the judge learns less of the noise that came with it.
DAMPING = 0.15


class Learner:
    """`variants` have the LEARNER in some seats. The lanes take them in turn."""

    def __init__(
        self,
        variants: Sequence[Variant],
        recipe: Recipe,
        advice: Advice | None,
        start: PlayerFile | None,
        seed: int,
        lanes: int,
        mode: Mode,
        stall_cost: float = 0.0,
    ) -> None:
        self._stall_cost = stall_cost
        self.games, self.recipe, self._advice, self._is_new = 0, recipe, advice, start is None
        self._knows_script = start is None or start.training.knows_script
        self._foresight = Foresight(value_weight=0, points_weight=0) if recipe.looks_ahead else None
        self._network = network = Network(tuple(places_of(variants[0].game, variants[0].values)))
        # By [policy or judge, row, unit]. The other arrays count the judge's rows on from the policy's.
        self._weights = network.weights_from(start) if start else self._first_weights(seed)
        rows = len(self._weights) * network.rows
        self._is_trained = self._weights.any(axis=2).ravel() & (start is not None)
        self._squares = np.zeros(rows)
        self._slopes = zero_rows(lanes, rows)
        self._used = np.zeros((lanes, rows), np.uint8)
        self._settings = settings_of(advice, self._foresight)
        self._lanes = [Lane(variants, self._player_in, self._weights, seed, mode) for _ in range(lanes)]
        for lane in self._lanes:
            lane.lesson[["judge_row", "second_layer"]] = rows - network.rows, network.rows - WIDTH - 1
        self._scales = [Scale() for _ in range(lanes)]
        self._variant_count, self._batches, self._spread_of_advantages = len(variants), 0, 1.0
        self._seats, self.decisions_a_seat = max(sum(map(is_learner, variants[0].line_up)), 1), 1.0
        self._summed, self._sums = zero_rows(rows), np.zeros(rows, np.float32)
        # For each lane, in the next batch.
        self._games_a_lane = 1.0
        self._step_settings = np.zeros(1, gradients.STEP)
        self._step_settings[["memory", "floor", "judge_row"]] = MEMORY, 1e-7, network.rows
        self._improve = general_kernel(gradients.improve, gradients.IMPROVE_ARRAYS, 1)

    def _player_in(self, variant: Variant) -> Player:
        tables = tables_for(variant.game, variant.values, self._network, self._weights, self._settings)
        player = replace(LEARNER, tables=tables | {"sharpness": 1, "knows_script": self._knows_script})
        return advised(player, variant.game, self._advice, variant.values)

    def _first_weights(self, seed: int) -> np.ndarray:
        """Steps begin at 0, so that a value which was seldom met is judged by the trend alone."""
        network, rng = self._network, np.random.default_rng(seed)
        weights = zero_rows(1 + self.recipe.looks_ahead, network.rows)
        is_drawn = np.array([not place.starts_at_zero for place in network.places])
        for own, (of_inputs, of_outputs) in zip(weights, (FIRST_WEIGHTS, FIRST_JUDGES_WEIGHTS), strict=False):
            firsts = network.table[is_drawn, 0]
            own[firsts] = rng.normal(0, of_inputs, (len(firsts), WIDTH))
            own[[SCORE, VALUE]] = rng.normal(0, of_outputs, (2, WIDTH))
            # The judge compares outcomes, so random weights for their cards would be so much noise.
            is_drawn &= [CARD_MARK not in (place.name or "") for place in network.places]
        weights[1:, -WIDTH:] = rng.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
        return weights

    def begin_again(self) -> None:
        """For a training that starts over with the weights as they are."""
        self._summed[self._sums > 0], self._sums[:] = 0, 0

    def step(self, done: float, most_games: int, spread: Spread) -> None:
        """Play a batch and learn from it. `done` is how far training has come, from 0 to 1."""
        lanes, recipe = len(self._lanes), self.recipe
        averages = done >= AVERAGES_FROM and self._batches % _AVERAGING_GAP == 0
        # A player that has been trained before skips the bold first half.
        done = done if self._is_new else (1 + done) / 2
        total = max(1, min(round(self._games_a_lane) * lanes, most_games))
        counts = [len(range(lane, total, lanes)) for lane in range(min(lanes, total))]
        first, last = recipe.entropy_weights
        settings = {
            "trace": recipe.trace,
            "advantage_weight": 1 / self._spread_of_advantages,
            "value_weight": VALUE_WEIGHT / self._spread_of_advantages,
            "entropy_weight": _by_factors((first, last / math.sqrt(max(self.decisions_a_seat, 1.0))), done),
        }
        lead_weight = max(LEAD_WEIGHT * (1 - done / LEAD_LASTS) * self._is_new, recipe.last_lead_weight)
        if self._foresight:
            points_weight = 1 / float(self._scales[0].spreads[0]) if self._batches else 0.0
            value_weight = 1 / _by_factors(recipe.temperatures, done)
            self._foresight = Foresight(value_weight=value_weight, points_weight=points_weight)
        if self._advice:
            trust = np.interp(self.decisions_a_seat, ADVISED_DECISIONS, (0, 1))
            extra = PLANS_EXTRA_WEIGHT * max(1 - done / EXTRA_LASTS, 0) if self._advice.plan else 0
            weight = float(trust * (recipe.advice_weight + extra))
            self._advice = self._advice.model_copy(update={"weight": weight})
        self._settings[:] = settings_of(self._advice, self._foresight)

        def work(number: int) -> int:
            lane, scale = self._lanes[number], self._scales[number]
            variant = (self._batches * lanes + number) % self._variant_count
            first_game = self.games % _GAME_NUMBERS + sum(counts[:number])
            found = lane.play(variant, first_game, counts[number], self._stall_cost)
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
        self.decisions_a_seat += max(1 / self._batches, 0.05) * (
            decisions / total / self._seats - self.decisions_a_seat
        )
        self._resize(total / lanes, decisions)
        if averages:
            trained = np.flatnonzero(self._is_trained)
            self._summed[trained] += self._weights.reshape(-1, WIDTH)[trained]
            self._sums[trained] += 1

    def _take_step(self, done: float, decisions: int) -> None:
        # Little is known of the gradient's size in the first steps.
        boldness = min(1.0, self._batches / 20)
        if not self._is_new:
            # A short training has small batches, whose noise would undo all that the player knows.
            boldness *= math.sqrt(min(1.0, decisions / self.recipe.batch_decisions))
        self._step_settings[["rate", "judge_rate", "judge_floor", "scale"]] = (
            boldness * _by_steps(self.recipe.rates, done),
            boldness * _by_steps(self.recipe.judge_rates, done),
            DAMPING * math.sqrt(self._squares[-self._network.rows]),
            1 / decisions,
        )
        self._is_trained |= self._used.any(axis=0)
        arrays = self._weights, self._squares, self._slopes, self._used
        self._improve(self._step_settings, *(array.reshape(-1) for array in arrays), len(self._lanes))

    def _resize(self, played: float, decisions: int) -> None:
        """Only counts decide the size of a batch, and not time, so that a seed repeats."""
        room = 0.4 / max(lane.filled for lane in self._lanes)
        size = max(self.recipe.batch_decisions, _FEWEST_DECISIONS_A_LANE * len(self._lanes))
        wanted = played * min(size / max(decisions, 1), room)
        self._games_a_lane = min(max(1.0, min(0.7 * self._games_a_lane + 0.3 * wanted, 4 * played)), 5_000)

    def as_file(self, training: Training) -> PlayerFile:
        stored, size = [], self._network.rows
        for first, weights in zip((0, size), self._weights, strict=False):
            rows = np.union1d(np.arange(OWN_ROWS), np.flatnonzero(self._is_trained[first : first + size]))
            means = (self._summed[first + rows] + weights[rows]) / (self._sums[first + rows, None] + 1)
            stored.append(self._network.stored(rows, means))
        own = {"advice": self._advice, "foresight": self._foresight, "knows_script": self._knows_script}
        names = [place.name or "" for place in self._network.places]
        return PlayerFile(
            training.model_copy(update=own | {"places": names, "payoff_scale": self._scales[0].of_payoffs}),
            *stored,
        )


def _by_steps(ends: Ends, done: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * done


def _by_factors(ends: Ends, done: float) -> float:
    return ends[0] * (ends[1] / ends[0]) ** done
