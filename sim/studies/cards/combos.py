"""Finds dealt cards that pay only if a player holds both back, and then plays them in a row.

Few players hit upon that, so their games do not show it. Here a plan does it for each pair in turn, and
leaves all else to the game's best fast agent.
"""

import itertools
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from sim.analysis.estimates import ALPHA, Estimate
from sim.engine.variant import Variant
from sim.loading.player_files import Advice
from sim.model.plans import Pick, Plan, Rule
from sim.studies.cards.pairs import CONTRASTS, bonus_of, contrasts_of
from sim.studies.plans.arena import at_usual_decision
from sim.studies.plans.lines import Lines
from sim.studies.plans.pairing import MOST_CARDS, Pair, Pairer
from sim.studies.playing.budget import Budget, OutOfTimeError
from sim.studies.playing.step import Step
from sim.studies.training.advisers import FEWEST_GAMES_A_SECOND, played_by_adviser
from sim.studies.training.own_agents import best_consultant

# In each round the pairs play so many games at a time, and so many of the best go on. The last are tested.
ROUNDS = ((48, 300), (200, 40), (800, 3))
# A round has this share of what is left, and plays so many times at most.
ROUND_SHARE, MOST_TIMES = 0.4, 6
# In standard errors, about.
LEAST_SIGNAL = 2.0
TESTING_GAMES = 8_000
# A step with less would not get through the rounds.
FEWEST_SECONDS, FEWEST_GAMES = 3, 100_000
AGENTS_SHARE = 0.02


def combos(
    variant: Variant, cards: Collection[int], asked: Sequence[tuple[int, int]], step: Step
) -> dict[tuple[int, int], Estimate | None]:
    """By the cards' numbers in their order of play: the bonus of each pair that was tested, if it has one."""
    budget = step.budget
    if variant.game.decisions and budget.size >= (FEWEST_GAMES if budget.counts_games else FEWEST_SECONDS):
        with suppress(OutOfTimeError):
            agent = best_consultant(variant, step.step("agents", AGENTS_SHARE), FEWEST_GAMES_A_SECOND)
            return _combos(Lines(played_by_adviser(variant, Advice(agent=agent)), agent, step), cards, asked)
    return {}


def _combos(
    lines: Lines, cards: Collection[int], asked: Sequence[tuple[int, int]]
) -> dict[tuple[int, int], Estimate | None]:
    arena, numbers = lines.arena, lines.arena.vocabulary.cards
    pairer = Pairer(arena.vocabulary, lines.survey)
    playable = [own for own in pairer.playable if numbers[own[1]] in cards]
    choices = {numbers[own[1]]: own for own in at_usual_decision(playable)}
    pairs = [Pair(*own) for own in itertools.permutations(list(choices.values())[:MOST_CARDS], 2)]
    whole = arena.budget
    for games, kept in ROUNDS:
        signals = _signals(lines, pairer, pairs, games, whole.share(ROUND_SHARE))
        least = LEAST_SIGNAL if kept == ROUNDS[-1][1] else -np.inf
        pairs = [
            pairs[row] for row in np.argsort(-signals, kind="stable")[:kept].tolist() if signals[row] > least
        ]
    arena.budget = whole
    named = (own for pair in asked if set(pair) <= choices.keys() for own in (pair, pair[::-1]))
    pairs = list(dict.fromkeys([*pairs, *(Pair(choices[first], choices[second]) for first, second in named)]))
    return {
        (numbers[pair.first[1]], numbers[pair.second[1]]): _bonus(lines, pairer, pair, ALPHA / len(pairs))
        for pair in pairs
        if not arena.budget.counts_games or arena.budget.left > CONTRASTS * TESTING_GAMES
    }


def _signals(lines: Lines, pairer: Pairer, pairs: Sequence[Pair], games: int, budget: Budget) -> np.ndarray:
    """What each pair's plan gains over playing the cards as they come, in the games that bring both."""
    base = lines.plainest
    entries = [(pairer.with_pair(base, pair), pair.second) for pair in pairs]
    lines.arena.budget, (sums, counts) = budget, np.zeros((2, len(pairs)))
    for _ in range(MOST_TIMES if pairs else 0):
        if budget.left <= (lines.arena.games_for(games) * (len(pairs) + 1) if budget.counts_games else 0):
            break
        found = lines.arena.play([(base, None), *entries], [base], games)
        # A combination shows in the score more often than in the win.
        gains = sum((own[1:] - own[0]) / max(own.std(), 1e-9) for own in (found.payoffs, found.leads))
        sums += (gains * (found.has_taken[1:] > 0)).sum(axis=1)
        counts += (found.has_taken[1:] > 0).sum(axis=1)
    return sums / np.sqrt(counts + 1)


def _bonus(lines: Lines, pairer: Pairer, pair: Pair, alpha: float) -> Estimate | None:
    """Each deal is played with both cards, with each alone and with neither. It counts if it brings both."""
    arena, base, decision = lines.arena, lines.plainest, pair.first[0]

    def without(*names: str) -> Plan:
        return base.with_rules(
            decision, (*(Rule(Pick.NOT, name) for name in names), *base.rules_at(decision))
        )

    first, second = pair.first[1], pair.second[1]
    ways = [pairer.with_pair(base, pair), without(second), without(first), without(first, second)]
    found = arena.play([(own, pair.second) for own in ways], [base], TESTING_GAMES)
    variant = arena.variant
    contrasts = contrasts_of(
        found.payoffs * variant.scoring.unit.span, found.has_taken[0] > 0, variant.games_a_deal
    )
    return bonus_of(contrasts, variant.scoring.unit, alpha)
