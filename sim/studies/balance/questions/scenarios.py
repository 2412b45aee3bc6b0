"""Plays the games that most other questions read. It has no finding of its own."""

from dataclasses import dataclass

from sim.studies.balance.findings import Answer
from sim.studies.balance.lab import Lab
from sim.studies.balance.question import Answers, Question
from sim.studies.balance.scenarios import Scenario, play_scenarios


@dataclass(frozen=True)
class ScenarioAnswer(Answer):
    # The usual one first.
    scenarios: list[Scenario]

    @property
    def of_rivals(self) -> list[Scenario]:
        return [s for s in self.scenarios if not (s.summary.together or s.summary.undeclared_teams)]


def ask(lab: Lab, answers: Answers) -> ScenarioAnswer:
    scenarios = play_scenarios(lab)
    lab.has_undeclared_teams = bool(scenarios[0].summary.undeclared_teams)
    lab.stalls_too_often = scenarios[0].summary.stalls_too_often
    able = [own.summary for own in scenarios if own.level != "weak"]
    lab.needs_advice = any(own.stalls_too_often or own.verdict == "unfair" for own in able)
    return ScenarioAnswer([], scenarios)


QUESTION = Question("scenarios", ask, weight=30)
