"""Among which of a study's scenarios a finding holds, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.report import words
from sim.studies.balance.findings import Finding
from sim.studies.balance.scenarios import Scenario, ScenarioFinding
from sim.studies.balance.study import BalanceStudy

LEVELS = ("weak", "usual", "strong")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class Scope:
    """Reads as " with strong players, at three or four". A part is empty where it would name them all."""

    levels: Sequence[str]
    counts: Sequence[int]

    def __str__(self) -> str:
        names = [_NUMBERS[count] if count < len(_NUMBERS) else str(count) for count in self.counts]
        who = f" with {words.listed(self.levels, 'or')} players" if self.levels else ""
        if not names:
            return who
        return f"{who}, at {words.listed(names, 'or')}" if who else f" at {words.listed(names, 'or')} players"


def where(some: Sequence[Scenario], every: Sequence[Scenario]) -> Scope:
    """The counts are those of able players. A level is named only if it has it at all of them."""
    counts = {level: {s.summary.players for s in some if s.level == level} for level in LEVELS}
    shared = max(counts["strong"], counts["usual"], key=len) or counts["weak"]
    levels = [level for level in LEVELS if counts[level] >= shared]
    is_every_level = set(levels) == {scenario.level for scenario in every}
    is_every_count = shared == {scenario.summary.players for scenario in every}
    return Scope([] if is_every_level else levels, [] if is_every_count else sorted(shared))


def where_found(finding: Finding, study: BalanceStudy) -> str:
    """For a finding about one scenario. The study's own needs no mention, unless another differs from it."""
    alike = [own for own in study.findings if own.question == finding.question]
    scenario = finding.scenario if isinstance(finding, ScenarioFinding) else study.usual
    return str(where([scenario], study.scenarios)) if len(alike) > 1 else ""
