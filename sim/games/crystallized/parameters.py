"""The rule parameters, and the lookup tables that follow from them."""

from enum import IntEnum
from typing import Any

import numpy as np

from sim.games.crystallized.cards import MAX_CARDS, MAX_COLOURS, listed_cards
from sim.games.crystallized.geometry import MAX_TOUCHES, TOUCH, touches
from sim.kit import Choice, DataFile, Flag, InputError, PerSeat, Real, Values, Whole

MAX_PLAYERS = 4
MAX_HAND = 6
MAX_CRYSTALS_PER_COLOUR = 40
MAX_CRYSTALS = MAX_COLOURS * MAX_CRYSTALS_PER_COLOUR
PRINTED_CARDS = 120


class Split(IntEnum):
    BAG = 0
    EVEN = 1


class Alignment(IntEnum):
    ALIGNED = 0
    FREE = 1


class CoveredFaces(IntEnum):
    IGNORED = 0
    MUST_AGREE = 1


class ExchangedCards(IntEnum):
    UNDER_PILE = 0
    SHUFFLED_IN = 1
    DISCARDED = 2


class TieBreak(IntEnum):
    LAST_TO_ADD = 0
    SHARED = 1
    LATER_SEAT = 2


class MatchTieBreak(IntEnum):
    SHARED = 0
    LAST_GAME = 1
    LAST_TO_ADD = 2


class MatchStarter(IntEnum):
    ROTATES = 0
    SAME = 1
    LOSER = 2


# Each value as the rulebook would say it.
_TIE_BREAKS = {
    "last_to_add": "give a tie to whoever last added a crystal",
    "shared": "let tied players share the win",
    "later_seat": "give a tie to the later seat",
    "last_game": "give a tie to whoever did best in the last game",
}
_STARTERS = {
    "rotates": "take turns to start",
    "same": "let the same player start each game",
    "loser": "let the loser start the next game",
}


def crystals_in_bag(values: Values) -> int:
    return values["colours"] * values["crystals_per_colour"]


_DECK_SIZE = Whole(
    "deck_size", PRINTED_CARDS, "Cards in the random deck.", "printed", "cards", low=3, high=MAX_CARDS
)
_BLACK_SHARE = Real(
    "black_share",
    0.15,
    "The chance that a face of the random deck is black. The colours share the rest equally.",
    unit="share of faces",
    readings=(0.05, 0.3),
    low=0.0,
    high=1.0,
)

PARAMETERS = (
    Whole(
        "colours", 6, "Colours of crystal. Black is not one.", "printed", "colours", low=2, high=MAX_COLOURS
    ),
    Whole(
        "crystals_per_colour",
        12,
        "Crystals of each colour in the bag.",
        "printed",
        "crystals",
        low=2,
        high=MAX_CRYSTALS_PER_COLOUR,
    ),
    Whole("hand_size", 3, "Cards in a hand.", "printed", "cards", low=1, high=MAX_HAND),
    PerSeat(
        "start_crystals",
        lambda values: crystals_in_bag(values) // values["players"],
        "Crystals that each seat starts with. What is not dealt stays in the bag.",
        "printed",
        "crystals",
        default_text="an equal share of the bag: 36, 24 or 18",
        reads="start with {} crystals, in seat order",
        low=0,
        high=MAX_CRYSTALS,
    ),
    Choice(
        "split",
        "bag",
        "How crystals are shared out: drawn blind, or dealt round the table colour by colour.",
        "printed",
        readings=("even",),
        among=Split,
        reads={"bag": "draw the crystals blind", "even": "deal the crystals colour by colour"}.__getitem__,
    ),
    Whole(
        "spaces_per_colour",
        10,
        "Spaces in each colour's section of the board.",
        unit="spaces",
        readings=(6, 8, 9, 11),
        low=1,
        high=MAX_CRYSTALS_PER_COLOUR,
    ),
    DataFile(
        "deck",
        "all_patterns",
        "The cards: every pattern once and a second black card, cards drawn afresh each game, or a CSV list.",
        readings=("random",),
        built_in=("all_patterns", "random"),
    ),
    _DECK_SIZE,
    _BLACK_SHARE,
    Choice(
        "grid",
        "aligned",
        "Whether faces must line up with faces, or a card may lie anywhere that covers no half face.",
        readings=("free",),
        among=Alignment,
    ),
    Choice(
        "covered_faces",
        "ignored",
        "Whether a face may cover any colour, or only its own and black. Covering never scores.",
        readings=("must_agree",),
        among=CoveredFaces,
    ),
    Flag(
        "bridge_three", True, "Whether a card may cover three faces that are not one card.", readings=(False,)
    ),
    Choice(
        "exchanged_cards",
        "under_pile",
        "Where exchanged cards go, once the new ones are drawn.",
        readings=("shuffled_in", "discarded"),
        among=ExchangedCards,
    ),
    Whole(
        "stall_rounds",
        10,
        "The game stops after this many rounds in a row add no crystal. The rulebook has no such rule.",
        unit="rounds",
        readings=(5, 30),
        low=1,
        high=100,
    ),
    Whole(
        "spaces_left",
        0,
        "The game ends once only so many spaces are free. Above 0, this is a house rule.",
        "printed",
        "spaces",
        reads=lambda spaces: f"end the game with {spaces} space{'s' * (spaces != 1)} still free",
        low=0,
        high=MAX_CRYSTALS,
    ),
    Whole(
        "quiet_rounds",
        0,
        "A house rule: the game is over after so many rounds in a row add no crystal. 0 is no such rule.",
        "printed",
        "rounds",
        reads=lambda rounds: f"end the game after {rounds} round{'s' * (rounds != 1)} without a crystal",
        low=0,
        high=100,
    ),
    Flag(
        "last_card_ends",
        False,
        "A house rule: exchanged cards are discarded, and the game ends when the pile runs out.",
        "printed",
        reads={
            True: "discard exchanged cards, and end the game when the pile runs out",
            False: "play on when the pile runs out",
        }.__getitem__,
    ),
    Flag(
        "start_moves_on",
        False,
        "A house rule: each round is started by the seat after the one that started the last.",
        "printed",
        reads={
            True: "pass the first turn of each round to the next player",
            False: "play clockwise throughout",
        }.__getitem__,
    ),
    Choice(
        "tie_break",
        "last_to_add",
        "Who wins a single game among those tied for the fewest crystals.",
        "printed",
        readings=("shared", "later_seat"),
        among=TieBreak,
        reads=_TIE_BREAKS.__getitem__,
    ),
    Whole(
        "match_games",
        1,
        "Games whose totals decide the winner. The rulebook offers 1 and 3.",
        "printed",
        "games",
        reads=lambda games: f"play {games} games" if games > 1 else "play one game",
        low=1,
        high=MAX_PLAYERS,
    ),
    Choice(
        "match_starter",
        "rotates",
        "Who starts the later games of a match.",
        readings=("same", "loser"),
        among=MatchStarter,
        reads=_STARTERS.__getitem__,
    ),
    Choice(
        "match_tie_break",
        "shared",
        "Who wins a match among those tied on totals: all of them, whoever had the fewest crystals left in "
        "the last game, or whoever last added one in it.",
        "printed",
        among=MatchTieBreak,
        reads=_TIE_BREAKS.__getitem__,
    ),
)

