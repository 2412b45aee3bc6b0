"""Fits a simulated player to people's strength.

Who won a few games says little, but each of their many choices says something. Rollouts give what a choice
gains over a random one. An agent that makes a share of its choices at random keeps the rest of its own gain,
so the share at which it gains as much as the people did, in the same positions, makes it about as strong.

How often they chose as the agent does gives a far steadier share, which is right only if their other choices
were no better than random ones. So the fit begins there, and moves as far as the rollouts show that it must.
"""

from collections.abc import Sequence

import numpy as np

from sim.analysis.estimates import ALPHA, UNLIMITED, ZERO, Estimate, critical_z, mean_of_sample
from sim.inputs.syntax import Spec
from sim.studies.playtests.candidates import RANDOM, Candidates
from sim.studies.playtests.findings import Fit
from sim.studies.playtests.judging import Judged
from sim.studies.seating import with_more_noise

_NOISES = np.linspace(0, 1, 101)
# No choice is impossible: the candidate may just not have made it when it was asked.
_LEAST_NOISE = 0.001
# With fewer games, the differences between them cannot be told from those between choices.
FEWEST_GAMES = 5


def fit_player(judged: Sequence[Judged], candidates: Candidates) -> Fit:
    specs, games = [*candidates.quick, *candidates.searches], np.array([own.playtest for own in judged])
    peoples, *gains = _gains(judged)
    edges = [_mean_gain(peoples - own, games) for own in gains]
    strong_enough = [n for n, edge in enumerate(edges) if edge.low <= 0 and specs[n] != RANDOM]
    # A study can play far more games with a quick one.
    eligible = [n for n in strong_enough if specs[n] in candidates.quick] or strong_enough
    likelihoods = [_log_likelihoods(judged, n) for n in range(len(specs))]
    noises = [
        _noise(peoples, own, games, _NOISES[likely.argmax()])
        for own, likely in zip(gains, likelihoods, strict=True)
    ]
    if eligible:
        base = max(eligible, key=lambda n: np.interp(noises[n].value, _NOISES, likelihoods[n]))
    else:
        base = int(np.sum(gains, axis=1).argmax())
    are_stronger = all(edge.low > 0 for edge in edges)
    # Random play alone is no scale to measure on.
    noise = Estimate(1.0, 0.0, 1.0) if specs[base] == RANDOM else ZERO if are_stronger else noises[base]
    agent: Spec = RANDOM if noise.value == 1 else with_more_noise(specs[base], noise.value)
    label = candidates.player(specs[base]).label
    return Fit(str(agent), label, noise, len(judged), are_stronger)


def _gains(judged: Sequence[Judged]) -> np.ndarray:
    """By [player, choice], over a random choice. The people come first.

    Once a game is as good as lost, no choice changes who wins. So the lead in score counts too, at what a
    point of it was worth in the rollouts.
    """
    worth = sum(own.covariance for own in judged) / (sum(own.variance for own in judged) or 1)
    person, at_random, *candidates = np.array([own.payoffs + worth * own.leads for own in judged]).T
    return np.array([person, *candidates]) - at_random


def _mean_gain(gains: np.ndarray, games: np.ndarray) -> Estimate:
    """For a choice. The interval is the wider of those that take choices and whole games as independent."""
    by_choice, (_, owners) = mean_of_sample(gains, UNLIMITED), np.unique(games, return_inverse=True)
    if (count := owners.max() + 1) < FEWEST_GAMES:
        return by_choice
    beyond = mean_of_sample(np.bincount(owners, gains - gains.mean()) * count / len(gains), UNLIMITED)
    return max(by_choice, beyond.shifted(by_choice.value), key=lambda own: own.half_width)


def _noise(peoples: np.ndarray, agents: np.ndarray, games: np.ndarray, likeliest: float) -> Estimate:
    """Its interval holds every share at which the two gains do not clearly differ, as Fieller's does."""

    def gap_at(noise: float) -> Estimate:
        return _mean_gain(peoples - (1 - noise) * agents, games)

    value, gap = likeliest, gap_at(likeliest)
    # James and Stein's rule: a gap counts only by as much as its square exceeds that of its standard error.
    if abs(gap.value) > (error := gap.half_width / critical_z(ALPHA)) and agents.sum() > 0:
        value -= (1 - (error / gap.value) ** 2) * gap.value / agents.mean()
    fitting = [noise for noise in _NOISES if (own := gap_at(noise)).low <= 0 <= own.high]
    ends = np.clip([value, min([value, *fitting]), max([value, *fitting])], 0, 1)
    return Estimate(*ends.round(2).tolist())


def _log_likelihoods(judged: Sequence[Judged], candidate: int) -> np.ndarray:
    """For each share: how likely the candidate is, with that noise, to choose just as the people did."""
    by_itself = np.array(
        [own.answers[candidate].count(own.chosen) / len(own.answers[candidate]) for own in judged]
    )
    at_random, noises = np.array([1 / len(own.names) for own in judged]), _NOISES.clip(_LEAST_NOISE)[:, None]
    return np.log((1 - noises) * by_itself + noises * at_random).sum(axis=1)
