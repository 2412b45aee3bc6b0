"""Turn order, dice, and who has won."""

from typing import Any

from sim.kernel.faults import fail
from sim.kernel.hooks import hook, inline
from sim.kernel.sides import PLAYS_FOR_POINTS, best_sides, is_together, player_count
from sim.kernel.streams import Rng, below
from sim.model.game import Rules, State
from sim.script.runtime.basics import NARRATES, NONE, Event, Facts, Fault, Position, before_chance, note
from sim.script.runtime.heap import Heap
from sim.script.runtime.lists import append

_PUTS_PLAYERS_OUT = hook("puts_players_out")
_MAY_REVERSE = hook("may_reverse")

# In `named_winners`, where 0 means that the script has named none.
ALL_LOSE = -1


@inline
def is_out(position: Position, seat: int) -> bool:
    return _PUTS_PLAYERS_OUT and position.is_out[seat] != 0


@inline
def seat_after(position: Position, facts: Facts, seat: int, steps: int) -> int:
    """`steps` places on in the direction of play, where it is less than the number of players."""
    return seat_at(facts, seat, -steps if _MAY_REVERSE and position.is_reversed else steps)


@inline
def seat_at(facts: Facts, seat: int, steps: int) -> int:
    """Like `seat_after`, whatever the direction of play."""
    seat += steps + player_count(facts) if steps < 0 else steps
    return seat - player_count(facts) if seat >= player_count(facts) else seat


def neighbour(position: Position, facts: Facts, seat: int, direction: int) -> int:
    """The nearest other player who is not out; the seat itself if there is none."""
    for steps in range(1, player_count(facts)):
        other = seat_after(position, facts, seat, direction * steps)
        if not is_out(position, other):
            return other
    return seat


def list_players(position: Position, facts: Facts, heap: Heap, items: int, first: int, skipped: int) -> None:
    """Those who are not out, once round the table from `skipped` places after `first`."""
    for steps in range(skipped, player_count(facts)):
        seat = seat_after(position, facts, first, steps)
        if not is_out(position, seat):
            append(heap, items, (seat,))


def next_turn(position: Position, facts: Facts, seat: int, is_first: bool) -> int:
    """Whose turn follows the seat's, or NONE if all are out. With `extra_turns` below 0, a turn is missed."""
    if not is_first and not is_out(position, seat) and position.extra_turns[seat] > 0:
        position.extra_turns[seat] -= 1
        return seat
    if not is_first or is_out(position, seat):
        seat = neighbour(position, facts, seat, 1)
    while not is_out(position, seat) and position.extra_turns[seat] < 0:
        position.extra_turns[seat] += 1
        seat = neighbour(position, facts, seat, 1)
    return NONE if is_out(position, seat) else seat


@inline
def roll(position: Position, sides: int, is_secret: bool, rng: Rng) -> int:
    if sides < 1:
        fail(Fault.BAD_DIE, 0, sides)
    before_chance(position)
    number = 1 + below(rng, sides)
    if NARRATES:
        note(position, Event.ROLL, sides, number, is_secret)
    return number


@inline
def require_result(state: State, rules: Rules) -> None:
    """For the end of a game. Seats that play together cannot win by having the best score."""
    if is_together(rules) and not PLAYS_FOR_POINTS and state.ending > 0 and state.script.named_winners == 0:
        fail(Fault.NO_RESULT, 0, 0)


@inline
def share_score(state: State, rules: Rules) -> None:
    for seat in range(1, player_count(rules)):
        state.score[seat] = state.score[0]


def leaders(state: State, rules: Rules) -> int:
    """The winners that the script has named, or else the best scorers among those who are not out."""
    position, seats = state.script, 0
    if position.named_winners:
        return max(position.named_winners, 0)
    for seat in range(player_count(rules)):
        seats |= int(not is_out(position, seat)) << seat
    return best_sides(state, rules, seats or (1 << player_count(rules)) - 1)


def best_of(seats: int, values: Any) -> int:
    """Those of the seats whose value is highest."""
    best, leading = 0, 0
    for seat in range(len(values)):
        if seats >> seat & 1:
            if leading == 0 or values[seat] > values[best]:
                best, leading = seat, 0
            leading |= int(values[seat] == values[best]) << seat
    return leading
