"""How figures are written."""

import math
from collections.abc import Sequence

from sim.analysis.estimates import Estimate
from sim.results.summary import VariantSummary


def figure(estimate: Estimate, scale: float = 1.0, unit: str = "", signed: bool = False) -> str:
    """`12.3% (12.1 to 12.5)`, with the digits that the interval supports."""
    value, low, high = (number * scale for number in (estimate.value, estimate.low, estimate.high))
    decimals = 2
    if 0 < high - low < math.inf:
        fewest = 1 if scale > 1 or high - low < 10 else 0
        decimals = min(6, max(fewest, 1 - math.floor(math.log10((high - low) * 2))))

    def text(number: float) -> str:
        if number == 0 or (number == 100 == scale and not signed):
            return f"{abs(number):g}"
        return f"{round(number, decimals) + 0.0:{'+' if signed else ''},.{decimals}f}".replace("-", "−")

    return f"{text(value)}{unit} ({text(low)} to {text(high)})"


def percent(estimate: Estimate) -> str:
    return figure(estimate, 100, "%")


def points(estimate: Estimate, signed: bool = False) -> str:
    return figure(estimate, 100, " points", signed)


def amount(estimate: Estimate, unit: str, signed: bool = False) -> str:
    return figure(estimate, 1, f" {unit}" if unit else "", signed)


def plain_percent(value: float) -> str:
    return f"{value * 100:.3g}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def duration(seconds: float) -> str:
    for limit, size, unit in ((1e-3, 1e-6, "µs"), (1, 1e-3, "ms"), (120, 1, "s"), (7200, 60, "min")):
        if seconds < limit:
            return f"{float(f'{seconds / size:.2g}'):g} {unit}"
    return f"{seconds / 3600:,.1f} h"


def person(agent: str, skill: str | None) -> str:
    return f"{agent} ({skill})" if skill else agent


def who_played(summary: VariantSummary) -> str:
    people = [person(seat.agent, seat.skill) for seat in summary.seats]
    return f"{summary.players} {people[0]} players" if summary.same_players else listed(people)


def seat_badge(summary: VariantSummary) -> str:
    return "stalls" if summary.mostly_stalls else summary.verdict


def stalling_sentence(variants: Sequence[VariantSummary], noun: str = "variant") -> str:
    """Names the variants in which most games stall; empty if there are none."""
    if not (stalling := [variant for variant in variants if variant.mostly_stalls]):
        return ""
    first = stalling[0]
    if len(stalling) == 1:
        return f"Most games stall in “{first.name}”: {percent(first.stalls)} never reach an end."
    return (
        f"Most games stall in {len(stalling):,} of {counted(len(variants), noun)}, such as "
        f"“{first.name}”, where {percent(first.stalls)} never reach an end."
    )


def seat_sentence(summary: VariantSummary, margin: float) -> str:
    """The verdict on seat advantage."""
    best, worst, limit = summary.best, summary.worst, f"{margin * 100:g}-point margin"
    shares = " and ".join(f"seat {seat.seat} wins {percent(seat.win_share)}" for seat in (best, worst))
    gap = f"a gap of {points(summary.gap)}"
    if summary.mostly_stalls:
        return (
            f"Most games stall with {who_played(summary)}: {percent(summary.stalls)} never reach an end, "
            f"so the seats cannot be called fair. As they stand, {shares}, {gap}."
        )
    if not summary.same_players:
        return (
            f"With {who_played(summary)} in seat order, {shares}, {gap}. The players differ, so this is no "
            "measure of seat advantage: a tournament parts the two."
        )
    verdict, side = {
        "unfair": (f"Seat {best.seat} is favoured", "beyond"),
        "fair": ("The seats are fair", "within"),
        "undecided": ("It is undecided whether a seat is favoured", "which may lie on either side of"),
    }[summary.verdict]
    return f"{verdict} with {who_played(summary)}: {shares}, {gap}, {side} the {limit}."
