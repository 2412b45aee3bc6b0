"""The fields of Quix!'s state and rules, and `prepare`, which fills the rules from the cards."""

from functools import lru_cache
from typing import Any

import numpy as np

from sim.games.people import reach_bits
from sim.games.quix.cards import MAX_CATEGORIES, MAX_LETTERS, categories_of, in_play, letters_of
from sim.games.quix.challenges import MAX_CARDS, MAX_CHALLENGES, Challenge, deck_of, pattern_of
from sim.games.quix.parameters import MAX_PLAYERS, MAX_SPACES
from sim.games.quix.tactics import open_tactics
from sim.kit import InputError, UserFile, Values

# The letter of a card that has none. Its share is 1, so every word fits it.
ANY_LETTER = MAX_LETTERS
NOBODY = -1


def _pile(size: int) -> np.dtype:
    """The first `drawn` cards are in play or discarded; the others lie face down."""
    return np.dtype([("size", np.int32), ("drawn", np.int32), ("cards", np.uint8, size)], align=True)


_CARD = np.dtype(
    [("letter", np.int16), ("category", np.int16), ("taken_by", np.int32), ("taken_at", np.float64)],
    align=True,
)

# A seat's place on the track is its `score`.
STATE = {
    "active": np.int64,
    "challenge": np.int64,
    "tactic": (np.int8, MAX_PLAYERS),
    "pace": (np.float64, MAX_PLAYERS),
    "board": (np.uint8, MAX_SPACES),
    "letter_pile": _pile(MAX_LETTERS),
    "category_pile": _pile(MAX_CATEGORIES),
    "challenge_pile": _pile(MAX_CHALLENGES),
    "elapsed": np.float64,
    # The round that was played last.
    "played": np.int64,
    "card_count": np.int64,
    "cards": (_CARD, MAX_CARDS),
    "answers": np.int64,
    "holder": np.int64,
    "forward": (np.int32, MAX_PLAYERS),
    "back": (np.int32, MAX_PLAYERS),
    # The tie-break.
    "battles": np.int64,
    "champion": np.int64,
}

_CHALLENGE_FIELDS = ("mechanic", "letters", "categories", "advance", "retreat", "brain", "growth", "chain")
_CHALLENGE = np.dtype(
    [(name, np.int64) for name in (*_CHALLENGE_FIELDS, "active_tactics", "other_tactics")], align=True
)

TABLES = {
    "deck": (_CHALLENGE, MAX_CHALLENGES),
    "deck_size": np.int64,
    "board": (np.uint8, MAX_SPACES),
    "shuffles_board": np.bool_,
    "letter_cards": (np.uint8, MAX_LETTERS),
    "letter_count": np.int64,
    "share": (np.float64, MAX_LETTERS + 1),
    # The running total of the shares of words that end in each letter; 1 from the last letter on.
    "ends_by": (np.float64, MAX_LETTERS),
    "category_cards": (np.uint8, MAX_CATEGORIES),
    "category_count": np.int64,
    "stock": (np.int64, MAX_CATEGORIES),
    "reach_bits": np.float64,
}


def prepare(values: Values) -> dict[str, Any]:
    if max(values["head_start"]) >= values["board_spaces"] - 1:
        raise InputError(
            f"A head_start of {max(values['head_start'])} reaches the last of {values['board_spaces']} "
            "spaces. Shorten it, or raise board_spaces."
        )
    if values["timer_spread"] >= values["timer"]:
        raise InputError(
            f"A timer_spread of {values['timer_spread']:g} s could leave nothing of a timer of "
            f"{values['timer']:g} s. Lower it, or raise timer."
        )
    deck = deck_of(values)
    if not deck:
        raise InputError(
            f"{values['challenges']} has no base challenge. Mark one as base, list some in board_pattern, "
            "or set mode=extravaganza."
        )
    cards = _card_tables(*(values[name] for name in _CARD_RULES))
    for challenge in deck:
        _check_cards(challenge, values["players"], cards["letter_count"], cards["category_count"])
    pattern = [deck.index(challenge) for challenge in pattern_of(values)]
    return {
        **cards,
        "deck": np.array([_challenge_record(challenge, values["players"]) for challenge in deck], _CHALLENGE),
        "deck_size": len(deck),
        "board": np.resize(np.array(pattern, np.uint8), values["board_spaces"]),
        "shuffles_board": values["board_pattern"] == "shuffled" and values["mode"] == "base",
        "reach_bits": reach_bits(values["reach"], 1.0),
    }


_CARD_RULES = ("letters", "language", "categories", "hard_cards", "stock_scale")


@lru_cache(maxsize=256)
def _card_tables(*rules: str | UserFile | bool | float) -> dict[str, Any]:
    values: Values = dict(zip(_CARD_RULES, rules, strict=True))
    letters, categories = letters_of(values), categories_of(values)
    letter_cards, category_cards = (in_play(cards, values["hard_cards"]) for cards in (letters, categories))
    share = np.zeros(MAX_LETTERS + 1)
    share[: len(letters)] = [letter.share for letter in letters]
    share[ANY_LETTER] = 1.0
    finals = np.array([letter.final_share for letter in letters])
    totals = np.cumsum(finals if finals.any() else np.ones(len(letters)))
    ends_by = np.ones(MAX_LETTERS)
    ends_by[: len(letters)] = totals / totals[-1]
    return {
        "letter_cards": np.array(letter_cards, np.uint8),
        "letter_count": len(letter_cards),
        "share": share,
        "ends_by": ends_by,
        "category_cards": np.array(category_cards, np.uint8),
        "category_count": len(category_cards),
        "stock": np.array([max(1, round(card.words * values["stock_scale"])) for card in categories]),
    }


def _check_cards(challenge: Challenge, players: int, letters: int, categories: int) -> None:
    needs = (
        (challenge.title, "letters", challenge.letters_for(players), letters),
        (challenge.title, "categories", challenge.categories, categories),
        ("The tie-break", "letters", 1, letters),
    )
    for user, kind, needed, held in needs:
        if needed > held:
            raise InputError(
                f"{user} needs {needed} of the {kind} with {players} players, but {held} are in play. "
                f"Add {kind} to the file, or set hard_cards=true if some are marked as hard."
            )
    if challenge.cards_for(players) > MAX_CARDS:
        raise InputError(
            f"{challenge.title} has {challenge.cards_for(players)} pairs of a letter and a category with "
            f"{players} players, and the limit is {MAX_CARDS}. Give it fewer letters or categories."
        )


def _challenge_record(challenge: Challenge, players: int) -> tuple[int, ...]:
    fields = {name: getattr(challenge, name) for name in _CHALLENGE_FIELDS}
    fields["letters"] = challenge.letters_for(players)
    return (*fields.values(), *open_tactics(challenge, players))
