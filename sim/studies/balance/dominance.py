"""The measure of a dominant strategy: the most that any strategy gains against its hardest rival."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sim.analysis.estimates import Estimate, Verdict, judge
from sim.results.yardsticks import Yardstick
from sim.studies.balance.meetings import MeetingMeasure, Meetings


@dataclass(frozen=True)
class DominanceMeasure(MeetingMeasure):
    # The strategies that may gain more than the margin against every rival that they met, by their places.
    contenders: dict[int, str]

    def contradicts(self, other: Self) -> bool:
        if self.verdict == other.verdict == "unfair":
            return self.lone.label not in other.contenders.values()
        return super().contradicts(other)


@dataclass(frozen=True)
class Dominance(Meetings):
    """One rival is enough to show that a strategy does not dominate. To show that it does takes them all."""

    # The places of strategies that play just like an earlier one, and so are no further rival.
    twins: frozenset[int] = frozenset()

    has_follow_up = True

    def weigh(self, edges: list[Estimate]) -> tuple[Estimate, Verdict, int]:
        met = self._meetings_by_strategy()
        hardest = [min(places, key=lambda place: edges[place].value) for places in met.values()]
        deciding = max(hardest, key=lambda place: edges[place].value)
        # Against a rival that it has not met, a strategy may never win at all.
        yardstick = Yardstick.of(self.contestants[0].variant)
        never_wins = yardstick.unit.worst - yardstick.even
        lows = [
            min(edges[place].low for place in places) if self._are_all_rivals(places) else never_wins
            for places in met.values()
        ]
        highs = [min(edges[place].high for place in places) for places in met.values()]
        most = Estimate(edges[deciding].value, max(lows), max(highs))
        return most, judge(most, self.margin), deciding

    def measure(
        self, edges: list[Estimate], results: list[Estimate], yardstick: Yardstick
    ) -> DominanceMeasure:
        contenders = {
            lone: self.contestants[lone].label
            for lone, places in self._meetings_by_strategy().items()
            if all(edges[place].high >= self.margin for place in places)
        }
        return DominanceMeasure(**vars(super().measure(edges, results, yardstick)), contenders=contenders)

    def follow_up(self, undecided: Sequence[DominanceMeasure]) -> "Dominance | None":
        """Each contender meets every rival."""
        contenders = sorted({lone for measure in undecided for lone in measure.contenders})
        return self.with_all_rivals_of(contenders) if contenders else None

    def with_all_rivals_of(self, strategies: Sequence[int]) -> "Dominance":
        places = [place for place in range(len(self.contestants)) if place not in self.twins]
        pairs = [(lone, rival) for lone in strategies for rival in places if rival != lone]
        return replace(self, pairs=[*pairs, *(pair for pair in self.pairs if pair[0] not in strategies)])

    def _meetings_by_strategy(self) -> dict[int, list[int]]:
        met: dict[int, list[int]] = {}
        for place, (lone, _) in enumerate(self.pairs):
            met.setdefault(lone, []).append(place)
        return met

    def _are_all_rivals(self, places: list[int]) -> bool:
        return len(places) == len(self.contestants) - len(self.twins) - 1
