"""Plays a study's runs, sizing each to its share of the time that is left."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sim.engine.variant import Variant
from sim.experiments.aims import Aims, Target
from sim.experiments.budget import FEWEST_GAMES
from sim.experiments.experiment import Experiment
from sim.experiments.purpose import Purpose
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.model.scoring import Scoring
from sim.runs.compute import Compute
from sim.runs.progress import Progress
from sim.runs.runner import all_games, resume_run, start_run
from sim.runs.stored import StoredRun
from sim.studies.balance.line_ups import LineUps
from sim.studies.balance.pace import seconds_within
from sim.studies.continuing import begun_run, finish_run
from sim.studies.seeds import later_seed

Found = TypeVar("Found")

RUNS = "runs"
EXPLOIT, CONTROL = "exploit", "changes-control"
# These runs stand outside the order, so that they change no other run's games.
_FIXED_NUMBERS = {EXPLOIT: 1_000_000, CONTROL: 1_000_001}
# What the progress bar calls a run, by the start of its name.
_TOPICS = {
    "players": "who plays best",
    "seats": "the seats",
    "ladder": "skill",
    "set-up": "the set-up",
    "strategies": "simple strategies",
    "challenge": "simple strategies",
    "exploit": "the exploit",
    "changes": "rule changes",
    "ledger": "the assumptions",
}
# More would narrow no verdict, and only fill the disk.
MOST_GAMES = 1_000_000
MOST_ROWS_A_SECOND = 100_000
# Writing and reading a row, which a fast game's own time would leave out.
ROW_SECONDS = 4e-7
# A cost is timed so many times. A game that takes longer than the seconds below is timed only once.
TIMINGS = 3
LONG_TIMING = 0.05
# A run's games are timed here and again as it starts, on one core.
TIMED_GAMES = 2
# To play its fewest games, a step may take this part of all the time that is left, or else these seconds.
OVERDRAFT, SMALLEST_OVERDRAFT = 0.15, 0.5
# Reading a run takes time too, so that even the shortest budget needs these on top.
GRACE_SECONDS = 3.0
# No interval can be made from fewer.
FEWEST_DEALS = 2
# The win rates that count as neither too hard nor too easy, unless the designer says. Assumed: see
# docs/methods.md.
USUAL_TARGET = (0.2, 0.8)


def target_for(scoring: Scoring, given: Target | None) -> Target | None:
    """Nothing can be assumed of what a good score is."""
    return given or (None if scoring.is_for_points else USUAL_TARGET)


def to_two_figures(games: float) -> int:
    return int(float(f"{games:.2g}"))


def _in_whole_deals(games: int, variants: Sequence[Variant]) -> int:
    """Rounded up, since rotating roles play each deal several times."""
    games_a_deal = max(variant.games_a_deal for variant in variants)
    fewest = FEWEST_GAMES // 2 if games >= FEWEST_GAMES else FEWEST_DEALS
    return max(-(-games // games_a_deal), fewest) * games_a_deal


class OutOfTimeError(Exception):
    """Even the fewest games of a step would overrun the budget."""


class _StudyProgress(Progress):
    """Shows the study's step in place of each run's own stages."""

    def __init__(self, shown: Progress, doing: str) -> None:
        self._shown, self._doing = shown, doing

    def begin(self, doing: str, games: int | None = None) -> None:
        self._shown.begin(self._doing, games)

    def advance(self, games: int) -> None:
        self._shown.advance(games)


@dataclass
class Lab:
    setting: Setting
    line_ups: LineUps
    folder: Path
    seed: int
    margin: float
    compute: Compute
    seconds: float
    # Games a variant in every run, in place of the clock.
    games: int | None = None
    # For seats that play together. None where the designer has given none.
    target: Target | None = None
    trains: bool = False
    # The steps that there was no time for. They are stored, so that a resumed study skips the same ones.
    skipped: list[str] = field(default_factory=list)
    store_skipped: Callable[[], None] = lambda: None
    runs: dict[str, StoredRun] = field(default_factory=dict)
    experiments: dict[str, Experiment] = field(default_factory=dict)
    # Each learned player that has been retrained for other rules, by its file and those rules.
    adapted: dict[object, UserFile] = field(default_factory=dict)
    # Set once the usual games are in. Nothing that rests on who plays against whom can then be asked.
    has_undeclared_teams: bool = False
    _began: float = field(default_factory=time.monotonic)
    # The weights of all that is still to be played, and of the question in hand.
    _weight_left: float = 0.0
    _weight: float = 0.0
    _long_timings: dict[object, float] = field(default_factory=dict)

    @cached_property
    def base(self) -> Variant:
        """For its rules. Its players are those that the study began with."""
        return self.setting.variant()

    @property
    def has_rivals(self) -> bool:
        """Whether the study's own setting has sides that are known, and play against each other."""
        return not (self.base.scoring.is_together or self.has_undeclared_teams)

    @property
    def is_a_race_to_win(self) -> bool:
        return self.has_rivals and not self.base.scoring.is_for_points

    def aims_for(self, variants: Sequence[Variant]) -> Aims:
        together = [variant.scoring for variant in variants if variant.scoring.is_together]
        return Aims(self.margin, target_for(together[0], self.target) if together else None)

    def share_time(self, weights: Iterable[float]) -> None:
        self._weight_left = sum(weights)

    @contextmanager
    def spending(self, weight: float) -> Iterator[None]:
        """Time that a question saves or loses is spread over those after it."""
        self._weight, after = weight, self._weight_left - weight
        yield
        self._weight_left = after

    def if_time_allows(self, step: str, work: Callable[[], Found]) -> Found | None:
        if step not in self.skipped:
            try:
                return work()
            except OutOfTimeError:
                self.skipped.append(step)
                self.store_skipped()
        return None

    @property
    def is_overdue(self) -> bool:
        return not self.games and self._elapsed() > self.seconds + GRACE_SECONDS

    def require_time(self, variants: Sequence[Variant], games: float, portion: float = 1.0) -> None:
        """Raises OutOfTimeError unless so many games of each fit the budget."""
        if not self.games:
            most = self._overdraft(portion * self._weight) / (
                games / self.compute.backend.workers + TIMED_GAMES
            )
            if self.cost(variants, most) > most:
                raise OutOfTimeError

    def play(
        self,
        name: str,
        variants: Sequence[Variant],
        portion: float = 1.0,
        purpose: Purpose | None = None,
        keeps_events: bool = False,
        is_needed: bool = False,
    ) -> StoredRun:
        """`portion` is the part of the question's time that this run may take.

        Where that is too short, a run that the whole study needs gets fewer games than any other may have.
        """
        begun = begun_run(self.folder / RUNS / name)
        if self.trains and begun and [own.name for own in begun.variants] != [own.name for own in variants]:
            # A second look has changed who is to meet.
            name += "-again"
            begun = begun_run(self.folder / RUNS / name)
        if name in self.runs:
            return self.runs[name]
        compute = self.compute_for(f"Studying {_topic_of(name)}")
        folder, weight = self.folder / RUNS / name, portion * self._weight
        if begun:
            games = begun.games
        else:
            games = _in_whole_deals(self.games or self._affordable(variants, weight, is_needed), variants)
        # Each run has its own seed, so that a case picked as the worst is retested on fresh deals.
        seed = begun.seed if begun and self.trains else later_seed(self.seed, self._number_of(name))
        purpose = (purpose or Purpose()).model_copy(update=self.aims_for(variants).stored())
        self.experiments[name] = experiment = Experiment(
            self.setting, tuple(variants), games, seed, purpose, events=None if keeps_events else 0
        )
        if begun:
            # The run has had its time, so those that follow get what they would have got.
            spent = self._elapsed() + self._seconds_for(weight)
            self.runs[name] = finish_run(folder, begun, experiment, compute)
            self._began = time.monotonic() - spent
        else:
            self.runs[name] = start_run(experiment, folder, compute)
        self._weight_left -= weight
        return self.runs[name]

    def _number_of(self, name: str) -> int:
        return _FIXED_NUMBERS.get(name, len(self.runs.keys() - _FIXED_NUMBERS.keys()))

    def compute_for(self, doing: str) -> Compute:
        progress = _StudyProgress(self.compute.progress, doing)
        progress.begin("")
        return Compute(self.compute.backend, self.compute.mode, progress)

    def extend(self, name: str, games: int) -> None:
        """Play a run on, to so many games a variant."""
        variants = self.experiments[name].variants
        compute = self.compute_for(f"Taking a second look at {_topic_of(name)}")
        games = _in_whole_deals(games, variants)
        self.runs[name] = resume_run(
            self.folder / RUNS / name, games, compute, lambda _: all_games, "none", variants
        )

    def take_seconds(self, portion: float) -> float:
        """A part of the question's time, for other work than a run."""
        seconds = self._seconds_for(portion * self._weight)
        self.forgo(portion)
        return seconds

    def forgo(self, portion: float) -> None:
        """Give up time that was kept for a run which is not needed."""
        self._weight_left -= portion * self._weight

    def cost(self, variants: Sequence[Variant], most: float = math.inf) -> float:
        """Seconds for one game of each. Once that is known to be above `most`, the rest are not timed."""
        total, timings = 0.0, dict(self._long_timings)
        for variant in variants:
            players = (*variant.line_up, *variant.team_line_up)
            if (line_up := tuple(sorted(player.label for player in players))) not in timings:
                timings[line_up] = self._time(variant, most - total)
                if LONG_TIMING < timings[line_up] < math.inf:
                    self._long_timings[line_up] = timings[line_up]
            if (total := total + timings[line_up] + ROW_SECONDS) > most:
                break
        return total

    def _time(self, variant: Variant, limit: float) -> float:
        """The least of a few timings, since other programs only add to one."""
        timings = [seconds_within(limit, variant, self.compute.mode)]
        while len(timings) < TIMINGS and min(timings) < LONG_TIMING:
            timings.append(seconds_within(limit, variant, self.compute.mode))
        return min(timings)

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _seconds_for(self, weight: float) -> float:
        left = max(self.seconds - self._elapsed(), 0.1 * self.seconds)
        return left * weight / max(self._weight_left, weight, 1e-9)

    def _overdraft(self, weight: float) -> float:
        """The most that a step may take, if its share is too little for its fewest games."""
        return max(
            self._seconds_for(weight), OVERDRAFT * (self.seconds - self._elapsed()), SMALLEST_OVERDRAFT
        )

    def _affordable(self, variants: Sequence[Variant], weight: float, is_needed: bool) -> int:
        workers, overdraft = self.compute.backend.workers, self._overdraft(weight)
        most = overdraft / (FEWEST_GAMES / workers + TIMED_GAMES)
        if (cost := self.cost(variants, math.inf if is_needed else most)) > most:
            if not is_needed:
                raise OutOfTimeError
            return int(max(overdraft / cost - TIMED_GAMES, 0) * workers)
        seconds = self._seconds_for(weight)
        games = min(seconds * workers / cost, MOST_GAMES, MOST_ROWS_A_SECOND * seconds * 4 / len(variants))
        return to_two_figures(max(games, FEWEST_GAMES))


def _topic_of(run: str) -> str:
    return next((topic for start, topic in _TOPICS.items() if run.startswith(start)), run)
