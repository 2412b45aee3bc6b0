"""The mistakes that compiled code is checked for, and what each is called in a message."""

import struct
from collections.abc import Mapping
from enum import Enum

from sim.errors import PlayError, StoppedError

_WHOLE_NUMBERS = "Compiled whole numbers lie within ±9.2e18, where Python's have no limit."


class Fault(Enum):
    """In each message `subject` is a name from the user's line, and `a` and `b` are the values at fault."""

    INDEX = (
        "The index {a:,} is out of bounds for {subject}, which has {b:,} items. "
        "Make the array larger, or narrow the range of the parameter that it depends on."
    )
    ACTION_INDEX = (
        "The index {a:,} is out of bounds for {subject}, which has {b:,} items. "
        "If there can be this many legal actions, raise max_actions."
    )
    TOO_LARGE = "{a:,} does not fit {subject}. Declare a wider type, such as np.int32 or np.int64."
    NEGATIVE = (
        "{a:,} does not fit {subject}, which holds nothing below 0. Use a signed type, such as np.int32."
    )
    FRACTION = (
        "{real} does not fit {subject}, which holds whole numbers. Divide with //, or declare the field as "
        "np.float64 (for scores: fractional_scores=True)."
    )
    OVERFLOW = (
        f"{{a:,}} {{subject}} {{b:,}} is too large. {_WHOLE_NUMBERS} "
        "For a hash, use wrapping_sum and wrapping_product."
    )
    SIGN_BIT = (
        "This sets the 64th bit, which makes a compiled number negative, and the result is then compared, "
        "divided or shifted. Test bits with != 0, and shift with unsigned_shift."
    )
    UNSIGNED = "{a:,} − {b:,} is below 0, which unsigned numbers cannot be. Declare np.int64 for np.uint64."
    NEGATIVE_SHIFT = "Bits cannot be shifted by {a:,} places. The count must be 0 or more."
    NEGATIVE_POWER = "{a:,} ** {b:,} is a fraction. Make the base a float, as in 2.0 ** n."
    NO_NUMBER = "{subject} has no finite result for {real}."
    NOT_WHOLE = f"{{real}} cannot be made a whole number. {_WHOLE_NUMBERS}"
    INVERTED_FLAG = (
        "~ turns True into −2 and False into −1, and both count as true. Write `not` in its place."
    )
    BAD_LIMIT = "below(rng, n) needs a whole number of 0 or more for n, and got {real:g}."
    UNASSIGNED = "{subject} is read before it is given a value. Give it one on every path to this line."
    UNWRITTEN = (
        "Item {a:,} of {subject} is read before it is written. scratch(…) is not cleared: fill it first."
    )
    RECURSION = "This function keeps calling itself, and would overflow the stack. Does it ever stop?"

    def message(self, subject: str, a: int, b: int) -> str:
        """Compiled code hands over a float as the bits of `a`."""
        (real,) = struct.unpack("d", struct.pack("q", a))
        return self.value.format(subject=subject, a=a, b=b, real=real)


# A script has no arrays to declare, and none of the kit's functions for bits.
class CheckFailedError(PlayError):
    def __init__(self, fault: Fault, subject: str, a: int, b: int) -> None:
        super().__init__(fault.message(subject, a, b))
        self._fault, self._details = fault, {"subject": subject, "a": a, "b": b}

    def worded_by(self, messages: Mapping[str, str]) -> str:
        """With the message of its fault's name, if there is one."""
        return messages.get(self._fault.name, "").format(**self._details) or str(self)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return PlayError, (str(self),)


class NoProgressError(StoppedError):
    """Play has gone on for a long time without a move."""


class AbandonedError(Exception):
    """Nobody is waiting for these games any more."""
