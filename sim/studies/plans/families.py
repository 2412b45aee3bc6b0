"""Evolves thousands of sketches in *families*, each judged by a few games, and picks the best for a line."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from sim.learning.rewards import Scale
from sim.model.plans import Plan
from sim.studies.plans.arena import Arena, Usage, at_usual_decision
from sim.studies.plans.mutations import doing_without
from sim.studies.plans.search import FREE, Niche, Search
from sim.studies.plans.sketches import Sketch, Sketcher, is_limited
from sim.studies.playing.budget import Budget, OutOfTimeError

# Among fewer cards, small changes reach every plan. Among more, only those whose niches do best are tried.
FEWEST_CARDS, MOST_CARDS = 5, 24
ROUNDS, NEW_A_ROUND, PARENTS = 9, 1_800, 8
# The most of a family's new sketches that are a parent with one more card. The rest are random changes.
EXTENDED = 2 / 3
# In each round, these shares of a family's sketches play so many games, the best going on each time.
TRIALS = ((1.0, 8), (0.25, 24), (0.06, 64))
# The share of the families that go on after a round, and the fewest that do.
SURVIVING, FEWEST_FAMILIES = 0.7, 3
# Most sketches never win, so the lead in score counts for more than it does among plans.
LEAD_WEIGHT = 0.15
# A sketch's fitness counts as if it had also played so many games as well as an average one.
DOUBTFUL_GAMES = 6
# Each limited card costs this much fitness, so that idle ones do not take the room of others.
COST_OF_A_CARD = 0.01
KEY_CARD_GAMES = 200


class Family(NamedTuple):
    """Sketches compete only within their family, so that a deck has time to come together."""

    bulk: str
    # The card that they do without, or the empty text.
    barred: str


def best_sketches(
    arena: Arena, survey: Usage, line: Search, budget: Budget, seed: int
) -> dict[Niche, list[Plan]]:
    """As plans, for each niche that they suit. There are none where the seats collect no cards."""
    gaining, cards = _cards_to_collect(arena, survey, line)
    found: dict[Niche, list[Plan]] = {}
    if len(cards) < FEWEST_CARDS:
        return found
    arena.budget, luck = budget, Random(seed)
    with suppress(OutOfTimeError):
        sketcher = Sketcher(arena, survey, line, gaining, luck)
        families = _Families(arena, sketcher, line.rivals, cards, _key_card(arena, line, gaining), luck)
        for _ in range(ROUNDS):
            if budget.left:
                families.play_a_round()
        for family, (best, *_) in families.parents.items():
            niches = [FREE, *(Niche((gaining, name)) for name in best.cards)]
            if family.barred:
                niches.append(Niche((gaining, family.barred), is_barred=True))
            for niche in niches if families.has_played(best) else ():
                found.setdefault(niche, []).append(sketcher.plan_of(best))
    return found


def _cards_to_collect(arena: Arena, survey: Usage, line: Search) -> tuple[str, list[str]]:
    """The decision that has the most cards' niches; and those cards, the best first."""
    choices = [
        own.choice
        for own in line.ranked()
        if own.choice and own.card in arena.vocabulary.cards and not own.pair
    ]
    usual = at_usual_decision([own for own in choices if own[0] not in survey.deck_lists])
    if not (usual and arena.vocabulary.countable.own_zones):
        return "", []
    return usual[0][0], [name for _, name in usual[:MOST_CARDS]]


def _key_card(arena: Arena, line: Search, gaining: str) -> str:
    """Of the cards that the champion limits, the one that it would miss most; or else the empty text."""
    names = [rule.name for rule in line.champion.rules_at(gaining) if is_limited(rule)]
    if not names:
        return ""
    without = [(doing_without(line.champion, (gaining, name)), None) for name in names]
    return names[int(arena.play(without, line.rivals, KEY_CARD_GAMES).payoffs.mean(axis=1).argmin())]


