"""The set-up, the pile, what a seat sees, and redealing what it cannot."""

from typing import Any

import numpy as np

from sim.games.crystallized.cards import BLACK, MAX_CARDS, MAX_COLOURS, PATTERNS, card_of, colour_of
from sim.games.crystallized.parameters import MAX_CRYSTALS, MAX_HAND, MAX_PLAYERS, ExchangedCards, Split
from sim.games.crystallized.tableau import lay_first_card
from sim.kit import Event, Rng, Rules, State, below, chance, inline, note, scratch, shuffle

# The pile is a ring, so that cards can go under it.
_RING = 256

FIELDS = {
    # Colours count from 1, since black has no crystals. `unplaced` is what all the players hold together.
    "crystals": (np.int16, (MAX_PLAYERS, MAX_COLOURS + 1)),
    "unplaced": (np.int16, MAX_COLOURS + 1),
    "spaces": (np.int16, MAX_COLOURS + 1),
    "free_spaces": np.int64,
    "hand": (np.int16, (MAX_PLAYERS, MAX_HAND)),
    "hand_count": (np.int16, MAX_PLAYERS),
    "pile_top": np.int64,
    "pile_count": np.int64,
    "discard_count": np.int64,
    "pile": (np.int16, _RING),
    "discards": (np.int16, MAX_CARDS),
}

_ON_SHOW = (
    *("score", "crystals", "spaces", "extra_colour", "extra_count", "last_added", "idle_turns"),
    *("laid_card", "laid_spot", "hand_count", "pile_count", "discard_count", "games_played"),
    "turns_in_round",
)


def setup(state: State, rules: Rules, rng: Rng) -> None:
    """Set up one game on an empty tableau. Scores and columns accumulate through a match."""
    _deal_cards(state, rules, rng)
    lay_first_card(state, rules, draw_card(state))
    _empty_the_board(state, rules)
    _deal_crystals(state, rules, rng)
    _count_starting_crystals(state, rules)


def _empty_the_board(state: State, rules: Rules) -> None:
    for colour in range(1, rules.colours + 1):
        state.spaces[colour] = rules.spaces_per_colour
        state.unplaced[colour] = 0
        for seat in range(rules.players):
            state.crystals[seat, colour] = 0
    state.free_spaces = rules.colours * rules.spaces_per_colour


def _count_starting_crystals(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        commonest = 0
        for colour in range(1, rules.colours + 1):
            state.start[colour - 1, seat] += state.crystals[seat, colour]
            state.unplaced[colour] += state.crystals[seat, colour]
            commonest = max(commonest, state.crystals[seat, colour])
        even_share = (rules.start_crystals[seat] + rules.colours - 1) // rules.colours
        state.unevenness[seat] += commonest - even_share
        state.score[seat] += rules.start_crystals[seat]


def _deal_cards(state: State, rules: Rules, rng: Rng) -> None:
    for place in range(_RING):
        state.pile[place] = 0
    for place in range(MAX_CARDS):
        state.discards[place] = 0
    state.pile_top, state.pile_count, state.discard_count = 0, rules.card_count, 0
    if rules.has_random_deck:
        for place in range(rules.card_count):
            state.pile[place] = _random_card(rules, rng)
    else:
        for place in range(rules.card_count):
            state.pile[place] = rules.cards[place]
        shuffle(rng, state.pile, rules.card_count)
    for seat in range(rules.players):
        state.hand_count[seat] = rules.hand_size
        for slot in range(rules.hand_size):
            state.hand[seat, slot] = card = draw_card(state)
            note(rules, Event.DEALT, seat, card)


def _deal_crystals(state: State, rules: Rules, rng: Rng) -> None:
    bag = scratch(MAX_CRYSTALS)
    count = 0
    for colour in range(1, rules.colours + 1):
        for _ in range(rules.crystals_per_colour):
            bag[count] = colour
            count += 1
    if rules.split == Split.BAG:
        shuffle(rng, bag, count)
    most = 0
    for seat in range(rules.players):
        most = max(most, rules.start_crystals[seat])
    dealt = 0
    for lap in range(most):
        for seat in range(rules.players):
            if lap < rules.start_crystals[seat]:
                state.crystals[seat, bag[dealt]] += 1
                dealt += 1


def _random_card(rules: Rules, rng: Rng) -> int:
    return card_of(_random_face(rules, rng), _random_face(rules, rng), _random_face(rules, rng))


def _random_face(rules: Rules, rng: Rng) -> int:
    return BLACK if chance(rng, rules.black_share) else 1 + below(rng, rules.colours)


@inline
def pile_place(state: State, depth: int) -> int:
    return (state.pile_top + depth) & (_RING - 1)


@inline
def draw_card(state: State) -> int:
    top = pile_place(state, 0)
    card = state.pile[top]
    state.pile[top] = 0
    state.pile_top += 1
    state.pile_count -= 1
    # Adding 0 widens the int16 to an int64, so that functions which take a card are compiled only once.
    return card + 0


def put_away(state: State, rules: Rules, card: int, rng: Rng) -> None:
    """An exchanged card goes under the pile, into it or to the discards, as `exchanged_cards` says."""
    if rules.exchanged_cards == ExchangedCards.DISCARDED or rules.last_card_ends:
        state.discards[state.discard_count] = card
        state.discard_count += 1
        return
    place = bottom = pile_place(state, state.pile_count)
    state.pile_count += 1
    if rules.exchanged_cards == ExchangedCards.SHUFFLED_IN:
        # The pile is in random order already, so one swap is as good as a shuffle.
        place = pile_place(state, below(rng, state.pile_count))
        state.pile[bottom] = state.pile[place]
    state.pile[place] = card


def observe(state: State, rules: Rules, seat: int) -> dict[str, Any]:
    """A seat sees its own hand, everybody's crystals, the tableau, and how many cards lie elsewhere."""
    return {"hand": state.hand[seat]} | {name: getattr(state, name) for name in _ON_SHOW}


def resample(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """A seat knows its hand and every card played. It forgets the cards that it exchanged."""
    unseen = scratch(MAX_CARDS)
    count = rules.card_count - state.cards_laid - state.hand_count[seat]
    if rules.has_random_deck:
        for index in range(count):
            unseen[index] = _random_card(rules, rng)
    else:
        _list_unseen(state, rules, seat, unseen)
        shuffle(rng, unseen, count)
    for other in range(rules.players):
        if other != seat:
            for slot in range(state.hand_count[other]):
                count -= 1
                state.hand[other, slot] = unseen[count]
    for depth in range(state.pile_count):
        count -= 1
        state.pile[pile_place(state, depth)] = unseen[count]
    for index in range(state.discard_count):
        state.discards[index] = unseen[index]


def _list_unseen(state: State, rules: Rules, seat: int, unseen: Any) -> None:
    """List the cards that the seat has not seen, in the deck list's order so that nothing leaks."""
    seen = scratch(PATTERNS)
    for index in range(rules.card_count):
        seen[rules.cards[index]] = 0
    for slot in range(state.hand_count[seat]):
        seen[state.hand[seat, slot]] += 1
    for index in range(state.cards_laid):
        laid = state.laid_card[index]
        seen[card_of(colour_of(laid, 0), colour_of(laid, 1), colour_of(laid, 2))] += 1
    count = 0
    for index in range(rules.card_count):
        card = rules.cards[index]
        unseen[count] = card
        # The next card overwrites this one if the seat has seen this copy.
        count += int(seen[card] <= 0)
        seen[card] -= 1
