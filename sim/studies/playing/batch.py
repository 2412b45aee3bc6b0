"""The games that a step does not store. They are read on the worker that played them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.events import EVENT, EventLog, require_known_cards
from sim.engine.layout import layout_of
from sim.engine.outcomes import check_outcomes
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.results.blocks import DealBlock

MOST_EVENTS_A_GAME = 200_000


@dataclass(frozen=True)
class Played:
    """Consecutive games of one variant, from the first of a deal on."""

    variant: Variant
    first: int
    rows: np.ndarray
    events: np.ndarray

    @cached_property
    def block(self) -> DealBlock:
        return DealBlock.of_rows(self.variant, self.rows, self.first)

    @cached_property
    def payoffs(self) -> np.ndarray:
        """By [game, seat], in the game's unit, and better when higher."""
        return _payoffs(self.block)


@dataclass
class Batch:
    """Some deals of one seed, which any number of line-ups may play."""

    seed: int
    mode: Mode
    deals: range
    # All the games that have been played on them, and the most events that one line-up noted.
    games: int = 0
    most_events: int = 0

    def play(self, variant: Variant, noting: Iterable[int] = ()) -> Played:
        """`noting` has the kinds of event to keep."""
        simulator, first = Simulator(variant, self.seed, self.mode), self.deals.start * variant.games_a_deal
        rows = np.empty(len(self.deals) * variant.games_a_deal, layout_of(variant.game).row)
        with explaining(simulator):
            events = _play_into(rows, simulator, first, list(noting))
        check_outcomes(variant, rows, first)
        self.games, self.most_events = self.games + len(rows), max(self.most_events, len(events))
        return Played(variant, first, rows, events)

    def split(self, count: int) -> list["Batch"]:
        """Its deals in so many parts. Where they do not divide evenly, each has more in its turn."""
        ends = [len(self.deals) * place // count for place in range(count + 1)]
        parts = [Batch(self.seed, self.mode, self.deals[start:end]) for start, end in pairwise(ends)]
        turn = self.deals.start // len(self.deals) % count
        return parts[turn:] + parts[:turn]

    def take_in(self, part: "Batch") -> None:
        self.games, self.most_events = self.games + part.games, self.most_events + part.most_events

    def play_again(self, variant: Variant, games: np.ndarray) -> np.ndarray:
        """The payoffs of these games alone. Agents are told each one's place in the list as its number."""
        with explaining(simulator := Simulator(variant, self.seed, self.mode)):
            rows = simulator.play_listed(games)
        check_outcomes(variant, rows)
        self.games += len(rows)
        return _payoffs(DealBlock.of_rows(variant, rows, 0))


def _play_into(rows: np.ndarray, simulator: Simulator, first: int, kinds: list[int]) -> np.ndarray:
    """Returns the events."""
    if not kinds:
        simulator.play_into(rows, first)
        return np.empty(0, EVENT)
    variant, done, noted = simulator.variant, 0, []
    log = EventLog(variant.game, MOST_EVENTS_A_GAME, kinds)
    while done < len(rows):
        done += simulator.play_noting(rows[done:], first + done, log)
        noted.append(log.events.copy())
    events = np.concatenate(noted)
    require_known_cards(variant.game, variant.game.card_set(variant.values).cards, events)
    return events


def _payoffs(block: DealBlock) -> np.ndarray:
    return block.payoffs.T * block.record.scoring.unit.span
