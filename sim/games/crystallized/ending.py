"""The end of a game, who wins it, and the longer game: a match decided by totals."""

from enum import IntEnum

from sim.games.crystallized.dealing import setup
from sim.games.crystallized.parameters import MatchStarter, MatchTieBreak, TieBreak
from sim.games.crystallized.tableau import clear_tableau
from sim.kit import STALLED, Rng, Rules, State, best_scorers, count_bits, inline, nth_bit


class Ending(IntEnum):
    BOARD_FULL = 1
    HOUSE_RULE = 2


@inline
def board_is_full(state: State) -> bool:
    return state.free_spaces == 0


@inline
def house_rule_ends_it(state: State, rules: Rules) -> bool:
    return (
        state.free_spaces <= rules.spaces_left
        or (rules.quiet_rounds > 0 and state.idle_turns >= rules.quiet_rounds * rules.players)
        or (rules.last_card_ends and state.pile_count == 0)
    )


@inline
def has_stalled(state: State, rules: Rules) -> bool:
    """We stop a game once `stall_rounds` rounds in a row add no crystal, unless a house rule must end it."""
    is_sure_to_end = rules.quiet_rounds > 0 or rules.last_card_ends
    return state.idle_turns >= rules.stall_rounds * rules.players and not is_sure_to_end


def end_game(state: State, rules: Rules, rng: Rng) -> None:
    state.games_played += 1
    state.games_stalled += int(not (board_is_full(state) or house_rule_ends_it(state, rules)))
    if state.games_played < rules.match_games:
        start_next_game(state, rules, rng)
    else:
        ending = Ending.BOARD_FULL if board_is_full(state) else Ending.HOUSE_RULE
        state.ending = STALLED if state.games_stalled else ending
        state.tie_break_decided = winners(state, rules) != best_scorers(state, rules)


def winners(state: State, rules: Rules) -> int:
    """The fewest crystals win. In a match the totals decide."""
    tied = best_scorers(state, rules)
    return break_match_tie(state, rules, tied) if rules.match_games > 1 else break_tie(state, rules, tied)


def break_tie(state: State, rules: Rules, tied: int) -> int:
    """The winners of a single game among the `tied` seats. Sets of seats are bit masks."""
    if rules.tie_break == TieBreak.LAST_TO_ADD:
        return last_to_add(state, rules, tied)
    if rules.tie_break == TieBreak.LATER_SEAT:
        return 1 << nth_bit(tied, count_bits(tied) - 1)
    return tied


def break_match_tie(state: State, rules: Rules, tied: int) -> int:
    """The winners of a match among the `tied` seats. Sharing is printed; the others are house rules."""
    if rules.match_tie_break == MatchTieBreak.LAST_GAME:
        return best_in_last_game(state, rules, tied)
    if rules.match_tie_break == MatchTieBreak.LAST_TO_ADD:
        return last_to_add(state, rules, tied)
    return tied


def best_in_last_game(state: State, rules: Rules, tied: int) -> int:
    """The tied seats with the fewest crystals left in the game just played."""
    chosen = fewest = 0
    for seat in range(rules.players):
        if tied >> seat & 1:
            left = _crystals_left(state, rules, seat)
            if chosen == 0 or left < fewest:
                chosen, fewest = 1 << seat, left
            elif left == fewest:
                chosen |= 1 << seat
    return chosen


def last_to_add(state: State, rules: Rules, tied: int) -> int:
    """The tied seat that last added a crystal. If none of them ever did, they share the win."""
    chosen, latest = tied, 0
    for seat in range(rules.players):
        if tied >> seat & 1 and state.last_added[seat] > latest:
            chosen, latest = 1 << seat, state.last_added[seat]
    return chosen


def start_next_game(state: State, rules: Rules, rng: Rng) -> None:
    """Scores are not reset, so they become the match's totals."""
    state.seat = next_starter(state, rules)
    state.idle_turns = state.turns_in_round = 0
    for seat in range(rules.players):
        state.last_added[seat] = 0
    clear_tableau(state, rules)
    setup(state, rules, rng)


def next_starter(state: State, rules: Rules) -> int:
    if rules.match_starter == MatchStarter.ROTATES:
        return state.games_played % rules.players
    if rules.match_starter == MatchStarter.LOSER:
        return _loser(state, rules)
    return 0


def _loser(state: State, rules: Rules) -> int:
    """The seat with the most crystals left in this game; of equals, the longest without adding one."""
    loser, most = 0, -1
    for seat in range(rules.players):
        left = _crystals_left(state, rules, seat)
        if left > most or (left == most and state.last_added[seat] < state.last_added[loser]):
            loser, most = seat, left
    return loser


def _crystals_left(state: State, rules: Rules, seat: int) -> int:
    left = 0
    for colour in range(1, rules.colours + 1):
        left += state.crystals[seat, colour]
    return left
