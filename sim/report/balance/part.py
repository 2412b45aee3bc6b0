"""What each question adds to a study's report, and the figures that several of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from sim.analysis.estimates import Estimate
from sim.report import figures, words
from sim.report.balance.scope import where_found
from sim.report.balance.witnesses import with_testimony
from sim.report.endings import left_open_by_stalls
from sim.report.page import Block, Curves, Figure
from sim.report.statement import Statement
from sim.report.terms import Term
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.question import Question
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

A = TypeVar("A", bound=Answer)


@dataclass(frozen=True)
class SideClaim:
    """How one of a finding's `side_claims` is named, and what its estimate measures."""

    title: str
    # None: the same as its finding's.
    axis: str | None = None


@dataclass(frozen=True, kw_only=True)
class Part(Generic[A]):
    question: Question[A]
    title: str
    # Puts one of the question's findings into words. None for a question that has only evidence.
    state: Callable[[Any, BalanceStudy], Statement] | None = None
    # What cannot be judged if too many games stall or the players differ; "the ties", say, unless set.
    subject: str = ""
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

    @property
    def topic(self) -> str:
        return self.subject or f"the {self.question.name}"

    def statement(self, finding: Finding, study: BalanceStudy) -> Statement:
        """Stalls and other players can leave any question open, so no `state` needs to think of them."""
        assert self.state is not None
        own = replace(finding, verdict=finding.doubt.own_verdict) if finding.doubt else finding
        statement, subject = self.state(own, study), self.topic
        if statement.is_left_open:
            return statement
        if not (stalls := finding.claim and finding.claim.measure.stalls):
            statement = with_testimony(statement, finding, subject)
            assumed = {
                own.name
                for own in (*study.game.parameters, *study.game.traits)
                if own.provenance == "assumed"
            }
            overturning = [own for own in depends_on(finding, statement) if own in assumed]
            return replace(statement, rests_on=[*statement.rests_on, *overturning])
        left_open = left_open_by_stalls(statement, subject, stalls, finding.about)
        return replace(left_open, where=where_found(finding, study))


def depends_on(finding: Finding, statement: Statement) -> list[str]:
    """The values of which another reading overturns what the statement claims."""
    is_about_a_side_claim = statement.notable and finding.side_claims
    claims = finding.side_claims.values() if is_about_a_side_claim else filter(None, [finding.claim])
    return list(dict.fromkeys(name for claim in claims if claim.ledger for name in claim.ledger.depends_on))


def by_count_figure(
    title: str, estimates: Sequence[tuple[Scenario, Estimate]], term: Term, marks: Sequence[tuple[float, str]]
) -> Figure:
    """One measure at each player count and level of play."""
    rows = [(f"{words.counted(s.summary.players, 'player')}, {level_name(s)}", own) for s, own in estimates]
    overview = figures.shares_figure(title, rows, term.axis, marks, scale=term.scale)
    if len({scenario.summary.players for scenario, _ in estimates}) == 1:
        return overview
    series: dict[str, list[tuple[float, Estimate]]] = {}
    for scenario, estimate in estimates:
        series.setdefault(level_name(scenario), []).append((scenario.summary.players, estimate))
    return Figure(
        title, Curves(dict(series), "Players", term.axis, marks, scale=term.scale), overview.numbers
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
