"""Crazy Mix's parameters, and the lookup tables worked out from them."""

from enum import IntEnum
from typing import Any

import numpy as np

from sim.games.crazy_mix.layout import (
    FULL_SET,
    MAX_PLAYERS,
    MAX_TARGET_CARDS,
    SPOTS,
    Arrangement,
    TableShape,
    layout_for,
)
from sim.games.crazy_mix.symbols import ADVANCED_SYMBOLS, BASIC_SYMBOLS, SIDES
from sim.kit import Choice, Flag, InputError, Real, Values, Whole, WholeList

MAX_DECODER_CARDS = 108
MAX_PAYOUT = 3


class ExtraTargets(IntEnum):
    REPEAT = 0
    BLANK = 1


class AfterWrong(IntEnum):
    RETRY = 0
    OUT_FOR_ROUND = 1


class FirstDealer(IntEnum):
    RANDOM = 0
    SEAT_1 = 1


def even_payouts(values: Values) -> list[int]:
    """Thirds of the deck, with the odd cards placed so that the mean payout stays 2."""
    third, odd = divmod(values["decoder_cards"], MAX_PAYOUT)
    return [third + (odd == 2), third + (odd == 1), third + (odd == 2)]


PARAMETERS = (
    Whole(
        "target_cards",
        FULL_SET,
        "Target cards on the table. With fewer than 18, some symbols are missing.",
        "printed",
        "cards",
        readings=(20, 30),
        low=1,
        high=MAX_TARGET_CARDS,
    ),
    Choice(
        "extra_targets",
        "repeat",
        "What the target cards beyond 18 show: symbols that are already there, or none.",
        readings=("blank",),
        among=ExtraTargets,
    ),
    Whole(
        "decoder_cards",
        BASIC_SYMBOLS,
        "Cards in the pile. Beyond 36, the symbols on their backs repeat.",
        "printed",
        "cards",
        low=SIDES + 1,
        high=MAX_DECODER_CARDS,
    ),
    WholeList(
        "payouts",
        even_payouts,
        "How many decoder cards pay 1, 2 and 3. They add up to decoder_cards.",
        unit="cards",
        readings=([18, 12, 6], [6, 12, 18]),
        default_text="a third of decoder_cards each",
        low=0,
        high=MAX_DECODER_CARDS,
        length=MAX_PAYOUT,
    ),
    Flag(
        "advanced",
        False,
        "Play the four-symbol side, with the background as a fifth trait.",
        "printed",
        readings=(True,),
    ),
    Flag("bonus", True, "A card around the pile that shows the target can be won too.", "printed"),
    Real(
        "bonus_window",
        2.0,
        "How long the bonus card can still be won once the target is found.",
        unit="s",
        readings=(0.0, float("inf")),
        low=0.0,
        high=600.0,
        unlimited=True,
    ),
    Whole(
        "wrong_penalty",
        1,
        "Won cards that a wrong point sends under the pile.",
        "printed",
        "cards",
        low=0,
        high=MAX_DECODER_CARDS,
    ),
    Choice(
        "after_wrong",
        "retry",
        "Whether a player who pointed wrongly may try again in that round.",
        readings=("out_for_round",),
        among=AfterWrong,
    ),
    Real(
        "wrong_pause",
        1.0,
        "The time lost in being corrected after a wrong point, before trying again.",
        unit="s",
        readings=(0.0, 2.0),
        low=0.0,
        high=60.0,
    ),
    Whole(
        "max_tries",
        20,
        "Tries after which a player gives up on a round.",
        unit="tries",
        readings=(3,),
        low=1,
        high=1_000,
    ),
    Choice(
        "first_dealer",
        "random",
        "Who turns the first four cards. Later the last round's winner does.",
        "printed",
        among=FirstDealer,
    ),
    Real(
        "dealer_delay",
        0.0,
        "How much later the player who turned the cards starts to decode; if negative, how much sooner.",
        unit="s",
        readings=(-0.3, 0.3),
        low=-60.0,
        high=60.0,
    ),
    Real(
        "deal_time",
        1.5,
        "The time to clear and turn one card. It counts only towards a game's seconds.",
        unit="s a card",
        readings=(0.75, 3.0),
        low=0.0,
        high=60.0,
    ),
    Whole(
        "max_rounds",
        200,
        "Rounds after which a game is stopped as stalled.",
        unit="rounds",
        readings=(1_000,),
        low=1,
        high=100_000,
    ),
    Choice(
        "layout",
        "auto",
        "Target cards as a border round the pile, or a filled rectangle beside it. auto fills from 30 cards.",
        "derived",
        among=Arrangement,
    ),
    Choice(
        "table",
        "round",
        "The edge along which the players sit. At a rectangular one, some are nearer the cards.",
        readings=("rectangular",),
        among=TableShape,
    ),
    Real(
        "card_width",
        8.0,
        "The side of a card, with the space to the next.",
        unit="cm",
        readings=(10.0,),
        low=1.0,
        high=100.0,
    ),
    Real(
        "symbol_width",
        2.5,
        "The width that a finger must land within.",
        unit="cm",
        readings=(1.5,),
        low=0.1,
        high=100.0,
    ),
    Real(
        "seat_gap",
        10.0,
        "From the outermost cards to the edge where hands rest.",
        unit="cm",
        readings=(25.0,),
        low=0.0,
        high=500.0,
    ),
)

TABLES = {
    "places": np.int64,
    "cards_with_symbols": np.int64,
    "symbols_a_card": np.int64,
    "symbols": np.int64,
    "reach_bits": (np.float64, (MAX_PLAYERS, SPOTS)),
}


def symbols_on_side(advanced: bool) -> int:
    return ADVANCED_SYMBOLS if advanced else BASIC_SYMBOLS


def cards_with_symbols(target_cards: int, extra_targets: str) -> int:
    return min(target_cards, FULL_SET) if extra_targets == "blank" else target_cards


def prepare(values: Values) -> dict[str, Any]:
    if sum(values["payouts"]) != values["decoder_cards"]:
        raise InputError(
            f"payouts {values['payouts']} add up to {sum(values['payouts'])} cards, but decoder_cards is "
            f"{values['decoder_cards']}. Change one of them, or leave payouts out for even thirds."
        )
    layout = layout_for(values)
    symbols = symbols_on_side(values["advanced"])
    return {
        "places": len(layout.places),
        "cards_with_symbols": cards_with_symbols(values["target_cards"], values["extra_targets"]),
        "symbols_a_card": symbols // FULL_SET,
        "symbols": symbols,
        "reach_bits": layout.reach_bits,
    }


def fixes(values: Values) -> list[Values]:
    """Small rule changes to try. Only the single payout needs new cards."""
    changes: list[Values] = [
        {"wrong_penalty": 0},
        {"wrong_penalty": 2},
        {"after_wrong": "out_for_round"},
        {"bonus": not values["bonus"]},
        {"payouts": [values["decoder_cards"], 0, 0]},
        # The last winner waits, as a brake on the leader.
        {"dealer_delay": 0.5},
        {"dealer_delay": 1.0},
        {"target_cards": FULL_SET},
    ]
    return [change for change in changes if any(values[name] != value for name, value in change.items())]
