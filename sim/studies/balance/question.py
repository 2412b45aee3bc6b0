"""What a balance question is. docs/architecture.md walks through adding one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from sim.studies.balance.findings import Answer, Finding
from sim.studies.balance.lab import Lab

A = TypeVar("A", bound=Answer)


@dataclass(frozen=True, eq=False)
class Question(Generic[A]):
    name: str
    # Plays what it needs in the lab. It may read the answers to the questions that are listed before it.
    ask: Callable[[Lab, "Answers"], A]
    # Its share of the study's time, in proportion to the other weights; 0 if it plays no games.
    weight: float = 0.0
    # Whether it makes sense for this kind of game. If not, the report does not mention it.
    suits: Callable[[Lab], bool] = lambda lab: True
    # Whether the game offers what it needs. If not, the report may say why.
    fits: Callable[[Lab], bool] = lambda lab: True
    # Advice is asked for last, once the findings that it answers are final.
    is_advice: bool = False


class Answers:
    """The answers so far. A question that does not fit the game has none."""

    def __init__(self) -> None:
        self._answers: dict[Question[Any], Any] = {}
        self.unsuited: set[Question[Any]] = set()

    def __setitem__(self, question: Question[A], answer: A) -> None:
        self._answers[question] = answer

    def __getitem__(self, question: Question[A]) -> A:
        return self._answers[question]

    def get(self, question: Question[A]) -> A | None:
        return self._answers.get(question)

    def revise(self, revised: Callable[[Finding], Finding]) -> None:
        for question, answer in self._answers.items():
            self._answers[question] = replace(answer, findings=list(map(revised, answer.findings)))

    def findings(self) -> list[Finding]:
        return [finding for answer in self._answers.values() for finding in answer.findings]
