"""What the questions about skill and strategy share: one player alone among copies of another."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from sim.analysis.estimates import Estimate, Verdict, judge, share_of_sample
from sim.analysis.stalls import allowing_for, are_too_many
from sim.engine.variant import Variant
from sim.experiments.purpose import Purpose
from sim.experiments.setting import Setting
from sim.model.parameters import Values
from sim.results.deals import common_deals, lone_results, stall_shares
from sim.results.standings import Standings, read_standings
from sim.results.yardsticks import Yardstick
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Measure, Probe
from sim.studies.balance.findings import describe_players
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Entrant
from sim.studies.tournament import Contestant, schedule, seatings

# A meeting holds each deal's figures in memory.
MOST_MET_DEALS = 1_000_000


@dataclass(frozen=True)
class MeetingMeasure(Measure):
    """The estimate is the lone player's edge: its result less an even one, or where all play together less
    its rival's."""

    lone: Entrant
    rival: Entrant
    yardstick: Yardstick
    # The lone player's own result, as the yardstick counts it.
    share: Estimate

    @property
    def possible_range(self) -> tuple[float, float]:
        return -self.unit.span, self.unit.span

    def with_better_play(self, estimate: Estimate, room: float) -> Estimate:
        return replace(estimate, high=estimate.high + room)


@dataclass(frozen=True)
class Meetings(Probe[MeetingMeasure]):
    """Each pair is a lone player and its rival, by their places in `contestants`. It takes every side."""

    contestants: Sequence[Entrant]
    pairs: Sequence[tuple[int, int]]
    margin: float
    # Of the rules.
    changes: Values = field(default_factory=dict, kw_only=True)

    def variants(self, setting: Setting) -> list[Variant]:
        seated = [
            setting.changed({**entrant.changes, **self.changes}).variant() for entrant in self.contestants
        ]
        contestants = [Contestant(variant.first_player, variant) for variant in seated]
        # At two seats, two pairs can give the same line-up, so the names are numbered.
        return [
            variant
            for number, pair in enumerate(self.pairs, 1)
            for variant in seatings(contestants, *pair, prefix=f"{number}. ")
        ]

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[MeetingMeasure]:
        count = len(self.pairs)
        stalls = stall_shares(run, [meeting for group in groups for meeting in self.meetings_in(group)])
        return [
            self._read_one(run, group, stalls[place * count : (place + 1) * count], alpha / count)
            for place, group in enumerate(groups)
        ]

    def meetings_in(self, group: Sequence[int]) -> list[Sequence[int]]:
        size = len(group) // len(self.pairs)
        return [group[start : start + size] for start in range(0, len(group), size)]

    def _read_one(
        self, run: StoredRun, group: Sequence[int], stalls: Sequence[Estimate], alpha: float
    ) -> MeetingMeasure:
        yardstick, meetings = Yardstick.of(run.manifest.variants[group[0]]), self.meetings_in(group)
        deals = min(common_deals(run, group), MOST_MET_DEALS)
        by_deal = lone_results(run, meetings, deals, yardstick)
        results = [yardstick.shown(share_of_sample(own, alpha)) for own in by_deal]

        @cache
        def rivals_by_deal() -> np.ndarray:
            return lone_results(run, [seated[1:] for seated in meetings], deals, yardstick)

        def edge_in(place: int) -> Estimate:
            versus = yardstick.versus(by_deal[place], lambda: rivals_by_deal()[place], alpha)
            return versus.shifted(-yardstick.even)

        edges, span = [edge_in(place) for place in range(len(meetings))], yardstick.versus_span
        measure = self.measure(edges, results, yardstick)
        if measure.verdict == "undecided":
            return measure.allowing_for(stalls[self.weigh(edges)[2]])
        widened = [allowing_for(own, edge, span) for own, edge in zip(stalls, edges, strict=True)]
        if self.weigh(widened)[1] == "undecided":
            return measure.left_open_by(max(filter(are_too_many, stalls), key=lambda own: own.value))
        return measure

    def measure(self, edges: list[Estimate], results: list[Estimate], yardstick: Yardstick) -> MeetingMeasure:
        estimate, verdict, deciding = self.weigh(edges)
        lone, rival = (self.contestants[place] for place in self.pairs[deciding])
        unit = yardstick.scoring.unit
        return MeetingMeasure(
            estimate, self.margin, verdict, lone, rival, yardstick, results[deciding], unit=unit
        )

    @abstractmethod
    def weigh(self, edges: list[Estimate]) -> tuple[Estimate, Verdict, int]:
        """From each pair's edge: the estimate, its verdict, and the place of the pair that decides it."""


@dataclass(frozen=True)
class WinsMore(Meetings):
    """One pair, in which a sound game lets the lone player gain more than the margin."""

    def weigh(self, edges: list[Estimate]) -> tuple[Estimate, Verdict, int]:
        (edge,) = edges
        opposite: dict[Verdict, Verdict] = {"fair": "unfair", "unfair": "fair", "undecided": "undecided"}
        return edge, opposite[judge(edge, self.margin)], 0


@dataclass(frozen=True)
class Exploits(Meetings):
    """Pairs in which a sound game lets no lone player gain more than the margin."""

    def weigh(self, edges: list[Estimate]) -> tuple[Estimate, Verdict, int]:
        deciding = max(range(len(edges)), key=lambda place: edges[place].value)
        most = Estimate(edges[deciding].value, max(own.low for own in edges), max(own.high for own in edges))
        return most, judge(most, self.margin), deciding


def describe_meeting(measure: MeetingMeasure) -> str:
    scoring, label = measure.yardstick.scoring, measure.lone.label
    if not scoring.has_rivals:
        return describe_players(measure.lone.variant)
    lone = f"one team of {label} players" if scoring.teams else f"one {label} player"
    return f"{lone} in a game of {measure.yardstick.players}"


def play_tournament(
    lab: Lab, name: str, entrants: Sequence[Entrant], share: float = 1.0, is_needed: bool = False
) -> tuple[StoredRun, Standings]:
    variants, plan = schedule([Contestant(entrant.label, entrant.variant) for entrant in entrants])
    run = lab.play(name, variants, share, Purpose(tournament=plan), is_needed=is_needed)
    standings = read_standings(run, plan)
    assert standings is not None
    return run, standings


def variants_of_pairs(run: StoredRun, pairs: Sequence[tuple[int, int]]) -> list[int]:
    """A tournament's variants for these pairs, in the order that a probe of them would play."""
    assert run.manifest.study.tournament is not None
    meetings = {(lone, rival): names for lone, rival, names in run.manifest.study.tournament.meetings}
    return [run.index_of(name) for pair in pairs for name in meetings[pair]]
