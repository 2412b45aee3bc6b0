"""Tic-tac-toe, whose exact answers are known. Cells are numbered row by row, from 0."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from sim.kit import Clicks, Game, Label, Pick, Polygon, Rng, Rules, Seen, Shape, State, rectangle, see

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class Ending(IntEnum):
    LINE = 1
    DRAW = 2


def legal_actions(state: State, rules: Rules, actions: Any) -> int:
    count = 0
    for cell in range(9):
        if state.board[cell] == 0:
            actions[count] = cell
            count += 1
    return count


def apply(state: State, rules: Rules, cell: int, rng: Rng) -> None:
    mark = state.seat + 1
    state.board[cell] = mark
    for a, b, c in LINES:
        if state.board[a] == mark and state.board[b] == mark and state.board[c] == mark:
            state.score[state.seat] = 1
            state.ending = Ending.LINE
            return
    if state.length == 8:
        state.ending = Ending.DRAW
    state.seat = 1 - state.seat


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    """Each cell has a place for the seat's own mark, and one for the other's."""
    for cell in range(9):
        if state.board[cell]:
            see(seen, 2 * cell + int(state.board[cell] != seat + 1), 1)


def describe_state(state: State, rules: Rules) -> str:
    return "\n".join(" ".join(".XO"[mark] for mark in state.board[row : row + 3]) for row in (0, 3, 6))


def _square(cell: int) -> Polygon:
    return rectangle(100 * (cell % 3), 100 * (cell // 3), 100, 100, "#ffffff")


def _marking(cell: int) -> str:
    return f"marks row {cell // 3 + 1}, column {cell % 3 + 1}"


def draw_state(state: State, rules: Rules) -> Iterator[Shape]:
    for cell in range(9):
        yield _square(cell)
        yield Label(100 * (cell % 3) + 50, 100 * (cell // 3) + 50, " XO"[state.board[cell]], 70)


def clicks(state: State, rules: Rules, cells: Sequence[int]) -> list[Clicks]:
    return [Clicks(_marking(cell), [Pick(_marking(cell), _square(cell))]) for cell in cells]


GAME = Game(
    name="tic_tac_toe",
    title="Tic-tac-toe",
    about="Three in a row on a 3 × 3 board.",
    state={"board": (np.int8, 9)},
    legal_actions=legal_actions,
    max_actions=9,
    apply=apply,
    inputs=18,
    see_state=see_state,
    endings=Ending,
    max_length=9,
    tracks_lead=False,
    ladder=("random", "flat_mc:rollouts=3", "ismcts:iterations=100", "ismcts:iterations=2000"),
    describe_action=lambda before, after, rules, cell: _marking(cell),
    describe_state=describe_state,
    draw_state=draw_state,
    clicks=clicks,
)
