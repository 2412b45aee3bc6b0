"""What a learned player sees: the discs, and the lines that a move would make or block."""

from sim.games.connect_four.lines import MAX_SIDE, owner
from sim.kit import Rules, Seen, State, see

_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
# For the cell that a disc would fill, and the one above it; for own discs and the rival's; and for each
# number of discs that a line would still lack: how many such lines pass through the cell.
_MOST_LACKING = 3
_LINES = 2 * MAX_SIDE * MAX_SIDE
_ROW = _LINES + 4 * _MOST_LACKING
INPUTS = _ROW + 1


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    for column in range(rules.columns):
        for row in range(state.height[column]):
            see(seen, 2 * (column * MAX_SIDE + row) + int(owner(state, column, row) != seat + 1), 1)


def see_action(state: State, rules: Rules, column: int, seen: Seen) -> None:
    row = int(state.height[column])
    see(seen, _ROW, row + 1)
    for above in range(min(2, rules.rows - row)):
        for across, up in _DIRECTIONS:
            for behind in range(rules.line):
                start_column, start_row = column - behind * across, row + above - behind * up
                own, rival = _discs_in_line(state, rules, start_column, start_row, across, up)
                lacking = rules.line - 1 - own - rival
                if (own == 0) != (rival == 0) and 0 <= lacking < _MOST_LACKING:
                    see(seen, _LINES + (2 * above + int(own == 0)) * _MOST_LACKING + lacking, 1)


def _discs_in_line(
    state: State, rules: Rules, column: int, row: int, across: int, up: int
) -> tuple[int, int]:
    """The mover's and the rival's, from a cell on; none for a line that leaves the board."""
    own = rival = 0
    for step in range(rules.line):
        x, y = column + step * across, row + step * up
        if not (0 <= x < rules.columns and 0 <= y < rules.rows):
            return 0, 0
        own += int(owner(state, x, y) == state.seat + 1)
        rival += int(owner(state, x, y) == 2 - state.seat)
    return own, rival
