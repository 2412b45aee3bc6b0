"""Names that general code uses for a game's own functions and constants. The linker fills them in."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Hook:
    name: str

    def __call__(self, *_arguments: Any) -> Any:
        raise TypeError(f"{self.name} works only inside a game's or an agent's functions, during play")


def hook(name: str) -> Any:
    return Hook(name)


def inline(function: Any) -> Any:
    """Have the compiler paste a function into its callers: faster to run, slower to compile."""
    function.always_inline = True
    return function


def never_inline(function: Any) -> Any:
    """For a rare case of a common step, which would swell every caller."""
    function.never_inline = True
    return function


def stays_in_bounds(function: Any) -> Any:
    """For a hot function of our own whose indexes and slices never count back or go past the end."""
    function.stays_in_bounds = True
    return function
