"""Translates a script or an agent with all that it calls, and makes Python functions of the result."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from sim.errors import ExplainedError, unknown
from sim.kernel import faults, moves, streams
from sim.kernel.forgiving import attempt
from sim.kernel.generated import define
from sim.kernel.memory import scratch_reals, working_list
from sim.model.parameters import Parameter
from sim.script.runtime import (
    answering,
    basics,
    deciding,
    lists,
    moving,
    naming,
    placing,
    recording,
    resampling,
    stacks,
    turns,
)
from sim.script.translation import entries
from sim.script.translation.calling import version_for
from sim.script.translation.column_kinds import with_settled_kinds
from sim.script.translation.context import Context, Declarations, Findings, Version
from sim.script.translation.emission import Line, Writer
from sim.script.translation.pausing import Point, Splitter
from sim.script.translation.source import place_of
from sim.script.translation.specials import DECISION, GAME, OPTIONS
from sim.script.translation.translator import translate
from sim.script.translation.tuning import tune
from sim.script.translation.values import NUMBERS, PLAYER, Kind, Type, slot_types, static

# Types only grow, and each pass that changes one takes it a step further, so this is never reached.
_MOST_PASSES = 100
_MODULES = (
    answering,
    basics,
    deciding,
    faults,
    lists,
    moves,
    moving,
    naming,
    placing,
    recording,
    resampling,
    stacks,
    turns,
    math,
)
_NAMES: dict[str, Any] = {
    # The engine checks all code that is not its own.
    "__name__": "evenhand_script",
    **{f"_{module.__name__.rpartition('.')[2]}": module for module in _MODULES},
    **{f"_{function.__name__}": function for function in (abs, float, int, max, min, round, range)},
    "_attempt": attempt,
    "_below": streams.below,
    "_scratch_reals": scratch_reals,
    "_working_list": working_list,
    "_LIST_ROOM": basics.LIST_ROOM,
    "_note": basics.note,
    "_breakpoint": breakpoint,
}


@dataclass(frozen=True)
class Program:
    context: Context
    # By the name of the Game's field, such as "apply". Each has its twin for people as `in_plain_python`.
    functions: dict[str, Any]
    points: list[Point]

    def numbers(self) -> set[int]:
        """Every whole number that is written in it, and so the code of every text."""
        found: set[int] = set()
        waiting = [constant.ravel().tolist() for constant in self.context.found.constants]
        for name, value in self.functions["apply"].__globals__.items():
            if name.startswith("_function"):
                waiting.append(value.__code__.co_consts)
        while waiting:
            for item in waiting.pop():
                if isinstance(item, tuple | frozenset):
                    waiting.append(item)
                elif isinstance(item, int):
                    found.add(item)
        return found


# Makes the object that plain Python shows values with, from what the translation has found.
MakePeople = Callable[[Findings], Any]


def translate_game(
    declared: Declarations, play: FunctionType, tie_break: FunctionType | None, make_people: MakePeople
) -> Program:
    game = static(GAME).type
    _require_parameters(play, "the game", ["game"])
    given = {"tie_break": tie_break, "team_of": declared.seating.team_of}
    of_a_player = {name: function for name, function in given.items() if function is not None}
    for name, function in of_a_player.items():
        _require_parameters(function, name, ["game", "player"])
    roots: list[tuple[Any, list[Type]]] = [
        (play, [game]),
        *((function, [game, PLAYER]) for function in of_a_player.values()),
    ]
    context = Context(with_settled_kinds(declared, lambda trial: _translate(trial, roots)))
    main, *others = _translate(context, roots)
    versions = dict(zip(of_a_player, others, strict=True))
    if main.is_recursive:
        raise ExplainedError(place_of(play).saying(f"{play.__name__} calls itself. Put the game in a loop."))
    if version := versions.get("team_of"):
        _check_team_of(version, declared.seating.teams)
    if version := versions.get("tie_break"):
        kinds = [kind.kind if not kind.optional else Kind.NONE for kind in slot_types(version.result)]
        if version.changes_game or not kinds or not set(kinds) <= set(NUMBERS):
            message = (
                "A tie_break changes nothing, and returns a number or a tuple of numbers. The highest wins."
            )
            raise ExplainedError(place_of(version.function).saying(message))
    return _build(context, lambda points: entries.of_game(context, points, **versions), make_people)


def _check_team_of(version: Version, teams: Sequence[str]) -> None:
    if version.changes_game or version.pauses or version.result.kind != Kind.TEXT:
        message = "team_of changes nothing, and returns the name of a team, or None while there is none."
        raise ExplainedError(place_of(version.function).saying(message))
    if undeclared := version.result.names - {*teams, ""}:
        raise ExplainedError(place_of(version.function).saying(str(unknown("team", min(undeclared), teams))))


def translate_agent(
    game: Context, choose: FunctionType, options: Mapping[str, Parameter], make_people: MakePeople
) -> Program:
    context = Context(game.declared, options, game)
    types = [static(GAME).type, replace(PLAYER, is_own=True), static(DECISION).type, static(OPTIONS).type]
    # The last argument, `options`, may be left out.
    count = 4 if getattr(getattr(choose, "__code__", None), "co_argcount", 0) > 3 else 3
    _require_parameters(choose, "an agent's choose", ["game", "player", "decision", "options"][:count])
    _translate(context, [(choose, types[:count])])
    return _build(context, lambda _: entries.of_agent(), make_people)


def _require_parameters(function: Any, purpose: str, names: list[str]) -> None:
    if not isinstance(function, FunctionType):
        raise ExplainedError(
            f"The script of {purpose} must be a function of ({', '.join(names)}), not {function!r:.80}."
        )
    if function.__code__.co_argcount != len(names) or function.__code__.co_kwonlyargcount:
        raise ExplainedError(place_of(function).saying(f"As {purpose}, this must take ({', '.join(names)})."))


def _translate(context: Context, roots: Sequence[tuple[FunctionType, list[Type]]]) -> list[Version]:
    """Pass over the program until no type changes."""
    for _ in range(_MOST_PASSES):
        context.earlier, context.found, context.reached = context.found, Findings(), []
        context.has_changed = False
        versions = [version_for(context, function, types, translate) for function, types in roots]
        if not context.has_changed and context.found.length_counters == context.earlier.length_counters:
            break
    if refusals := context.found.refusals or context.found.echoes:
        raise ExplainedError(refusals[0])
    return versions


def _build(
    context: Context, entries_for: Callable[[list[Point]], dict[str, str]], make_people: MakePeople
) -> Program:
    points = [Point(version, place_of(version.function)) for version in context.reached]
    for version in context.reached:
        tune(version.steps)
    bodies = [Splitter(context, v, points).steps() if v.pauses else v.steps for v in context.reached]
    sources = entries_for(points)
    constants = {f"_constant{n}": array for n, array in enumerate(context.found.constants)}
    compiled, plain = namespaces = [_NAMES | constants, _NAMES | constants]
    for names in namespaces:
        for number, (version, steps) in enumerate(zip(context.reached, bodies, strict=True)):
            lines = Writer(context, version, steps, is_plain=names is plain).lines(f"_function{number}")
            _define(names, lines, version.function)
        for source in sources.values():
            define(ast.parse(source), "<script>", names)
    plain["_people"] = make_people(context.found)
    for name in sources:
        compiled[name].in_plain_python = plain[name]
    return Program(context, {name: compiled[name] for name in sources}, points)


def _define(names: dict[str, Any], lines: list[Line], original: FunctionType) -> None:
    """Define a function that tracebacks and debuggers take for the original, line by line."""
    numbers: list[int] = []
    for _, number in lines:
        numbers.append(number or numbers[-1])
    try:
        tree = ast.parse("\n".join(code for code, _ in lines))
        for node in ast.walk(tree):
            if hasattr(node, "lineno"):
                node.lineno = node.end_lineno = numbers[node.lineno - 1]  # type: ignore[attr-defined]
                node.col_offset = node.end_col_offset = 0  # type: ignore[attr-defined]
        define(tree, original.__code__.co_filename, names)
    except (SyntaxError, RecursionError) as error:
        message = f"This function is nested too deeply to translate ({error}). Split it into smaller ones."
        raise ExplainedError(place_of(original).saying(message)) from None
    function = names[tree.body[0].name]  # type: ignore[attr-defined]
    name = original.__name__ if original.__name__.isidentifier() else "unnamed"
    function.__code__ = function.__code__.replace(co_name=name, co_qualname=name)
    function.__name__ = function.__qualname__ = name
