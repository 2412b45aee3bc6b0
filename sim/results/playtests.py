"""The games that people have played, and what those show without any simulation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from sim.analysis.estimates import ALPHA, UNLIMITED, Estimate, mean_of_sample, share
from sim.errors import InputError
from sim.results.blocks import DealBlock
from sim.results.yardsticks import Yardstick
from sim.runs.manifest import VariantRecord
from sim.runs.playtests import Choice, choice_table, playtests_of
from sim.runs.stored import StoredRun

# Whoever takes longer over a choice has left the table, and only so much is counted.
BREAK_SECONDS = 300.0
PEOPLES_WINS, SEAT_WINS, PEOPLES_SCORE, LENGTH = "people_win", "seat_win", "people_score", "length"
# One of those, with its seat from 1 where it has one.
Measure = tuple[str, int | None]


@dataclass(frozen=True)
class PlayedGame:
    # Its variant's index and record, and the people's seats from 0.
    index: int
    record: VariantRecord
    people: list[int]
    row: dict[str, Any]
    choices: list[Choice]

    @property
    def number(self) -> int:
        return self.row["playtest"]

    @property
    def seed(self) -> int:
        return self.row["playtest_seed"]

    @property
    def deal(self) -> int:
        """Its number among the games of its seed."""
        return self.row["playtest_deal"]

    @property
    def actions(self) -> list[int]:
        return [choice.action for choice in self.choices]

    @property
    def is_marked(self) -> bool:
        """Such a game does not show how people play unaided."""
        return bool(
            self.row["playtest_undos"] or self.row["playtest_hints"] or self.row["playtest_open_cards"]
        )

    @property
    def seconds(self) -> list[float]:
        """For each of the people's choices."""
        return [min(own.seconds, BREAK_SECONDS) for own in self.choices if own.by_person]

    def name_of(self, seat: int) -> str:
        return self.row[f"playtest_name_{seat + 1}"] or self.record.agents[seat].label

    def replay_error(self) -> InputError:
        return InputError(f"Game {self.number} does not replay as stored: its rules must have changed since.")


def read_playtests(run: StoredRun) -> list[PlayedGame]:
    games = []
    for part in run.parts:
        ((index, game, _),) = part.segments
        people = [seat - 1 for seat in playtests_of(run.manifest).people[index]]
        choices = [Choice.model_validate(own) for own in choice_table(run, part).to_pylist()]
        games.append(PlayedGame(index, run.manifest.variants[index], people, run.row(index, game), choices))
    return games


def measures_of(block: DealBlock, lengths: np.ndarray, people: Sequence[int]) -> dict[Measure, np.ndarray]:
    """By game. In simulated games, `people` are the seats that stand in for them."""
    record, found = block.record, dict[Measure, np.ndarray]()
    if Yardstick.of(record).sides > 1:
        if len(people) < record.players:
            found[PEOPLES_WINS, None] = block.wins[list(people)].mean(axis=0)
        if len(people) > 1:
            found |= {(SEAT_WINS, seat): own for seat, own in enumerate(block.wins, 1)}
    elif record.scoring.score_range is None:
        found[PEOPLES_WINS, None] = block.wins[0]
    return found | {(PEOPLES_SCORE, None): block.scores[list(people)].mean(axis=0), (LENGTH, None): lengths}


def estimate_of(measure: Measure, values: np.ndarray, alpha: float = ALPHA) -> Estimate:
    if measure[0] in (PEOPLES_WINS, SEAT_WINS):
        return share(values.mean(), len(values), alpha=alpha)
    return mean_of_sample(values, (0, np.inf) if measure[0] == LENGTH else UNLIMITED, alpha, is_whole=True)


def peoples_values(games: Sequence[PlayedGame]) -> dict[tuple[int, Measure], np.ndarray]:
    """By the number of players and the measure, a value for each game that has one."""
    values = defaultdict[tuple[int, Measure], list[float]](list)
    for game in games:
        columns = {name: np.array([value]) for name, value in game.row.items()}
        if teams := game.record.scoring.teams:
            seats = range(1, game.record.players + 1)
            columns |= {f"team_{n}": np.array([teams.index(game.row[f"team_{n}"])]) for n in seats}
        block = DealBlock(game.record, np.zeros(1, int), columns)
        for measure, own in measures_of(block, columns["length"], game.people).items():
            values[game.record.players, measure].append(own[0])
    return {key: np.array(own, float) for key, own in sorted(values.items(), key=lambda item: item[0][0])}


@dataclass(frozen=True)
class Pace:
    games: int
    # With one game, their intervals say nothing.
    seconds_a_choice: Estimate
    # Of the people's choices alone; and for a game as it was played, had a person taken every seat.
    minutes: Estimate
    full_table_minutes: Estimate


def pace_of(games: Sequence[PlayedGame]) -> Pace | None:
    if not (timed := [game for game in games if game.seconds]):
        return None
    return Pace(
        len(timed),
        mean_of_sample([fmean(game.seconds) for game in timed]),
        mean_of_sample([sum(game.seconds) / 60 for game in timed]),
        mean_of_sample([fmean(game.seconds) * len(game.choices) / 60 for game in timed]),
    )
