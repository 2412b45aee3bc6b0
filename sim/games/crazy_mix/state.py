"""What a game of Crazy Mix holds, and what it records."""

from enum import IntEnum

import numpy as np

from sim.games.crazy_mix.layout import FIRST_SIDE_SPOT, FULL_SET, MAX_PLACES, MAX_PLAYERS, MAX_TARGET_CARDS
from sim.games.crazy_mix.rules import MAX_DECODER_CARDS
from sim.games.crazy_mix.symbols import SIDES, SYMBOL_CODES
from sim.kit import Column

# The sizes of two ring buffers. They are powers of two, so that wrapping round needs no division.
PILE_RING = 128
CLAIMS_KEPT = 16
MAX_COPIES = -(-MAX_TARGET_CARDS // FULL_SET)


class Ending(IntEnum):
    PILE_SHORT = 1


class Tactic(IntEnum):
    CAREFUL = 0
    HASTY = 1
    CAREFUL_BONUS_FIRST = 2
    HASTY_BONUS_FIRST = 3
    BLIND = 4


class Intent(IntEnum):
    """What a racing player does next."""

    TRY_AGAIN = 0
    POINT_AT_TARGET = 1
    POINT_AT_BONUS = 2
    CALL_MISSING = 3


class Claim(IntEnum):
    """What a point or a call came to."""

    TARGET = 0
    BONUS = 1
    WRONG = 2
    MISSING = 3


COLUMNS = (
    Column("seconds", "The game's time, dealing included.", np.float32),
    Column("race_seconds", "The time spent racing, up to each round's right point or void.", np.float32),
    Column("bonus_chances", "Rounds in which a bonus card could be won."),
    Column("bonuses_won", "Bonus cards won."),
    Column("wrong_points", "Points at a wrong symbol, whether or not they cost a card."),
    Column("cards_lost", "Won cards that wrong points sent under the pile."),
    Column("void_rounds", "Rounds in which nobody won the target."),
    Column("pile_left", "Cards left in the pile."),
    Column("around_left", "Cards left around the pile."),
    Column("spread", "The most cards won less the fewest."),
    Column("rounds_won", "Rounds in which the seat found the target first.", per_seat=True),
)

STATE = {
    # Target cards. Scanning takes one look for each symbol or blank card; `look_at` is a spot's turn in that.
    "symbol_at": (np.int8, FIRST_SIDE_SPOT),
    "look_at": (np.int16, FIRST_SIDE_SPOT),
    "looks": np.int64,
    "is_blank": (np.int8, MAX_PLACES),
    "copies": (np.int8, SYMBOL_CODES),
    "copy_spot": (np.int16, (SYMBOL_CODES, MAX_COPIES)),
    # Decoder cards, numbered from the top of the first pile, and what each shows.
    "back": (np.int8, MAX_DECODER_CARDS),
    "payout": (np.int8, MAX_DECODER_CARDS),
    "side_order": (np.int8, MAX_DECODER_CARDS),
    "background": (np.int8, MAX_DECODER_CARDS),
    # Where the decoder cards are. A seat's score is the height of its stack in `won`.
    "pile": (np.int8, PILE_RING),
    "pile_top": np.int64,
    "around": (np.int8, SIDES),
    "won": (np.int8, (MAX_PLAYERS, MAX_DECODER_CARDS)),
    # The players.
    "dealer": np.int64,
    "tactic": (np.int8, MAX_PLAYERS),
    "pace": (np.float64, MAX_PLAYERS),
    # Each racer's next step: when it is due, for which symbol, and at which spot.
    "step": (np.int8, MAX_PLAYERS),
    "due": (np.float64, MAX_PLAYERS),
    "sought": (np.int8, MAX_PLAYERS),
    "aim": (np.int16, MAX_PLAYERS),
    "tries": (np.int16, MAX_PLAYERS),
    # The latest race, as everyone saw it.
    "target": np.int64,
    "shown": (np.int8, SIDES),
    "shown_side_order": np.int8,
    "shown_payout": np.int8,
    "first_side": np.int8,
    "bonus_open": np.bool_,
    "claims": np.int64,
    "claim": (np.int8, CLAIMS_KEPT),
    "claim_seat": (np.int8, CLAIMS_KEPT),
    "claim_spot": (np.int16, CLAIMS_KEPT),
    "claim_time": (np.float64, CLAIMS_KEPT),
}
