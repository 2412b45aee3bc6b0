"""Sets of spots as bits, so that a card is tried on 64 spots at once.

Spot number n is bit n % 64 of word n // 64. `&`, `|` and `~` are intersection, union and complement.
"""

from sim.games.crystallized.geometry import MAX_SPOTS
from sim.kit import inline

SPOTS_A_WORD = 64
MAX_WORDS = MAX_SPOTS // SPOTS_A_WORD + 1
ALL_SPOTS, NO_SPOTS = -1, 0


@inline
def word_of(spot: int) -> int:
    return spot >> 6


@inline
def bit_of(spot: int) -> int:
    """The set of this spot alone, within its word."""
    return 1 << (spot & 63)


@inline
def first_spots(count: int) -> int:
    """A word's first `count` spots, or all of them."""
    return ALL_SPOTS if count >= SPOTS_A_WORD else ~(ALL_SPOTS << count)


@inline
def only_if(spots: int, condition: bool) -> int:
    """The spots if the condition holds, and otherwise none. A mask avoids a hard-to-predict branch."""
    return spots & (ALL_SPOTS if condition else NO_SPOTS)


@inline
def with_spot(spots: int, spot: int, is_member: bool) -> int:
    """The set with one spot put in or taken out."""
    return spots & ~bit_of(spot) | only_if(bit_of(spot), is_member)
