"""The small changes of the rules that a study tries against a problem."""

from collections.abc import Iterator
from dataclasses import dataclass

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import describe_changes
from sim.experiments.setting import Setting
from sim.model.game import Game
from sim.model.parameters import Choice, Flag, PerSeat, Real, Values, Whole, WholeList
from sim.results.variant_summary import VariantSummary


@dataclass(frozen=True)
class Candidate:
    changes: Values
    variant: Variant


def candidates(setting: Setting, question: str, summary: VariantSummary, most: int) -> list[Candidate]:
    """The smallest first, without repeats and those that the game refuses. `summary` is of the setting."""
    base, found = setting.variant(), list[Candidate]()
    declared = setting.game.fixes_for(question)
    for changes in declared(base.values) if declared else _nudges(setting.game, base.values, summary):
        try:
            variant = setting.changed(changes).variant(describe_changes(changes))
        except InputError:
            continue
        if variant.values not in (base.values, *(other.variant.values for other in found)):
            found.append(Candidate(changes, variant))
        if len(found) == most:
            break
    return found


def _nudges(game: Game, values: Values, summary: VariantSummary) -> Iterator[Values]:
    """Each parameter moved a little: the smallest steps first, and within a step a seat's own values."""
    # A win rate may be far from its target, where a gap is seldom more than a few steps wide.
    for step in range(1, 9 if summary.together else 4):
        for parameter in game.parameters:
            if isinstance(parameter, PerSeat):
                for seat in _furthest_apart(summary):
                    for move in (step, -step):
                        listed = enumerate(values[parameter.name], 1)
                        yield {parameter.name: [own + move if n == seat else own for n, own in listed]}
        for parameter in game.parameters:
            value = values[parameter.name]
            if isinstance(parameter, Whole) and not isinstance(parameter, PerSeat | WholeList):
                size = step * max(1, round(abs(value) / 10))
                yield from ({parameter.name: value + move} for move in (size, -size))
            elif isinstance(parameter, Real):
                yield from (
                    {parameter.name: float(f"{value * (1 + move / 10):.3g}")} for move in (step, -step)
                )
            elif isinstance(parameter, Flag):
                yield {parameter.name: not value}
            elif isinstance(parameter, Choice):
                yield from ({parameter.name: name} for name in parameter.names())


def _furthest_apart(summary: VariantSummary) -> list[int]:
    """The worst seat and the best, or all of them where there is no gap between seats."""
    if gap := summary.gaps.get("seats"):
        return [int(gap.worst), int(gap.best)]
    return [seat.seat for seat in summary.seats]
