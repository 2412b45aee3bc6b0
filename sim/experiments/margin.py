"""The gap between the best and worst sides that still counts as fair."""

import math
from numbers import Real

from sim.errors import InputError
from sim.model.scoring import Unit


def check_margin(margin: object, below: float | None = 1.0, unit: str | None = None) -> float:
    """`below` is None while the game, and so the margin's unit, is not yet known."""
    if isinstance(margin, bool) or not (isinstance(margin, Real) and 0 < float(margin) < (below or math.inf)):
        allowed = f"lie between 0 and {below:g}" if below else "be a number above 0"
        example = f" {unit}" if unit else " (0.05 is five points)"
        raise InputError(f"margin must {allowed}{example}, not {margin!r}.", key="margin")
    return float(margin)


def check_margin_in(unit: Unit, margin: float | None) -> None:
    if margin is not None:
        check_margin(margin, unit.span, unit.name)
