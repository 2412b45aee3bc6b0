"""What a script's game is made of: zones that hold cards, counters, dice and boards."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from sim.errors import InputError, unknown

MAX_PLACES = 10_000
MAX_DICE = 60
# The most that a whole number of a script may be, and what a counter of half the size holds.
_HIGHEST = 2**62 - 1
NARROW_RANGE = (-(2**31), 2**31 - 1)
_VIEWERS = ("all", "owner", "others", "nobody")


@dataclass(frozen=True, eq=False)
class Component:
    """With a `shape` there are several, as in shape=3, shape=(5, 5) or shape=[("red", "blue")]."""

    _: KW_ONLY
    per_player: bool = False
    seen_by: str = "all"
    shape: int | Sequence[int | Sequence[str]] = ()
    # The name of a board, each of whose places then has one.
    on: str | None = None
    about: str = ""

    def axes(self) -> list[int | tuple[str, ...]]:
        """Each axis is a size, or the names of its items."""
        shape = self.shape
        is_one_axis = not isinstance(shape, list | tuple) or any(isinstance(item, str) for item in shape)
        axes = [shape] if is_one_axis else list(shape)  # type: ignore[arg-type]
        return [_checked_axis(axis) for axis in axes]

    def _check(self, viewers: Sequence[str]) -> None:
        self.axes()
        if self.seen_by not in viewers:
            raise unknown("value", self.seen_by, viewers, "for seen_by")
        if self.on is not None and (self.axes() or not isinstance(self.on, str)):
            raise InputError('What lies on a board has no shape, and names the board, as in on="map".')
        # On a board, it is the inventory that knows whether each player has one.
        if self.seen_by in ("owner", "others") and not (self.per_player or self.on):
            raise InputError(f'Only what a player has can be seen_by="{self.seen_by}". Add per_player=True.')

    def is_seen(self, owner: int | None, seat: int) -> bool:
        return self.seen_by == "all" or self.seen_by == ("owner" if seat == owner else "others")


@dataclass(frozen=True, eq=False, kw_only=True)
class Zone(Component):
    """It holds cards. docs/scripts.md explains each field."""

    # None: ordered, unless it is seen by its owner alone, as a hand is.
    ordered: bool | None = None
    # The name of the zone that is shuffled to make a new one, when a card must be drawn and there is none.
    refill_from: str | None = None

    def __post_init__(self) -> None:
        self._check(("all", "owner", "others", "nobody", "top"))
        if self.seen_by == "top" and not self.is_ordered:
            raise InputError('A zone that is seen_by="top" needs an order. Leave out ordered=False.')

    @property
    def is_ordered(self) -> bool:
        return self.seen_by != "owner" if self.ordered is None else self.ordered


@dataclass(frozen=True, eq=False)
class Counter(Component):
    """A number, a flag or a name that changes during play. With `start=None` it may also hold a player."""

    start: Any = 0
    _: KW_ONLY
    per_card: bool = False
    # Needed where it is hidden, since those who cannot see it guess within this range.
    low: int | None = None
    high: int | None = None
    # True stores its last value with each game, as a column.
    record: bool = False

    def __post_init__(self) -> None:
        self._check(_VIEWERS)
        if not isinstance(self.start, int | float | str | None):
            raise InputError(f"A counter starts as a number, a flag, text or None, not {self.start!r:.80}.")
        if self.per_card and (self.per_player or self.axes() or self.on or self.is_hidden or self.record):
            raise InputError(
                "A counter with per_card=True takes only a start and a range. It is seen by all."
            )
        if self.per_card and isinstance(self.start, float):
            raise InputError("A counter with per_card=True cannot hold fractions.")
        if self.record and (self.axes() or self.on or not isinstance(self.start, int | float)):
            raise InputError("Only a single number or flag, or one for each player, can have record=True.")
        if isinstance(self.start, int) and abs(self.start) > _HIGHEST:
            raise InputError(f"A counter cannot start at {self.start:,}: its numbers lie within ±4.6e18.")
        if self.is_hidden or (self.low, self.high) != (None, None):
            self._check_range()

    @property
    def is_hidden(self) -> bool:
        return self.seen_by != "all"

    @property
    def is_narrow(self) -> bool:
        """Every card and every stored game has its own, so those take half the room unless they need more."""
        ends = [end for end in (self.start, self.low, self.high) if type(end) is int]
        is_small = all(NARROW_RANGE[0] <= end <= NARROW_RANGE[1] for end in ends)
        return type(self.start) is int and (self.per_card or self.record) and is_small

    @property
    def bounds(self) -> tuple[int, int] | None:
        if isinstance(self.start, bool):
            return 0, 1
        if self.high is None:
            highest = NARROW_RANGE[1] if self.is_narrow else _HIGHEST
            return None if self.low is None or self.is_hidden else (self.low, highest)
        return self.low or 0, self.high

    def _check_range(self) -> None:
        if not (isinstance(self.start, int) and self.bounds and all(type(end) is int for end in self.bounds)):
            raise InputError(
                "A counter that is hidden or has a range holds whole numbers. A hidden one needs its highest "
                "value, as in Counter(high=6), since the others guess from low (0 unless set) to high."
            )
        low, high = self.bounds
        if not -_HIGHEST <= low <= self.start <= high <= _HIGHEST:
            raise InputError(f"A counter from {low} to {high} cannot start at {self.start}. Set its start.")


@dataclass(frozen=True, eq=False)
class Dice(Counter):
    """Dice that lie on the table. They are kept like a counter with a place for each, None until rolled."""

    count: int = 1
    # The number of sides, or what is on each.
    faces: int | Sequence[int] | Sequence[str] = 6
    start: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        if not (type(self.count) is int and 1 <= self.count <= MAX_DICE):
            raise InputError(f"Dice(…) begins with how many there are, from 1 to {MAX_DICE}, as in Dice(5).")
        if self.shape or self.on or self.per_card or self.record or (self.low, self.high) != (None, None):
            raise InputError("Dice(…) takes a count, faces, per_player, seen_by and about, and nothing else.")
        is_a_size = type(self.faces) is int and 1 <= self.faces <= MAX_PLACES
        kinds = set(map(type, self.faces)) if isinstance(self.faces, list | tuple | range) else set()
        if not (is_a_size or kinds == {str} or (kinds == {int} and max(map(abs, self.sides)) <= 10**9)):
            raise InputError(
                'faces is a number of sides, or lists them as all numbers or all text, as in ("hit", "hit", '
                f'"miss"); not {self.faces!r:.80}.'
            )
        object.__setattr__(self, "shape", self.count)
        self._check(_VIEWERS)

    @property
    def sides(self) -> Sequence[Any]:
        return range(1, self.faces + 1) if isinstance(self.faces, int) else self.faces


Size = int | str


@dataclass(frozen=True, eq=False, kw_only=True)
class Board(Component):
    """Places, and which are next to which. A size may be the name of a rule. docs/boards.md has the rest."""

    squares: tuple[Size, Size] | None = None
    # Two sizes make a rhombus, and one the side of a hexagon.
    hexes: tuple[Size, Size] | Size | None = None
    track: Size | None = None
    # The names of sheets.
    places: str | None = None
    links: str | None = None
    # The titles of the links' columns that name their places.
    ends: tuple[str, str] = ("from", "to")
    diagonals: bool = False
    loops: bool = False
    grows: bool = False

    def __post_init__(self) -> None:
        forms = [own for own in (self.squares, self.hexes, self.track, self.links) if own is not None]
        has_two_sizes = len(self.sizes) == 2
        demands = {
            'one of squares=(8, 8), hexes=(7, 7), hexes=3, track=40 and links="routes"': len(forms) == 1
            and all(type(size) in (int, str) and size for size in self.sizes)
            and (has_two_sizes if self.squares else len(self.sizes) <= 2 - bool(self.track)),
            'the titles of two columns for its ends, as in ends=("from", "to")': (
                isinstance(self.ends, list | tuple) and list(map(type, self.ends)) == [str, str]
            ),
            "the names of sheets for places and links": all(
                isinstance(own, str | None) for own in (self.places, self.links)
            ),
            "squares for diagonals=True": self.squares or not self.diagonals,
            "a track for loops=True": self.track or not self.loops,
            "two sizes and no sheet for grows=True": (has_two_sizes and not self.places) or not self.grows,
            "no seen_by, shape or on. Those are for what lies on it": not (self.shape or self.on)
            and self.seen_by == "all",
        }
        for demand in (own for own, is_met in demands.items() if not is_met):
            raise InputError(f"Board(…) needs {demand}.")

    @property
    def sizes(self) -> list[Size]:
        given = next((own for own in (self.squares, self.hexes, self.track) if own is not None), ())
        return list(given) if isinstance(given, list | tuple) else [given]


def _checked_axis(axis: Any) -> int | tuple[str, ...]:
    if type(axis) is int and 1 <= axis <= MAX_PLACES:
        return axis
    are_names = isinstance(axis, list | tuple) and axis and all(isinstance(name, str) for name in axis)
    if are_names and len(set(axis)) == len(axis):
        return tuple(axis)
    raise InputError(
        'shape must be a size, as in 3 or (5, 5), or different names, as in ("red", "blue"); '
        f"not {axis!r:.80}."
    )
