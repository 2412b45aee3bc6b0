"""Does the leader run away?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.analysis.estimates import Estimate, judge, share, variance_from_sums
from sim.analysis.histograms import Histogram
from sim.results import profiles, queries
from sim.results.deals import stall_shares
from sim.runs.manifest import VariantRecord
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, VariantProbe
from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions import scenarios
from sim.studies.balance.scenarios import ScenarioFinding, findings_by_scenario

# How far from an even share towards certainty a half-way lead may carry a seat. Assumed: see docs/methods.md.
RUNAWAY_LIMIT = 0.75


@dataclass(frozen=True)
class LeaderMeasure(Measure):
    """The estimate is the win share of a side that leads alone at half-way."""

    # The share of games that have such a side.
    led: Estimate


@dataclass(frozen=True)
class HalfwayLeader(VariantProbe[LeaderMeasure]):
    def read(
        self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float
    ) -> list[LeaderMeasure | None]:
        cases = " ".join(f"WHEN {seat} THEN win_{seat}" for seat in range(1, len(run.family("win")) + 1))
        won, indexes = f"CASE halfway_leader {cases} ELSE 0 END", [index for (index,) in groups]
        tallies = queries.tally(run, ["halfway_leader > 0"], indexes, [won, f"pow({won}, 2)"])
        measures = [self._measure(tallies[own], run.manifest.variants[own], alpha) for own in indexes]
        stalls = zip(measures, stall_shares(run, groups), strict=True)
        return [measure and measure.allowing_for(own) for measure, own in stalls]

    @staticmethod
    def _measure(rows: np.ndarray, record: VariantRecord, alpha: float) -> LeaderMeasure | None:
        # The games of one deal count as one.
        deals, sides = rows[:, 1:] / record.games_a_deal, record.scoring.side_count(record.players)
        is_led, (wins, squares, games) = rows[-1, 0], deals[-1]
        if not is_led:
            return None
        estimate = share(wins / games, games, variance_from_sums(wins, squares, games), alpha)
        limit, all_games = 1 / sides + RUNAWAY_LIMIT * (1 - 1 / sides), deals[:, -1].sum()
        return LeaderMeasure(estimate, limit, judge(estimate, limit), share(games / all_games, all_games))


@dataclass(frozen=True, kw_only=True)
class LeaderFinding(ScenarioFinding):
    question = "leader"
    claim: Claim[LeaderMeasure]


@dataclass(frozen=True)
class LeaderAnswer(Answer):
    findings: Sequence[LeaderFinding]
    # In the usual scenario.
    lead_changes: Histogram | None


def ask(lab: Lab, answers: Answers) -> LeaderAnswer:
    played = answers[scenarios.QUESTION].of_rivals
    changes = profiles.histogram(played[0].run, played[0].index, ["lead_changes"], is_whole=True)
    return LeaderAnswer(findings_by_scenario(LeaderFinding, HalfwayLeader, played), changes)


QUESTION = Question(
    "leader", ask, suits=lambda lab: lab.is_a_race_to_win, fits=lambda lab: lab.setting.game.records_lead
)
