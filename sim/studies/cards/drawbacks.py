"""Finds the columns in which more is worse for a card, such as an upkeep. The sheet alone cannot say."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sim.analysis.estimates import ALPHA, critical_z
from sim.errors import InputError
from sim.studies.cards.figures import Figures
from sim.studies.cards.listing import settable_columns, settings_for
from sim.studies.cards.players import Expert
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import run_trials
from sim.studies.cards.verdicts import Judge
from sim.studies.playing.step import Step

# With more cards each would have too few trials for a figure of its own.
MOST_TRIED = 12
# With fewer games for each column, not even a large drawback would show.
FEWEST_GAMES = 400


def with_drawbacks(expert: Expert, surveyed: Survey, judge: Judge, step: Step) -> Survey:
    """The survey, with each subject told which of its numbers are drawbacks."""
    variant, holders = expert.variant(), dict[str, list[int]]()
    for place, subject in enumerate(surveyed.subjects):
        if subject.method in ("choice", "deal") and subject.numbers:
            for column in settable_columns(variant, subject.cards):
                if column in subject.numbers:
                    holders.setdefault(column, []).append(place)
    if not holders or not step.affords([variant], FEWEST_GAMES * len(holders)):
        return surveyed
    drawbacks = frozenset(
        column
        for done, (column, places) in enumerate(holders.items())
        if _does_harm(column, places, expert, surveyed, judge, step.step(column, 1 / (len(holders) - done)))
    )
    return replace(surveyed, subjects=[replace(own, drawbacks=drawbacks) for own in surveyed.subjects])


def _does_harm(
    column: str, places: Sequence[int], expert: Expert, surveyed: Survey, judge: Judge, step: Step
) -> bool:
    """The number is doubled on half of the cards, and then on the other half. The largest tell most."""
    numbers = {place: surveyed.subjects[place].numbers[column] for place in places}
    tried = sorted(numbers, key=lambda place: -abs(numbers[place]))[:MOST_TRIED]

    def figures_with(doubled: Sequence[int], own_step: Step) -> list[Figures]:
        variant, settings = expert.variant(), dict[str, float]()
        for place in doubled:
            settings |= settings_for(variant, surveyed.subjects[place].cards, column, 2 * numbers[place])
        with own_step.budget.paused():
            changed = expert.variant(settings)
        return run_trials(changed, surveyed, judge, own_step, tried, looks=()).figures

    try:
        # Both sheets have the same deals.
        sheets = (
            figures_with(tried[::2], step.step("sheets", 0.5)),
            figures_with(tried[1::2], step.step("sheets")),
        )
    except InputError:
        # The rules may allow no such number.
        return False
    gain, variance = 0.0, 0.0
    for turn, place in enumerate(tried):
        doubled, plain = sheets[turn % 2][place], sheets[1 - turn % 2][place]
        if doubled.error and plain.error:
            weight = numbers[place] / (doubled.error**2 + plain.error**2)
            gain += weight * (doubled.own_worth - plain.own_worth)
            variance += weight * numbers[place]
    return gain < -critical_z(ALPHA) * math.sqrt(variance)
