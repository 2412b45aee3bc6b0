"""The agent that plays by learned weights, and the inputs of a game whose adapter brings none."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from sim.engine.layout import PLAYER, layout_of
from sim.errors import InputError
from sim.kernel import network, seeing
from sim.kernel.foresight import PAYOFF_STEPS, Own
from sim.kernel.generated import generated_function
from sim.kernel.inputs import ANY, NETWORK_MARK, Place, note_value
from sim.kernel.moves import action_room
from sim.kernel.vectors import WIDTH
from sim.model.agent import Agent
from sim.model.game import MAX_INPUTS, MAX_SEATS, Game
from sim.model.parameters import DataFile, Real, Values

FILE, ADVISER = "file", "adviser"
LEARNED = Agent(
    name="learned",
    about="Taught itself the game, by playing it many times and repeating what paid.",
    choose=network.choose,
    options=(
        DataFile(FILE, "none", "The player's file.", built_in=("none",)),
        Real(
            "temperature",
            1.0,
            "Above 1 it errs more often; at 0 it always takes its favourite.",
            low=0,
            high=1000,
        ),
    ),
    tables={**network.TABLES, ADVISER: PLAYER},
    trusted=True,
    looks_ahead=True,
)
# A larger array is more likely an index or a cache than something that a player looks at.
LARGEST_FIELD_SHOWN = 512


OWN_PLACES = [
    *(Place(NETWORK_MARK + own.name.lower(), 0, PAYOFF_STEPS if own == Own.PAYOFF else 1) for own in Own),
    *(Place(f"{NETWORK_MARK}unit {unit}") for unit in range(WIDTH)),
]


def places_of(game: Game, values: Values) -> list[Place]:
    return [*_places_of_game(game, values), *OWN_PLACES]


def _places_of_game(game: Game, values: Values) -> list[Place]:
    if own := game.fitted(values).adapter.learning_inputs(values):
        return own.places()
    seats = range(MAX_SEATS)
    common = [
        *(Place(f"seat {seat + 1}") for seat in seats),
        *(Place(f"{seat + 1} players") for seat in seats),
        *(Place(f"{name} {steps}", *ANY) for name in ("score of next", "lead over next") for steps in seats),
        Place("length", 0, ANY[1]),
    ]
    kinds = [Place(f"action {action}", is_a_kind=True) for action in range(seeing.ACTION_KINDS)]
    places = [*common, *kinds, *_own_places(game)]
    if _judges_by_outcome(game):
        places += [Place(f"after: {p.name}", p.lowest, p.highest) for p in places]
    return places


def is_learnable(game: Game, values: Values) -> bool:
    try:
        places_of(game, values)
    except InputError:
        return False
    return True


def fixed_tables(game: Game, values: Values) -> dict[str, Any]:
    """What the learned agent needs beside its weights."""
    own = game.fitted(values).adapter.learning_inputs(values)
    return own.tables() if own else {"place_count": game.inputs}


def bindings(game: Game, is_users: bool) -> dict[str, Any]:
    """Our own games' functions are tested not to peek, and so are spared the copy."""
    if own := game.adapter.learning_bindings():
        return own
    is_guarded = game.resample is not None and (is_users or not game.see_state)
    return {
        "see_state": seeing.see_state,
        "see_option": seeing.see_option,
        "try_option": seeing.try_option,
        "further_actions": seeing.no_further_actions,
        "see_outcome": seeing.see_outcome,
        "see_variables": seeing.see_nothing,
        "own_see_state": game.see_state or _seeing_function(_field_lines(game)),
        "own_see_action": game.see_action or seeing.see_nothing,
        "see_roles": _seeing_function(_role_lines(game)),
        "own_inputs": len(_own_places(game)),
        "has_own_see_action": game.see_action is not None,
        "sees_a_copy": is_guarded or _judges_by_outcome(game),
        "has_many_actions": action_room(game) > seeing.ACTION_KINDS,
    }


def _judges_by_outcome(game: Game) -> bool:
    return action_room(game) > seeing.ACTION_KINDS and not game.see_action


@cache
def _own_places(game: Game) -> list[Place]:
    """Those that the game declares, or else its fields; and then its roles."""
    places = [Place(f"input {place}", *ANY) for place in range(game.inputs)]
    for name, dtype in _shown_fields(game):
        ends = (0, 1) if dtype.base == np.bool_ else ANY
        places += [Place(f"{name}{list(index) or ''}", *ends) for index in np.ndindex(dtype.shape)]
    return places + [Place(f"{role} at next {n}") for n in range(game.players.high) for role in game.roles]


def _shown_fields(game: Game) -> Iterator[tuple[str, np.dtype]]:
    state, room = layout_of(game).state, MAX_INPUTS
    for name in () if game.see_state else (*(column.name for column in game.columns), *game.state):
        dtype = state[name]
        size = math.prod(dtype.shape)
        if dtype.base.kind in "biuf" and size <= min(LARGEST_FIELD_SHOWN, room):
            room -= size
            yield name, dtype


def _field_lines(game: Game) -> Iterator[str]:
    """An array with an item for each seat is taken to go by seat, and is turned to begin at the viewer's."""
    first = game.inputs
    for name, dtype in _shown_fields(game):
        shape, indent, indexes, place = dtype.shape, "", [], "0"
        for axis, size in enumerate(shape):
            is_by_seat = axis == 0 and size == game.players.high
            yield f"{indent}for index{axis} in range({'rules.players' if is_by_seat else size}):"
            indexes.append(f"(seat + index{axis}) % rules.players" if is_by_seat else f"index{axis}")
            indent, place = indent + "    ", f"({place}) * {size} + index{axis}"
        value = f"state.{name}[{', '.join(indexes)}]" if indexes else f"state.{name}"
        # Inputs are whole numbers: a fraction counts in tenths, NaN as 0, and no value may overflow.
        if dtype.base.kind == "f":
            value = f"round(min(max(10 * {value}, -1e6), 1e6)) if {value} == {value} else 0"
        elif dtype.base.itemsize == 8:
            value = f"int({value} % 2**62) if {value} >= 0 else max(int({value}), -2**62)"
        yield f"{indent}note(seen, seen.first_place + {first} + {place}, int({value}))"
        first += math.prod(shape)


def _role_lines(game: Game) -> Iterator[str]:
    if game.roles:
        first = len(_own_places(game)) - game.players.high * len(game.roles)
        yield "for steps in range(rules.players):"
        yield "    role = state.role[(seat + steps) % rules.players]"
        yield "    if role >= 0:"
        yield f"        note(seen, seen.first_place + {first} + steps * {len(game.roles)} + role, 1)"


def _seeing_function(lines: Iterator[str]) -> Callable[..., None]:
    return generated_function("see_fields", "state, rules, seat, seen", lines, note=note_value)
