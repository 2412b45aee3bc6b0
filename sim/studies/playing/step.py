"""One step of a study: it has its own seed and its part of the budget, and plays the games that fit.

Under a clock, games are played in rounds. The first takes a moment, and each later one is sized by what the
last one cost, so a wrong forecast costs little. `play` hands the games to the study as arrays. `run` makes a
run of them, which is stored if it is given a folder.
"""

import hashlib
import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.experiments.experiment import Experiment
from sim.runs.compute import Compute
from sim.runs.manifest import read_manifest
from sim.runs.progress import Progress
from sim.runs.runner import (
    all_games,
    end_run_at,
    hold_run,
    resume_run,
    start_run,
    write_experiment,
)
from sim.runs.stored import StoredRun
from sim.runs.timing import compile_variant
from sim.studies.playing.batch import Batch
from sim.studies.playing.budget import FEWEST_GAMES, Budget, OutOfTimeError
from sim.studies.playing.resuming import begun_run, require_same_plan

Found = TypeVar("Found")

ALL_DEALS = range(2**62)
# No interval can be made from fewer.
FEWEST_DEALS = 2
# Counted games are split alike on any number of workers, so that sums come out the same.
COUNTED_BATCHES = 4
MOST_DEALS_A_BATCH, MOST_EVENTS_A_BATCH = 50_000, 1_500_000
# The last of a budget is not worth the ever smaller rounds that it would take.
AS_GOOD_AS_SPENT = 0.99
# A round of a run costs files, so it must add this share to the games. Its first is so many seconds' worth.
LEAST_GAIN, FIRST_ROUND_SECONDS = 0.1, 0.02
# Reading a batch takes some hundredths of a second however small it is, so a short step cannot begin with
# one deal. Its first batches are forecast to take the less of these, since their work may replay each game
# many times.
FIRST_BATCH_SECONDS, FIRST_BATCH_SHARE = 0.004, 0.03


@dataclass(frozen=True)
class _Rounds:
    """A step has about `count` rounds, within these bounds. None is over `growth` times the last."""

    count: int
    growth: float
    seconds: tuple[float, float]
    games: tuple[float, float] = (2_000, 200_000)

    def growth_after(self, cost: float, budget: Budget) -> float:
        shortest, longest = self.games if budget.counts_games else self.seconds
        wanted = min(max(budget.size / self.count, shortest), longest, budget.left)
        return min(wanted / max(cost, 1e-6), self.growth)


# A study may look at its figures after each round of batches. It reads a run only at the end.
_ROUNDS_OF_BATCHES = _Rounds(count=16, growth=4, seconds=(0.2, 1.5))
_ROUNDS_OF_A_RUN = _Rounds(count=2, growth=30, seconds=(0.5, math.inf))


