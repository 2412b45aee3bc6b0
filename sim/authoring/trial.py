"""What the checks share: the game on trial, and ways to play it with bounds checks on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from sim.authoring.explain import explain_failure
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant
from sim.errors import InputError, PlayError
from sim.inputs.syntax import Names, Spec
from sim.kernel.interpreted import Record, bytes_of
from sim.loading.variants import make_variant
from sim.model.game import Game
from sim.model.parameters import Values

SEED = 1
# Games longer than this count as several, so that extreme rules cannot make a check take minutes.
_USUAL_LENGTH = 500


class CheckFailure(PlayError):
    """Raised by a check that fails."""


class CheckWarning(Exception):
    """Raised by a check that passes with a warning."""


@dataclass(frozen=True)
class Trial:
    game: Game
    rules: dict[str, Any]
    games: int
    folder: Path
    agent: Spec = field(default_factory=lambda: Spec("random"))

    def variant(self, changes: Values | None = None, agents: Names = None, skills: Names = None) -> Variant:
        rules = {**self.rules, **(changes or {})}
        return make_variant(self.game, rules, agents=agents or self.agent, skills=skills, folder=self.folder)

    def player_counts(self) -> list[int]:
        """The counts that the given rules and agent allow. With neither given, every count must work."""
        counts = range(self.game.players.low, self.game.players.high + 1)
        if "players" in self.rules:
            return [self.variant().players]
        is_plain = not self.rules and self.agent == Spec("random")
        return [count for count in counts if is_plain or not self.refuses({"players": count})]

    def fewest_and_most_players(self) -> list[int]:
        counts = self.player_counts()
        return sorted({counts[0], counts[-1]})

    def smallest_and_largest(self) -> list[Variant]:
        return [self.variant({"players": count}) for count in self.fewest_and_most_players()]

    def refuses(self, changes: Values | None = None) -> InputError | None:
        """The InputError with which the game refuses these rules, if it does.

        Any other exception is a fault in a `prepare`, which a check will meet and explain.
        """
        try:
            self.variant(changes)
        except Exception as error:
            return error if isinstance(error, InputError) else None
        return None


@contextmanager
def checked_simulator(variant: Variant, seed: int = SEED) -> Iterator[Simulator]:
    """A simulator with bounds checks on, whose failures are traced to the user's line."""
    simulator = Simulator(variant, seed, Mode.CHECKED)
    try:
        yield simulator
    except (CheckFailure, CheckWarning):
        raise
    except Exception as error:
        raise explain_failure(variant, seed, simulator.game_number, error) from None


def play(variant: Variant, games: int, first: int = 0, seed: int = SEED) -> np.ndarray:
    """The rows of up to `games` games, fewer if they are long."""
    with checked_simulator(variant, seed) as simulator:
        rows = simulator.play(first, 1)
        games = min(games, games * _USUAL_LENGTH // max(int(rows["length"][0]), 1))
        return np.concatenate([rows, simulator.play(first + 1, games - 1)]) if games > 1 else rows


def positions(simulator: Simulator, count: int) -> Iterator[int]:
    """Play from game 0 on, pausing before each of `count` decisions, or more to finish the first game.

    What the caller does to the state during a pause is undone.
    """
    simulator.begin(0)
    for number in range(max(count, 4 * _USUAL_LENGTH)):
        if simulator.state.ending != 0:
            simulator.begin(simulator.game_number + 1)
        if simulator.game_number > 0 and number >= count:
            return
        if simulator.state.ending == 0:
            with restored(simulator):
                yield number
            simulator.advance(simulator.decide())


@contextmanager
def restored(simulator: Simulator) -> Iterator[None]:
    saved = bytes_of(simulator.state).copy()
    yield
    bytes_of(simulator.state)[:] = saved


def copy_of(record: Record) -> np.ndarray:
    return bytes_of(record).copy().view(record._data.dtype)


def differing_fields(one: np.ndarray, other: np.ndarray) -> list[str]:
    return [name for name in one.dtype.names or () if one[name].tobytes() != other[name].tobytes()]


def differences(one: np.ndarray, other: np.ndarray) -> str:
    """The names of the fields in which two arrays of records differ; empty when there are none."""
    return ", ".join(differing_fields(one, other))


def moment(simulator: Simulator) -> str:
    players, length = simulator.variant.players, simulator.state.length
    return f"In game {simulator.game_number} (seed {SEED}, {players} players) at length {length}"
