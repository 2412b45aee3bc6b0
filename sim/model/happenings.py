"""What happens in a game, as plain data. Like a view, a happening holds only what its viewer can know."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sim.model.views import Card, PlaceName, Value, ZoneName


@dataclass(frozen=True)
class TurnBegun:
    seat: int


@dataclass(frozen=True)
class Chose:
    seat: int
    decision: str
    # None declines, unless the choice is secret.
    value: Value
    is_secret: bool = False
    # Only the seat itself and the onlooker learn that there was no other option.
    is_forced: bool = False


@dataclass(frozen=True)
class Acted:
    """An action that a game tells in its own words, or else by its number. With neither, it is secret."""

    seat: int
    words: str = ""
    action: int | None = None


@dataclass(frozen=True)
class Moved:
    """Cards that went the same way, one after another."""

    source: ZoneName
    target: ZoneName
    # The names of those that were seen, with like ones together.
    seen: tuple[str, ...]
    unseen: int = 0


@dataclass(frozen=True)
class Shuffled:
    zone: ZoneName


@dataclass(frozen=True)
class Shown:
    card: Card
    zone: ZoneName
    # The seat that looks at it, or None if it is revealed to all.
    to: int | None


@dataclass(frozen=True)
class Rolled:
    sides: int
    # None if it is rolled in secret.
    number: int | None


@dataclass(frozen=True)
class DiceShown:
    """Dice on the table are rolled, or hidden ones are revealed."""

    name: str
    owner: int | None
    # Of those that are rolled or revealed. None for one that the viewer cannot see.
    faces: tuple[int | str | None, ...]
    is_a_roll: bool = True


@dataclass(frozen=True)
class Told:
    """A seat, or with None the table, learns which of some cards have one of these values."""

    to: int | None
    zone: ZoneName
    column: str
    values: tuple[Value, ...]
    # Their indexes in an ordered zone, and otherwise only so many Nones. None if the viewer does not learn
    # it.
    cards: tuple[int | None, ...] | None


@dataclass(frozen=True)
class Picked:
    """Chance picks one of several things."""

    value: Value
    is_secret: bool = False


@dataclass(frozen=True)
class Counted:
    """A counter changes."""

    # With its indexes, as in "stock[wood]".
    counter: str
    # The values that it had in turn. Of many, only the first and the last.
    values: tuple[Value, ...]
    # The seat whose counter it is, or the card that it lies on.
    owner: int | None = None
    card: Card | None = None
    # For a counter on a board, whose name then has no index.
    place: PlaceName | None = None


@dataclass(frozen=True)
class WentOut:
    seat: int
    # False where the seat comes back in.
    is_out: bool = True


Happening = (
    TurnBegun
    | Chose
    | Acted
    | Moved
    | Shuffled
    | Shown
    | Rolled
    | DiceShown
    | Told
    | Picked
    | Counted
    | WentOut
)


def involves(happening: Happening, names: Collection[str]) -> bool:
    """Whether a card or a text with one of these names has a part in it."""
    match happening:
        case Chose(value=value) | Picked(value=value) | Shown(card=value):
            return _is_named(value, names)
        case Moved(seen=seen):
            return _is_named(seen, names)
        case Counted(values=values, card=card):
            return _is_named((*values, card), names)
        case Acted(words=words):
            # A game's own words can only be searched, and a single letter would be found in most.
            return any(len(n) > 1 and re.search(rf"(?<!\w){re.escape(n)}(?!\w)", words) for n in names)
    return False


def _is_named(value: Value, names: Collection[str]) -> bool:
    if isinstance(value, tuple):
        return any(_is_named(part, names) for part in value)
    return (value.name if isinstance(value, Card | PlaceName) else value) in names
