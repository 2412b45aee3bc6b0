"""Carrying out a turn. The rules of a play are numbered as in docs/games/crystallized.md.

The slow twin is `Twin.apply` in tests/games/crystallized/twin.py.
"""

import numpy as np

from sim.games.crystallized.actions import Kind, card_as_laid, card_in, copy_in, kind_of, target_of
from sim.games.crystallized.cards import colour_of
from sim.games.crystallized.dealing import draw_card, put_away
from sim.games.crystallized.ending import board_is_full, end_game, has_stalled, house_rule_ends_it
from sim.games.crystallized.parameters import MAX_HAND, MAX_PLAYERS
from sim.games.crystallized.tableau import face_matches, lay_card
from sim.kit import Event, Rng, Rules, State, count_bits, inline, note, nth_bit, scratch

FIELDS = {
    # Crystals that found no space. They stay with the player until a receiver is chosen.
    "extra_colour": np.int64,
    "extra_count": np.int64,
    # Turns in a row that added no crystal, and the turn on which each seat last added one (0: never).
    "idle_turns": np.int64,
    "last_added": (np.int64, MAX_PLAYERS),
    # Counted only with start_moves_on.
    "turns_in_round": np.int64,
    "games_played": np.int64,
    "games_stalled": np.int64,
}


@inline
def apply(state: State, rules: Rules, action: int, rng: Rng) -> None:
    """A turn is a play, an exchange or a pass. A pass does nothing but end the turn."""
    kind = kind_of(action)
    if kind == Kind.PLAY:
        play_card(state, rules, action)
        if state.extra_count:
            # The turn goes on: the player's next decision is who gets the extra crystals.
            return
        refill_hand(state, rules)
    elif kind == Kind.GIVE:
        give_extra_crystals(state, target_of(action))
        refill_hand(state, rules)
    elif kind == Kind.EXCHANGE:
        exchange_cards(state, rules, target_of(action), rng)
    end_turn(state, rules)
    if board_is_full(state) or house_rule_ends_it(state, rules) or has_stalled(state, rules):
        end_game(state, rules, rng)


@inline
def play_card(state: State, rules: Rules, play: int) -> None:
    card, spot = card_as_laid(play), target_of(play)
    _take_from_hand(state, card_in(play), copy_in(play))
    note(rules, Event.PLAYED, state.seat, card_in(play))
    place_crystals(state, card, spot)
    lay_card(state, rules, card, spot)


@inline
def place_crystals(state: State, card: int, spot: int) -> None:
    """Rule 4: each matching face puts a crystal in its colour's section. Those that do not fit are extra."""
    seat, added = state.seat, 0
    for face in range(3):
        colour = colour_of(card, face)
        # Counts of 0 or 1 stand in for branches, since whether a face matches is hard to predict.
        matched = int(face_matches(state, spot, face, colour))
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
    state.last_added[seat] = _this_turn(state) if added else state.last_added[seat]


def give_extra_crystals(state: State, receiver: int) -> None:
    """Rule 4: all the extra crystals go to the one player chosen."""
    seat, colour, count = state.seat, state.extra_colour, state.extra_count
    state.crystals[seat, colour] -= count
    state.score[seat] -= count
    state.passed[seat] += count
    state.crystals[receiver, colour] += count
    state.score[receiver] += count
    state.received[receiver] += count
    state.extra_colour = state.extra_count = 0


@inline
def refill_hand(state: State, rules: Rules) -> None:
    """Rule 5: after a play the player draws a card, if any is left."""
    if state.pile_count:
        state.hand[state.seat, state.hand_count[state.seat]] = card = draw_card(state)
        note(rules, Event.TAKEN, state.seat, card)
        state.hand_count[state.seat] += 1


def exchange_cards(state: State, rules: Rules, slots: int, rng: Rng) -> None:
    """The new cards are drawn first, and then the old ones are put away."""
    old_cards = scratch(MAX_HAND)
    for index in range(count_bits(slots)):
        slot = nth_bit(slots, index)
        old_cards[index] = state.hand[state.seat, slot]
        state.hand[state.seat, slot] = card = draw_card(state)
        note(rules, Event.TAKEN, state.seat, card)
    for index in range(count_bits(slots)):
        put_away(state, rules, old_cards[index], rng)
    state.exchanges += 1


@inline
def end_turn(state: State, rules: Rules) -> None:
    added_a_crystal = state.last_added[state.seat] == _this_turn(state)
    state.idle_turns = 0 if added_a_crystal else state.idle_turns + 1
    state.length += 1
    state.seat = state.seat + 1 if state.seat + 1 < rules.players else 0
    if rules.start_moves_on:
        state.turns_in_round = (state.turns_in_round + 1) % rules.players
        state.seat = (state.seat + int(state.turns_in_round == 0)) % rules.players


@inline
def _this_turn(state: State) -> int:
    """The number of the turn in progress, counted from 1."""
    return state.length + 1


@inline
def _take_from_hand(state: State, card: int, copy: int) -> None:
    """The hand's last card moves into the slot that is freed."""
    seat = state.seat
    last = state.hand_count[seat] - 1
    slots_with_card = 0
    for slot in range(last + 1):
        slots_with_card |= int(state.hand[seat, slot] == card) << slot
    state.hand[seat, nth_bit(slots_with_card, copy)] = state.hand[seat, last]
    state.hand[seat, last] = 0
    state.hand_count[seat] = last
