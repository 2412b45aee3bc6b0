"""Quix!'s rule parameters, and the traits and skills of its simulated players."""

from enum import IntEnum
from typing import Any

from sim.games.people import TIMING_TRAITS
from sim.kit import Choice, Custom, DataFile, Flag, InputError, PerSeat, Real, Skills, Whole

MAX_PLAYERS = 8
MAX_SPACES = 200
NAMED_PATTERNS = ("repeating", "shuffled")
_PATTERNS = f"repeating, shuffled, or a list of 1 to {MAX_SPACES} challenges' names"


class GameMode(IntEnum):
    BASE = 0
    EXTRAVAGANZA = 1


class Finish(IntEnum):
    AT_ONCE = 0
    EQUAL_TURNS = 1


class Language(IntEnum):
    PT = 0
    EN = 1


def _parse_pattern(value: Any) -> str | list[str]:
    if isinstance(value, str) and value.strip().lower() in NAMED_PATTERNS:
        return value.strip().lower()
    is_list = isinstance(value, list | tuple) and 1 <= len(value) <= MAX_SPACES
    if not is_list or not all(isinstance(name, str | int) for name in value):
        raise InputError(f"board_pattern must be {_PATTERNS}, not {value!r:.200}.")
    return [str(name).strip() for name in value]


RULES = (
    Choice(
        "mode",
        "base",
        "Where a round's challenge comes from: the active player's space, or a shuffled pile of them all.",
        "printed",
        readings=("extravaganza",),
        among=GameMode,
    ),
    DataFile(
        "challenges",
        "all",
        "The challenge cards: all ten, seven of them stand-ins; the three with printed rules; all ten with "
        "other guesses for the seven; or a file.",
        readings=("printed", "alternative"),
        built_in=("all", "printed", "alternative"),
    ),
    DataFile(
        "letters",
        "standard",
        "The letter cards. Standard: A to Z, with a “!” on the language's seven rarest initials. "
        "easy_vowels marks its seven rarest consonants; even makes the unmarked letters equally easy.",
        readings=("easy_vowels", "even"),
        built_in=("standard", "easy_vowels", "even"),
    ),
    DataFile(
        "categories",
        "standard",
        "The category cards. Standard: the seven that the rulebook names, and 57 stand-ins. "
        "even and uneven keep the mean stock of words, but make the categories alike or further apart.",
        readings=("even", "uneven"),
        built_in=("standard", "even", "uneven"),
    ),
    Choice(
        "language",
        "pt",
        "Whose words are spread over the letters.",
        "derived",
        readings=("en",),
        among=Language,
    ),
    Flag("hard_cards", False, "Whether the “!” letters and categories are in.", "printed", readings=(True,)),
    Real("timer", 30.0, "The time for a challenge.", "printed", "s", low=1.0, high=600.0),
    Real(
        "timer_spread",
        0.0,
        "A house rule: a relay's timer lies face down, set at random up to this much shorter or longer.",
        "printed",
        "s",
        reads="in relays, hide the timer and set it at random, up to {} seconds shorter or longer",
        low=0.0,
        high=20.0,
    ),
    Whole(
        "board_spaces",
        30,
        "The track's length, first and last space included.",
        unit="spaces",
        readings=(20, 40),
        low=2,
        high=MAX_SPACES,
    ),
    Custom(
        "board_pattern",
        "repeating",
        "The challenges on the spaces in base mode: the base ones in turn, those shuffled for each game, "
        "or a list that repeats.",
        readings=("shuffled",),
        accepts=_PATTERNS,
        parse=_parse_pattern,
    ),
    Choice(
        "finish",
        "at_once",
        "Whether the first arrival ends the game, or play goes on until all have been active equally often.",
        "printed",
        readings=("equal_turns",),
        among=Finish,
        reads={
            "at_once": "end the game at the first arrival",
            "equal_turns": "play on until all have been active equally often",
        }.__getitem__,
    ),
    PerSeat(
        "head_start", 0, "How far ahead each seat starts.", "printed", "spaces", low=0, high=MAX_SPACES - 2
    ),
    Whole(
        "max_rounds",
        500,
        "A game still running is stopped as stalled, and the leader wins.",
        unit="rounds",
        readings=(1_000,),
        low=1,
        high=100_000,
    ),
)