def seed_for(seed: int, name: str) -> int:
    """Hashed, since `seed + number` would share its games with the study of a neighbouring seed."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{name}".encode()).digest()[:8]) % 10**12


def to_two_figures(games: float) -> int:
    return int(float(f"{games:.2g}"))


@dataclass(frozen=True)
class Step:
    """A whole study is a step too. Its steps' seeds follow from their names, and so never from each other."""

    seed: int
    budget: Budget
    compute: Compute

    def step(self, name: str, share: float = 1.0, is_needed: bool = False) -> "Step":
        """It gets a share of what this step has left."""
        return self.step_with(name, self.budget.share(share, is_needed))

    def step_with(self, name: str, budget: Budget) -> "Step":
        return Step(seed_for(self.seed, name), budget, self.compute)

    def showing(self, doing: str) -> "Step":
        """The progress bar says this, in place of the stages of each run and training."""
        self.compute.progress.begin(doing)
        return replace(self, compute=replace(self.compute, progress=_Retitled(self.compute.progress, doing)))

    def compile(
        self, variants: Sequence[Variant], how: Callable[[Variant, Mode], None] = compile_variant
    ) -> None:
        """On every worker, while the clock stands still."""
        for variant in variants:
            key = how, self.compute.backend, variant.fitted_game, frozenset(variant.agents)
            if key not in self.compute.compiled:
                with self.budget.paused():
                    (call := partial(how, variant, self.compute.mode))()
                    self.compute.backend.run_in_other_processes(call)
                self.compute.compiled.add(key)

    def seconds_for(self, variants: Sequence[Variant], games: float, limit: float = math.inf) -> float:
        """The forecast for so many games of each. It is infinite where it is above `limit`."""
        self.compile(variants)
        # Games that are fewer than the workers do not go any quicker.
        in_turn = max(games / self.compute.worker_count, 1 / len(variants))
        return in_turn * self.compute.timings.total(variants, limit / in_turn)

    def affords(self, variants: Sequence[Variant], games: float) -> bool:
        """A step may exceed its own share to play its fewest games, but not the study's budget."""
        if self.budget.counts_games:
            return games * len(variants) <= self.budget.of_the_study.left
        return self.seconds_for(variants, games, self.budget.limit) < math.inf

    def games_left(self, variants: Sequence[Variant]) -> float:
        """About how many more of each fit."""
        if self.budget.counts_games:
            return self.budget.left / len(variants)
        count = self.compute.worker_count
        return self.budget.left * count / self.seconds_for(variants, count, self.budget.limit)

    @property
    def batches_a_round(self) -> int:
        return COUNTED_BATCHES if self.budget.counts_games else self.compute.worker_count

    def play(
        self,
        variants: Sequence[Variant],
        work: Callable[[Batch], Found],
        deals: range = ALL_DEALS,
        fewest_deals: int = 1,
    ) -> Iterator[list[Found]]:
        """Each round's findings in the order of the deals, for as long as a round fits. There may be none.

        `work` plays each of the variants on a batch's deals. They are one game's rules under any number of
        line-ups. On a cluster it runs elsewhere, so it must change nothing.
        """
        budget, batches = self.budget, self.batches_a_round
        size, games_a_deal = -(-fewest_deals // batches), variants[0].games_a_deal
        if not self.affords(variants, min(batches * size, len(deals)) * games_a_deal):
            return
        self.compile(variants)
        if not budget.counts_games:
            seconds = min(FIRST_BATCH_SECONDS, FIRST_BATCH_SHARE * budget.left)
            size = max(size, int(seconds / self.seconds_for(variants, batches * games_a_deal)))
        while size and deals:
            spent, own, deals = budget.spent, deals[: batches * size], deals[batches * size :]
            cut = [
                Batch(self.seed, self.compute.mode, own[at : at + size]) for at in range(0, len(own), size)
            ]
            try:
                with budget.enforced():
                    done = self.compute.map(partial(_work_on, work), cut)
            except OutOfTimeError:
                return
            budget.count(sum(batch.games for batch, _ in done))
            cost, most_events = budget.spent - spent, max(batch.most_events for batch, _ in done)
            yield [found for _, found in done]
            if budget.used >= AS_GOOD_AS_SPENT:
                return
            growth = min(
                _ROUNDS_OF_BATCHES.growth_after(cost, budget), MOST_EVENTS_A_BATCH / (most_events or 1)
            )
            # Counted work may play more than its variants, and must then keep to what is left by itself.
            least_cost = batches * len(variants) * games_a_deal if budget.counts_games else cost / size
            size = int(min(math.ceil(size * growth), MOST_DEALS_A_BATCH, budget.left / max(least_cost, 1e-9)))

    def gather(
        self,
        variants: Sequence[Variant],
        work: Callable[[Batch], Found],
        is_enough: Callable[[list[Found]], bool],
    ) -> list[Found]:
        """What `play` finds, until that is enough or the budget is spent."""
        gathered: list[Found] = []
        for found in self.play(variants, work):
            gathered += found
            if is_enough(gathered):
                break
        return gathered

    def run(self, experiment: Experiment, folder: Path | None = None) -> StoredRun:
        """Play the experiment's games, or under a clock as many of them as fit. It gets this step's seed.

        A run that the folder holds already keeps its own seed, and is finished if it was cut short.
        """
        if not (folder and (begun := begun_run(folder))):
            return self._play_run(replace(experiment, seed=self.seed), folder)
        require_same_plan(folder, begun, experiment := replace(experiment, seed=begun.seed))
        if begun.status != "complete":
            return self.extend(experiment, folder)
        self.budget.charge_for_stored(begun.games * len(begun.variants))
        with self.budget.paused():
            return resume_run(folder, None, self.compute, lambda _: all_games, "none", experiment.variants)

    def extend(self, experiment: Experiment, folder: Path) -> StoredRun:
        """Play a stored run on, towards the experiment's games."""
        return self._play_run(replace(experiment, seed=read_manifest(folder).seed), folder, is_begun=True)

    def _play_run(self, experiment: Experiment, folder: Path | None, is_begun: bool = False) -> StoredRun:
        variants, compute = experiment.variants, self.compute
        self.compile(variants)
        rule = _FillingTheBudget(self.budget, experiment)
        if not is_begun:
            experiment = replace(experiment, games=self._first_round(experiment))
        try:
            with self.budget.enforced():
                if folder is None:
                    return hold_run(experiment, compute, rule)
                if is_begun:
                    run = resume_run(folder, None, compute, lambda _: rule, "none", variants)
                else:
                    run = start_run(experiment, folder, compute, rule)
        except OutOfTimeError:
            if not (folder and rule.whole_games):
                if folder and not is_begun:
                    shutil.rmtree(folder, ignore_errors=True)
                raise
            run = end_run_at(folder, rule.whole_games)
        write_experiment(folder, experiment, run.manifest)
        return run

    def _first_round(self, experiment: Experiment) -> int:
        variants, budget = experiment.variants, self.budget
        if budget.counts_games:
            return experiment.games
        games_a_deal = max(variant.games_a_deal for variant in variants)
        fewest = FEWEST_DEALS * games_a_deal if budget.is_needed else in_whole_deals(FEWEST_GAMES, variants)
        if not self.affords(variants, fewest):
            raise OutOfTimeError
        games_a_second = fewest / self.seconds_for(variants, fewest)
        games = max(
            FIRST_ROUND_SECONDS * games_a_second, min(budget.allowance * games_a_second, FEWEST_GAMES)
        )
        return in_whole_deals(max(int(min(games, experiment.games)), fewest), variants)


def _work_on(work: Callable[[Batch], Found], batch: Batch) -> tuple[Batch, Found]:
    return batch, work(batch)


def in_whole_deals(games: int, variants: Sequence[Variant]) -> int:
    """Rounded up, since rotating roles play each deal several times."""
    games_a_deal = max(variant.games_a_deal for variant in variants)
    fewest = FEWEST_GAMES // 2 if games >= FEWEST_GAMES else FEWEST_DEALS
    return max(-(-games // games_a_deal), fewest) * games_a_deal


class _FillingTheBudget:
    """The stopping rule of a step's run. It raises the run's games after each round."""

    def __init__(self, budget: Budget, experiment: Experiment) -> None:
        self._budget, self._experiment, self._spent = budget, experiment, budget.spent
        # The games that every variant had when the last round ended. None before the run's first is known.
        self.whole_games: int | None = None

    def __call__(self, run: StoredRun) -> Sequence[int]:
        games, budget, variants = run.counts[0], self._budget, self._experiment.variants
        if games and not budget.counts_games:
            if self.whole_games is None:
                # What a stored run cost is not known, so its next round is as small as a first.
                more = max(LEAST_GAIN * games, FEWEST_GAMES) if budget.left else 0.0
            else:
                more = (games - self.whole_games) * _ROUNDS_OF_A_RUN.growth_after(
                    budget.spent - self._spent, budget
                )
            if more >= LEAST_GAIN * games and games < self._experiment.games:
                wanted = to_two_figures(min(games + more, self._experiment.games))
                run.manifest.games = max(games, in_whole_deals(wanted, variants))
        self.whole_games, self._spent = games, budget.spent
        return all_games(run)


class _Retitled(Progress):
    def __init__(self, shown: Progress, doing: str) -> None:
        self._shown, self._doing = shown, doing

    def begin(self, doing: str, games: int | None = None) -> None:
        self._shown.begin(self._doing, games)

    def advance(self, games: int) -> None:
        self._shown.advance(games)
