"""Sets each choice that a person made beside those that simulated players make in the same position."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from sim.authoring.explain import explaining
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.engine.variant import NOBODY, Variant
from sim.model.picture import Pick
from sim.results.playtests import PlayedGame
from sim.studies.playing.step import Step
from sim.studies.playtests.candidates import Candidates
from sim.studies.playtests.rating import Rollouts

# A quick player is asked so often, and on and on if it does not always choose alike. A search is asked once.
FEWEST_ANSWERS, MOST_ANSWERS = 6, 200
# The part of a choice's time that asking on may take.
ASKING_SHARE = 0.25
MOST_GUESSES = 1_000
# Games that are left when the step has taken so many times its share are not judged.
OVERRUN = 1.5


@dataclass(frozen=True)
class Judged:
    playtest: int
    step: int
    chosen: int
    decision: str
    # By legal action: the name of its card or option, or the number that it is, where it has one.
    names: dict[int, str]
    # For each candidate, the quick ones first.
    answers: list[list[int]]
    # Means over the rollouts: for the person's choice, for a random one, and for each candidate's.
    payoffs: np.ndarray
    leads: np.ndarray
    # How the rollouts' leads vary together with their payoffs, and by themselves.
    covariance: float = 0.0
    variance: float = 0.0


def positions(game: PlayedGame, variant: Variant, mode: Mode) -> Iterator[tuple[int, Simulator, list[int]]]:
    """Each step at which a person had a real choice, with the game as it stood and the legal actions."""
    with explaining(simulator := Simulator(variant.played_by(NOBODY), game.seed, mode)):
        simulator.begin(game.deal)
    for step, choice in enumerate(game.choices):
        legal = [] if simulator.state.ending else simulator.legal_actions()
        if choice.action not in legal:
            raise game.replay_error()
        if choice.by_person and len(legal) > 1:
            yield step, simulator, legal
        with explaining(simulator):
            simulator.advance(choice.action)


def judge_choices(games: Sequence[PlayedGame], candidates: Candidates, step: Step) -> list[Judged]:
    workers, seconds = step.compute.worker_count, step.budget.left
    judge = partial(_judge_games, candidates, step.compute.mode, step.seed, seconds)
    parts = step.compute.map(judge, [games[first::workers] for first in range(min(workers, len(games)))])
    return [judged for part in parts for judged in part]


def _judge_games(
    candidates: Candidates, mode: Mode, seed: int, seconds: float, games: Sequence[PlayedGame]
) -> list[Judged]:
    began, left, judged = time.monotonic(), sum(len(game.seconds) for game in games), []
    judge_of = cache(
        lambda index: _Judge(candidates, candidates.variants[index], mode, seed + games[0].number)
    )
    for game in games:
        for step, simulator, legal in positions(game, candidates.variants[game.index], mode):
            share, left = (began + seconds - time.monotonic()) / left, left - 1
            judged.append(judge_of(game.index).judge(game, step, simulator, legal, share))
        if time.monotonic() - began > OVERRUN * seconds:
            break
    return judged


class _Judge:
    def __init__(self, candidates: Candidates, variant: Variant, mode: Mode, seed: int) -> None:
        self._rollouts = Rollouts(candidates.in_all_seats(candidates.rollout_player, variant), mode, seed)
        self._luck = np.random.default_rng([seed, 1])
        self._asked = [
            (Simulator(candidates.in_all_seats(spec, variant), seed, mode), spec in candidates.quick)
            for spec in (*candidates.quick, *candidates.searches)
        ]
        for asked, _ in self._asked:
            # This starts its luck.
            asked.begin(0)

    def judge(
        self, game: PlayedGame, step: int, simulator: Simulator, legal: list[int], seconds: float
    ) -> Judged:
        began, saved, chosen = time.monotonic(), simulator.saved(), game.choices[step].action
        answers = [
            _answers(asked, saved, is_quick, ASKING_SHARE * seconds / len(self._asked))
            for asked, is_quick in self._asked
        ]
        # Going through the actions in turn is nearer to their mean than drawing each anew.
        at_random = self._luck.permutation(legal).tolist()
        tried = ([chosen, *(own[n % len(own)] for own in (at_random, *answers))] for n in range(MOST_GUESSES))
        self._rollouts.go_to(saved)
        payoffs, leads = self._rollouts.play(tried, seconds - (time.monotonic() - began))
        decision, names = game.choices[step].decision or "", _names(simulator, legal)
        means, spreads = (payoffs.mean(axis=0), leads.mean(axis=0)), np.cov(payoffs.ravel(), leads.ravel())[1]
        return Judged(game.number, step, chosen, decision, names, answers, *means, *spreads)


def _answers(asked: Simulator, saved: np.ndarray, is_quick: bool, seconds: float) -> list[int]:
    deadline = time.monotonic() + seconds
    with explaining(asked):
        asked.restore(saved)
        answers = [asked.decide() for _ in range(FEWEST_ANSWERS if is_quick else 1)]
        while len(set(answers)) > 1 and len(answers) < MOST_ANSWERS and time.monotonic() < deadline:
            answers.append(asked.decide())
    return answers


def _names(simulator: Simulator, legal: list[int]) -> dict[int, str]:
    """Where a game does not name its options, what a person first clicks for one may do."""
    game, state, rules = simulator.variant.game, simulator.state, simulator.rules
    if game.decisions or not (game.clicks and game.has_cards):
        named = {action: game.name_action(state, rules, action) for action in legal}
        return {action: own.name or own.words * own.words.isdigit() for action, own in named.items()}
    firsts = (own.picks[0] for own in game.clicks(state, rules, legal))
    return {
        action: own.name if isinstance(own, Pick) else "" for action, own in zip(legal, firsts, strict=True)
    }
