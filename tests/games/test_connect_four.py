"""Connect Four against a plain twin: move by move on large boards, and by enumeration on small ones."""

from collections import Counter
from functools import cache

import pytest
from scipy import stats

from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.errors import InputError
from sim.loading.variants import make_variant

FIRST, SECOND, DRAW = 0b01, 0b10, 0b11


def drop(board, column):
    """A board is a string of discs for each column, from the bottom up."""
    disc = "XO"[sum(map(len, board)) % 2]
    return (*board[:column], board[column] + disc, *board[column + 1 :])


def disc_at(board, column, row):
    return board[column][row] if 0 <= column < len(board) and 0 <= row < len(board[column]) else "."


def winners_after(board, column, rows, line):
    """0 while the game goes on."""
    row = len(board[column]) - 1
    disc = board[column][row]
    for right, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
        discs = "".join(disc_at(board, column + k * right, row + k * up) for k in range(1 - line, line))
        if disc * line in discs:
            return FIRST if disc == "X" else SECOND
    return 0 if open_columns(board, rows) else DRAW


def open_columns(board, rows):
    return [column for column, discs in enumerate(board) if len(discs) < rows]


@cache
def exact_outcomes(board, rows, line):
    """The chance of each (winners, length) under random play."""
    outcomes = Counter()
    choices = open_columns(board, rows)
    for column in choices:
        after = drop(board, column)
        winners = winners_after(after, column, rows, line)
        later = {(winners, sum(map(len, after))): 1.0} if winners else exact_outcomes(after, rows, line)
        for outcome, chance in later.items():
            outcomes[outcome] += chance / len(choices)
    return outcomes


def table_for(columns, rows, line, mode):
    return Simulator(make_variant("connect_four", {"columns": columns, "rows": rows, "line": line}), 1, mode)


@pytest.mark.parametrize(("columns", "rows", "line"), [(4, 3, 3), (3, 4, 3), (5, 2, 4)])
def test_random_games_end_as_the_enumeration_says(columns, rows, line):
    games = table_for(columns, rows, line, Mode.DEFAULT).play(0, 200_000)
    seen = Counter(games[["winners", "length"]].tolist())
    exact = exact_outcomes(("",) * columns, rows, line)
    assert set(seen) == set(exact)
    expected = [chance * len(games) for chance in exact.values()]
    assert stats.chisquare([seen[outcome] for outcome in exact], expected).pvalue > 0.001


@pytest.mark.parametrize(
    ("columns", "rows", "line"),
    [(7, 6, 4), (2, 2, 2), (15, 2, 3), (2, 15, 5), *((15, 15, line) for line in range(2, 9))],
)
def test_every_move_agrees_with_the_twin(columns, rows, line):
    simulator = table_for(columns, rows, line, Mode.CHECKED)
    for game in range(20):
        simulator.begin(game)
        board = ("",) * columns
        while simulator.state.ending == 0:
            assert simulator.legal_actions() == open_columns(board, rows)
            column = simulator.decide()
            simulator.advance(column)
            board = drop(board, column)
            assert simulator.state.winners == winners_after(board, column, rows, line)
        drawn = [[disc_at(board, column, row) for column in range(columns)] for row in reversed(range(rows))]
        described = simulator.variant.game.describe_state(simulator.state, simulator.rules)
        assert [text.split() for text in described.splitlines()] == drawn


def test_a_line_that_cannot_fit_is_refused():
    with pytest.raises(InputError, match="Set line to 7 or less"):
        make_variant("connect_four", {"line": 8})
