"""The gap between the best and worst seats that still counts as fair."""

from numbers import Real

from sim.errors import InputError

DEFAULT_MARGIN = 0.05


def check_margin(margin: float | None, default: float = DEFAULT_MARGIN, below: float = 1.0) -> float:
    if margin is None:
        return default
    if not (isinstance(margin, Real) and 0 < margin < below):
        message = f"margin must lie between 0 and {below:g} (0.05 is five points), not {margin!r}."
        raise InputError(message, key="margin")
    return float(margin)
