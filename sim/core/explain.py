"""Turns a failure to compile or to play into the user's line and a likely cure."""

import ast
import builtins
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim.core import cures
from sim.core.agent import Agent
from sim.core.engine import Mode
from sim.core.errors import InputError, PlayError, unknown
from sim.core.game import Game
from sim.core.moves import guarded_choice
from sim.core.streams import STREAM_FIELDS
from sim.core.table import Table
from sim.core.user_code import Place, contract_faults, is_users, raised_at, start_of, syntax_of
from sim.core.variant import Variant

REPLAY_SECONDS = 20


class ExplainedError(PlayError):
    """A failure whose message already says where it lies."""


@contextmanager
def explained_compilation(*declared: Game | Agent) -> Iterator[None]:
    """Replace what numba raises while it compiles the `declared` game and agent."""
    from numba.core import event

    failures: list[tuple[Any, BaseException]] = []

    # Each caller rewrites a callee's error, so it is caught where it first leaves a user's function.
    class Listener(event.Listener):
        def on_start(self, _compilation: Any) -> None:
            pass

        def on_end(self, compilation: Any) -> None:
            function = compilation.data["dispatcher"].py_func
            if compilation._exc_details and is_users(function.__code__.co_filename):
                failures.append((function, compilation._exc_details[1]))

    try:
        with event.install_listener("numba:compile", Listener()):
            yield
    except OSError:
        raise
    except Exception as error:
        if failures:
            cause = _diagnose(*failures[0])
        else:
            cause = next(contract_faults(*declared), None) or (
                f"{declared[-1].name if declared else 'the game'}: {cures.compiling_cure(str(error))} "
                "Check also that legal_actions, legal_mask, winners and choose return one whole number."
            )
        raise ExplainedError(f"Cannot compile {cause}") from None


def explain_failure(variant: Variant, seed: int, game_number: int, error: BaseException) -> PlayError:
    """Compiled code keeps no line numbers, so the game that failed is played again in plain Python."""
    if isinstance(error, ExplainedError):
        return error
    moment = ""
    if not raised_at(error):
        error, moment = _replay(variant, seed, game_number) or (error, "")
    cause = describe_error(error)
    if not raised_at(error) and not isinstance(error, PlayError):
        cause = next(contract_faults(variant.game, *(player.agent for player in variant.line_up)), cause)
    return ExplainedError(f"Game {game_number} of {variant.game.name} (seed {seed}) failed{moment}. {cause}")


def describe_error(error: BaseException) -> str:
    """An exception from code that ran in plain Python, with the user's line if it has one."""
    place = raised_at(error)
    if place and isinstance(error, NameError | AttributeError):
        frame = list(traceback.walk_tb(error.__traceback__))[-1][0]
        is_own = frame.f_code.co_filename == place.file
        if is_own and (misspelt := _misspelt_name(frame.f_code, frame.f_globals)):
            return misspelt
    message = (
        str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}".rstrip(".") + "."
    )
    message = f"{message} {cures.playing_cure(error, place.source if place else '')}".strip()
    return place.saying(message) if place else message + _refused_action(error)


def _refused_action(error: BaseException) -> str:
    """Compiled code cannot put numbers in a message, so they are read from the plain replay."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code is guarded_choice.__code__ and "count" in (seen := frame.f_locals):
            legal = seen["me"].actions[: seen["count"]].tolist()
            return f" It chose {seen['action']}; the legal ones were {legal!s:.200}."
    return ""


def _replay(variant: Variant, seed: int, game_number: int) -> tuple[Exception, str] | None:
    deadline = time.monotonic() + REPLAY_SECONDS
    moment = " while it was set up"
    try:
        table = Table(variant, seed, Mode.PYTHON)
        table.begin(game_number)
        decision = 0
        while table.state.ending == 0 and time.monotonic() < deadline:
            decision += 1
            moment, seat = f" at decision {decision}", table.state.seat
            if 0 <= seat < variant.players:
                moment += f", by seat {seat + 1} ({variant.line_up[seat].label})"
            table.advance(table.decide())
    except Exception as error:
        return error, moment
    return None


def _diagnose(function: Any, error: BaseException) -> str:
    complaint = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    place = _place_of(function, error, complaint)
    if misspelt := _misspelt_name(function.__code__, function.__globals__):
        return misspelt
    if missing := re.search(r"Field '(.*?)' was not found in record with fields (.*)", complaint):
        return place.saying(str(unknown("field", missing[1], re.findall(r"\w+", missing[2]))))
    record = _record_in(error)
    if record is None or not isinstance(error, KeyError):
        return place.saying(cures.compiling_cure(complaint))
    if error.args[0] in STREAM_FIELDS:
        return place.saying("A random draw takes rng as its first argument.")
    if tuple(record.fields) == STREAM_FIELDS:
        return place.saying(f"rng has no .{error.args[0]}. {cures.RANDOM} Or are the arguments out of order?")
    return place.saying(f"{unknown('field', error.args[0], record.fields)} Or declare it.")


def _place_of(function: Any, error: BaseException, complaint: str) -> Place:
    """The line that numba names, or else the one that it was working on."""
    file = function.__code__.co_filename
    if named := re.search(rf"{re.escape(file)} \((\d+)\)", complaint):
        return Place(file, int(named[1]))
    holders = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
    for holder in [error, *reversed(holders)]:
        location = getattr(holder, "__dict__", {}).get("loc")
        if getattr(location, "filename", None) == file:
            return Place(file, getattr(location, "line", 0))
    return start_of(function)


def _record_in(error: BaseException) -> Any:
    """The record type whose missing field numba reports as a bare KeyError."""
    from numba import types

    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    values = frames[-1].f_locals.values() if frames else ()
    return next((value for value in values if isinstance(value, types.Record)), None)


def _misspelt_name(code: CodeType, names: dict[str, Any]) -> str | None:
    """numba gives no line for an undefined name, or for a member that an IntEnum or a module lacks."""
    tree = syntax_of(code)
    local = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    defined = {*local, *names, *code.co_varnames, *vars(builtins)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in code.co_names and node.id not in defined:
            nearest = get_close_matches(node.id, [*defined, *_names_in_file(code.co_filename)], 1, 0.7)
            cure = "Define it, or import it at the top of the file."
            if nearest and nearest[0] != node.id:
                cure = f"Did you mean {nearest[0]!r}?"
            return Place(code.co_filename, node.lineno).saying(f"The name {node.id!r} is not defined. {cure}")
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owner = None if node.value.id in code.co_varnames else names.get(node.value.id)
            if isinstance(owner, ModuleType) and not hasattr(owner, node.attr):
                members = [name for name in vars(owner) if not name.startswith("_")]
                nearest = get_close_matches(node.attr, members, 1, 0.5)
                hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
                return Place(code.co_filename, node.lineno).saying(
                    f"{node.value.id} has no {node.attr!r}.{hint}"
                )
    return None


def _names_in_file(file: str) -> list[str]:
    """The names that a file assigns, defines or imports. A linked function knows only those that it uses."""
    try:
        tree = ast.parse(Path(file).read_bytes())
    except (OSError, SyntaxError):
        return []
    nodes = list(ast.walk(tree))
    assigned = [node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store]
    return assigned + [
        node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias)
    ]