TABLES = {
    "cards": (np.int16, MAX_CARDS),
    "card_count": np.int64,
    "has_random_deck": np.bool_,
    "covering_matters": np.bool_,
    "touches": (TOUCH, MAX_TOUCHES),
    "touch_count": np.int64,
}


def prepare(values: Values) -> dict[str, Any]:
    cards = listed_cards(values["deck"], values["colours"])
    card_count = len(cards) or values["deck_size"]
    _check_crystals(values)
    _check_cards(values, card_count)
    is_free, must_agree = values["grid"] == "free", values["covered_faces"] == "must_agree"
    covering_matters = is_free or must_agree or not values["bridge_three"]
    rows = touches(is_free, must_agree, covering_matters)
    return {
        "cards": np.array(cards, np.int16),
        "card_count": card_count,
        "has_random_deck": not cards,
        "covering_matters": covering_matters,
        "touches": rows,
        "touch_count": len(rows),
    }


def max_length(values: Values) -> int:
    """More turns than the rules allow, even if every crystal comes at the last moment."""
    if values["last_card_ends"]:
        return values["match_games"] * MAX_CARDS
    spaces = values["colours"] * values["spaces_per_colour"]
    idle_rounds = values["quiet_rounds"] or values["stall_rounds"]
    return values["match_games"] * (spaces + 1) * idle_rounds * values["players"]


def _check_crystals(values: Values) -> None:
    dealt, crystals = sum(values["start_crystals"]), values["crystals_per_colour"]
    if dealt > crystals_in_bag(values):
        raise InputError(
            f"start_crystals deals {dealt} crystals, but only {crystals_in_bag(values)} exist "
            f"({values['colours']} colours × {crystals}). Deal fewer, or raise crystals_per_colour."
        )
    if values["spaces_left"] >= (spaces := values["colours"] * values["spaces_per_colour"]):
        raise InputError(f"The board has {spaces} spaces, so spaces_left must be fewer than that.")
    if values["spaces_per_colour"] > crystals:
        raise InputError(
            f"{crystals} crystals of a colour can never fill {values['spaces_per_colour']} spaces. "
            f"Set spaces_per_colour to {crystals - 1} or fewer, or raise crystals_per_colour."
        )


def _check_cards(values: Values, card_count: int) -> None:
    for parameter in (_DECK_SIZE, _BLACK_SHARE):
        if values["deck"] != "random" and values[parameter.name] != parameter.default:
            raise InputError(
                f"{parameter.name} shapes only the random deck. Set deck=random, or leave it out."
            )
    needed = values["players"] * values["hand_size"] + 1
    if card_count < needed:
        raise InputError(
            f"The hands and the starting card take {needed} cards, but the deck has {card_count}. "
            "Use a larger deck, or lower hand_size."
        )