class _Families:
    """Each card is the bulk of two, of which one does without the key card. All meet the same rivals."""

    def __init__(
        self,
        arena: Arena,
        sketcher: Sketcher,
        rivals: Sequence[Plan],
        cards: Sequence[str],
        key_card: str,
        luck: Random,
    ) -> None:
        self._arena, self._sketcher, self._rivals = arena, sketcher, rivals
        self._cards, self._luck = cards, luck
        # For each family that is left, the best first.
        self.parents = {
            Family(bulk, barred): [sketcher.bare(bulk)]
            for barred in sorted({"", key_card})
            for bulk in cards
            if bulk != barred
        }
        # Each sketch's total fitness, and its games.
        self._totals: dict[Sketch, tuple[float, int]] = {}
        self._lead_weight = self._average = 0.0

    def has_played(self, sketch: Sketch) -> bool:
        return sketch in self._totals

    def play_a_round(self) -> None:
        size = NEW_A_ROUND // len(self.parents)
        runners = {family: self._children(family, size) for family in self.parents}
        for share, games in TRIALS:
            self._play(
                [own for ranked in runners.values() for own in ranked[: max(int(share * size), 1)]], games
            )
            runners = {
                family: self._ranked([*own, *self.parents[family]], with_each_card=2)
                for family, own in runners.items()
            }
        self.parents = {}
        # Those that do without the key card are weaker at first, and so are ranked apart.
        for barred in dict.fromkeys(family.barred for family in runners):
            ranked = sorted(
                (own for own in runners if own.barred == barred),
                key=lambda own: -self._fitness(runners[own][0]),
            )
            for family in ranked[: max(round(SURVIVING * len(ranked)), FEWEST_FAMILIES)]:
                self.parents[family] = self._ranked(runners[family], with_each_card=1)[:PARENTS]

    def _children(self, family: Family, count: int) -> list[Sketch]:
        """Without those that have played already."""
        sketcher, luck, parents = self._sketcher, self._luck, self.parents[family]
        cards = [name for name in self._cards if name not in family]
        everyone = [sketch for own in self.parents.values() for sketch in own]
        extended = sketcher.extended(parents[0], cards) + sketcher.extended(luck.choice(parents), cards)
        children = [parents[0], *extended[: int(EXTENDED * count)]]
        children += [
            sketcher.varied(luck.choice(parents), everyone, cards) for _ in range(count - len(children))
        ]
        return [own for own in dict.fromkeys(children) if not self.has_played(own)]

    def _play(self, sketches: Sequence[Sketch], games: int) -> None:
        if not sketches:
            return
        plans, is_first = [(self._sketcher.plan_of(own), None) for own in sketches], not self._totals
        found = self._arena.play(plans, self._rivals, games)
        if is_first:
            (scale := Scale()).follow(np.array([found.payoffs, found.leads]))
            self._lead_weight = LEAD_WEIGHT / scale.spreads[1]
        fitness = found.results + self._lead_weight * found.leads
        if is_first:
            self._average = float(fitness.mean())
        for sketch, gained in zip(sketches, fitness.sum(axis=1).tolist(), strict=True):
            total, played = self._totals.get(sketch, (0.0, 0))
            self._totals[sketch] = total + gained, played + fitness.shape[1]

    def _fitness(self, sketch: Sketch) -> float:
        total, games = self._totals[sketch]
        mean = (total + DOUBTFUL_GAMES * self._average) / (games + DOUBTFUL_GAMES)
        return mean - COST_OF_A_CARD * len(sketch.limited)

    def _ranked(self, sketches: Iterable[Sketch], with_each_card: int) -> list[Sketch]:
        """The best so many with each card come before all others, so that no card dies out by bad luck."""
        met, first, later = Counter[str](), [], []
        for sketch in sorted(dict.fromkeys(sketches), key=self._fitness, reverse=True):
            if any(met[name] < with_each_card for name in sketch.cards):
                met.update(sketch.cards)
                first.append(sketch)
            else:
                later.append(sketch)
        return first + later
