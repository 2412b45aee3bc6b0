"""What a learned player sees: the race for each colour, its hand, and what an action would do.

The colours are all alike in the rules, so a colour is told by the state of its race and not by its name.
"""

from sim.games.crystallized.actions import Kind, card_as_laid, kind_of, target_of
from sim.games.crystallized.cards import BLACK, colour_of
from sim.games.crystallized.parameters import MAX_PLAYERS
from sim.games.crystallized.tableau import face_matches, open_edges
from sim.kit import Rules, Seen, State, count_bits, inline, see

# A race is the seat's crystals, the others', and how many of them all will find no space.
_MOST_HELD, _MOST_LEFT_OVER = 6, 4
_RACES = (_MOST_HELD + 1) ** 2 * (_MOST_LEFT_OVER + 1)
_ON_BOARD, _IN_HAND, _MATCHED, _LEFT_OPEN, _SPENT = range(0, 5 * _RACES, _RACES)
_FREE_SPACES, _IDLE_TURNS, _PILE, _PLACED, _PASSED, _OPEN_EDGES, _EXCHANGED = range(
    5 * _RACES, 5 * _RACES + 7
)
_RECEIVER = _EXCHANGED + 1
INPUTS = _RECEIVER + MAX_PLAYERS


@inline
def _race_of(state: State, colour: int) -> int:
    """Black has no race, and stands as one that is over."""
    if colour == BLACK:
        return 0
    own = state.crystals[state.seat, colour]
    others, left_over = state.unplaced[colour] - own, state.unplaced[colour] - state.spaces[colour]
    race = min(own, _MOST_HELD) * (_MOST_HELD + 1) + min(others, _MOST_HELD)
    return race * (_MOST_LEFT_OVER + 1) + min(max(left_over, 0), _MOST_LEFT_OVER)


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    for colour in range(1, rules.colours + 1):
        see(seen, _ON_BOARD + _race_of(state, colour), 1)
    for slot in range(state.hand_count[seat]):
        _see_faces(state, state.hand[seat, slot], _IN_HAND, seen)
    see(seen, _FREE_SPACES, state.free_spaces)
    see(seen, _IDLE_TURNS, state.idle_turns)
    see(seen, _PILE, min(state.pile_count, 4))


@inline
def _see_faces(state: State, card: int, first_place: int, seen: Seen) -> None:
    for face in range(3):
        see(seen, first_place + _race_of(state, colour_of(card, face)), 1)


def see_action(state: State, rules: Rules, action: int, seen: Seen) -> None:
    kind, target = kind_of(action), target_of(action)
    if kind == Kind.PLAY:
        _see_play(state, card_as_laid(action), target, seen)
    elif kind == Kind.EXCHANGE:
        see(seen, _EXCHANGED, count_bits(target))
        for slot in range(state.hand_count[state.seat]):
            if target >> slot & 1:
                _see_faces(state, state.hand[state.seat, slot], _SPENT, seen)
    elif kind == Kind.GIVE:
        see(seen, _RECEIVER + (target - state.seat) % rules.players, 1)


@inline
def _see_play(state: State, card: int, spot: int, seen: Seen) -> None:
    placed = passed = edges = 0
    for face in range(3):
        colour, matches, is_first = colour_of(card, face), 0, True
        for other in range(3):
            if colour_of(card, other) == colour:
                matches += int(face_matches(state, spot, other, colour))
                is_first &= other >= face
        race = _race_of(state, colour)
        if is_first and matches:
            see(seen, _MATCHED + race, matches)
            placed += min(matches, state.spaces[colour])
            passed += max(matches - state.spaces[colour], 0)
        elif not matches:
            see(seen, _SPENT + race, 1)
        if colour != BLACK:
            see(seen, _LEFT_OPEN + race, open_edges(state, spot, face))
            edges += open_edges(state, spot, face)
    see(seen, _PLACED, placed)
    see(seen, _PASSED, passed)
    see(seen, _OPEN_EDGES, edges)
