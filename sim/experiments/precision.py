"""The precision that a run may be asked for."""

from sim.errors import InputError

FINEST = 0.00005


def check_precision(precision: float) -> float:
    if not FINEST <= precision <= 0.25:
        raise InputError(
            f"precision must be from {FINEST:.5f} to 0.25 (0.002 is ±0.2 points), not {precision!r}.",
            key="precision",
        )
    return precision


def games_at_worst(precision: float) -> int:
    """Enough for any game: a win share varies at most as a fair coin does."""
    return int(1.1 / precision**2 + 4 / precision)
