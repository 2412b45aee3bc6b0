"""What each question adds to a study's report, and the wording and figures that several of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sim.report import figures, words
from sim.report.page import Block, Figure
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import MeetingMeasure
from sim.studies.balance.question import Question
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

A = TypeVar("A", bound=Answer)

_PLAIN_VERDICTS = {"fair": "sound", "unfair": "problem", "undecided": "undecided"}


@dataclass(frozen=True)
class SideClaim:
    """How one of a finding's `side_claims` is named, and what its estimate measures."""

    title: str
    axis: str


@dataclass(frozen=True, kw_only=True)
class Part(Generic[A]):
    question: Question[A]
    title: str
    # What the question's estimates measure, for the axes of charts.
    axis: str = ""
    # One of the question's findings in words.
    sentence: Callable[[Any], str] = str
    badge: Callable[[Any], str] = lambda finding: _PLAIN_VERDICTS[finding.verdict]
    side_claims: Mapping[str, SideClaim] = field(default_factory=dict)
    # The evidence, or what to say in its place where the question does not fit the game.
    blocks: Callable[[A, BalanceStudy], Sequence[Block]]
    not_asked: str = ""
    # The name of an earlier question whose section this one joins, in place of having its own.
    joins: str = ""
    # Further keys for findings.json: at its top, and in one finding.
    data: Callable[[A | None], dict[str, Any]] = lambda answer: {}
    finding_data: Callable[[Any], dict[str, Any]] = lambda finding: {}

    @property
    def anchor(self) -> str:
        return self.joins or self.question.name


def opening(finding: Finding, fair: str, unfair: str, whether: str) -> str:
    return {"fair": fair, "unfair": unfair, "undecided": f"It is undecided whether {whether}"}[
        finding.verdict
    ]


def entrant_name(entrant: Entrant) -> str:
    """A habit has no name that a designer would know, so it is told by what it does."""
    player, skills = entrant.player, entrant.variant.skills
    if player.agent.name == "prefers" and player.given.get("declines") is False:
        (name, *others), (decision, *more) = player.options["order"], player.options["at"]
        return entrant.label if others or more else f"“{decision}: {name} whenever possible”"
    if player.agent.name != "habit" or list(player.given) != ["action"]:
        return entrant.label
    return words.person(f"“always take action {player.given['action']}”", skills[0].label if skills else None)


def meeting_words(measure: MeetingMeasure) -> str:
    rival, seats = entrant_name(measure.rival), measure.seats
    rivals = rival if seats == 2 else f"{seats - 1} {rival} players"
    return (
        f"{entrant_name(measure.lone)} wins {words.percent(measure.share)} against {rivals}, "
        f"where {words.plain_percent(1 / seats)} is even and the margin is {measure.limit * 100:g} points"
    )


def level_name(scenario: Scenario) -> str:
    seat = scenario.summary.seats[0]
    return f"{scenario.level}: {words.person(seat.agent, seat.skill)}"


def limit_figure(findings: Sequence[Finding], axis: str, title: Callable[[str, str], str]) -> list[Figure]:
    """The findings' shares beside their limit. `title` takes the first one's share, and who played."""
    measured = [(finding.about, finding.claim.measure) for finding in findings if finding.claim]
    if not measured:
        return []
    about, first = measured[0]
    rows = [(players, measure.estimate) for players, measure in measured]
    return [
        figures.shares_figure(
            title(words.percent(first.estimate), about), rows, axis, [(first.limit, "Limit")]
        )
    ]
