"""How long a game takes people, from their pace in playtests and the choices in simulated games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sim.analysis.estimates import Estimate, mean_of_sample
from sim.runs.study_file import FromPlaytests
from sim.studies.balance.lab import Lab
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.watching import WATCHED_GAMES, watch

# Where a player is slow, only so many games are watched at each number of players.
WATCHING_SECONDS, FEWEST_GAMES = 1.0, 5


@dataclass(frozen=True)
class Minutes:
    playtests: FromPlaytests
    # With a person in every seat. The study's own number of players comes first.
    by_players: dict[int, Estimate]


def minutes_of(lab: Lab, scenarios: Sequence[Scenario], playtests: FromPlaytests) -> Minutes:
    (low, high), by_players = playtests.bounds or (0.0, math.inf), {}
    for scenario in (own for own in scenarios if own.level == "usual"):
        variant = lab.setting.changed(scenario.changes).variant()
        affordable = WATCHED_GAMES if lab.games else WATCHING_SECONDS / lab.study.compute.timings.of(variant)
        games = watch(
            variant, lab.study.seed, lab.mode, int(min(max(affordable, FEWEST_GAMES), WATCHED_GAMES))
        )
        choices = mean_of_sample(list(map(len, games)))
        seconds = Estimate(playtests.seconds * choices.value, low * choices.low, high * choices.high)
        by_players[variant.players] = seconds.scaled(1 / 60)
    return Minutes(playtests, by_players)
