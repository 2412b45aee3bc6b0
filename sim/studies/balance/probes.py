"""The measurements that findings rest on. Each can be made again under other readings of the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from sim.analysis.estimates import Estimate, Verdict, judge, share, variance_from_sums
from sim.analysis.prediction import held_out_hits
from sim.analysis.seats import seat_gap
from sim.engine.variant import Variant
from sim.experiments.experiment import Setting
from sim.model.parameters import Values
from sim.results import queries
from sim.results.deals import lone_shares, wins_by_deal
from sim.results.summary import read_outcomes
from sim.runs.stored import StoredRun
from sim.studies.tournament import Contestant, seatings

# The limits below are assumed; docs/methods.md gives the reasons.
STALL_LIMIT = 0.01
TIE_LIMIT = 0.15
# How far from an even share towards certainty a half-way lead, or the set-up, may carry a seat.
RUNAWAY_LIMIT = 0.75
SET_UP_LIMIT = 0.5
TRAINING_REPLICAS, TEST_REPLICAS = 8, 2
# These probes hold each deal's figures in memory.
MOST_PREDICTED_DEALS = 100_000
MOST_MET_DEALS = 1_000_000


@dataclass(frozen=True)
class Measure:
    estimate: Estimate
    limit: float
    verdict: Verdict
    facts: dict[str, Any] = field(default_factory=dict)


class Probe(Protocol):
    def variants(self, setting: Setting) -> list[Variant]:
        """The line-ups to play."""

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        """A measure for each group of the run's variants that `variants` gave; None where there is none."""


@dataclass(frozen=True)
class OneTable:
    """A probe of one line-up: the study's setting with these changes."""

    changes: Values

    def variants(self, setting: Setting) -> list[Variant]:
        return [setting.changed(self.changes).variant()]


@dataclass(frozen=True)
class SeatGap(OneTable):
    margin: float

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        outcomes = read_outcomes(run, [index for (index,) in groups])
        measures: list[Measure | None] = []
        for (index,) in groups:
            wins = outcomes[index].wins
            gap = seat_gap(wins, alpha)
            shares = [wins.share(seat, alpha / len(wins.mean)) for seat in range(len(wins.mean))]
            # Seats that are clearly not the favoured one.
            behind = [seat for seat, own in enumerate(shares, 1) if own.high < max(s.low for s in shares)]
            facts = {"best_seat": int(wins.mean.argmax()) + 1, "behind": behind}
            measures.append(Measure(gap, self.margin, judge(gap, self.margin), facts))
        return measures


@dataclass(frozen=True)
class BadEndings(OneTable):
    """Stalls, or else shared wins."""

    of_stalls: bool

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        outcomes = read_outcomes(run, [index for (index,) in groups])
        column, limit = (-1, STALL_LIMIT) if self.of_stalls else (-2, TIE_LIMIT)
        moments = [outcomes[index].moments for (index,) in groups]
        shares = [share(found.mean[column], found.count, alpha=alpha) for found in moments]
        return [Measure(estimate, limit, judge(estimate, limit)) for estimate in shares]


@dataclass(frozen=True)
class HalfwayLeader(OneTable):
    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        cases = " ".join(f"WHEN {seat} THEN win_{seat}" for seat in range(1, len(run.family("win")) + 1))
        won = f"CASE halfway_leader {cases} ELSE 0 END"
        tallies = queries.tally(
            run, ["halfway_leader > 0"], [index for (index,) in groups], [won, f"pow({won}, 2)"]
        )
        return [
            self._measure(tallies[index], run.manifest.variants[index].players, alpha) for (index,) in groups
        ]

    @staticmethod
    def _measure(rows: np.ndarray, players: int, alpha: float) -> Measure | None:
        is_led, wins, squares, games = rows[-1]
        if not is_led:
            return None
        estimate = share(wins / games, games, variance_from_sums(wins, squares, games), alpha)
        limit = 1 / players + RUNAWAY_LIMIT * (1 - 1 / players)
        return Measure(
            estimate,
            limit,
            judge(estimate, limit),
            {"led": share(games / rows[:, -1].sum(), rows[:, -1].sum())},
        )