PLAYER_MODEL = (
    Real(
        "stock_scale",
        1.0,
        "Multiplies every category's stock of words.",
        unit="×",
        readings=(0.5, 2.0),
        low=0.1,
        high=4.0,
    ),
    Real(
        "letter_cue",
        3.0,
        "How much faster a word comes to mind when its first letter is given.",
        unit="×",
        readings=(1.0, 8.0),
        low=0.1,
        high=50.0,
    ),
    Real(
        "letter_recall",
        0.0,
        "The chance that a given first letter brings out a word that the player would otherwise not recall.",
        unit="share",
        readings=(0.25, 0.5),
        low=0.0,
        high=1.0,
    ),
    Real(
        "dwell",
        4.0,
        "How long a player tries one of several face-up cards before turning to the next.",
        unit="s",
        readings=(2.0, 8.0),
        low=0.5,
        high=600.0,
    ),
    Real(
        "sit_window",
        10.0,
        "The end of a relay during which the table puts up with sitting on an answer.",
        unit="s",
        readings=(5.0, 30.0),
        low=0.0,
        high=600.0,
    ),
    Real(
        "sit_aim",
        0.25,
        "With a hidden timer, the moment that a sitter takes for its end: 0 is the earliest, 1 the latest.",
        unit="share",
        readings=(0.0, 0.5),
        low=0.0,
        high=1.0,
    ),
    Real(
        "reach",
        6.0,
        "How far a hand moves to place a brain, or to turn or pass a card.",
        unit="card widths",
        readings=(3.0, 10.0),
        low=0.0,
        high=100.0,
    ),
    Real(
        "between_rounds",
        20.0,
        "The time to read out a challenge, lay out its cards and move the brains. It affects only `seconds`.",
        unit="s",
        readings=(10.0, 40.0),
        low=0.0,
        high=600.0,
    ),
)

TRAITS = (
    Real(
        "vocabulary",
        0.4,
        "The chance of being able to recall any one word of a stock: 20 of the 50 animals.",
        unit="share",
        readings=(0.37, 0.43),
        low=0.0,
        high=1.0,
    ),
    Real(
        "recall_time",
        43.3,
        "The mean time for one known word to come to mind (τ). At 30 / ln 2, two thirds of a minute's words "
        "come in its first half.",
        "derived",
        "s",
        readings=(30.0, 60.0),
        low=0.1,
        high=1_000.0,
    ),
    Real(
        "read_time",
        0.8,
        "The mean time to take in a card before the search for words starts.",
        unit="s",
        readings=(0.4, 1.5),
        low=0.01,
        high=30.0,
    ),
    Real(
        "say_time",
        0.6,
        "The mean time to say an answer.",
        unit="s",
        readings=(0.4, 1.0),
        low=0.01,
        high=30.0,
    ),
    Real(
        "timing_error",
        0.4,
        "The standard deviation of a player's aim at a moment on the timer, when sitting on an answer.",
        unit="s",
        readings=(0.2, 1.0),
        low=0.0,
        high=30.0,
    ),
    *TIMING_TRAITS,
)

SKILLS = Skills(
    traits=TRAITS,
    named={
        "child": {"vocabulary": 0.28, "speed": 0.75, "hand_speed": 0.8, "timing_error": 0.8},
        "average": {},
        "expert": {"vocabulary": 0.52, "speed": 1.25, "hand_speed": 1.15, "timing_error": 0.25},
    },
    ladder=("child", "average", "expert"),
    about={
        "child": "Knows fewer words, and thinks and reaches more slowly (assumed).",
        "average": "An adult who names about 15 animals in a minute (Brucki and others, 1997).",
        "expert": "Knows more words, and thinks and reaches faster (assumed).",
    },
)
