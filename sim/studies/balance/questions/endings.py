"""How do the usual games go? This gives no verdict: it describes what the other findings are about."""

from contextlib import suppress
from dataclasses import dataclass

from sim.analysis.estimates import Estimate
from sim.analysis.histograms import Histogram
from sim.engine.variant import Variant
from sim.results import profiles
from sim.results.charts import Profile, read_profile
from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.watching import WATCHED_GAMES, choices_a_decision
from sim.studies.playing.budget import OutOfTimeError

# The most of the study's time that goes to watching games.
WATCHING_SHARE = 0.02


@dataclass(frozen=True)
class EndingsAnswer(Answer):
    profile: Profile
    # The distance between the two best sides' scores.
    winning_lead: Histogram | None
    choices_a_decision: Estimate | None


def ask(lab: Lab, answers: Answers) -> EndingsAnswer:
    usual, variant = answers[scenarios.QUESTION].scenarios[0], lab.setting.variant()
    run, index = usual.run, usual.index
    lead, is_whole = None, not variant.game.fractional_scores
    if lab.has_rivals:
        lead = profiles.histogram(run, index, [profiles.winning_lead(run, index)], is_whole)
    # The watched games are no run's, so a second look would only watch the same ones again.
    choices = earlier.choices_a_decision if (earlier := answers.get(QUESTION)) else _watch(lab, variant)
    return EndingsAnswer([], read_profile(run, index), lead, choices)


def _watch(lab: Lab, variant: Variant) -> Estimate | None:
    games = lab.games or WATCHING_SHARE * lab.study.budget.size / lab.study.compute.timings.of(variant)
    with suppress(OutOfTimeError), lab.watching():
        return choices_a_decision(variant, lab.in_hand.seed, lab.mode, int(min(max(games, 2), WATCHED_GAMES)))
    return None


QUESTION: Question[EndingsAnswer] = Question("endings", ask)
