"""Every player count at each level of play. The questions about seats, leads and endings read these games."""

import itertools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from sim.analysis.differences import Outcomes
from sim.analysis.estimates import ALPHA, judge, share
from sim.errors import InputError
from sim.model.parameters import Values
from sim.results.summary import VariantSummary, read_outcomes, summarise
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, Probe, VariantProbe
from sim.studies.balance.findings import Finding, describe_players
from sim.studies.balance.lab import Lab

F = TypeVar("F", bound=Finding)


@dataclass(frozen=True)
class Scenario:
    """One player count at one level of play: "usual", "weak" or "strong"."""

    level: str
    changes: Values
    run: StoredRun
    index: int
    summary: VariantSummary
    about: str


def play_scenarios(lab: Lab) -> list[Scenario]:
    """The study's own setting, which is called the usual scenario, comes first."""
    base, ladder = lab.setting.variant(), lab.line_ups.ladder
    levels: dict[str, Values] = {"usual": {}}
    for level, entrant in {"weak": ladder[0], "strong": ladder[-1]}.items() if len(ladder) > 1 else ():
        if entrant.label != base.first_player:
            levels[level] = entrant.changes
    counts = dict.fromkeys([base.players, *range(base.game.players.low, base.game.players.high + 1)])
    scenarios = []
    for level, changes in levels.items():
        variants = []
        for players in counts:
            # Rules that list a value for each seat fit one player count only.
            with suppress(InputError):
                setting = lab.setting.changed({**changes, "players": players})
                variants.append(setting.variant(f"{players} players"))
        run = lab.play(f"seats-{level}", variants, 1 / len(levels))
        summaries = summarise(run, lab.margin, compare=False, alpha=ALPHA / len(levels))
        scenarios += [
            Scenario(level, {**changes, "players": v.players}, run, index, summary, describe_players(v))
            for index, (v, summary) in enumerate(zip(variants, summaries, strict=True))
        ]
    return scenarios


def findings_by_scenario(
    kind: type[F], probe_of: Callable[[Values], Probe[Measure]], scenarios: Sequence[Scenario]
) -> list[F]:
    """The finding in the usual scenario. If that is no problem, also the worst in which it is one."""

    def measure(alike: Sequence[Scenario], alpha: float) -> list[F]:
        measures = probe_of({}).read(alike[0].run, [[scenario.index] for scenario in alike], alpha)
        return [
            kind(
                verdict=m.verdict, about=scenario.about, claim=Claim(probe_of(scenario.changes), m, m.verdict)
            )
            for scenario, m in zip(alike, measures, strict=True)
            if m
        ]

    usual = measure(scenarios[:1], ALPHA)
    if any(finding.verdict == "unfair" for finding in usual):
        return usual
    # That weak players fail to finish is no fault of the game.
    others = [scenario for scenario in scenarios[1:] if scenario.level != "weak"]
    problems = [
        finding
        for _, alike in itertools.groupby(others, key=lambda scenario: scenario.level)
        for finding in measure(list(alike), ALPHA / len(others))
        if finding.verdict == "unfair"
    ]
    return usual + sorted(problems, key=lambda finding: finding.severity)[:1]


@dataclass(frozen=True)
class EndingShare(VariantProbe[Measure]):
    """The share of a variant's games that end in some unwanted way."""

    limit: ClassVar[float]

    @abstractmethod
    def observed(self, outcomes: Outcomes) -> float:
        """The share in these games."""

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure]:
        by_index = read_outcomes(run, [index for (index,) in groups])
        found = [by_index[index] for (index,) in groups]
        shares = [share(self.observed(outcomes), outcomes.moments.count, alpha=alpha) for outcomes in found]
        return [Measure(estimate, self.limit, judge(estimate, self.limit)) for estimate in shares]

    def variance(self) -> float:
        return self.limit * (1 - self.limit)
