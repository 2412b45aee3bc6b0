"""The shapes that a game draws a position with. Any unit will do; y grows downwards.

Colours are "#rrggbb" or "none". The replay page scales the shapes to fit, and draws them in order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Polygon:
    points: tuple[tuple[float, float], ...]
    fill: str = "none"
    stroke: str = "#333333"
    width: float = 1.0


@dataclass(frozen=True)
class Circle:
    x: float
    y: float
    radius: float
    fill: str = "none"
    stroke: str = "#333333"
    width: float = 1.0


@dataclass(frozen=True)
class Label:
    """Text centred vertically on `y`; `anchor` is "start", "middle" or "end"."""

    x: float
    y: float
    text: str
    size: float = 14.0
    fill: str = "#222222"
    anchor: str = "middle"


@dataclass(frozen=True)
class Panel:
    """A part of the picture that is shown by itself, so that a phone can put the parts below each other."""

    x: float
    y: float
    width: float
    height: float


Shape = Polygon | Circle | Label


@dataclass(frozen=True)
class Pick:
    """Something to click, which its name tells apart from the others."""

    name: str
    # Where it lies in the picture. It is a button if it has no outline, or has an icon to draw on one.
    outline: Polygon | Circle | None = field(default=None, compare=False)
    icon: Sequence[Shape] = field(default=(), compare=False)


@dataclass(frozen=True)
class Clicks:
    """How a person chooses one action in a browser. They turn through actions that have the same picks."""

    words: str
    # In order. Those within an inner list may come in any order.
    picks: Sequence[Pick | Sequence[Pick]]
    # What the action would put down, drawn round (0, 0). It is shown on the last pick, before they confirm.
    preview: Sequence[Shape] = ()


def rectangle(
    x: float, y: float, width: float, height: float, fill: str = "none", stroke: str = "#333333"
) -> Polygon:
    return Polygon(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), fill, stroke)