@dataclass(frozen=True)
class SetUp:
    """Each deal is played several times. Its usual winner in some of them predicts the others."""

    def variants(self, setting: Setting) -> list[Variant]:
        base = setting.variant()
        return [
            replace(base, name=f"replica {n}", replica=n) for n in range(TRAINING_REPLICAS + TEST_REPLICAS)
        ]

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        return [self._measure(run, group, alpha) for group in groups]

    @staticmethod
    def _measure(run: StoredRun, group: Sequence[int], alpha: float) -> Measure:
        players = run.manifest.variants[group[0]].players
        deals = min(run.common_games(group), MOST_PREDICTED_DEALS)
        wins = np.array([replica for _, replica in wins_by_deal(run, group, deals)])
        informed, blind, gain = held_out_hits(wins[:TRAINING_REPLICAS], wins[TRAINING_REPLICAS:], alpha)
        limit = SET_UP_LIMIT * (1 - 1 / players)
        verdict = judge(gain, limit)
        # Players who never vary repeat a deal move for move, however much their choices matter.
        is_repeated = (
            bool((wins == wins[0]).all()) and run.manifest.variants[group[0]].agents[0].name != "random"
        )
        facts = {"informed": informed, "blind": blind, "is_repeated": is_repeated and verdict != "fair"}
        return Measure(gain, limit, "undecided" if facts["is_repeated"] else verdict, facts)


@dataclass(frozen=True)
class Meetings:
    """A probe of (lone, field) pairs of these players: one alone among copies of the other, in every seat."""

    players: Sequence[Values]
    pairs: Sequence[tuple[int, int]]
    margin: float

    def variants(self, setting: Setting) -> list[Variant]:
        tables = [setting.changed(changes).variant() for changes in self.players]
        contestants = [Contestant(label_of(table), table) for table in tables]
        # At two seats, two pairs can give the same line-up.
        return [
            variant
            for number, pair in enumerate(self.pairs, 1)
            for variant in seatings(contestants, *pair, prefix=f"{number}. ")
        ]

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure | None]:
        measures: list[Measure | None] = []
        for group in groups:
            seats = len(group) // len(self.pairs)
            deals = min(run.common_games(group), MOST_MET_DEALS)
            meetings = [group[start : start + seats] for start in range(0, len(group), seats)]
            edges = [
                share(won.mean(), deals, won.var(ddof=1), alpha / len(meetings)).shifted(-1 / seats)
                for won in lone_shares(run, meetings, deals)
            ]
            measures.append(self.measure(edges, 1 / seats))
        return measures

    def measure(self, edges: list[Estimate], even: float) -> Measure:
        """`edges` are the lone players' win shares above `even`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Edge(Meetings):
    """One pair, in which a sound game lets the lone player gain more than the margin."""

    def measure(self, edges: list[Estimate], even: float) -> Measure:
        (edge,) = edges
        verdicts: dict[Verdict, Verdict] = {"fair": "unfair", "unfair": "fair", "undecided": "undecided"}
        return Measure(edge, self.margin, verdicts[judge(edge, self.margin)], {"share": edge.shifted(even)})


@dataclass(frozen=True)
class Dominance(Meetings):
    """The most that any strategy gains against its hardest rival.

    The first pair's lone strategy meets every rival, which can show that it dominates. Each other meets only
    its hardest, which is enough to show that it does not.
    """

    def measure(self, edges: list[Estimate], even: float) -> Measure:
        met: dict[int, dict[int, Estimate]] = {}
        for (lone, rival), edge in zip(self.pairs, edges, strict=True):
            met.setdefault(lone, {})[rival] = edge
        best = met[self.pairs[0][0]]
        hardest = min(best, key=lambda rival: best[rival].value)
        least = Estimate(
            best[hardest].value,
            min(edge.low for edge in best.values()),
            max(min(edge.high for edge in rivals.values()) for rivals in met.values()),
        )
        facts = {"hardest": hardest, "share": best[hardest].shifted(even)}
        return Measure(least, self.margin, judge(least, self.margin), facts)


def label_of(table: Variant) -> str:
    """The first seat's player."""
    return table.line_up[0].label + (f" ({table.skills[0].label})" if table.skills else "")
