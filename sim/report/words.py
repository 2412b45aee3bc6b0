"""How figures are written."""

import math
from collections.abc import Sequence

from sim.analysis.estimates import Estimate
from sim.model.scoring import Unit
from sim.results.variant_summary import VariantSummary

MOST_LISTED = 4


def figure(estimate: Estimate, scale: float = 1.0, unit: str = "", signed: bool = False) -> str:
    """`12.3% (12.1 to 12.5)`, with the digits that the interval supports."""
    value, low, high = (number * scale for number in (estimate.value, estimate.low, estimate.high))
    decimals = 2
    if 0 < high - low < math.inf:
        fewest = 1 if scale > 1 or high - low < 10 else 0
        # The interval is between 2 and 20 units of the last digit wide.
        decimals = max(fewest, 1 - math.floor(math.log10((high - low) * 5)))
        # Nobody acts on a hundredth of a percentage point, or on the fifth digit of anything.
        size = max(abs(low), abs(high), 0.01)
        decimals = min(decimals, 2 if scale > 1 else max(fewest, min(4, 3 - math.floor(math.log10(size)))))
        if low >= 0 and not signed and high < 10**-decimals:
            return f"under {10**-decimals:g}{unit}" if value else f"0{unit}"

    def text(number: float) -> str:
        if number == 0 or (number == 100 == scale and not signed):
            return f"{abs(number):g}"
        if signed and round(number, decimals) == 0:
            return f"{0:.{decimals}f}"
        return f"{round(number, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}".replace("-", "−")

    if round(low, decimals) == round(high, decimals):
        return (text(value).rstrip("0").rstrip(".") if "." in text(value) else text(value)) + unit
    return f"{text(value)}{unit} ({text(low)} to {text(high)})"


def rough_percent(estimate: Estimate) -> str:
    """For a headline: with no interval, and with a decimal only where it is small and well known."""
    value = 100 * estimate.value
    if 0 < value < 0.1 or 99.5 <= value < 100:
        return "under 0.1%" if value < 1 else "over 99%"
    return (
        f"{value:.1f}%"
        if 0 < value < 1 or (0 < value < 10 and estimate.half_width < 0.005)
        else f"{value:.0f}%"
    )


def rough_number(value: float) -> str:
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 2
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def rough_level(estimate: Estimate, unit: Unit) -> str:
    return rough_percent(estimate) if unit.is_share else f"{rough_number(estimate.value)} {unit.name}"


def rough_distance(estimate: Estimate, unit: Unit) -> str:
    return f"{100 * estimate.value:.1f} points" if unit.is_share else rough_level(estimate, unit)


def percent(estimate: Estimate) -> str:
    return figure(estimate, 100, "%")


def points(estimate: Estimate, signed: bool = False) -> str:
    return figure(estimate, 100, " points", signed)


def amount(estimate: Estimate, unit: str, signed: bool = False) -> str:
    text = figure(estimate, 1, f" {unit}" if unit else "", signed)
    # Units are given in the plural.
    return text.removesuffix("s") if text == f"1 {unit}" and " " not in unit else text


def level(estimate: Estimate, unit: Unit) -> str:
    """A win share, or a score."""
    return percent(estimate) if unit.name is None else amount(estimate, unit.name)


def distance(estimate: Estimate, unit: Unit, signed: bool = False) -> str:
    """A difference between two win shares, or two scores."""
    return points(estimate, signed) if unit.name is None else amount(estimate, unit.name, signed)


def plain_level(value: float, unit: Unit) -> str:
    return plain_percent(value) if unit.is_share else f"{value:g} {unit.name}".replace("-", "−")


def plain_distance(value: float, unit: Unit) -> str:
    return f"{value * 100:g} points" if unit.is_share else f"{value:g} {unit.name}"


def target_range(target: tuple[float, float], unit: Unit) -> str:
    low = plain_percent(target[0]) if unit.is_share else f"{target[0]:g}".replace("-", "−")
    return f"{low} to {plain_level(target[1], unit)}"


def scale_of(unit: Unit) -> float:
    """What figures in this unit are multiplied by, in a chart or a table."""
    return 100 if unit.is_share else 1


def capital(text: str) -> str:
    """Unlike str.capitalize, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def plain_percent(value: float) -> str:
    return f"{value * 100:.3g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[str], joint: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {joint} {items[-1]}"


def few_of(names: Sequence[str]) -> str:
    others = len(names) - MOST_LISTED
    return listed([*names[:MOST_LISTED], f"{others:,} more"] if others > 0 else names)


def duration(seconds: float) -> str:
    for limit, size, unit in ((1e-3, 1e-6, "µs"), (1, 1e-3, "ms"), (120, 1, "s"), (7200, 60, "min")):
        if seconds < limit:
            return f"{float(f'{seconds / size:.2g}'):g} {unit}"
    return f"{seconds / 3600:,.1f} h"


def minutes(estimate: Estimate) -> str:
    """Without the interval where a single game gives none."""
    own, unit = (estimate, "minutes") if estimate.value >= 1 else (estimate.scaled(60), "seconds")
    span = f" ({rough_number(own.low)} to {rough_number(own.high)})" * math.isfinite(own.high)
    return f"{rough_number(own.value)} {unit}{span}"


def person(agent: str, skill: str | None) -> str:
    return f"{agent} ({skill})" if skill else agent


def who_played(summary: VariantSummary) -> str:
    people = [person(seat.agent, seat.skill) for seat in summary.seats]
    return counted(summary.players, f"{people[0]} player") if summary.same_players else listed(people)


def member_name(summary: VariantSummary, among: str, name: str) -> str:
    """`among` is "seats", "teams" or "roles"."""
    if among != "seats":
        return f"{among[:-1]} {name}"
    role = summary.seats[int(name) - 1].role
    return f"seat {name}" + (f" ({role})" if role else "")
