"""Plays a few games a decision at a time, for what their rows do not show."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from statistics import fmean

from sim.analysis.estimates import Estimate, mean_from_sums
from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import Variant

WATCHED_GAMES = 200
WATCHED_DECISIONS = 8_000


def choices_a_decision(variant: Variant, seed: int, mode: Mode, games: int) -> Estimate | None:
    """The number of legal actions at a decision, averaged within each game and then over games."""
    watched = watch(variant, seed, mode, games)
    means = [sum(count for count, _ in game) / len(game) for game in watched if game]
    if len(means) < 2:
        return None
    return mean_from_sums(sum(means), sum(mean**2 for mean in means), len(means))


def repeated_share(variant: Variant, seed: int, mode: Mode, games: int) -> float:
    """How much of a game's choices two plays of one deal have in common before they part, on average."""
    plays = (watch(replace(variant, replica=replica), seed, mode, games) for replica in (0, 1))
    shares = []
    for first, second in zip(*plays, strict=False):
        common = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        if choices := sum(count > 1 for count, _ in first):
            shares.append(sum(count > 1 for (count, _), _ in common) / choices)
    return fmean(shares or [0.0])


def watch(variant: Variant, seed: int, mode: Mode, games: int) -> list[list[tuple[int, int]]]:
    """For each decision of each game: how many actions were legal, and the one taken."""
    simulator = Simulator(variant, seed, mode)
    watched: list[list[tuple[int, int]]] = []
    while len(watched) < games and (len(watched) < 2 or sum(map(len, watched)) < WATCHED_DECISIONS):
        decisions: list[tuple[int, int]] = []
        with explaining(simulator):
            simulator.begin(len(watched))
            while not simulator.state.ending:
                decisions.append((len(simulator.legal_actions()), simulator.decide()))
                simulator.advance(decisions[-1][1])
        watched.append(decisions)
    return watched


def names_taken(variant: Variant, mode: Mode, games: int) -> Iterator[tuple[str, str]]:
    """Each decision's name, with the name of the option taken where it has one."""
    game, simulator, decisions = variant.game, Simulator(variant, 0, mode), 0
    with explaining(simulator):
        for number in range(games):
            simulator.begin(number)
            while not simulator.state.ending and decisions < WATCHED_DECISIONS:
                action, decisions = simulator.decide(), decisions + 1
                if (named := game.name_action(simulator.state, simulator.rules, action)).name:
                    yield named.decision, named.name
                simulator.advance(action)
