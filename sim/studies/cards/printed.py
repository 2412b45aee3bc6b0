"""The swing that its own printed number leads one to expect of a card that is turned up.

Among cards that pay 1, 2 and 3, the last is meant to swing a round more than the first. That is no fault.
"""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median, median_low

import numpy as np

from sim.analysis.estimates import Estimate, around
from sim.analysis.fits import median_line
from sim.studies.cards.subjects import Subject

# These are assumed. Numbers form a run while no step between them is over so many times the usual step.
LONGEST_STEP = 2
# Two numbers alone form one only if each is on this share of the kind's cards, and on more than one card.
USUAL_SHARE = 0.25
# A number explains the swings if most of the other cards lie within this factor of its line.
CLOSE_FIT = 1.25


def expected_swings(
    place: int, subjects: Sequence[Subject], swings: Mapping[int, Estimate]
) -> Iterator[Estimate]:
    """One for each number of the card that lies in its kind's run. `swings` has the kind's, by place."""
    copies = {own: subjects[own].copies * len(subjects[own].names) for own in swings}
    printed = {own: _printed_on(subjects[own]) for own in swings}
    for column in printed[place]:
        sizes = {own: numbers[column] for own, numbers in printed.items() if column in numbers}
        run = _run_of([(size, copies[own]) for own, size in sizes.items()])
        if sizes[place] in run:
            others = [(size, swings[own]) for own, size in sizes.items() if own != place and size in run]
            if expected := _swing_at(sizes[place], others):
                yield expected


def _printed_on(subject: Subject) -> dict[tuple[str, ...], float]:
    """By the columns that they come from. A loss swings a round as a gain does, and the rules may add up."""
    sizes: dict[tuple[str, ...], float] = {(name,): abs(own) for name, own in subject.numbers.items()}
    sizes[()] = sum(sizes.values())
    return {columns: size for columns, size in (sizes | {("", "cost"): subject.cost or 0}).items() if size}


def _run_of(cards: Sequence[tuple[float, int]]) -> list[float]:
    """From each card's number and copies: the numbers that are reached from the usual one by short steps."""
    numbers = sorted({number for number, _ in cards})
    if len(numbers) == 2:
        counts = [sum(copies for own, copies in cards if own == number) for number in numbers]
        is_shared = min(counts) >= max(USUAL_SHARE * sum(counts), 2)
        return numbers if is_shared and numbers[1] - numbers[0] <= LONGEST_STEP * numbers[0] else []
    if len(numbers) == 1:
        return []
    steps = np.diff(numbers).round(9)
    runs = np.split(numbers, np.flatnonzero(steps > LONGEST_STEP * median_low(steps)) + 1)
    return next(run for run in runs if median_low(numbers) in run).tolist()


def _swing_at(size: float, others: Sequence[tuple[float, Estimate]]) -> Estimate | None:
    """By the line through the other cards, so that no card explains itself. None if they lie on no line."""
    if not others:
        return None
    sizes, swings = np.array([(number, swing.value) for number, swing in others]).T
    half_width = median(swing.half_width for _, swing in others)
    rate = median_low(swings / sizes)

    def fits(line: np.ndarray) -> bool:
        return bool(np.mean((swings <= CLOSE_FIT * line) & (line <= CLOSE_FIT * swings)) > 0.5)

    if len(set(sizes)) > 1:
        slope, intercept = median_line(sizes, swings, has_slope=True)
        if fits(intercept + slope * sizes):
            # One broken card among a few makes the line so steep that it asks too little of the small ones.
            value = max(intercept + slope * size, rate * size if intercept < 0 else 0)
            return around(value, half_width * float(np.hypot(1, (size - sizes.mean()) / sizes.std())))
    return around(rate * size, half_width * size / sizes.mean()) if fits(rate * sizes) else None
