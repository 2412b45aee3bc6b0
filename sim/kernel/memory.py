"""Whole-record operations and working space for kernels. `native.py` holds their compiled forms."""

from typing import Any

import numpy as np

from sim.kernel.interpreted import Array, bytes_of
from sim.model.game import State

# Far from any sensible value, so that reading before writing shows. As the bits of a float it is a NaN.
UNWRITTEN = -(2**40)


def scratch(size: int) -> Any:
    """An int64 array of constant size, not cleared, that lives until the calling function returns."""
    return np.full(size, UNWRITTEN).view(Array)


def scratch_reals(size: int) -> Any:
    """Like `scratch`, of float64."""
    return np.full(size, np.nan).view(Array)


def working_list(size: int) -> Any:
    """Like `scratch`, but never marked as unwritten, since a list reads only the items that it has."""
    return np.zeros(size, np.int64).view(Array)


def copy_state(target: State, source: State) -> None:
    """Overwrite `target` with as much of the start of `source` as it holds."""
    room = bytes_of(target)
    room[:] = bytes_of(source)[: len(room)]


def words_of(state: State) -> Any:
    """A record's memory as an int64 array."""
    return bytes_of(state).view(np.int64).view(Array)


def clear_state(state: State) -> None:
    bytes_of(state)[:] = 0


def call_agent(player: Any, state: State, rules: Any, rng: Any) -> int:
    return player.choose(state, rules, player.me, rng)


def begin_game(player: Any, game: int) -> None:
    """Clear an agent's memory. A player in training is also told which game its next decisions belong to."""
    if player.memory_bytes:
        bytes_of(player.me)[: player.memory_bytes] = 0
    if player.game_number_at:
        player.me.game_number = game
