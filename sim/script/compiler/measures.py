"""Picks a script's *measures*: its functions that only look, and give a number for a player, card or text.

What a designer has written such a function for tends to matter in the game, so learned players are told it.
"""

from dataclasses import dataclass
from enum import Enum

from sim.script.compiler.ir.code import POSITION, STATE
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.layout import is_flat
from sim.script.compiler.ir.steps import CallFunction, If, Loop, Step, walk
from sim.script.compiler.ir.types import NUMBERS, Kind, Type

MOST_NAMES = 24
# Each is worked out for every option, so the cheapest are taken until they come to so many steps. Assumed.
_MOST_WORK, _USUAL_ROUNDS, _USUAL_CARDS = 20_000, 5, 16


class Role(Enum):
    PLAYER = Kind.PLAYER
    CARD = Kind.CARD
    TEXT = Kind.TEXT
    # These two are measured only where they are options.
    PLACE = Kind.PLACE
    PLACEMENT = Kind.PLACEMENT
    # It is given a waiting variable of the parameter's name.
    LIST = Kind.LIST


@dataclass(frozen=True)
class Measure:
    name: str
    version: Version
    # Its parameters but for `game`, in order, each with its name and type.
    parameters: dict[Role, tuple[str, Type]]
    # False if its result follows from its arguments and the rules alone.
    reads_position: bool

    @property
    def entry(self) -> str:
        return f"measure_{self.name.replace(' ', '_')}"


def find_measures(context: Context) -> list[Measure]:
    calls = (step for own in context.reached for step in walk(own.steps) if isinstance(step, CallFunction))
    called, found = {step.callee for step in calls}, dict[str, Measure]()
    for version in (own for own in context.reached if own in called):
        if (measure := _as_measure(version)) and version.function.__name__.isidentifier():
            found.setdefault(measure.name, measure)
    chosen, work = [], 0.0
    for measure in sorted(found.values(), key=_work_of):
        if (work := work + _work_of(measure)) <= _MOST_WORK:
            chosen.append(measure)
    return chosen


def _as_measure(version: Version) -> Measure | None:
    if version.changes_game or version.result.kind not in (*NUMBERS, Kind.LIST):
        return None
    named = zip(version.function.__code__.co_varnames, version.parameters, strict=False)
    given = [(name, kind) for name, kind in named if kind.kind != Kind.STATIC]
    roles = {Role(kind.kind): (name, kind) for name, kind in given if _can_be_given(kind)}
    if len(roles) < len(given) or len(roles.keys() - {Role.PLAYER, Role.LIST}) > 1:
        return None
    name = " ".join([version.function.__name__, *(role.name.lower() for role in roles)])
    return Measure(name, version, roles, version.is_recursive or _reads_position(version))


def _reads_position(version: Version) -> bool:
    for step in (own for own in walk(version.steps) if not own.is_plain_only):
        if any(own in (STATE, POSITION) for own in step.expressions()):
            return True
        if isinstance(step, CallFunction) and (step.callee.is_recursive or _reads_position(step.callee)):
            return True
    return False


def _can_be_given(kind: Type) -> bool:
    if kind.kind == Kind.TEXT:
        return 0 < len(kind.names) <= MOST_NAMES
    if kind.kind == Kind.LIST:
        return is_flat(kind.item) and kind.item.kind != Kind.CARD
    return kind.kind in (Kind.PLAYER, Kind.CARD, Kind.PLACE, Kind.PLACEMENT)


def _work_of(measure: Measure) -> float:
    parameters = measure.parameters
    calls = len(parameters[Role.TEXT][1].names) if Role.TEXT in parameters else 1
    calls *= (_USUAL_CARDS if Role.CARD in parameters else 1) * (2 if Role.PLAYER in parameters else 1)
    return calls * _work_in([CallFunction(measure.version, (), ())])


def _work_in(steps: list[Step]) -> float:
    work = 0.0
    for step in (own for own in steps if not own.is_plain_only):
        if isinstance(step, CallFunction):
            work += _MOST_WORK if step.callee.is_recursive else _work_in(step.callee.steps)
        elif isinstance(step, Loop) and not step.runs_once:
            is_known = step.most_rounds < 1_000
            work += _work_in(step.body) * (step.most_rounds if is_known else _USUAL_ROUNDS)
        elif isinstance(step, If):
            work += (_work_in(step.then) + _work_in(step.otherwise)) / 2
        else:
            work += sum(map(_work_in, step.blocks))
        work += 1
    return work
