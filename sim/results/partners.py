"""Finds seats that always win together, in a game that has declared no teams."""

import numpy as np

# Among rivals, two seats may share a few wins by chance and not yet have won apart.
FEWEST_COMMON_WINS = 8


class Partnerships:
    def __init__(self, players: int) -> None:
        # By [seat, seat], the games that both won. Those in which all seats share the win say nothing.
        self._common, self._games = np.zeros((players, players)), 0

    def add(self, wins: np.ndarray) -> None:
        won = wins > 0
        is_telling = ~won.all(axis=0)
        telling = (won & is_telling).astype(np.float32)
        self._common += telling @ telling.T
        self._games += int(is_telling.sum())

    def found(self) -> list[list[int]]:
        """Groups of seats, counted from 1, that have won and lost together, and never apart."""
        own = self._common.diagonal()
        never_apart = (self._common == own) & (self._common == own[:, None])
        tried = (own >= FEWEST_COMMON_WINS) & (own < self._games)
        groups = {tuple(np.flatnonzero(seats).tolist()) for seats in never_apart[tried]}
        return [[seat + 1 for seat in group] for group in sorted(groups) if len(group) > 1]
