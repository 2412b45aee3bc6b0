"""What a step of a study may spend: seconds, or games where the study must repeat exactly."""

import math
import time
from dataclasses import dataclass, field

# A step that is needed may end so late, to play its first few games.
GRACE_SECONDS = 5.0


@dataclass
class Allowance:
    size: float
    counts_games: bool
    whole: "Allowance | None" = None
    # Whether the study can say nothing without this step.
    is_needed: bool = False
    games: int = 0
    _began: float = field(init=False)
    # The best pace that the study's player has shown, with all threads at work.
    _games_a_second: float | None = None

    def __post_init__(self) -> None:
        self._began = time.monotonic()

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

    @property
    def of_the_study(self) -> "Allowance":
        return self.whole.of_the_study if self.whole else self

    @property
    def games_left(self) -> float:
        """Seconds hold any number of games, until the player has been timed."""
        if self.counts_games:
            return self.left
        pace = self.of_the_study._games_a_second
        return math.inf if pace is None else self.left * pace

    def affords(self, games: int) -> bool:
        """A step may exceed its own part to play its fewest games, but not the study's allowance."""
        study = self.of_the_study
        has_grace = self.is_needed and not self.counts_games
        return study.games_left + has_grace * GRACE_SECONDS * (study._games_a_second or 0) >= games

    def part(self, share: float, is_needed: bool = False) -> "Allowance":
        """A share of what is left. What the part does not spend stays with the whole."""
        return Allowance(share * self.left, self.counts_games, self, is_needed)

    def part_of_size(self, size: float) -> "Allowance":
        """The size is in seconds or games. It is cut to what the study has left."""
        return Allowance(min(size, self.of_the_study.left), self.counts_games, self)

    def count(self, games: int) -> None:
        self.games += games
        if self.whole:
            self.whole.count(games)

    def note_pace(self, games_a_second: float) -> None:
        study = self.of_the_study
        study._games_a_second = max(study._games_a_second or 0.0, games_a_second)
