"""The numpy records that hold a game's state, rules and rows, and an agent's own data."""

import mmap
import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from inspect import isfunction
from typing import Any

import numpy as np

from sim.errors import InputError
from sim.kernel import choices
from sim.kernel.events import NOTING_FIELDS
from sim.kernel.loop import player_sets
from sim.kernel.moves import action_room
from sim.kernel.streams import STREAM
from sim.kernel.vectors import BY_ADDRESS
from sim.model.agent import Agent, AgentOption
from sim.model.game import Game
from sim.model.parameters import Parameter
from sim.model.records import Column
from sim.model.scoring import MAX_ROLES

Fields = list[tuple[str, Any]]

_LARGE_RECORD_BYTES = 2**18
MAX_RECORD_BYTES = 500_000_000

# `choose` and `me` are the addresses of an agent's compiled function and of its record. For a player in
# training, `game_number_at` is that of a field in the record.
PLAYER = np.dtype(
    [
        *((name, np.int64) for name in ("choose", "me", "memory_bytes", "game_number_at")),
        *((name, np.bool_) for name in ("needs_knowledge", "is_asked_in_place")),
        ("noise", np.float64),
    ],
    align=True,
)


@dataclass(frozen=True)
class Layout:
    # A row is the start of a state, so that recording a game is one copy.
    row: np.dtype
    state: np.dtype
    rules: np.dtype
    # The state, and what else the loop needs to play one game: the players and the random streams.
    workspace: np.dtype


@cache
def layout_of(game: Game) -> Layout:
    seats = game.players.high
    recorded: Fields = [
        ("score", _scores_field(game)),
        ("length", np.int32),
        ("ending", np.int32),
        ("winners", np.int32),
        ("lead_changes", np.int32),
        ("halfway_leader", np.int32),
    ]
    if game.teams:
        recorded.append(("final_team", (np.int8, seats)))
    if game.roles:
        recorded.append(("role", (np.int8, seats)))
    recorded += [(column.name, _column_field(column, seats)) for column in game.columns]
    turn: Fields = [("seat", np.int64), ("decisions", np.int64)]
    barring_state, barring_rules = choices.added_fields(game)
    state = _record(
        [*recorded, *turn, *barring_state.items(), *game.state.items()], f"the state of {game.name}"
    )
    rules: Fields = [("players", np.int64), ("max_length", np.int64), ("max_decisions", np.int64)]
    rules += barring_rules.items()
    if game.adapter.notes_table is None:
        rules += NOTING_FIELDS.items()
    if game.played_for:
        rules += [("worst_score", np.float64), ("best_score", np.float64)]
    if game.roles:
        rules += [
            ("role_count", np.int64),
            ("rotates_roles", np.bool_),
            ("roles_in_play", (np.int8, MAX_ROLES)),
        ]
    rules += _parameter_fields(game.parameters, seats)
    if game.skills:
        rules.append(("skills", (_record(_parameter_fields(game.skills.traits, seats), "a skill"), seats)))
    seating = _seating_record(game)
    if game.adapter.asks_in_place:
        # For the games that a search imagines.
        rules.append(("_seating", seating))
    workspace: Fields = [
        ("state", state),
        ("seating", seating),
        ("chance", STREAM),
        ("spare", STREAM),
        ("follows_teams", np.bool_),
        ("notes_events", np.bool_),
        # With a schedule, the loop plays the games whose numbers it lists.
        ("has_schedule", np.bool_),
        ("schedule", BY_ADDRESS),
        *((name, np.int64) for name in ("deal_key", "play_key", "game", "seats_in_place")),
        *((name, np.int64) for name in ("pace", "last_action")),
    ]
    return Layout(
        row=_record(recorded, "a row"),
        state=state,
        rules=_record(
            [*rules, *game.tables.items(), *game.adapter.working_memory().items()],
            f"the rules of {game.name}",
        ),
        workspace=_record(workspace, "a workspace"),
    )


def _scores_field(game: Game) -> Any:
    return np.float64 if game.fractional_scores else np.int32, game.players.high


