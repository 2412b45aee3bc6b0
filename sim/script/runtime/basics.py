"""What all of the runtime shares: its constants, its faults, and telling a listener what happens."""

from enum import IntEnum
from typing import Any

from sim.kernel.faults import fail
from sim.kernel.hooks import hook, inline, never_inline

Position = Any
Facts = Any
# An array whose first item is the count of the others.
Items = Any

# None, wherever a script holds it. No card, seat or name has this number, and no sensible count.
NONE = -(2**62)
# What the runtime's own searches give when they find nothing.
NO_CARD = -1
MOST_GUESSES_A_KEY = 32
# The pool of a card whose place a seat knows. `knowledge.py` explains pools.
KNOWN = 0

# The most cards that the layout holds, and the words of a set of them.
CARD_ROOM = hook("card_room")
CARD_WORDS = hook("card_words")
# The most words of a list that is held as a set, of cards or of places.
SET_WORDS = hook("set_words")
HAS_BOARDS = hook("has_boards")
# The most items of a list; and its array's size, with a place for the count and one to spare.
MOST_ITEMS = hook("most_items")
LIST_ROOM = hook("list_room")
# For each zone. It is a constant, so that the compiler can drop the other case wherever it knows the zone.
IS_ORDERED = hook("is_ordered")
HIDES_CARDS = hook("hides_cards")
CARD_COUNTERS = hook("card_counters")
# True only in plain Python.
NARRATES = hook("narrates")
note = hook("note")


class Event(IntEnum):
    MOVE = 1
    SHUFFLE = 2
    SHOW = 3
    ROLL = 4
    TURN = 5
    CHOICE = 6
    COUNT = 7
    PICK = 8
    DICE = 9
    TELL = 10


class Reality(IntEnum):
    """A guess may be a position that the rules could never reach, so faults are forgiven there."""

    REAL = 0
    GUESSED = 1
    # Moves have been played on a guess.
    IMAGINED = 2
    # With a seat added to it: that seat is trying an option, as far as it can tell what follows.
    FORESEEN = 3


class Fault(IntEnum):
    """`sim/script/faults.py` has their messages."""

    EMPTY_ZONE = 1
    IS_NONE = 2
    INDEX = 3
    ZONE_INDEX = 4
    PLACE = 5
    KEY = 6
    LIST_FULL = 7
    NOT_IN_LIST = 8
    NO_SUCH_CARD = 9
    NOT_IN_ZONE = 10
    NOTHING_TO_COMPARE = 11
    NO_OPTIONS = 12
    TOO_MANY_OPTIONS = 13
    CANNOT_SEE = 14
    NOT_ON_OFFER = 15
    ENDLESS = 16
    TOO_DEEP = 17
    HOLDS_TOO_MUCH = 18
    OUT_OF_RANGE = 19
    BAD_DIE = 20
    BAD_STEP = 21
    BAD_PAIR = 22
    NEGATIVE_COUNT = 23
    SAME_ZONE = 24
    ASSERTION = 25
    NAME_REPEATS = 26
    UNPACKING = 27
    NEGATIVE_POWER = 28
    NOTHING_TO_PICK = 29
    NO_SUCH_TEAM = 30
    NO_RESULT = 31
    HEAP_FULL = 32
    PACKS_TOO_MUCH = 33
    BAD_SELECTION = 34
    TEXT_METHOD = 35
    OTHER_KIND = 36
    RESIZED_IN_LOOP = 37
    UNFORESEEABLE = 38
    NO_SUCH_COLUMN = 39
    NOT_ON_SHEET = 40
    OFF_THE_BOARD = 41
    NOT_A_LINK = 42
    BAD_COST = 43
    LINE_TOO_LONG = 44
    NO_SUCH_DIE = 45
    TOO_MANY_DICE = 46
    NO_SPARE = 47


# The subject of Fault.KEY is a component's number, or else says what was looked for.
TEXT_IN_DICT, NUMBER_IN_DICT, OTHER_IN_DICT, COLUMN_NAME = -1, -2, -3, -4


def tell_listener(position: Position, event: int, *details: int) -> None:
    """What `note` does in plain Python. A game that a search imagines has no listener."""
    if listener := vars(position).get("listener"):
        listener(event, *details)


@inline
def before_chance(position: Position) -> None:
    if position.reality >= Reality.FORESEEN:
        fail(Fault.UNFORESEEABLE, 0, 0)


@inline
def present(value: Any) -> Any:
    if value == NONE:
        fail(Fault.IS_NONE, 0, 0)
    return value


@inline
def place_in(index: int, size: int, subject: int) -> int:
    """An index into a component. Unlike a list's, it does not count back from the end."""
    if not 0 <= index < size:
        fail(Fault.PLACE, subject, index)
    return index


@inline
def within(value: int, low: int, high: int, subject: int) -> int:
    if not low <= value <= high:
        fail(Fault.OUT_OF_RANGE, subject, value)
    return value


@inline
def exponent(power: int) -> int:
    """Python would give a fraction for a negative power, where a whole number is expected."""
    if power < 0:
        fail(Fault.NEGATIVE_POWER, 0, power)
    return power


@inline
def index_in(index: int, count: int) -> int:
    """As in Python, an index may count back from the end."""
    if not -count <= index < count:
        fail(Fault.INDEX, count, index)
    return index + count if index < 0 else index


@inline
def key_in(keys: Any, guesses: Any, key: int, subject: int) -> int:
    """`guesses` has a key's place by its lowest bits. Only in the longest may two keys share those."""
    place = guesses[key & len(guesses) - 1]
    if keys[place] == key:
        return place
    if len(guesses) < MOST_GUESSES_A_KEY * len(keys):
        fail(Fault.KEY, subject, key)
    return _search_for_key(keys, key, subject)


@never_inline
def _search_for_key(keys: Any, key: int, subject: int) -> int:
    for place in range(len(keys)):
        if keys[place] == key:
            return place
    fail(Fault.KEY, subject, key)
    return 0


def find(items: Items, item: int) -> int:
    """Its first index, or NONE."""
    for index in range(items[0]):
        if items[index + 1] == item:
            return index
    return NONE
