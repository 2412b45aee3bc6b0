"""What the checks share: the game on trial, ways to play it with bounds checks on, and their verdicts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sim.core.engine import Mode
from sim.core.errors import InputError, PlayError
from sim.core.explain import describe_error, explain_failure
from sim.core.game import Game
from sim.core.interpreted import Record, bytes_of
from sim.core.parameters import Values
from sim.core.table import Table
from sim.core.variant import Names, Variant, make_variant

SEED = 1
# Games longer than this count as several, so that extreme rules cannot make a check take minutes.
_USUAL_LENGTH = 500


@dataclass(frozen=True)
class Finding:
    """One check's verdict. `detail` says what was tried, or what went wrong and how to cure it."""

    name: str
    passed: bool
    detail: str
    # Worth a look, though it may be meant. A warning has passed.
    warning: bool = False


class Fault(PlayError):
    """Raised by a check that fails."""


class Doubt(Exception):
    """Raised by a check that passes with a warning."""


@dataclass(frozen=True)
class Trial:
    game: Game
    rules: dict[str, Any]
    games: int
    folder: Path
    agent: str = "random"

    def attempt(self, name: str, check: Callable[["Trial"], str]) -> Finding:
        try:
            return Finding(name, True, check(self))
        except Doubt as doubt:
            return Finding(name, True, str(doubt), warning=True)
        except Exception as error:
            return Finding(name, False, describe_error(error))

    def variant(self, changes: Values | None = None, agents: Names = None, skills: Names = None) -> Variant:
        rules = {**self.rules, **(changes or {})}
        return make_variant(self.game, rules, agents=agents or self.agent, skills=skills, folder=self.folder)

    def player_counts(self) -> list[int]:
        """Those that the given rules and the agent allow. With neither, a game must play at all."""
        counts = range(self.game.players.low, self.game.players.high + 1)
        if "players" in self.rules:
            return [self.variant().players]
        is_plain = not self.rules and self.agent == "random"
        return [count for count in counts if is_plain or not self.refuses({"players": count})]

    def smallest_and_largest(self) -> list[Variant]:
        counts = self.player_counts()
        return [self.variant({"players": count}) for count in sorted({counts[0], counts[-1]})]

    def refuses(self, changes: Values | None = None) -> InputError | None:
        """Any other exception is a fault in a `prepare`, which a check will meet and explain."""
        try:
            self.variant(changes)
        except Exception as error:
            return error if isinstance(error, InputError) else None
        return None


@contextmanager
def checked_table(variant: Variant, seed: int = SEED) -> Iterator[Table]:
    """A table with bounds checks on, whose failures are traced to the user's line."""
    table = Table(variant, seed, Mode.CHECKED)
    try:
        yield table
    except (Fault, Doubt):
        raise
    except Exception as error:
        raise explain_failure(variant, seed, table.game_number, error) from None


def play(variant: Variant, games: int, first: int = 0, seed: int = SEED) -> np.ndarray:
    """The rows of up to `games` games, fewer if they are long."""
    with checked_table(variant, seed) as table:
        rows = table.play(first, 1)
        games = min(games, games * _USUAL_LENGTH // max(int(rows["length"][0]), 1))
        return np.concatenate([rows, table.play(first + 1, games - 1)]) if games > 1 else rows


def positions(table: Table, count: int) -> Iterator[int]:
    """Play from game 0 on, pausing before each of `count` decisions, or more to finish the first game.

    What the caller does to the state during a pause is undone.
    """
    table.begin(0)
    for number in range(max(count, 4 * _USUAL_LENGTH)):
        if table.state.ending != 0:
            table.begin(table.game_number + 1)
        if table.game_number > 0 and number >= count:
            return
        if table.state.ending == 0:
            with restored(table):
                yield number
            table.advance(table.decide())


@contextmanager
def restored(table: Table) -> Iterator[None]:
    saved = bytes_of(table.state).copy()
    yield
    bytes_of(table.state)[:] = saved


def copy_of(record: Record) -> np.ndarray:
    return bytes_of(record).copy().view(record._data.dtype)


def differences(one: np.ndarray, other: np.ndarray) -> str:
    """The names of the fields in which two arrays of records differ; empty when there are none."""
    return ", ".join(name for name in one.dtype.names or () if one[name].tobytes() != other[name].tobytes())


def moment(table: Table) -> str:
    players, length = table.variant.players, table.state.length
    return f"In game {table.game_number} (seed {SEED}, {players} players) at length {length}"
