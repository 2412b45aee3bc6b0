"""Connect Four, on any board up to 15 × 15. An action is a column, counted from 0 at the left."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import product

import numpy as np

from sim.games.connect_four import inputs, lines
from sim.kit import (
    Circle,
    Clicks,
    Game,
    InputError,
    Label,
    Pick,
    Rng,
    Rules,
    Shape,
    State,
    Values,
    Whole,
    inline,
    rectangle,
)

MAX_SIDE = lines.MAX_SIDE
# For an empty cell, and for each seat.
_DISCS = ("#ffffff", "#f08a4b", "#f0e442")

PARAMETERS = (
    Whole("columns", 7, "The board's width.", "printed", "cells", low=2, high=MAX_SIDE),
    Whole("rows", 6, "The board's height.", "printed", "cells", low=2, high=MAX_SIDE),
    Whole("line", 4, "The discs in a line that win.", "printed", "discs", low=2, high=lines.MAX_LINE),
)


class Ending(IntEnum):
    LINE = 1
    DRAW = 2


def prepare(values: Values) -> Values:
    longest = max(values["columns"], values["rows"])
    if values["line"] > longest:
        raise InputError(
            f"A line of {values['line']} does not fit {values['columns']} columns and {values['rows']} rows. "
            f"Set line to {longest} or less, or enlarge the board."
        )
    return {"folds": lines.folds_for(values["line"])}


def setup(state: State, rules: Rules, rng: Rng) -> None:
    state.open_columns = (1 << rules.columns) - 1


@inline
def legal_mask(state: State, rules: Rules) -> int:
    return state.open_columns


@inline
def apply(state: State, rules: Rules, column: int, rng: Rng) -> None:
    seat = state.seat
    row = state.height[column]
    state.height[column] = row + 1
    if row + 1 == rules.rows:
        state.open_columns ^= 1 << column
    if lines.has_run(lines.add_disc(state, seat, column, row), rules):
        state.score[seat] = 1
        state.ending = Ending.LINE
    elif state.open_columns == 0:
        state.ending = Ending.DRAW
    state.seat = 1 - seat


def describe_action(before: State, after: State, rules: Rules, column: int) -> str:
    return f"drops a disc in column {column + 1}"


def describe_state(state: State, rules: Rules) -> str:
    return "\n".join(
        " ".join(".XO"[lines.owner(state, column, row)] for column in range(rules.columns))
        for row in reversed(range(rules.rows))
    )


def draw_state(state: State, rules: Rules) -> Iterator[Shape]:
    yield rectangle(0, 0, rules.columns, rules.rows, "#1f4e9e", "none")
    for column, row in product(range(rules.columns), range(rules.rows)):
        owner, y = lines.owner(state, column, row), rules.rows - row - 0.5
        yield Circle(column + 0.5, y, 0.4, _DISCS[owner], "none")
        if owner:
            yield Label(column + 0.5, y, str(owner), 0.4)


def clicks(state: State, rules: Rules, columns: Sequence[int]) -> Iterator[Clicks]:
    for column in columns:
        pick = Pick(f"column {column + 1}", rectangle(column, 0, 1, rules.rows))
        yield Clicks(describe_action(state, state, rules, column), [pick])


GAME = Game(
    name="connect_four",
    title="Connect Four",
    about="Drop discs into columns; the first to make a line wins.",
    parameters=PARAMETERS,
    state={"open_columns": np.int64, "height": (np.uint8, MAX_SIDE), **lines.STATE},
    tables=lines.TABLES,
    prepare=prepare,
    setup=setup,
    legal_mask=legal_mask,
    apply=apply,
    inputs=inputs.INPUTS,
    see_state=inputs.see_state,
    see_action=inputs.see_action,
    endings=Ending,
    max_length=lambda values: values["columns"] * values["rows"],
    tracks_lead=False,
    ladder=("random", "flat_mc:rollouts=10", "ismcts:iterations=300", "ismcts:iterations=3000"),
    describe_action=describe_action,
    describe_state=describe_state,
    draw_state=draw_state,
    clicks=clicks,
)
