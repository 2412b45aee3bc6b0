"""Tells whether a big card that the rules name owes its worth to its numbers, by trying it without them."""

from contextlib import suppress

from sim.analysis.estimates import ZERO
from sim.errors import InputError
from sim.studies.cards.face_value import IN_LINE
from sim.studies.cards.listing import settable_columns, settings_for
from sim.studies.cards.players import Expert
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import Judge
from sim.studies.playing.step import Step

MOST_BLANKED = 4
# The most of its worth that a card may keep without its numbers. Assumed.
LEFT_OVER = 0.25


def owing_it_to_numbers(
    expert: Expert, trials: TrialResults, surveyed: Survey, judge: Judge, step: Step
) -> set[int]:
    """Those whose numbers are in line with their price, and which are worth little without them."""
    places = [
        place
        for place, own in trials.judgements.items()
        if (own.verdict, own.reason) == ("undecided", "big")
        and 0 < (judge.profiles[place].value_for_price or 0) <= IN_LINE
    ][:MOST_BLANKED]
    found = set()
    for done, place in enumerate(places):
        subject, variant = judge.subjects[place], trials.variant
        if not subject.numbers.keys() <= set(settable_columns(variant, subject.cards)):
            continue
        blanks = {
            key: 0 for column in subject.numbers for key in settings_for(variant, subject.cards, column, 0)
        }
        trial = step.step(subject.name, 1 / (len(places) - done))
        with suppress(InputError):
            worth = (
                run_trials(expert.variant(blanks), surveyed, judge, trial, [place], looks=())
                .figures[place]
                .worth
            )
            if worth and worth.high < max(
                judge.margin, LEFT_OVER * (trials.figures[place].worth or ZERO).value
            ):
                found.add(place)
    return found
