"""Does the set-up decide the winner?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.estimates import judge
from sim.analysis.prediction import Prediction, predict_from_deal
from sim.engine.variant import Variant
from sim.experiments.setting import Setting
from sim.model.scoring import Sides
from sim.results.deals import common_deals, outcomes_by_deal, stall_shares
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, Probe
from sim.studies.balance.findings import Answer, Finding, describe_players
from sim.studies.balance.lab import Lab
from sim.studies.balance.lopsided import MOST_DEALS, Lopsided, lopsided_set_ups
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.watching import repeated_share

# How far from an even share towards certainty the set-up may carry a seat. Assumed: see docs/methods.md.
SET_UP_LIMIT = 0.5
TRAINING_REPLICAS, TEST_REPLICAS = 8, 2
# Each deal's figures are held in memory.
MOST_PREDICTED_DEALS = 100_000
# Players repeat themselves if two plays of a deal run alike for more than this part of the game. Its winner
# is then easy to predict, however much the choices matter. Assumed: see docs/methods.md.
MOST_REPEATED = 1 / 3
WATCHED_DEALS = 60


@dataclass(frozen=True)
class SetUpMeasure(Measure):
    """The estimate is what knowing the deal could add to the share of games whose winner is predicted."""

    prediction: Prediction

    @property
    def is_short_of_games(self) -> bool:
        """More deals do not bring the predictor closer to its ceiling."""
        is_astride = self.prediction.gain.high < self.limit < self.prediction.ceiling.low
        return super().is_short_of_games and not is_astride


@dataclass(frozen=True)
class DealPrediction(Probe[SetUpMeasure]):
    """Each deal is played several times. Its usual winner in some of them predicts the others."""

    # With players who repeat themselves, only a small gain shows anything.
    is_play_repeated: bool = False

    def variants(self, setting: Setting) -> list[Variant]:
        base = setting.variant()
        return [
            replace(base, name=f"replica {n}", replica=n) for n in range(TRAINING_REPLICAS + TEST_REPLICAS)
        ]

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[SetUpMeasure]:
        stalls = zip(groups, stall_shares(run, groups), strict=True)
        return [self._measure(run, group, alpha).allowing_for(own) for group, own in stalls]

    def _measure(self, run: StoredRun, group: Sequence[int], alpha: float) -> SetUpMeasure:
        record = run.manifest.variants[group[0]]
        deals = min(common_deals(run, group), MOST_PREDICTED_DEALS)
        wins = np.array(list(outcomes_by_deal(run, group, deals)))
        prediction = predict_from_deal(wins, TEST_REPLICAS, alpha)
        gain = prediction.best_gain
        limit = SET_UP_LIMIT * (1 - 1 / max(record.scoring.side_count(record.players), 2))
        verdict = judge(gain, limit)
        shows_nothing = self.is_play_repeated and verdict == "unfair"
        return SetUpMeasure(gain, limit, "undecided" if shows_nothing else verdict, prediction)


@dataclass(frozen=True, kw_only=True)
class SetUpFinding(Finding):
    question = "set_up"
    claim: Claim[SetUpMeasure]
    sides: Sides


@dataclass(frozen=True, kw_only=True)
class RepeatedPlay(Finding):
    """The players repeat themselves, so there is no figure for the set-up."""

    question = "set_up"
    repeated: float


@dataclass(frozen=True)
class SetUpAnswer(Answer):
    findings: Sequence[SetUpFinding | RepeatedPlay]
    # None where the game does not show its set-ups, or they are all alike.
    lopsided: Sequence[Lopsided] | None = None


def ask(lab: Lab, answers: Answers) -> SetUpAnswer:
    replicas = DealPrediction().variants(lab.setting)
    run, usual, repeated = lab.play("set-up", replicas), replicas[0], 0.0
    # Random players vary as much as the game allows.
    if usual.line_up[0].agent.choose:
        with lab.watching():
            repeated = repeated_share(usual, lab.in_hand.seed, lab.mode, min(WATCHED_DEALS, run.counts[0]))
    probe = DealPrediction(repeated > MOST_REPEATED)
    claim = probe.claim(run, range(len(replicas)))
    about, sides = describe_players(usual), lab.base.scoring.sides
    lopsided = _lopsided(lab, run, replicas) if usual.games_a_deal == 1 else None
    if probe.is_play_repeated and claim.verdict != "fair":
        return SetUpAnswer([RepeatedPlay(verdict="undecided", about=about, repeated=repeated)], lopsided)
    return SetUpAnswer([SetUpFinding(verdict=claim.verdict, about=about, claim=claim, sides=sides)], lopsided)


def _lopsided(lab: Lab, run: StoredRun, replicas: Sequence[Variant]) -> list[Lopsided] | None:
    usual, group = replicas[0], range(len(replicas))
    outcomes = outcomes_by_deal(run, group, min(common_deals(run, group), MOST_DEALS))
    wins = np.mean(list(outcomes), axis=0)[:, : usual.scoring.side_count(usual.players)]
    with lab.watching():
        return lopsided_set_ups(usual, run.manifest.seed, lab.mode, wins, lab.margin)


QUESTION = Question(
    "set_up",
    ask,
    weight=2,
    suits=lambda lab: lab.base.scoring.result_measure == "win" and not lab.has_undeclared_teams,
    fits=lambda lab: lab.setting.game.setup is not None,
)
