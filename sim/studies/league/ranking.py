"""A league's matches, and who is level with the mix of players that nobody beats."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sim.analysis.estimates import ZERO, Estimate, mean_of
from sim.analysis.ratings import HeadToHead, unbeaten_mix
from sim.engine.variant import Variant
from sim.results.deals import pool_sizes
from sim.results.standings import BLOCKS, Standings, standings_of
from sim.results.yardsticks import Yardstick
from sim.studies.league.findings import FAR_BEHIND, is_clear_gain
from sim.studies.playing.step import Step
from sim.studies.training.matches import play_matches

# A match ends once its interval is about a fifth of the margin to each side, or at so many deals.
PRECISION, MOST_DEALS = 0.2, 50_000
FEWEST_DEALS = 200

Pair = tuple[Variant, Variant]


def gains(
    groups: Sequence[Sequence[Pair]], step: Step, margin: float, most_deals: int = MOST_DEALS
) -> list[Estimate]:
    """For each group of pairs, what the first of a pair gains among copies of the second, on average."""
    pairs = [pair for group in groups for pair in group]
    yardstick, ends = Yardstick.of(pairs[0][0]), np.cumsum(list(map(len, groups)))[:-1]
    # Where all play together, each has the game to itself.
    turned = [] if yardstick.scoring.has_rivals else [(second, first) for first, second in pairs]
    matches = play_matches(
        [*pairs, *turned], _where_quickest(step), min(_enough_deals(yardstick, margin), most_deals)
    )
    results = np.array([match.results for match in matches])
    own, others = (np.split(part, ends) for part in (results[: len(pairs)], results[-len(pairs) :]))
    return [_gain(yardstick, *both) for both in zip(own, others, strict=True)]


def _gain(yardstick: Yardstick, own: np.ndarray, others: np.ndarray) -> Estimate:
    return yardstick.versus(own.mean(axis=0), lambda: others.mean(axis=0)).shifted(-yardstick.even)


def play_final(players: Mapping[str, Variant], step: Step, margin: float) -> Standings:
    """Everyone meets everyone, on the same deals. No line-up is played twice."""
    variants, size = list(players.values()), len(players)
    yardstick = Yardstick.of(variants[0])
    if not yardstick.scoring.has_rivals:
        places = [(own, own) for own in range(size)]
    elif yardstick.sides == 2:
        places = list(itertools.combinations(range(size), 2))
    else:
        places = list(itertools.permutations(range(size), 2))
    pairs = [(variants[lone], variants[field]) for lone, field in places]
    matches = play_matches(pairs, _where_quickest(step), _enough_deals(yardstick, margin))
    deals = pool_sizes(matches[0].deals, BLOCKS)
    shares = np.full((len(deals), size, size), 1 / yardstick.sides)
    for (lone, field), match in zip(places, matches, strict=True):
        means = np.add.reduceat(match.results, np.cumsum(deals) - deals) / deals
        if lone == field:
            shares[:, lone] = means[:, None]
        else:
            shares[:, lone, field] = means
            if yardstick.sides == 2:
                shares[:, field, lone] = 1 - means
    return standings_of(HeadToHead(shares, deals, yardstick.sides), list(players), yardstick)


def gain_in_final(standings: Standings, lone: str, field: Mapping[str, float]) -> Estimate:
    """Against rivals with these weights."""
    even, results = standings.yardstick.even, standings.head_to_head[lone]
    own = [ZERO if name == lone else results[name].shifted(-even) for name in field]
    return mean_of(own, list(field.values()))


def gains_over_mix(standings: Standings) -> dict[str, Estimate]:
    """Each player's gain against the mix of them that nobody beats."""
    names = list(standings.head_to_head)
    values = np.array([[gain_in_final(standings, a, {b: 1}).value for b in names] for a in names])
    mix = dict(zip(names, unbeaten_mix(values - values.T).tolist(), strict=True))
    return {name: gain_in_final(standings, name, mix) for name in names}


def rank_finalists(standings: Standings, margin: float) -> tuple[list[str], dict[str, str]]:
    """Who is level at the top; and for each of the others who holds its own against the mix, who beats it.

    In a game of bluff even a crude player may draw with the best mix, until a rival exploits it.
    """
    found = gains_over_mix(standings)
    # A few games show nobody to be behind, but one who lost them by far is still no choice for the headlines.
    near = {name: gain for name, gain in found.items() if gain.value >= -FAR_BEHIND * margin}
    level = [name for name, gain in near.items() if not is_clear_gain(gain.scaled(-1), margin)]
    # With many seats, every player may do badly alone among the others.
    level = level or [max(found, key=lambda name: found[name].value)]
    beaten_by = {}
    for name in level:
        edges = {rival: gain_in_final(standings, rival, {name: 1}) for rival in found}
        hardest = max(edges, key=lambda rival: edges[rival].low)
        if edges[hardest].low > 0 and edges[hardest].value > margin:
            beaten_by[name] = hardest
    if len(beaten_by) == len(level):
        # They beat each other in a circle, so none is better than the others.
        return level, {}
    return [name for name in level if name not in beaten_by], beaten_by


def _where_quickest(step: Step) -> Step:
    """Each batch sends all the players' weights to a worker, which pays only where there are more workers."""
    compute = step.compute
    return step if compute.worker_count > compute.here.worker_count else replace(step, compute=compute.here)


def _enough_deals(yardstick: Yardstick, margin: float) -> int:
    """A result from 0 to 1 has a standard deviation of a half at most, and an interval spans two of those."""
    return int(np.clip((yardstick.versus_span / (PRECISION * margin)) ** 2, FEWEST_DEALS, MOST_DEALS))
