"""What the parts share in wording a headline: at most 25 words, with no identifier and no interval."""

from collections.abc import Sequence

from sim.report import words
from sim.report.titles import spaced
from sim.studies.balance.findings import Finding
from sim.studies.balance.line_ups import Entrant
from sim.studies.balance.meetings import MeetingMeasure
from sim.studies.balance.scenarios import Scenario
from sim.studies.balance.study import BalanceStudy

LEVELS = ("weak", "usual", "strong")
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def by_verdict(finding: Finding, fair: str, unfair: str, undecided: str) -> str:
    return {"fair": fair, "unfair": unfair, "undecided": undecided}[finding.verdict]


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


def where_found(finding: Finding, study: BalanceStudy) -> str:
    """For a finding about one scenario. The study's own needs no mention, unless another differs from it."""
    alike = [own for own in study.findings if own.question == finding.question]
    scenario = next((own for own in study.scenarios if own.about == finding.about), study.usual)
    return where([scenario], study.scenarios) if len(alike) > 1 else ""


def way_of_playing(entrant: Entrant) -> str:
    player = entrant.player
    if player.agent.name == "prefers" and player.options["order"] != "all":
        return f"Always choosing {words.listed([*map(spaced, player.options['order'])], 'or')}"
    if player.agent.name == "habit":
        return "Always making the same move"
    if player.agent.name == "learned":
        return "Self-taught play"
    return player.agent.title or f"{words.capital(spaced(player.agent.name))} play"


def way_in_quotes(entrant: Entrant) -> str:
    """To begin a sentence with."""
    is_varied = entrant.player.given and entrant.player.agent.name not in ("prefers", "habit", "learned")
    quoted = f"“{way_of_playing(entrant)}”"
    return f"A form of {quoted}" if is_varied else quoted


def rough_result(measure: MeetingMeasure) -> str:
    """The lone player's, such as "wins 37%, where 25% is even"."""
    yardstick, result = measure.yardstick, words.rough_level(measure.share, measure.unit)
    if yardstick.scoring.is_together:
        return f"{'wins' if measure.unit.is_share else 'averages'} {result}"
    if yardstick.is_edge:
        return f"has an edge of {result} a game"
    return f"wins {result}, where {yardstick.even:.0%} is even"
