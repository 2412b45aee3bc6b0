"""Every player count at each level of play. Most questions read these games."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, TypeVar

from sim.analysis.estimates import ALPHA, judge
from sim.analysis.stalls import STALL_LIMIT
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.aims import Goal
from sim.experiments.setting import Setting
from sim.model.parameters import Values
from sim.results.outcomes import read_outcomes
from sim.results.summary import summarise
from sim.results.variant_summary import TIE_LIMIT, VariantSummary, ending_share
from sim.runs.stored import StoredRun
from sim.studies.balance.claims import Claim, Measure, Probe, VariantProbe
from sim.studies.balance.findings import Finding, count_players, describe_players
from sim.studies.balance.lab import Lab
from sim.studies.playing.budget import OutOfTimeError, too_slow_for


@dataclass(frozen=True)
class Scenario:
    """One player count at one level of play: "usual", "weak" or "strong"."""

    level: str
    changes: Values
    run: StoredRun
    index: int
    summary: VariantSummary
    about: str
    # The error rate of each of its judged estimates, which allows for all scenarios.
    alpha: float


@dataclass(frozen=True, kw_only=True)
class ScenarioFinding(Finding):
    """A finding about one scenario."""

    claim: Claim[Measure]
    scenario: Scenario

    @property
    def goal(self) -> Goal:
        """What a change of the rules should aim at, to mend it."""
        return Goal(self.question)


F = TypeVar("F", bound=ScenarioFinding)


def at_each_count(setting: Setting, changes: Values) -> list[Variant]:
    """The setting's own player count comes first."""
    own, allowed, variants = setting.variant().players, setting.game.players, []
    for players in dict.fromkeys([own, *range(allowed.low, allowed.high + 1)]):
        # Rules that list a value for each seat fit one player count only.
        with suppress(InputError):
            variants.append(setting.changed({**changes, "players": players}).variant(count_players(players)))
    return variants


def play_scenarios(lab: Lab) -> list[Scenario]:
    """The study's own setting, which is called the usual scenario, comes first."""
    base, ladder = lab.setting.variant(), lab.line_ups.ladder
    levels: dict[str, Values] = {"usual": {}}
    if len(ladder) > 1:
        for level, entrant in (("weak", ladder[0]), ("strong", lab.line_ups.strongest or ladder[-1])):
            if entrant.label != base.first_player:
                levels[level] = entrant.changes
    scenarios = []
    for place, (level, changes) in enumerate(levels.items()):
        variants = at_each_count(lab.setting, changes)
        name, is_usual = f"seats-{level}", level == "usual"
        share = 1 / (len(levels) - place)
        play = partial(lab.play, name, variants, share, keeps_events=is_usual, is_needed=is_usual)
        try:
            run = play() if is_usual else lab.if_time_allows(name, play)
        except OutOfTimeError:
            raise too_slow_for(base) from None
        if not run:
            continue
        summaries = summarise(run, compare=False, alpha=ALPHA / len(levels))
        scenarios += [
            Scenario(
                level,
                {**changes, "players": v.players},
                run,
                index,
                summary,
                describe_players(v),
                ALPHA / len(levels) / len(variants),
            )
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
                verdict=m.verdict,
                about=scenario.about,
                claim=Claim(probe_of(scenario.changes), m, m.verdict, run=scenario.run),
                scenario=scenario,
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
    # "ties" or "stalls".
    counted: ClassVar[str]

    def read(self, run: StoredRun, groups: Sequence[Sequence[int]], alpha: float) -> list[Measure]:
        by_index = read_outcomes(run, [index for (index,) in groups])
        shares = [ending_share(by_index[index], self.counted, alpha) for (index,) in groups]
        measures = [Measure(estimate, self.limit, judge(estimate, self.limit)) for estimate in shares]
        if self.counted == "stalls":
            return measures
        stalls = [ending_share(by_index[index], "stalls") for (index,) in groups]
        return [measure.allowing_for(own) for measure, own in zip(measures, stalls, strict=True)]

    def variance(self) -> float:
        return self.limit * (1 - self.limit)


class StallShare(EndingShare):
    limit = STALL_LIMIT
    counted = "stalls"


class TieShare(EndingShare):
    limit = TIE_LIMIT
    counted = "ties"
