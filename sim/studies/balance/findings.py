"""What a balance study finds, before it is put into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from sim.analysis.estimates import Verdict
from sim.engine.variant import Variant
from sim.studies.balance.claims import Claim, Measure

Reason = Literal["other players", "not settled"]


@dataclass(frozen=True)
class Doubt:
    """Why a finding that is decided for its own players is not decided for the game."""

    own_verdict: Verdict
    reason: Reason


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Each question derives a class for each kind of thing that it can find."""

    question: ClassVar[str]
    # Advice is listed after the problems that it answers, and is not one of them.
    is_advice: ClassVar[bool] = False
    # Whether its claim is about the best play, so that it must hold for each of the league's best players.
    needs_witnesses: ClassVar[bool] = True

    verdict: Verdict
    # The simulated players that it is about.
    about: str
    claim: Claim[Measure] | None = None
    doubt: Doubt | None = None

    @property
    def side_claims(self) -> dict[str, Claim[Measure]]:
        """Whatever else its sentence asserts, by name. Each is retested, and has a standing of its own."""
        return {}

    @property
    def claims(self) -> dict[str, Claim[Measure]]:
        """All of them. The main one is named after the question."""
        return ({self.question: self.claim} if self.claim else {}) | self.side_claims

    @property
    def severity(self) -> tuple[int, float]:
        """Sorts the worst first: by verdict, then by how far beyond its limit the measure is."""
        rank = ("unfair", "undecided", "fair").index(self.verdict)
        if self.claim is None:
            return rank, 0.0
        beyond = self.claim.measure.distance_from_limit
        return rank, beyond if self.verdict == "fair" else -beyond


@dataclass(frozen=True)
class Answer:
    """A question's findings. A question may derive a class that also holds the evidence for its page."""

    findings: Sequence[Finding]


def worst_first(findings: Sequence[Finding]) -> list[Finding]:
    ranked = sorted((f for f in findings if not f.is_advice), key=lambda finding: finding.severity)
    problems = sum(finding.verdict == "unfair" for finding in ranked)
    return [*ranked[:problems], *(f for f in findings if f.is_advice), *ranked[problems:]]


def describe_players(variant: Variant) -> str:
    """For a variant whose seats are all alike."""
    return count_players(variant.players, variant.first_player)


def count_players(count: int, label: str = "") -> str:
    """As in "1 player" and "2 greedy players"."""
    return " ".join(filter(None, [str(count), label, "players" if count > 1 else "player"]))
