"""The margin, which is the widest gap that counts as fair, and the precision that a run is asked for."""

import math
from numbers import Real

from sim.errors import InputError
from sim.model.scoring import Unit

# The precisions that may be asked for, as parts of the payoffs' range.
FINEST, COARSEST = 0.00005, 0.25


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


def check_precision(precision: float, unit: Unit) -> float:
    """The precision as a part of the payoffs' range."""
    finest, coarsest = FINEST * unit.span, COARSEST * unit.span
    if not finest <= precision <= coarsest:
        example = "(0.002 is ±0.2 points)" if unit.is_share else unit.name
        raise InputError(
            f"precision must be from {finest:.5f} to {coarsest:g} {example}, not {precision!r}.",
            key="precision",
        )
    return precision / unit.span


def deals_at_worst(precision: float) -> int:
    """Enough for any game: a payoff from 0 to 1 varies at most as a fair coin does."""
    return int(1.1 / precision**2 + 4 / precision)
