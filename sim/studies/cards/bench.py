"""Plays a card study's games in memory, in batches that fit an allowance."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.events import EventLog, cards_of, require_known_cards
from sim.engine.layout import layout_of
from sim.engine.outcomes import check_outcomes, teams_of
from sim.engine.simulator import Simulator
from sim.engine.steering import steered
from sim.engine.variant import Variant
from sim.results.blocks import Block
from sim.script.game import Script
from sim.studies.cards.allowance import Allowance
from sim.studies.training.crew import Crew

MOST_EVENTS_A_GAME = 200_000
MOST_EVENTS_A_BATCH = 1_500_000
# A step has about so many rounds of batches, but a round is neither shorter nor longer than these.
ROUNDS = 16
ROUND_SECONDS, ROUND_GAMES = (0.2, 1.5), (2_000, 200_000)
MOST_DEALS_A_BATCH = 50_000
# The last of an allowance is not worth the ever smaller rounds that it would take.
AS_GOOD_AS_SPENT = 0.99
# Counted games are split alike on any number of threads, so that sums come out the same.
COUNTED_BATCHES = 4

Found = TypeVar("Found")


@dataclass(frozen=True)
class Played:
    """Consecutive games from the first of a deal on."""

    first: int
    rows: np.ndarray
    events: np.ndarray
    # By [game, seat], in the game's unit, and better when higher.
    payoffs: np.ndarray


@dataclass(frozen=True)
class Bench:
    """A variant and the seed of its deals. `under` and `replay` need the same player in every seat."""

    variant: Variant
    seed: int
    mode: Mode

    def play(self, deals: range, kinds: Iterable[int]) -> Played:
        """Play these deals, and note the events of these kinds."""
        variant, simulator = self.variant, Simulator(self.variant, self.seed, self.mode)
        first, log = (
            deals.start * variant.games_a_deal,
            EventLog(variant.game, MOST_EVENTS_A_GAME, kinds),
        )
        rows = np.empty(len(deals) * variant.games_a_deal, layout_of(variant.game).row)
        done, noted = 0, []
        while done < len(rows):
            with explaining(simulator):
                done += simulator.play_noting(rows[done:], first + done, log)
            noted.append(log.events.copy())
        check_outcomes(variant, rows, first)
        events = np.concatenate(noted)
        if not isinstance(variant.game, Script):
            require_known_cards(variant.game, cards_of(variant.game, variant.values), events)
        return Played(first, rows, events, self._payoffs(rows))

    def under(self, orders: np.ndarray) -> "Bench":
        return replace(self, variant=self.variant.played_by(steered(self.variant.line_up[0], orders)))

    def replay(self, games: np.ndarray, orders: np.ndarray) -> np.ndarray:
        """The payoffs of these games, each under its own order."""
        if not len(games):
            return np.zeros((0, self.variant.players))
        simulator = Simulator(self.under(orders).variant, self.seed, self.mode)
        with explaining(simulator):
            rows = simulator.play_listed(games)
        check_outcomes(self.variant, rows)
        return self._payoffs(rows)

    def side_payoffs(self, deals: range, side: int) -> np.ndarray:
        """One side's payoff in each game, for a variant whose sides have different players."""
        variant, played = self.variant, self.play(deals, ())
        is_its_seat = teams_of(variant, played.rows) == side
        return (played.payoffs * is_its_seat).sum(axis=1) / np.maximum(is_its_seat.sum(axis=1), 1)

    def _payoffs(self, rows: np.ndarray) -> np.ndarray:
        return Block.of_rows(self.variant, rows, 0).payoffs.T * self.variant.scoring.unit.span


@dataclass(frozen=True)
class Batch(Generic[Found]):
    found: Found
    # All the games that were played for it, and about the most events that it held in memory at once.
    games: int
    events: int


def batches_a_round(crew: Crew, allowance: Allowance) -> int:
    return COUNTED_BATCHES if allowance.counts_games else crew.reach


def in_batches(
    crew: Crew,
    allowance: Allowance,
    variant: Variant,
    work: Callable[[range], Batch[Found]],
    plays: int = 1,
    first: int = 0,
) -> Iterator[list[Found]]:
    """Rounds of batches on ever new deals from the `first` on, for as long as one fits the allowance.

    `work` plays each game of its deals so many times as `plays` says. The first round is the smallest
    possible, since it times the player.
    """
    batches, size = batches_a_round(crew, allowance), 1
    fewest_games = batches * plays * variant.games_a_deal
    if not allowance.affords(fewest_games):
        return
    while size:
        spent, starts = allowance.spent, range(first, first + batches * size, size)
        done = crew.spread_far(partial(_on_deals, work, size), starts, variant.game)
        allowance.count(games := sum(batch.games for batch in done))
        cost, first = max(allowance.spent - spent, 1e-6), starts.stop
        allowance.note_pace(games / cost)
        yield [batch.found for batch in done]
        if allowance.used >= AS_GOOD_AS_SPENT:
            return
        shortest, longest = ROUND_GAMES if allowance.counts_games else ROUND_SECONDS
        wanted = min(max(allowance.size / ROUNDS, shortest), longest, allowance.left)
        growth = min(wanted / cost, 4, MOST_EVENTS_A_BATCH / max(1, *(batch.events for batch in done)))
        size = int(min(math.ceil(size * growth), MOST_DEALS_A_BATCH, allowance.games_left / fewest_games))


def gather(
    crew: Crew,
    allowance: Allowance,
    variant: Variant,
    work: Callable[[range], Batch[Found]],
    is_enough: Callable[[list[Found]], bool],
) -> list[Found]:
    """What the batches find, until that is enough or the allowance is spent."""
    gathered: list[Found] = []
    for found in in_batches(crew, allowance, variant, work):
        gathered += found
        if is_enough(gathered):
            break
    return gathered


def _on_deals(work: Callable[[range], Batch[Found]], count: int, first: int) -> Batch[Found]:
    return work(range(first, first + count))
