"""Finds the choices that no way of playing makes good, where the sheet cannot show that."""

from dataclasses import replace

from sim.studies.cards.players import with_slips
from sim.studies.cards.survey import Survey
from sim.studies.cards.trials import TrialResults, run_trials
from sim.studies.cards.verdicts import Judge, Judgement
from sim.studies.playing.step import Step

# The share of their choices that the players make at random, so that they stumble on uses of a card.
SLIPS = 0.5
# A use that such players find in one game of a hundred is then missed in one study of 150. A card may need
# others beside it, which such players collect more seldom still.
FEWEST_TRIALS, FEWEST_OF_A_CARD = 500, 5_000


def never_better(trials: TrialResults, surveyed: Survey, judge: Judge, step: Step) -> set[int]:
    """Those that helped in no trial, by the study's player or by players who try all sorts of things."""
    tally = trials.tally
    places = [
        place
        for place, found in trials.judgements.items()
        if found.verdict == "undecided"
        and tally["helped"].value(place) == 0
        and tally["worth"].numerators[place] < 0
    ]
    if not places:
        return set()
    explorers = with_slips(trials.variant, SLIPS)
    helped = run_trials(explorers, surveyed, judge, step, places, looks=()).tally["helped"]
    return {
        own
        for own in places
        if helped.denominators[own] >= (FEWEST_OF_A_CARD if judge.subjects[own].cards else FEWEST_TRIALS)
        and not helped.numerators[own]
    }


def after_exploring(place: int, trials: TrialResults) -> Judgement:
    """For one that `never_better` found. If it is poor for this player, no skill would change that."""
    found = trials.judgements[place]
    if found.reason != "poor for this player" or trials.tally["helped"].numerators[place]:
        return found
    return replace(found, verdict=found.may_be[0], reason="never better", may_be=())
