"""One thread's part in training: it plays games onto its own tape, and adds up their gradient."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sim.engine.engine import Mode, general_kernel
from sim.engine.learned import FILE, LEARNED
from sim.engine.outcomes import check_outcomes
from sim.engine.simulator import Simulator
from sim.engine.variant import Player, Variant
from sim.kernel.tape import DECISION_ENTRIES, TAPE_START
from sim.learning import gradients
from sim.learning.rewards import payoffs_and_leads
from sim.model.game import MAX_SEATS

# Memory is taken only as the tape is filled.
TAPE_ENTRIES = 12_000_000
# Holds the seats of the player in training, in a variant.
LEARNER = Player("learner", LEARNED, {FILE: "none", "temperature": 1.0, "noise": 0.0})


def is_learner(player: Player) -> bool:
    """Alone or under orders."""
    return player is LEARNER or any(map(is_learner, player.consulted.values()))


def with_learner(variant: Variant, player: Player) -> Variant:
    """The variant with this player in the LEARNER's seats."""

    def swapped(own: Player) -> Player:
        if own is LEARNER:
            return player
        return replace(own, consulted={name: swapped(other) for name, other in own.consulted.items()})

    return variant.with_each_player(swapped)


class Lane:
    def __init__(
        self,
        variants: Sequence[Variant],
        player_in: Callable[[Variant], Player],
        weights: np.ndarray,
        seed: int,
        mode: Mode,
    ) -> None:
        """`player_in` gives the player who plays a variant by these weights."""
        self.tape, self.fractions = np.zeros(TAPE_ENTRIES, np.int32), np.zeros(TAPE_ENTRIES, np.float32)
        self.lesson = np.zeros(1, gradients.LESSON)
        self._weights = weights.reshape(-1)
        self._starts = np.empty(TAPE_ENTRIES // DECISION_ENTRIES, np.int32)
        recording: dict[str, Any] = {"tape": self.tape, "tape_fractions": self.fractions, "is_recording": 1}
        self._simulators = []
        for variant in variants:
            player = player_in(variant)
            recorder = replace(player, tables={**player.tables, **recording})
            self._simulators.append(Simulator(with_learner(variant, recorder), seed, mode))
        self._learn = general_kernel(gradients.learn, gradients.LEARN_ARRAYS)

    @property
    def filled(self) -> float:
        return int(self.tape[0]) / TAPE_ENTRIES

    def play(self, variant: int, first: int, count: int, stall_cost: float) -> np.ndarray:
        """Returns the games' payoffs and leads."""
        simulator = self._simulators[variant]
        self.tape[:TAPE_START] = TAPE_START, TAPE_ENTRIES
        self.lesson["first_game"] = first
        rows = simulator.play(first, count)
        check_outcomes(simulator.variant, rows, first)
        return payoffs_and_leads(simulator.variant, rows, stall_cost)

    def learn(self, rewards: np.ndarray, slopes: np.ndarray, used: np.ndarray) -> int:
        """From the games that were played last. Returns the number of decisions."""
        padded = np.zeros((len(rewards), MAX_SEATS))
        padded[:, : rewards.shape[1]] = rewards
        tape = self.tape, self.fractions, padded.reshape(-1), self._starts
        return self._learn(self.lesson, self._weights, slopes.reshape(-1), used, *tape)
