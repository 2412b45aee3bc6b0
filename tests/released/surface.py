"""Lists the public surface as lines of text, one for each thing that a user's program may rely on.

To pin what a change adds, run `python -m tests.released.surface`. It only ever adds lines to surface.txt.
"""

import contextlib
import dataclasses
import inspect
import tempfile
from pathlib import Path

from typer.main import get_command

import sim
import sim.kit
from sim.cli.app import app
from tests.helpers import ROOT, answer

PINNED = Path(__file__).with_name("surface.txt")
PLANTED = ROOT / "tests" / "studies" / "planted.py"

# Between them, these print every JSON key. Later ones read the folders of earlier ones.
JSON_COMMANDS = {
    "run": "run pig --sweep goal=20 --games 200 --seed 1 --out a --no-report",
    "run --dry-run": "run pig --games 200 --dry-run",
    "resume": "resume a --games 300 --no-report",
    "report": "report a",
    "compare": "compare a a",
    "replay": "replay a --game 1",
    "tournament": "tournament pig --agents hold,random --games 50 --seed 1 --no-report",
    "duel": "duel pig hold random --seed 1 --no-report",
    "tune": "tune pig --vary goal=20,30 --games 100 --seed 1",
    "tune --against": "tune pig --agents hold --against random --vary at=10 --games 100 --seed 1",
    "balance": f"balance '{PLANTED}' --games 300 --margin 0.25 --seed 1",
    "train": "train pig --against hold --games 2000 --seed 1",
    "list": "list",
    "list GAME": "list pig",
    "rules": "rules crazy_mix",
    "audit": "audit crystallized",
    "check": "check tic_tac_toe",
}
# The keys of these objects are names of agents, skills, endings, rules or runs.
NAMED_BY_DATA = {"head_to_head", "endings", "skills", "runs", "changes", "confirmed"}


def command_line():
    for name, command in get_command(app).commands.items():
        yield f"command {name}"
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for position, argument in enumerate(arguments):
            yield f"command {name} argument {position}: {'required' if argument.required else 'optional'}"
        for option in command.params:
            if option.param_type_name == "option":
                kind = "switch" if option.is_flag else "repeatable" if option.multiple else "value"
                yield from (f"command {name} {flag}: {kind}" for flag in option.opts)


def python_names():
    for module in (sim, sim.kit):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield f"name {path}"
            if inspect.isfunction(value):
                yield from _signature(path, value)
            elif inspect.isclass(value) and value.__module__.startswith("sim."):
                yield from _class(path, value)


def _class(path, kind):
    if dataclasses.is_dataclass(kind):
        yield from _signature(path, kind)
    if issubclass(kind, Exception):
        yield from (f"name {path} is a {base.__name__}" for base in kind.__mro__[1:-2])
        return
    if kind.__module__.startswith("sim.script."):
        # A script's classes are public as they are called and as the rules use them, not by their members.
        return
    for name, member in inspect.getmembers(kind):
        if not name.startswith("_"):
            yield f"name {path}.{name}"
            if inspect.isfunction(member) or inspect.ismethod(member):
                yield from _signature(f"{path}.{name}", member)


def _signature(path, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name.startswith("_"):
            continue
        if parameter.kind is parameter.VAR_KEYWORD:
            typed = getattr(parameter.annotation, "__args__", ())
            yield from (f"call {path} {key}: optional" for keys in typed for key in keys.__annotations__)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            yield f"call {path} *: optional"
        else:
            default = parameter.default
            is_plain = isinstance(default, int | float | str | tuple | None)
            text = "required" if default is parameter.empty else repr(default) if is_plain else "optional"
            yield f"call {path} {parameter.name}: {text}"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"call {path} {parameter.name} at position {position}"


def catalogue():
    for game in sim.list_games().summary()["games"]:
        name, rules = game["name"], sim.rules(game["name"]).summary()
        yield from (f"game {name} rule {rule['name']}" for rule in rules["parameters"])
        yield from (f"game {name} trait {trait['name']}" for trait in rules.get("traits", ()))
        yield from (f"game {name} skill {skill}" for skill in rules.get("skills", ()))
        for agent in sim.list_agents(name).summary()["agents"]:
            yield f"game {name} agent {agent['name']}"
            yield from (f"game {name} agent {agent['name']}:{option['name']}" for option in agent["options"])


def outputs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, line in JSON_COMMANDS.items():
            yield from (f"json {name}: {path}" for path in _key_paths(answer(line), ""))
        run = sim.load("a")
        for name in ("games", "seats", "variants"):
            yield from (f"columns Run.{name}: {column}" for column in getattr(run, name)().columns)


def _key_paths(value, path):
    if isinstance(value, list):
        for item in value:
            yield from _key_paths(item, f"{path}[]")
    elif isinstance(value, dict):
        is_named_by_data = path.removesuffix(".*").rpartition(".")[2] in NAMED_BY_DATA
        for key, item in value.items():
            inner = f"{path}.{'*' if is_named_by_data and key not in ('value', 'low', 'high') else key}"
            yield inner
            yield from _key_paths(item, inner)


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines()) if PINNED.exists() else set()


if __name__ == "__main__":
    lines = pinned().union(command_line(), python_names(), catalogue(), outputs())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
