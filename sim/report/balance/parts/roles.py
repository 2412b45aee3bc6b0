"""The roles in the report."""

from dataclasses import replace

from sim.report import words
from sim.report.balance import gaps
from sim.report.balance.headlines import LEVELS
from sim.report.verdicts import outlying_roles
from sim.studies.balance.gaps import GapFinding
from sim.studies.balance.questions import roles
from sim.studies.balance.scenarios import Scenario


def sentence(finding: GapFinding) -> str:
    """A role that is named is followed through the levels of play."""
    text, margin = gaps.sentence(finding), finding.claim.measure.limit
    if finding.verdict != "unfair" or len(finding.at_each_level) < 2:
        return text
    name, fault = next(iter(outlying_roles(finding.scenario.summary, margin).items()))

    def shows_it(scenario: Scenario) -> bool:
        is_unfair = scenario.summary.gaps["roles"].verdict == "unfair"
        return is_unfair and outlying_roles(scenario.summary, margin).get(name) == fault

    levels = sorted(finding.at_each_level, key=lambda scenario: LEVELS.index(scenario.level))
    shown, not_shown = ([_level(s) for s in levels if shows_it(s) == wanted] for wanted in (True, False))
    text += f" That {name} is too {fault} shows with {words.listed(shown)}"
    return text + (f", but not with {words.listed(not_shown)}." if not_shown else ".")


def _level(scenario: Scenario) -> str:
    seat = scenario.summary.seats[0]
    return f"{scenario.level} play ({words.person(seat.agent, seat.skill)})"


PART = replace(gaps.gap_part(roles.QUESTION, "Is a role too strong, or too weak?"), sentence=sentence)
