"""Connect Four, on any board up to 15 × 15. An action is a column, counted from 0 at the left."""

from enum import IntEnum

import numpy as np

from sim.games.connect_four import inputs, lines
from sim.kit import Game, InputError, Rng, Rules, State, Values, Whole, inline

MAX_SIDE = lines.MAX_SIDE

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
)
