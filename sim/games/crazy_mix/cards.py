"""The cards: laying them out, moving them, and redrawing those that are hidden.

Which symbols share a target card, and which front goes with which back, is not in the rulebook. So each
game draws a box of its own, and results are averages over all the boxes that fit the description.
"""

from typing import Any

from sim.games.crazy_mix.layout import MAX_PLACES, SPOTS_A_PLACE
from sim.games.crazy_mix.rules import MAX_DECODER_CARDS, MAX_PAYOUT
from sim.games.crazy_mix.state import MAX_COPIES, PILE_RING
from sim.games.crazy_mix.symbols import (
    ADVANCED_SYMBOLS,
    BASIC_SYMBOLS,
    NONE,
    SIDE_ORDERS,
    SIDES,
    SYMBOLS,
    Trait,
    trait_part,
    with_trait,
)
from sim.kit import Rng, Rules, State, below, inline, scratch, shuffle

_MAX_PRINTED = MAX_COPIES * ADVANCED_SYMBOLS


def shuffle_pile(state: State, rules: Rules, rng: Rng) -> None:
    backs = scratch(MAX_DECODER_CARDS)
    _draw_symbol_sets(backs, rules.decoder_cards, BASIC_SYMBOLS, rng)
    if rules.decoder_cards > BASIC_SYMBOLS:
        shuffle(rng, backs, rules.decoder_cards)
    card = 0
    for payout in range(1, MAX_PAYOUT + 1):
        for _ in range(rules.payouts[payout - 1]):
            state.back[card] = backs[card]
            state.payout[card] = payout
            _draw_front(state, card, rng)
            put_under_pile(state, card)
            card += 1
    shuffle(rng, state.payout, rules.decoder_cards)
    for side in range(SIDES):
        state.around[side] = NONE


def lay_out_targets(state: State, rules: Rules, rng: Rng) -> None:
    printed = scratch(_MAX_PRINTED)
    _draw_symbol_sets(printed, rules.cards_with_symbols * rules.symbols_a_card, rules.symbols, rng)
    # Numbers beyond the last card are gaps in the rectangle.
    cards = scratch(MAX_PLACES)
    for place in range(rules.places):
        cards[place] = place
    shuffle(rng, cards, rules.places)
    for place in range(rules.places):
        card, first_spot = cards[place], place * SPOTS_A_PLACE
        for corner in range(SPOTS_A_PLACE):
            state.symbol_at[first_spot + corner] = NONE
        if card < rules.cards_with_symbols:
            for corner in range(rules.symbols_a_card):
                _show_symbol(state, first_spot + corner, printed[card * rules.symbols_a_card + corner])
        elif card < rules.target_cards:
            state.is_blank[place] = 1
            state.looks += 1


@inline
def _show_symbol(state: State, spot: int, symbol: int) -> None:
    state.symbol_at[spot] = symbol
    state.look_at[spot] = state.looks
    state.looks += 1
    state.copy_spot[symbol, state.copies[symbol]] = spot
    state.copies[symbol] += 1


def _draw_symbol_sets(symbols: Any, count: int, set_size: int, rng: Rng) -> None:
    """Shuffled full sets, one after another, so that no symbol repeats before all have appeared."""
    full_set = scratch(ADVANCED_SYMBOLS)
    for index in range(set_size):
        full_set[index] = SYMBOLS[index]
    for start in range(0, count, set_size):
        shuffle(rng, full_set, set_size)
        for index in range(min(set_size, count - start)):
            symbols[start + index] = full_set[index]


@inline
def _draw_front(state: State, card: int, rng: Rng) -> None:
    state.side_order[card] = below(rng, len(SIDE_ORDERS))
    state.background[card] = below(rng, 2)


@inline
def pile_card(state: State, depth: int) -> int:
    """The pile's card with `depth` cards above it. The one at depth 0 is the decoder."""
    return state.pile[(state.pile_top + depth) % PILE_RING]


@inline
def take_from_pile(state: State) -> int:
    card = pile_card(state, 0)
    state.pile_top = (state.pile_top + 1) % PILE_RING
    state.pile_left -= 1
    return card


@inline
def put_under_pile(state: State, card: int) -> None:
    state.pile[(state.pile_top + state.pile_left) % PILE_RING] = card
    state.pile_left += 1


@inline
def turn_cards(state: State) -> None:
    for side in range(SIDES):
        if state.around[side] == NONE:
            state.around[side] = take_from_pile(state)
    state.around_left = SIDES


@inline
def decode(state: State, rules: Rules) -> int:
    """The target: each trait from the card on that trait's side, and the background from the decoder."""
    decoder = pile_card(state, 0)
    target = 0
    for side in range(SIDES):
        target |= trait_part(state.back[state.around[side]], SIDE_ORDERS[state.side_order[decoder], side])
    return with_trait(target, Trait.BACKGROUND, state.background[decoder]) if rules.advanced else target


@inline
def win_card(state: State, seat: int, side: int) -> None:
    state.won[seat, state.score[seat]] = state.around[side]
    state.score[seat] += 1
    state.around[side] = NONE
    state.around_left -= 1


@inline
def win_payout(state: State, seat: int, payout: int) -> None:
    side = state.first_side
    for _ in range(payout):
        while state.around[side] == NONE:
            side = (side + 1) % SIDES
        win_card(state, seat, side)


def pay_penalty(state: State, rules: Rules, seat: int) -> None:
    for _ in range(min(rules.wrong_penalty, state.score[seat])):
        state.score[seat] -= 1
        put_under_pile(state, state.won[seat, state.score[seat]])
        state.cards_lost += 1


def reshuffle_unseen(state: State, rng: Rng) -> None:
    """Of the pile only the decoder's front shows. Nobody remembers the order of what went under it."""
    _reshuffle_in_pile(state, state.back, 0, rng)
    _reshuffle_in_pile(state, state.payout, 1, rng)
    for depth in range(1, state.pile_left):
        _draw_front(state, pile_card(state, depth), rng)


def _reshuffle_in_pile(state: State, feature: Any, first_depth: int, rng: Rng) -> None:
    """Sorts before it shuffles, so that the true order leaves no trace."""
    values = scratch(MAX_DECODER_CARDS)
    count = state.pile_left - first_depth
    for index in range(count):
        value, position = feature[pile_card(state, first_depth + index)], index
        while position > 0 and values[position - 1] > value:
            values[position] = values[position - 1]
            position -= 1
        values[position] = value
    shuffle(rng, values, count)
    for index in range(count):
        feature[pile_card(state, first_depth + index)] = values[index]
