"""Does a simple strategy dominate? One does if it pays against every other, and skill gains nothing on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from sim.analysis.estimates import ALPHA
from sim.results import queries
from sim.results.standings import Standings
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure
from sim.studies.balance.dominance import Dominance
from sim.studies.balance.findings import Answer, Doubt, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import (
    Exploits,
    MeetingMeasure,
    WinsMore,
    describe_meeting,
    play_tournament,
    variants_of_pairs,
)
from sim.studies.balance.question import Answers, Question

# The share of the question's time that is kept for the strongest agent to challenge the best strategy.
CHALLENGE_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class DominanceFinding(Finding):
    question = "strategy"
    needs_witnesses = False
    claim: Claim[MeetingMeasure]
    candidates: int
    # The strategy that gains most among the usual players, if it clearly gains more than the margin.
    exploit: Claim[MeetingMeasure] | None
    # The strongest agent against the best strategy, where that was needed and did not clearly beat it.
    challenge: Claim[MeetingMeasure] | None = None
    # Whether such an agent was needed, and was too slow to play.
    is_unchallenged: bool = False
    # Whether it beats the others only because none of them is a serious way to play.
    lacks_rivals: bool = False

    @property
    def is_challenger_weak(self) -> bool:
        """A good player could at least copy the strategy, so one that clearly loses to it shows nothing."""
        measure = self.challenge.measure if self.challenge else None
        return measure is not None and measure.estimate.high < -measure.limit

    @property
    def side_claims(self) -> dict[str, Claim[Measure]]:
        claims = {"exploit": self.exploit, "challenge": self.challenge}
        return {name: claim for name, claim in claims.items() if claim}


@dataclass(frozen=True, kw_only=True)
class BeatenStrategyFinding(Finding):
    """The best strategy pays against the others, but the strongest agent clearly beats it."""

    question = "strategy"
    needs_witnesses = False
    claim: Claim[MeetingMeasure]


@dataclass(frozen=True)
class StrategyAnswer(Answer):
    findings: Sequence[DominanceFinding | BeatenStrategyFinding]
    standings: Standings
    strategies: Sequence[Entrant]


def ask(lab: Lab, answers: Answers) -> StrategyAnswer:
    strategies = lab.line_ups.strategies
    labels = [strategy.label for strategy in strategies]
    outsiders = [entrant for entrant in lab.line_ups.challengers if entrant.label not in labels]
    kept = CHALLENGE_SHARE if outsiders else 0.0
    run, standings = play_tournament(lab, "strategies", strategies, 1 - kept)
    twins = _twins(run, standings, strategies)
    hardest = _hardest_meetings(standings, strategies, twins)
    # The pairs are chosen by their results, so the intervals allow for every pair of the tournament.
    alpha_a_pair = ALPHA / (len(labels) * (len(labels) - 1))
    probe = Dominance(strategies, hardest, lab.margin, twins).with_all_rivals_of([hardest[0][0]])
    claim = probe.claim(run, variants_of_pairs(run, probe.pairs), alpha_a_pair * len(probe.pairs))
    if lacks_rivals := claim.verdict == "unfair" and _is_only_competent(
        claim.measure.lone, strategies, standings
    ):
        claim.verdict = "undecided"
    finding = DominanceFinding(
        verdict=claim.verdict,
        about=describe_meeting(claim.measure),
        claim=claim,
        candidates=len(hardest),
        exploit=_exploit(lab, run, alpha_a_pair),
        lacks_rivals=lacks_rivals,
    )
    if claim.verdict == "fair" or claim.measure.stalls or not (outsiders or lab.line_ups.too_slow):
        return StrategyAnswer([finding], standings, strategies)

    def play_challenge() -> Claim[MeetingMeasure]:
        challenging = WinsMore([outsiders[0], claim.measure.lone], [(0, 1)], lab.margin)
        run = lab.play("challenge", challenging.variants(lab.setting))
        return challenging.claim(run, range(len(run.counts)))

    if not (outsiders and (challenge := lab.if_time_allows("challenge", play_challenge))):
        # A stronger player might have beaten it.
        claim.verdict = "undecided"
        return StrategyAnswer(
            [replace(finding, verdict="undecided", is_unchallenged=True)], standings, strategies
        )
    if challenge.verdict == "fair":
        about = describe_meeting(challenge.measure)
        beaten = BeatenStrategyFinding(verdict="fair", about=about, claim=challenge)
        return StrategyAnswer([beaten], standings, strategies)
    challenged = replace(finding, challenge=challenge)
    if challenge.verdict == "undecided" or challenged.is_challenger_weak:
        claim.verdict = "undecided"
    elif claim.verdict == "unfair" and lab.league and not lab.league.is_settled:
        # A better player than any that the league has found might beat it.
        challenged, claim.verdict = replace(challenged, doubt=Doubt("unfair", "not settled")), "undecided"
    challenged = replace(challenged, verdict=claim.verdict)
    return StrategyAnswer([challenged], standings, strategies)


def _is_only_competent(best: Entrant, strategies: Sequence[Entrant], standings: Standings) -> bool:
    """Whether it is a considered way to play, and its rivals are mere habits or no better than chance.

    That a mere habit wins is a fault of the game, whoever its rivals are.
    """
    at_random = [own.label for own in strategies if own.player.agent.choose is None]

    def is_competent(own: Entrant) -> bool:
        results = standings.head_to_head[own.label]
        is_aimless = own.label in at_random or own.is_a_habit
        return not is_aimless and all(results[label].low > standings.yardstick.even for label in at_random)

    return not best.is_a_habit and not any(is_competent(own) for own in strategies if own is not best)


def _exploit(lab: Lab, run: StoredRun, alpha: float) -> Claim[MeetingMeasure] | None:
    strategies = lab.line_ups.strategies
    labels, usual = [strategy.label for strategy in strategies], lab.setting.variant().first_player
    if usual not in labels:
        return None
    # An unwanted tactic has a question of its own.
    passed_over = [usual, *(tactic.label for tactic in lab.line_ups.unwanted)]
    pairs = [
        (lone, labels.index(usual))
        for lone, label in enumerate(labels)
        if label not in passed_over and not strategies[lone].looks_ahead
    ]
    claims = [
        Exploits(strategies, [pair], lab.margin).claim(run, variants_of_pairs(run, [pair]), alpha)
        for pair in pairs
    ]
    paying = [claim for claim in claims if claim.verdict == "unfair"]
    return max(paying, key=lambda claim: claim.measure.estimate.value, default=None)


def _twins(run: StoredRun, standings: Standings, strategies: Sequence[Entrant]) -> frozenset[int]:
    """Simple strategies that draw with an earlier one, and had its very results against all the others."""
    simple = [place for place, own in enumerate(strategies) if not own.looks_ahead]
    labels, even = [own.label for own in strategies], standings.yardstick.even
    level = [
        (first, second)
        for first, second in combinations(simple, 2)
        if math.isclose(standings.head_to_head[labels[first]][labels[second]].value, even, abs_tol=1e-9)
    ]
    digests = queries.result_digests(run) if level else {}

    def results(lone: int, pair: tuple[int, int]) -> list[object]:
        pairs = [(lone, rival) for rival in range(len(labels)) if rival not in pair]
        return [digests[index] for index in variants_of_pairs(run, pairs)]

    twins = frozenset(pair[1] for pair in level if results(pair[0], pair) == results(pair[1], pair))
    # A strategy must be left with some rival.
    return twins if len(twins) < len(labels) - 1 else frozenset()


def _hardest_meetings(
    standings: Standings, strategies: Sequence[Entrant], twins: frozenset[int]
) -> list[tuple[int, int]]:
    """Each simple strategy with its hardest rival, the one that fares best first."""
    labels, meetings = [strategy.label for strategy in strategies], []
    for lone, strategy in enumerate(strategies):
        # That an agent which looks ahead wins is skill, and no fault: it is a rival, but not a candidate.
        if not (strategy.looks_ahead or lone in twins):
            shares = standings.head_to_head[strategy.label]
            rivals = [label for label in shares if labels.index(label) not in twins]
            rival = min(rivals, key=lambda label: shares[label].value)
            meetings.append((-shares[rival].value, lone, labels.index(rival)))
    return [(lone, rival) for _, lone, rival in sorted(meetings)]


def _has_strategies(lab: Lab) -> bool:
    strategies = lab.line_ups.strategies
    return len(strategies) > 1 and not all(strategy.looks_ahead for strategy in strategies)


QUESTION = Question("strategy", ask, weight=13, suits=lambda lab: lab.has_rivals, fits=_has_strategies)
