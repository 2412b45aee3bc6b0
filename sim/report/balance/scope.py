"""Among which of a study's scenarios a finding holds, in words."""

from collections.abc import Sequence

from sim.report import words
from sim.studies.balance.findings import Finding
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

LEVELS = ("weak", "usual", "strong")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def where(some: Sequence[Scenario], every: Sequence[Scenario]) -> str:
    """Such as " with strong players, at three or four". It is empty where `some` are all.

    The counts are those of able players. A level is named only if it has it at all of them.
    """
    counts = {level: {s.summary.players for s in some if s.level == level} for level in LEVELS}
    shared = max(counts["strong"], counts["usual"], key=len) or counts["weak"]
    levels = [level for level in LEVELS if counts[level] >= shared]
    names = [_NUMBERS[count] if count < len(_NUMBERS) else str(count) for count in sorted(shared)]
    who, how_many = f" with {words.listed(levels, 'or')} players", f" at {words.listed(names, 'or')}"
    is_every_level = set(levels) == {scenario.level for scenario in every}
    if shared == {scenario.summary.players for scenario in every}:
        return "" if is_every_level else who
    return f"{how_many} players" if is_every_level else f"{who},{how_many}"


def scenario_of(finding: Finding, study: BalanceStudy) -> Scenario:
    return next((own for own in study.scenarios if own.about == finding.about), study.usual)


def where_found(finding: Finding, study: BalanceStudy) -> str:
    """For a finding about one scenario. The study's own needs no mention, unless another differs from it."""
    alike = [own for own in study.findings if own.question == finding.question]
    return where([scenario_of(finding, study)], study.scenarios) if len(alike) > 1 else ""
