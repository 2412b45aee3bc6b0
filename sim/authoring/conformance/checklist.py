"""Runs checks in order, so that one mistake is reported once however many checks meet it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sim.authoring.explain import describe_error
from sim.authoring.trial import CheckWarning, Trial

CheckFunction = Callable[[Trial], str]

# How a message points at the user's code: the file, the line's number, and then the line itself.
_USERS_LINE = re.compile(r"\S+, line \d+:\n.*")


@dataclass(frozen=True)
class CheckResult:
    """One check's verdict. `detail` says what was tried, or what went wrong and how to cure it."""

    name: str
    passed: bool
    detail: str
    # Worth a look, though it may be meant. A warning has passed.
    warning: bool = False


@dataclass
class Checklist:
    """The verdicts so far, in the order that they were reached."""

    results: list[CheckResult] = field(default_factory=list)
    # The names of checks that reached no verdict, because of a failure that is among the results.
    not_run: list[str] = field(default_factory=list)
    _signs_seen: set[str] = field(default_factory=set)

    def __iter__(self) -> Iterator[CheckResult]:
        return iter(self.results)

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def run(self, name: str, check: CheckFunction, trial: Trial) -> bool:
        """Record a check's verdict, and return whether it passed."""
        try:
            self.results.append(CheckResult(name, True, check(trial)))
        except CheckWarning as warning:
            self.results.append(CheckResult(name, True, str(warning), warning=True))
        except Exception as error:
            detail = describe_error(error)
            signs = _signs_of_cause(error, detail, trial)
            if signs[0] in self._signs_seen:
                self.not_run.append(name)
            else:
                self.results.append(CheckResult(name, False, detail))
            self._signs_seen.update(signs)
            return False
        return True


def _signs_of_cause(error: BaseException, detail: str, trial: Trial) -> list[str]:
    """What failures with one cause share, the surest first: the user's line, and the error first raised.

    Whole messages would not do, since each check adds the rules, the game and the move that it had reached.
    """
    while error.__context__:
        error = error.__context__
    # The same error from two agents may well be two mistakes.
    return [*_USERS_LINE.findall(detail)[:1], f"{trial.agent}: {error!r}"]
