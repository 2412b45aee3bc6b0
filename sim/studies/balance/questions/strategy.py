"""Does a simple strategy dominate? One does if it pays against every other, and skill gains nothing on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sim.analysis.estimates import ALPHA, Estimate, Verdict, judge
from sim.results.standings import Standings
from sim.studies.balance.claims import Claim
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import (
    MeetingMeasure,
    Meetings,
    WinsMore,
    describe_meeting,
    play_tournament,
    variants_of_pairs,
)
from sim.studies.balance.question import Answers, Question

# The part of the question's time that is kept for the strongest agent to challenge the best strategy.
CHALLENGE_PORTION = 0.4


@dataclass(frozen=True)
class Dominance(Meetings):
    """The most that any strategy gains against its hardest rival.

    The first pair's lone strategy meets every rival, which can show that it dominates. Each other meets only
    its hardest, which is enough to show that it does not.
    """

    def weigh(self, edges: list[Estimate]) -> tuple[Estimate, Verdict, int]:
        met: dict[int, list[int]] = {}
        for place, (lone, _) in enumerate(self.pairs):
            met.setdefault(lone, []).append(place)
        best = met[self.pairs[0][0]]
        hardest = min(best, key=lambda place: edges[place].value)
        least = Estimate(
            edges[hardest].value,
            min(edges[place].low for place in best),
            max(min(edges[place].high for place in places) for places in met.values()),
        )
        return least, judge(least, self.margin), hardest


@dataclass(frozen=True, kw_only=True)
class DominanceFinding(Finding):
    question = "strategy"
    claim: Claim[MeetingMeasure]
    candidates: int
    # The strategy that gains most among the usual players, if it clearly gains more than the margin.
    exploit: tuple[Entrant, Estimate] | None
    # The strongest agent against the best strategy, where that was needed and did not clearly beat it.
    challenge: Claim[MeetingMeasure] | None = None


@dataclass(frozen=True, kw_only=True)
class BeatenStrategyFinding(Finding):
    """The best strategy pays against the others, but the strongest agent clearly beats it."""

    question = "strategy"
    claim: Claim[MeetingMeasure]


@dataclass(frozen=True)
class StrategyAnswer(Answer):
    findings: Sequence[DominanceFinding | BeatenStrategyFinding]
    standings: Standings


def ask(lab: Lab, answers: Answers) -> StrategyAnswer:
    strategies, challenger = lab.line_ups.strategies, lab.line_ups.challenger
    labels = [strategy.label for strategy in strategies]
    kept = CHALLENGE_PORTION if challenger and challenger.label not in labels else 0.0
    run, standings = play_tournament(lab, "strategies", strategies, 1 - kept)
    pairs = _telling_pairs(standings, labels, challenger.label if challenger else None)
    # The pairs were chosen by their results, so the intervals allow for every pair of the tournament.
    alpha = ALPHA * len(pairs) / (len(labels) * (len(labels) - 1))
    claim = Dominance(strategies, pairs, lab.margin).claim(run, variants_of_pairs(run, pairs), alpha)
    finding = DominanceFinding(
        verdict=claim.verdict,
        about=describe_meeting(claim.measure),
        claim=claim,
        candidates=len({lone for lone, _ in pairs}),
        exploit=_exploit(lab, standings),
    )
    if claim.verdict == "fair" or not kept or challenger is None:
        return StrategyAnswer([finding], standings)

    probe = WinsMore([challenger, claim.measure.lone], [(0, 1)], lab.margin)
    run = lab.play("challenge", probe.variants(lab.setting), kept)
    challenge = probe.claim(run, range(len(run.counts)))
    if challenge.verdict == "fair":
        about = describe_meeting(challenge.measure)
        return StrategyAnswer(
            [BeatenStrategyFinding(verdict="fair", about=about, claim=challenge)], standings
        )
    if challenge.verdict == "undecided":
        claim.verdict = "undecided"
    return StrategyAnswer([replace(finding, verdict=claim.verdict, challenge=challenge)], standings)


def _exploit(lab: Lab, standings: Standings) -> tuple[Entrant, Estimate] | None:
    usual, enough = lab.setting.variant().first_player, 1 / standings.players + lab.margin
    shares = [(one, standings.head_to_head[one.label].get(usual)) for one in lab.line_ups.strategies]
    paying = [(strategy, won) for strategy, won in shares if won and won.low > enough]
    return max(paying, key=lambda pair: pair[1].value, default=None)


def _telling_pairs(standings: Standings, labels: list[str], strongest: str | None) -> list[tuple[int, int]]:
    """The best strategy with every rival, then each other strategy with its hardest."""
    # That the most skilful agent wins is skill, and no fault: it is a rival, but not a candidate.
    shares = {label: rivals for label, rivals in standings.head_to_head.items() if label != strongest}
    hardest = {
        label: min((s.value, rival) for rival, s in rivals.items()) for label, rivals in shares.items()
    }
    best = max(hardest, key=lambda label: hardest[label][0])
    named = [(best, rival) for rival in shares[best]]
    named += [(label, rival) for label, (_, rival) in hardest.items() if label != best]
    return [(labels.index(lone), labels.index(rival)) for lone, rival in named]


QUESTION = Question("strategy", ask, weight=13, fits=lambda lab: len(lab.line_ups.strategies) > 1)
