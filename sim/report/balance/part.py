"""What each question adds to a study's report, and the wording and figures that several of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from sim.analysis.estimates import Estimate
from sim.report import figures, words
from sim.report.balance.headlines import way_of_playing, where_found
from sim.report.page import Block, Curves, Figure
from sim.report.terms import Term
from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import MeetingMeasure
from sim.studies.balance.question import Question
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

A = TypeVar("A", bound=Answer)

PLAIN_VERDICTS = {"fair": "sound", "unfair": "problem", "undecided": "undecided"}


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
    # What a finding's estimate measures, for the axes of charts.
    axis: Callable[[Any], str] = lambda finding: ""
    # One of the question's findings in words.
    sentence: Callable[[Any], str] = str
    # The same for the first screen, as `headlines.py` describes.
    headline: Callable[[Any, BalanceStudy], str] = lambda finding, study: ""
    # A word for a finding that is no problem by its verdict, and that a designer should hear of all the same.
    notable: Callable[[Any, BalanceStudy], str] = lambda finding, study: ""
    # Its one picture, unless that is the first of the evidence.
    picture: Callable[[Any, BalanceStudy], Figure | None] | None = None
    badge: Callable[[Any], str] = lambda finding: PLAIN_VERDICTS[finding.verdict]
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

    def headline_of(self, finding: Finding, study: BalanceStudy) -> str:
        if _stalls_in(finding):
            return f"{self.title} Too many games stall to tell{where_found(finding, study)}."
        return self.headline(finding, study)

    def sentence_of(self, finding: Finding) -> str:
        if stalls := _stalls_in(finding):
            return (
                f"{self.title} Too many games stall to tell: with {finding.about}, "
                f"{words.never_end(stalls)}. Those could have gone either way, so mend that first."
            )
        return self.sentence(finding)


def _stalls_in(finding: Finding) -> Estimate | None:
    """The share of stalled games, where they leave the finding open."""
    return finding.claim.measure.stalls if finding.claim else None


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


def meeting_words(measure: MeetingMeasure, names_margin: bool = True) -> str:
    lone, rival, yardstick = entrant_name(measure.lone), entrant_name(measure.rival), measure.yardstick
    scoring, margin = yardstick.scoring, f"the margin is {words.plain_distance(measure.limit, measure.unit)}"
    if scoring.is_together:
        does = "wins" if measure.unit.is_share else "averages"
        text = (
            f"{lone} {does} {words.level(measure.share, measure.unit)}, which is "
            f"{words.distance(measure.estimate, measure.unit)} better than {rival}"
        )
        return f"{text}, where {margin}" if names_margin else text
    noun = "teams" if scoring.teams else "players"
    rivals = rival if yardstick.sides == 2 else f"{yardstick.sides - 1} {rival} {noun}"
    lone = f"a team of {lone}" if scoring.teams else lone
    even = words.plain_level(yardstick.even, yardstick.unit)
    text = f"{lone} {result_words(measure)} against {rivals}, where {even} is even"
    return f"{text} and {margin}" if names_margin else text


def result_words(measure: MeetingMeasure) -> str:
    """For a meeting of rivals."""
    if measure.yardstick.is_edge:
        return f"has an edge of {words.distance(measure.share, measure.unit, signed=True)} a game"
    return f"wins {words.percent(measure.share)}"


def meeting_axis(finding: Finding) -> str:
    measure = finding.claim.measure if finding.claim else None
    assert isinstance(measure, MeetingMeasure)
    return (
        "Win share above even (points)"
        if measure.yardstick.is_win_share
        else Term("edge", measure.unit).change_axis
    )


def meeting_figure(measure: MeetingMeasure) -> Figure:
    yardstick, term = measure.yardstick, Term("edge" if measure.yardstick.is_edge else "result", measure.unit)
    axis = "Win share (%)" if measure.unit.is_share and not yardstick.is_edge else term.change_axis
    marks = [] if yardstick.scoring.is_together else [(yardstick.even, "Even")]
    rows = [(way_of_playing(measure.lone), measure.share)]
    return figures.shares_figure(
        words.capital(meeting_words(measure, names_margin=False)), rows, axis, marks, scale=term.scale
    )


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
