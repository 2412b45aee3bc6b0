"""Is a seat, a team or a role favoured? Each question measures the gap between the best and the worst."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar, cast

from sim.analysis.stalls import are_too_many
from sim.experiments.aims import Goal
from sim.results.outcomes import Outcomes, read_outcomes
from sim.results.variant_summary import ending_share, gap_among, gap_kinds, undeclared_teams
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, VariantProbe
from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.questions.scenarios import QUESTION as SCENARIOS
from sim.studies.balance.scenarios import Scenario, ScenarioFinding


@dataclass(frozen=True)
class GapMeasure(Measure):
    best: str
    worst: str
    # Those that are clearly not the favoured one.
    behind: list[str]

    def contradicts(self, other: Self) -> bool:
        if self.verdict == other.verdict == "unfair":
            return self.best in other.behind
        return super().contradicts(other)


@dataclass(frozen=True)
class GapProbe(VariantProbe[GapMeasure]):
    margin: float
    among: str = "seats"

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[GapMeasure | None]:
        outcomes = read_outcomes(run, [index for (index,) in groups])
        return [self._measure(outcomes[index], alpha) for (index,) in groups]

    def variance(self) -> float:
        """A gap is the largest of several differences of two payoffs."""
        return 1.0

    def _measure(self, outcomes: Outcomes, alpha: float) -> GapMeasure | None:
        if self.among not in gap_kinds(outcomes):
            return None
        gap, payoffs = gap_among(outcomes, self.among, self.margin, alpha), outcomes.payoffs(self.among)
        names = list(outcomes.present(f"payoffs of {self.among}"))
        shares = {name: payoffs.share(place, alpha / len(names)) for place, name in enumerate(names)}
        behind = [name for name, own in shares.items() if own.high < max(s.low for s in shares.values())]
        stalls, unit = ending_share(outcomes, "stalls"), outcomes.record.scoring.unit
        measure = GapMeasure(gap.estimate, self.margin, gap.verdict, gap.best, gap.worst, behind, unit=unit)
        is_open = gap.verdict == "undecided" and are_too_many(stalls) and not undeclared_teams(outcomes)
        return measure.left_open_by(stalls) if is_open else measure


@dataclass(frozen=True, kw_only=True)
class GapFinding(ScenarioFinding):
    """Its question is named for what the gap is among."""

    claim: Claim[GapMeasure]
    # The scenarios with as many players, at each level of play.
    at_each_level: list[Scenario]

    @property
    def goal(self) -> Goal:
        return Goal("gap" if self.question == self.scenario.summary.sides else self.question)

    @property
    def is_an_open_edge(self) -> bool:
        """Whether the edge is real for all who played, and only its size against the margin is undecided."""
        measure, testimony = self.claim.measure, self.claim.testimony
        if self.claim.verdict != "undecided" or measure.stalls or self.scenario.summary.undeclared_teams:
            return False
        others = testimony.by_player.values() if testimony else ()
        is_disputed = any(own.stalls or measure.best in cast(GapMeasure, own).behind for own in others)
        return (testimony or measure).estimate.low > 0 and not is_disputed

    @property
    def severity(self) -> tuple[int, float]:
        """Teams that were not declared come first, since they leave so much unasked."""
        return (-1, 0.0) if self.scenario.summary.undeclared_teams else super().severity


@dataclass(frozen=True)
class GapAnswer(Answer):
    findings: Sequence[GapFinding]
    # Those that have this gap.
    scenarios: list[Scenario]


F = TypeVar("F", bound=GapFinding)


def find_gaps(
    kind: type[F], all_scenarios: Sequence[Scenario], margin: float, heeds_weak: bool = True
) -> GapAnswer:
    """The findings are the first scenario, and the least fair of the others unless all of those are fair."""
    among = kind.question
    scenarios = [scenario for scenario in all_scenarios if among in scenario.summary.gaps]

    def seriousness(scenario: Scenario) -> tuple[bool, bool, float, float]:
        """A problem among able players matters more to a designer than a larger one among weak players."""
        gap = scenario.summary.gaps[among]
        return gap.verdict == "unfair", scenario.level != "weak", gap.estimate.low, gap.estimate.value

    # That weak players fail to finish is no fault of the game, and undeclared teams need one warning only.
    doubtful = [
        scenario
        for scenario in scenarios[1:]
        if scenario.summary.gaps[among].verdict != "fair"
        and not (
            scenario.level == "weak"
            and (
                not heeds_weak
                or scenario.summary.is_left_open_by_stalls(scenario.summary.gaps[among].verdict)
            )
        )
        and not (scenario.summary.undeclared_teams and scenarios[0].summary.undeclared_teams)
    ]
    findings = []
    for scenario in (*scenarios[:1], *sorted(doubtful, key=seriousness)[-1:]):
        claim = GapProbe(scenario.changes, margin, among).claim(
            scenario.run, [scenario.index], scenario.alpha
        )
        alike = [other for other in scenarios if other.summary.players == scenario.summary.players]
        findings.append(
            kind(
                verdict=claim.verdict,
                about=scenario.about,
                claim=claim,
                scenario=scenario,
                at_each_level=alike,
            )
        )
    return GapAnswer(findings, scenarios)


@dataclass(frozen=True, kw_only=True)
class SeatFinding(GapFinding):
    question = "seats"


@dataclass(frozen=True, kw_only=True)
class TeamFinding(GapFinding):
    question = "teams"


@dataclass(frozen=True, kw_only=True)
class RoleFinding(GapFinding):
    question = "roles"


def _question(kind: type[GapFinding], suits: Callable[[Lab], bool]) -> Question[GapAnswer]:
    def ask(lab: Lab, answers: Answers) -> GapAnswer:
        # A low skill stands for real people, such as children. An agent that a league has beaten does not.
        heeds_weak = lab.line_ups.strongest is None
        return find_gaps(kind, answers[SCENARIOS].scenarios, lab.margin, heeds_weak)

    return Question(kind.question, ask, suits=suits)


SEATS = _question(SeatFinding, lambda lab: not lab.base.game.cooperative and lab.base.game.players.high > 1)
TEAMS = _question(TeamFinding, lambda lab: bool(lab.base.game.teams))
ROLES = _question(RoleFinding, lambda lab: lab.base.scoring.rotates_roles and not lab.has_undeclared_teams)