def _seating_record(game: Game) -> np.dtype:
    fields: Fields = [
        ("players", (PLAYER, game.players.high * player_sets(game))),
        ("streams", (STREAM, game.players.high)),
        # Who has led from which step on.
        ("leaders", BY_ADDRESS),
        *(
            (name, np.int64)
            for name in ("asked_in_place", "chance_key", "noted_length", "last_leader", "lead_entries")
        ),
        # A script says when it sets a score. Other games' scores are compared with those last noted.
        ("noted_scores", _scores_field(game)),
        ("has_scored", np.bool_),
        *((name, np.bool_) for name in ("is_all_random", "draws_at_once", "is_setting_up", "is_a_rollout")),
    ]
    return _record(fields, "a seating")


@cache
def agent_record(game: Game, agent: Agent) -> np.dtype:
    """Memory comes first, and ends where `actions` begins, so that it is cleared in one stroke."""
    state, agent = layout_of(game).state, game.adapter.kernel_agent(agent)
    fields: Fields = [*agent.memory.items(), ("actions", (np.int64, action_room(game)))]
    fields += _parameter_fields(agent.options, game.players.high)
    fields += [("trial", state), ("seen", state)]
    # A table that holds states is declared by a function of their type.
    fields += [(name, kind(state) if isfunction(kind) else kind) for name, kind in agent.tables.items()]
    return _record(fields, f"agent {agent.name}")


def blank_record(dtype: np.dtype) -> np.ndarray:
    """One record of zeros, which takes memory only where it is written to.

    A large record is mostly spare room. The allocator would clear all of that, and keep it once it is freed.
    """
    if dtype.itemsize < _LARGE_RECORD_BYTES:
        return np.zeros(1, dtype)
    return np.frombuffer(mmap.mmap(-1, dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def fill(record: np.ndarray, values: Mapping[str, Any]) -> None:
    """Write values into a record's fields. An array may be shorter than its field, on any axis."""
    for name, value in values.items():
        if name not in (record.dtype.names or ()):
            raise InputError(f"prepare() returned {name!r}, which is not declared in tables.")
        field = record[name]
        array = np.asarray(value, dtype=field.dtype if field.dtype.names else None)
        if array.ndim > field.ndim or any(map(operator.gt, array.shape, field.shape)):
            raise InputError(f"{name} has the shape {array.shape}, but is declared as {field.shape}.")
        may_not_fit = field.dtype.kind in "iu" and not np.can_cast(array.dtype, field.dtype)
        if may_not_fit and not np.array_equal(array.astype(field.dtype), array):
            raise InputError(f"{name} holds a value that its declared type, {field.dtype}, cannot.")
        corner: Any = (*map(slice, array.shape), ...)
        field[corner] = array


def encoded(parameters: Iterable[Parameter], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values of those parameters that kernels read directly."""
    return {
        parameter.name: parameter.encode(values[parameter.name])
        for parameter in parameters
        if parameter.field(1) is not None and not isinstance(parameter, AgentOption)
    }


def _parameter_fields(parameters: Iterable[Parameter], seats: int) -> Fields:
    fields = [(p.name, PLAYER if isinstance(p, AgentOption) else p.field(seats)) for p in parameters]
    return [(name, kind) for name, kind in fields if kind is not None]


def _column_field(column: Column, seats: int) -> Any:
    shape = [column.max_labels] if column.labels else []
    if column.per_seat:
        shape.append(seats)
    return (column.dtype, tuple(shape)) if shape else column.dtype


def _record(fields: Fields, owner: str) -> np.dtype:
    names = [name for name, _ in fields]
    types = []
    dtype: np.dtype
    for name, kind in fields:
        if names.count(name) > 1:
            raise InputError(f"The field {name!r} is already part of {owner}. Remove or rename yours.")
        try:
            dtype = np.dtype(kind, align=True)
        except (TypeError, ValueError):
            dtype = np.dtype(object)
        if dtype.base.kind not in "biufV" or not 0 < dtype.itemsize <= MAX_RECORD_BYTES:
            raise InputError(
                f"The field {name!r} of {owner} must be a number type, or an array of up to "
                f"{MAX_RECORD_BYTES:,} bytes, such as np.int32 or (np.int8, 9); it is {kind!r}."
            )
        if dtype.shape and dtype.base == np.bool_:
            # numba cannot hold an array of booleans in a record; 0 and 1 serve as well.
            dtype = np.dtype((np.uint8, dtype.shape))
        types.append((name, dtype))
    return np.dtype(types, align=True)
