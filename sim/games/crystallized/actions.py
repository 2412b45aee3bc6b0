"""How an action is written as one number.

A play's number holds the card's pattern and not its place in the hand, and spots are numbered by the public
history alone. So a number means the same move however the hidden cards lie.

From the lowest bit up, the fields are the target (12 bits), rotation (2), card (9), copy (3) and kind.
"""

from enum import IntEnum

from sim.games.crystallized.cards import turned
from sim.kit import inline


class Kind(IntEnum):
    PLAY = 0
    EXCHANGE = 1
    GIVE = 2
    PASS = 3


@inline
def action_of(kind: int, target: int) -> int:
    """The target is a play's spot, an exchange's hand slots as bits, or the seat that is given crystals."""
    return kind << 26 | target


@inline
def play_of(card: int, copy: int, rotation: int, spot: int) -> int:
    """`copy` is how many identical cards lie earlier in the hand, so that each has its own actions."""
    return action_of(Kind.PLAY, spot) | rotation << 12 | card << 14 | copy << 23


@inline
def kind_of(action: int) -> int:
    return action >> 26


@inline
def target_of(action: int) -> int:
    return action & 0o7777


@inline
def card_in(play: int) -> int:
    return (play >> 14) & 0o777


@inline
def copy_in(play: int) -> int:
    return (play >> 23) & 7


@inline
def rotation_in(play: int) -> int:
    return (play >> 12) & 3


@inline
def card_as_laid(play: int) -> int:
    return turned(card_in(play), rotation_in(play))


@inline
def face_as_laid(face: int, rotation: int) -> int:
    """The face of the spot that a card's face lands on."""
    return face - rotation + 3 * int(face < rotation)
