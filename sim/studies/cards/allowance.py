"""What a step of a study may spend: seconds, or games where the study must repeat exactly."""

import time
from dataclasses import dataclass, field


@dataclass
class Allowance:
    size: float
    counts_games: bool
    whole: "Allowance | None" = None
    games: int = 0
    _began: float = field(default_factory=time.monotonic)

    @property
    def spent(self) -> float:
        return self.games if self.counts_games else time.monotonic() - self._began

    @property
    def left(self) -> float:
        return max(self.size - self.spent, 0.0)

    @property
    def used(self) -> float:
        """The share that is spent, from 0 to 1."""
        return min(self.spent / self.size, 1.0) if self.size > 0 else 1.0

    def part(self, share: float) -> "Allowance":
        """A share of what is left. What the part does not spend stays with the whole."""
        return self.part_of_size(share * self.left)

    def part_of_size(self, size: float) -> "Allowance":
        """The size is in seconds or games, and may be more than is left."""
        return Allowance(size, self.counts_games, self)

    def count(self, games: int) -> None:
        self.games += games
        if self.whole:
            self.whole.count(games)
