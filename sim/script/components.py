"""What a script's game is made of: zones that hold cards, and counters."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from sim.errors import InputError, unknown

MAX_PLACES = 10_000
# The most that a whole number of a script may be, and what a counter of half the size holds.
_HIGHEST = 2**62 - 1
NARROW_RANGE = (-(2**31), 2**31 - 1)


@dataclass(frozen=True, eq=False)
class Component:
    """With a `shape` there are several, as in shape=3, shape=(5, 5) or shape=[("red", "blue")]."""

    _: KW_ONLY
    per_player: bool = False
    seen_by: str = "all"
    shape: int | Sequence[int | Sequence[str]] = ()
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
        if self.seen_by == "owner" and not self.per_player:
            raise InputError('Only what a player has can be seen_by="owner". Add per_player=True.')


@dataclass(frozen=True, eq=False, kw_only=True)
class Zone(Component):
    """A place for cards. docs/scripts.md explains each field."""

    # None: ordered, unless it is seen by its owner alone, as a hand is.
    ordered: bool | None = None
    # The name of the zone that is shuffled to make a new one, when a card must be drawn and there is none.
    refill_from: str | None = None

    def __post_init__(self) -> None:
        self._check(("all", "owner", "nobody", "top"))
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
        self._check(("all", "owner", "nobody"))
        if not isinstance(self.start, int | float | str | None):
            raise InputError(f"A counter starts as a number, a flag, text or None, not {self.start!r:.80}.")
        if self.per_card and (self.per_player or self.axes() or self.is_hidden or self.record):
            raise InputError(
                "A counter with per_card=True takes only a start and a range. It is seen by all."
            )
        if self.per_card and isinstance(self.start, float):
            raise InputError("A counter with per_card=True cannot hold fractions.")
        if self.record and (self.axes() or not isinstance(self.start, int | float)):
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
