"""A turn, the end of a game, and who wins."""

from enum import IntEnum

import numpy as np

from sim.games.crystallized.actions import Kind, card_as_laid, card_in, copy_in, kind_of, target_of
from sim.games.crystallized.cards import colour_of
from sim.games.crystallized.dealing import draw_card, put_away, setup
from sim.games.crystallized.parameters import MAX_HAND, MAX_PLAYERS, MatchStarter, TieBreak
from sim.games.crystallized.spots import clear_table, lay_card, matches
from sim.kit import STALLED, Rng, Rules, State, best_scorers, count_bits, inline, nth_bit, scratch


class Ending(IntEnum):
    BOARD_FULL = 1


FIELDS = {
    # Crystals that found no space. They stay with the player until a receiver is chosen.
    "extra_colour": np.int64,
    "extra_count": np.int64,
    # Turns in a row that added no crystal, and the turn on which each seat last added one (0: never).
    "idle_turns": np.int64,
    "last_added": (np.int64, MAX_PLAYERS),
    "games_played": np.int64,
    "games_stalled": np.int64,
}


@inline
def apply(state: State, rules: Rules, action: int, rng: Rng) -> None:
    kind = kind_of(action)
    if kind == Kind.PLAY:
        _play_card(state, rules, action)
        if state.extra_count:
            return
        _refill_hand(state)
    elif kind == Kind.GIVE:
        _pass_crystals(state, target_of(action))
        _refill_hand(state)
    elif kind == Kind.EXCHANGE:
        _exchange(state, rules, target_of(action), rng)
    _end_turn(state, rules)
    if state.free_spaces == 0 or state.idle_turns >= rules.stall_rounds * rules.players:
        _end_game(state, rules, rng)


@inline
def _play_card(state: State, rules: Rules, play: int) -> None:
    _take_from_hand(state, card_in(play), copy_in(play))
    seat, card, spot = state.seat, card_as_laid(play), target_of(play)
    added = 0
    for face in range(3):
        colour = colour_of(card, face)
        matched = int(matches(state, spot, face, colour))
        placed = min(matched, state.spaces[colour])
        state.crystals[seat, colour] -= placed
        state.unplaced[colour] -= placed
        state.spaces[colour] -= placed
        added += placed
        if matched > placed:
            # It takes two faces to overfill a section, so a card has extras of one colour at most.
            state.extra_colour = colour
            state.extra_count += 1
    state.free_spaces -= added
    state.score[seat] -= added
    state.placed[seat] += added
    state.last_added[seat] = max(state.last_added[seat], (state.length + 1) * min(added, 1))
    lay_card(state, rules, card, spot)


def _pass_crystals(state: State, receiver: int) -> None:
    seat, colour, count = state.seat, state.extra_colour, state.extra_count
    state.crystals[seat, colour] -= count
    state.score[seat] -= count
    state.passed[seat] += count
    state.crystals[receiver, colour] += count
    state.score[receiver] += count
    state.received[receiver] += count
    state.extra_colour = state.extra_count = 0


@inline
def _take_from_hand(state: State, card: int, copy: int) -> None:
    """The last card takes its slot."""
    seat = state.seat
    last = state.hand_count[seat] - 1
    slots = 0
    for slot in range(last + 1):
        slots |= int(state.hand[seat, slot] == card) << slot
    state.hand[seat, nth_bit(slots, copy)] = state.hand[seat, last]
    state.hand[seat, last] = 0
    state.hand_count[seat] = last


@inline
def _refill_hand(state: State) -> None:
    if state.pile_count:
        state.hand[state.seat, state.hand_count[state.seat]] = draw_card(state)
        state.hand_count[state.seat] += 1


def _exchange(state: State, rules: Rules, slots: int, rng: Rng) -> None:
    old_cards = scratch(MAX_HAND)
    for index in range(count_bits(slots)):
        slot = nth_bit(slots, index)
        old_cards[index] = state.hand[state.seat, slot]
        state.hand[state.seat, slot] = draw_card(state)
    for index in range(count_bits(slots)):
        put_away(state, rules, old_cards[index], rng)
    state.exchanges += 1


@inline
def _end_turn(state: State, rules: Rules) -> None:
    state.length += 1
    state.idle_turns = (state.idle_turns + 1) * int(state.last_added[state.seat] != state.length)
    state.seat = state.seat + 1 if state.seat + 1 < rules.players else 0


def _end_game(state: State, rules: Rules, rng: Rng) -> None:
    state.games_played += 1
    state.games_stalled += int(state.free_spaces > 0)
    if state.games_played == rules.match_games:
        state.ending = STALLED if state.games_stalled else Ending.BOARD_FULL
        state.tie_break_decided = winners(state, rules) != best_scorers(state, rules)
        return
    state.seat = _next_starter(state, rules)
    state.idle_turns = 0
    for seat in range(rules.players):
        state.last_added[seat] = 0
    clear_table(state, rules)
    setup(state, rules, rng)


def _next_starter(state: State, rules: Rules) -> int:
    if rules.match_starter == MatchStarter.ROTATES:
        return state.games_played % rules.players
    if rules.match_starter == MatchStarter.SAME:
        return 0
    # The loser has the most crystals left, and among equals has gone longest without adding one.
    loser, most = 0, -1
    for seat in range(rules.players):
        left = 0
        for colour in range(1, rules.colours + 1):
            left += state.crystals[seat, colour]
        if left > most or (left == most and state.last_added[seat] < state.last_added[loser]):
            loser, most = seat, left
    return loser


def winners(state: State, rules: Rules) -> int:
    tied = best_scorers(state, rules)
    if rules.match_games > 1 or rules.tie_break == TieBreak.SHARED:
        return tied
    chosen, latest = tied, 0
    for seat in range(rules.players):
        rank = seat + 1 if rules.tie_break == TieBreak.LATER_SEAT else state.last_added[seat]
        if (tied >> seat) & 1 and rank > latest:
            chosen, latest = 1 << seat, rank
    return chosen
