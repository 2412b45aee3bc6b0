"""What a balance study's questions share: its setting, its players, its runs so far, and its steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.experiments.aims import Aims, TargetRange
from sim.experiments.experiment import Experiment
from sim.experiments.purpose import Purpose
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.loading.player_files import PlayerFile
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun
from sim.runs.upgrades import stored_run_name
from sim.studies.balance.line_ups import LineUps
from sim.studies.league.findings import League, Member, StudySize
from sim.studies.league.roster import Roster
from sim.studies.playing.budget import FEWEST_GAMES, OutOfTimeError
from sim.studies.playing.resuming import begun_run
from sim.studies.playing.step import Step, in_whole_deals
from sim.studies.training.coaching import FEWEST_TRAINING_GAMES, PLAYERS, train_and_keep
from sim.studies.training.course import Course

Found = TypeVar("Found")

RUNS = "runs"
# What the progress bar calls a run, by the start of its name.
_TOPICS = {
    "league": "the other best players",
    "seats": "the seats",
    "ladder": "skill",
    "set-up": "the set-up",
    "strategies": "simple strategies",
    "challenge": "simple strategies",
    "exploit": "the exploit",
    "unwanted": "unwanted tactics",
    "changes": "rule changes",
    "deterrents": "rule changes",
    "ledger": "the assumptions",
}
# More would narrow no verdict, and only fill the disk.
MOST_GAMES = 1_000_000
# For each second of a run's time. More would take too long to read afterwards.
MOST_ROWS_A_SECOND = 400_000
# Where a study counts its games, its league and each other training have so many times a variant's.
WHOLE_LEAGUE, FULL_TRAINING, RETRAINING = 90, 20, 5
MOST_COUNTED_GAMES = 100_000


@dataclass
class Lab:
    setting: Setting
    line_ups: LineUps
    folder: Path
    margin: float
    # The whole study. Where it counts its games, its budget has no end.
    study: Step
    # Games a variant in every run, in place of the clock.
    games: int | None = None
    # For seats that play together. None where the designer has given none.
    target: TargetRange | None = None
    can_train: bool = False
    # The time that the designer gave.
    seconds: float = 0.0
    # The steps that there was no time for. They are stored, so that a resumed study skips the same ones.
    skipped: list[str] = field(default_factory=list)
    store_skipped: Callable[[], None] = lambda: None
    runs: dict[str, StoredRun] = field(default_factory=dict)
    experiments: dict[str, Experiment] = field(default_factory=dict)
    # Each learned player that has been retrained for other rules, by its file and those rules.
    retrained: dict[object, UserFile] = field(default_factory=dict)
    # Set once the league is formed: what it found, how its players are seated, and who plays for its top.
    league: League | None = None
    roster: Roster | None = None
    champion: Member | None = None
    # Set once the usual games are in. Nothing that rests on who plays against whom can then be asked.
    has_undeclared_teams: bool = False
    # Whether the usual games stall too often, and whether able players show any problem that rules may mend.
    stalls_too_often: bool = False
    needs_advice: bool = False
    # The question or retest that is being worked on.
    in_hand: Step = field(init=False)

    def __post_init__(self) -> None:
        self.in_hand = self.study

    @cached_property
    def base(self) -> Variant:
        """For its rules. Its players are those that the study began with."""
        return self.setting.variant()

    @property
    def size(self) -> StudySize:
        return StudySize(self.seconds, self.games)

    @property
    def mode(self) -> Mode:
        return self.study.compute.mode

    @property
    def has_rivals(self) -> bool:
        """Whether the study's own setting has sides that are known, and play against each other."""
        return self.base.scoring.has_rivals and not self.has_undeclared_teams

    @property
    def is_a_race_to_win(self) -> bool:
        return self.base.scoring.minds_ties and not self.has_undeclared_teams

    def run_folder(self, name: str) -> Path:
        return self.folder / RUNS / stored_run_name(self.folder / RUNS, name)

    def aims_for(self, variants: Sequence[Variant]) -> Aims:
        together = [Yardstick.of(variant) for variant in variants if not variant.scoring.has_rivals]
        return Aims(self.margin, (self.target or together[0].assumed_target) if together else None)

    @contextmanager
    def working_on(self, name: str, share: float) -> Iterator[None]:
        """The step gets a share of the time that the one in hand has left."""
        outer, self.in_hand = self.in_hand, self.in_hand.step(name, share)
        try:
            yield
        finally:
            self.in_hand = outer

    def if_time_allows(self, name: str, work: Callable[[], Found]) -> Found | None:
        if name not in self.skipped:
            try:
                return work()
            except OutOfTimeError:
                self.skipped.append(name)
                self.store_skipped()
        return None

    def require_time(self, variants: Sequence[Variant], games: float) -> None:
        """Raises OutOfTimeError unless so many games of each fit the time of the step in hand."""
        if not self.in_hand.affords(variants, games):
            raise OutOfTimeError

    def watching(self) -> AbstractContextManager[None]:
        """For games that are followed a decision at a time. They are given up if the study is overdue."""
        return self.study.budget.share(0.0, is_needed=True).enforced()

    def play(
        self,
        name: str,
        variants: Sequence[Variant],
        share: float = 1.0,
        purpose: Purpose | None = None,
        keeps_events: bool = False,
        is_needed: bool = False,
        enough_games: int = MOST_GAMES,
    ) -> StoredRun:
        """The run gets a share of the time that the step in hand has left.

        Each run has its own seed, so that a case picked as the worst is retested on fresh deals.
        """
        begun = begun_run(self.run_folder(name))
        if begun and [own.name for own in begun.variants] != [own.name for own in variants]:
            # A second look has changed who is to meet.
            name += "-again"
        if name not in self.runs:
            step = self.in_hand.step(name, share, is_needed).showing(f"Studying {_topic_of(name)}")
            most_games = min(enough_games, MOST_ROWS_A_SECOND * step.budget.size / len(variants))
            games = in_whole_deals(self.games or max(int(most_games), FEWEST_GAMES), variants)
            purpose = (purpose or Purpose()).model_copy(update=self.aims_for(variants).stored())
            experiment = Experiment(
                self.setting, tuple(variants), games, step.seed, purpose, events=None if keeps_events else 0
            )
            self.runs[name] = step.run(experiment, self.run_folder(name))
            self.experiments[name] = experiment
        return self.runs[name]

    def extend(self, name: str, games: int, share: float) -> None:
        """Play a run on, towards so many games a variant."""
        step = self.in_hand.step(name, share).showing(f"Taking a second look at {_topic_of(name)}")
        self.runs[name] = step.extend(replace(self.experiments[name], games=games), self.run_folder(name))

    def seconds_a_game(self, variants: Sequence[Variant]) -> float:
        """For one more game of each, with all workers at it."""
        count = self.study.compute.worker_count
        return self.study.seconds_for(variants, count, self.study.budget.size) / count

    def train_response(self, name: str, rival: Variant, share: float, start: PlayerFile | None) -> Path:
        """`name` is the file's, in players/."""
        step = self.in_hand.step("training", share).showing("Looking for an exploit")
        course = Course([rival], name, step.seed, is_response=True, start=start)
        path = self.folder / PLAYERS / name
        train_and_keep(step, {path: course}, self.training_games(RETRAINING if start else FULL_TRAINING))
        return path

    def training_games(self, times: int) -> int | None:
        """None where the clock decides."""
        return self.games and min(max(self.games, FEWEST_TRAINING_GAMES), MOST_COUNTED_GAMES) * times


def _topic_of(run: str) -> str:
    return next((topic for start, topic in _TOPICS.items() if run.startswith(start)), run)
