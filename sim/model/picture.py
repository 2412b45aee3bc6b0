"""The shapes that a game draws a position with. Any unit will do; y grows downwards.

Colours are "#rrggbb" or "none". The replay page scales the shapes to fit, and draws them in order.
"""

from dataclasses import dataclass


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


Shape = Polygon | Circle | Label


def rectangle(
    x: float, y: float, width: float, height: float, fill: str = "none", stroke: str = "#333333"
) -> Polygon:
    return Polygon(((x, y), (x + width, y), (x + width, y + height), (x, y + height)), fill, stroke)
