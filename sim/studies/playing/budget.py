"""What a study may spend: seconds, or games where it must repeat exactly on any machine."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sim.engine.faults import AbandonedError
from sim.engine.variant import Variant
from sim.engine.watchdog import abandoned_when
from sim.errors import InputError
from sim.experiments.experiment import MAX_GAMES
from sim.inputs.syntax import parse_count

FEWEST_GAMES = 20
QUICK_SECONDS = 42.0
DEFAULT_SECONDS = 300.0
MAX_SECONDS = 7 * 24 * 3600
# To play its fewest games, a step may take this share of all the time that is left, or else these seconds.
OVERDRAFT, SMALLEST_OVERDRAFT = 0.15, 0.5
# Play that has outlasted its forecast is cut off so long after the step's time is up.
GRACE_SECONDS = 3.0


class OutOfTimeError(Exception):
    """Not even the fewest games of a step fit the budget."""


class TooSlowError(InputError):
    """A study can say nothing, because a step that it needs was out of time. Resuming it would not help."""


def too_slow_for(variant: Variant) -> TooSlowError:
    return TooSlowError(
        f"The budget is too short for even a few games of {variant.game.name} with {variant.first_player}. "
        "Give a longer --budget, or a faster agent."
    )


class _Clock:
    """A study's own time, which leaves out compiling, and counts what was played before it was resumed."""

    def __init__(self) -> None:
        self.shift = 0.0
        self.stopped_at: float | None = None

    def now(self) -> float:
        return (time.monotonic() if self.stopped_at is None else self.stopped_at) + self.shift


class Budget:
    """A whole study's, or a part of one. What a part does not spend stays with the whole."""

    def __init__(
        self, size: float, counts_games: bool = False, whole: "Budget | None" = None, is_needed: bool = False
    ) -> None:
        """A step `is_needed` if the study can say nothing without it."""
        self.size, self.counts_games, self.is_needed, self._whole = size, counts_games, is_needed, whole
        self.of_the_study: Budget = whole.of_the_study if whole else self
        self.games = 0
        self._clock: _Clock = whole._clock if whole else _Clock()
        self._began, left = self._clock.now(), self.of_the_study.left if whole else size
        # The most seconds that the step should take, and the most that it will be given.
        self.allowance = max(size, OVERDRAFT * left, SMALLEST_OVERDRAFT)
        self.limit = max(self.allowance, left) if is_needed else self.allowance

    @classmethod
    def of(cls, seconds: float, games: float | None) -> "Budget":
        """Games where they are given, and otherwise seconds."""
        return cls(games, counts_games=True) if games else cls(seconds)

    @property
    def spent(self) -> float:
        return self.games if self.counts_games else self._clock.now() - self._began

    @property
    def left(self) -> float:
        return max(self.size - self.spent, 0.0)

    @property
    def used(self) -> float:
        """The share that is spent, from 0 to 1."""
        return min(self.spent / self.size, 1.0) if self.size > 0 else 1.0

    @property
    def is_overdue(self) -> bool:
        return not self.counts_games and self.spent > self.limit + GRACE_SECONDS

    def share(self, share: float, is_needed: bool = False) -> "Budget":
        """A share of what is left."""
        return Budget(share * self.left if share else 0.0, self.counts_games, self, is_needed)

    def part(self, size: float) -> "Budget":
        """The size is in seconds or games. It is cut to what the study has left."""
        return Budget(min(size, self.of_the_study.left), self.counts_games, self)

    def on_top(self, seconds: float) -> "Budget":
        """For a short step that gets its seconds even where the study has none left."""
        return Budget(seconds, whole=self)

    def count(self, games: int) -> None:
        self.games += games
        if self._whole:
            self._whole.count(games)

    def charge_for_stored(self, games: int) -> None:
        """For a step of a resumed study that is done already, so that later ones get what they got before."""
        if self.counts_games:
            self.count(games)
        else:
            self._clock.shift += self.left

    @contextmanager
    def paused(self) -> Iterator[None]:
        clock = self._clock
        clock.stopped_at = stopped_at = time.monotonic()
        try:
            yield
        finally:
            clock.shift, clock.stopped_at = clock.shift - (time.monotonic() - stopped_at), None

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Raises OutOfTimeError from any game that is still being played when the step is overdue."""
        try:
            with abandoned_when(lambda: self.is_overdue):
                yield
        except AbandonedError:
            if self.is_overdue:
                raise OutOfTimeError from None
            raise


def read_budget(budget: float | str | None, quick: bool) -> float:
    if budget is None:
        return QUICK_SECONDS if quick else DEFAULT_SECONDS
    if quick:
        raise InputError("Choose one of --quick and --budget.")
    match = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*(s|m|min|h)?\s*", str(budget))
    seconds = float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1) if match else 0
    if not 1 <= seconds <= MAX_SECONDS:
        raise InputError(f"budget must be a time from 1s to 168h, such as 90s, 10m or 2h; not {budget!r}.")
    return seconds


def read_games(
    games: object, budget: float | str | None, quick: bool, fewest: int = FEWEST_GAMES
) -> int | None:
    if games is not None and (quick or budget is not None):
        raise InputError("Choose one of --quick, --budget and --games.")
    return None if games is None else parse_count(games, "games", fewest, MAX_GAMES)
