"""The precision that a run may be asked for."""

from sim.errors import InputError
from sim.model.scoring import Unit

# As parts of the payoffs' range.
FINEST, COARSEST = 0.00005, 0.25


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
