"""Draw piles, which are reshuffled when they are used up."""

from typing import Any

from sim.games.quix.cards import MAX_CATEGORIES
from sim.kit import Rng, scratch, shuffle

Pile = Any


def draw(pile: Pile, count: int, rng: Rng) -> int:
    """Draw cards, which are then `pile.cards[first : first + count]`, and return `first`."""
    left = pile.size - pile.drawn
    if count > left:
        # The pile's remaining cards move to the top, and the discards are shuffled beneath them.
        for place in range(left):
            other = pile.drawn + place
            pile.cards[place], pile.cards[other] = pile.cards[other], pile.cards[place]
        shuffle(rng, pile.cards[left:], pile.size - left)
        pile.drawn = 0
    first = pile.drawn
    pile.drawn += count
    return first


def reshuffle_face_down(pile: Pile, rng: Rng) -> None:
    """Shuffle the face-down cards, starting from sorted order so that no trace of the old one is left."""
    is_face_down = scratch(MAX_CATEGORIES)
    highest = 0
    for place in range(pile.drawn, pile.size):
        highest = max(highest, pile.cards[place])
    for card in range(highest + 1):
        is_face_down[card] = 0
    for place in range(pile.drawn, pile.size):
        is_face_down[pile.cards[place]] = 1
    place = pile.drawn
    for card in range(highest + 1):
        if is_face_down[card]:
            pile.cards[place] = card
            place += 1
    shuffle(rng, pile.cards[pile.drawn :], pile.size - pile.drawn)
