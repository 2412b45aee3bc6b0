"""Lists all that Evenhand offers to a user's program, and says of each thing whether the manual shows it.

surface.txt pins those that it shows, with a line for each subject. To pin what a change adds, run
`python -m tests.released.surface`, which never takes anything out. The manual shows:

- the commands, flags, rules and options that `--help`, `rules` and `list` print, since it points to them;
- the keys that `--json` prints, since docs/api.md promises to keep them, and the columns of a run's tables;
- the Python names, members, arguments and positions that stand in its code.
"""

import ast
import builtins
import contextlib
import inspect
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from typer.main import get_command

import sim
import sim.kit
from sim.cli.app import app
from sim.model.parameters import Parameter
from sim.runs.stored_json import with_checksum
from tests.helpers import ROOT, answer
from tests.released import manual
from tests.released.archives import FIXTURES, unpack

PINNED = Path(__file__).with_name("surface.txt")
PLANTED = ROOT / "tests" / "studies" / "planted.py"


class Offer(NamedTuple):
    subject: str
    item: str
    is_shown: bool = True
    # The name of the argument that it stands for, if a call must give that.
    required: str = ""


def command_line():
    """An argument is `#position`, bracketed if optional. A flag is `--switch`, `--value=` or `--many=*`."""
    for name, command in get_command(app).commands.items():
        yield Offer("commands", name)
        arguments = [own for own in command.params if own.param_type_name == "argument"]
        for position, argument in enumerate(arguments):
            item, required = (f"#{position}", argument.name) if argument.required else (f"[#{position}]", "")
            yield Offer(f"command {name}", item, required=required)
        for option in command.params:
            if option.param_type_name == "option":
                value = "" if option.is_flag else "=*" if option.multiple else "="
                yield from (Offer(f"command {name}", flag + value, not option.hidden) for flag in option.opts)


def catalogue():
    general = {agent["name"] for agent in sim.list_games().summary()["agents"] if not agent["games"]}
    for game in sim.list_games().summary()["games"]:
        name, rules = game["name"], sim.rules(game["name"]).summary()
        yield Offer("games", name)
        yield from (Offer(f"game {name} rules", rule["name"]) for rule in rules["parameters"])
        yield from (Offer(f"game {name} traits", trait["name"]) for trait in rules.get("traits", ()))
        yield from (Offer(f"game {name} skills", skill) for skill in rules.get("skills", ()))
        for agent in sim.list_agents(name).summary()["agents"]:
            yield Offer(f"game {name} agents", agent["name"])
            subject = f"agent {agent['name']}" + ("" if agent["name"] in general else f" of {name}")
            yield from (Offer(subject, option["name"]) for option in agent["options"])


# Users are handed these. Every other class is one that they only call, to declare something.
WITH_MEMBERS = {"Result", "Run", "CardTable", "Row", "Event"}
# Its arguments are pinned by the script that gives them all, whatever its signature looks like.
PINNED_BY_USE = {"Script"}


def python_names():
    """An argument is `name`, with `#position` if the manual gives it by position, and any `=default`."""
    flags = {
        name: {flag.lstrip("-").replace("-", "_") for own in command.params for flag in own.opts}
        for name, command in get_command(app).commands.items()
    }
    # docs/api.md says that a function takes its command's flags, and names the exceptions on that page.
    flags |= {"dry_run": flags["run"], "load": flags["report"]}
    for module in (sim, sim.kit):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield Offer(f"names in {module.__name__}", name, manual.shows(name))
            if inspect.isclass(value) and issubclass(value, Exception):
                yield from (Offer(f"class {path} is a", base.__name__) for base in value.__mro__[1:-2])
            elif name in WITH_MEMBERS:
                yield from _members(path, value)
            elif _is_ours_to_call(value) and name not in PINNED_BY_USE:
                yield from _arguments(path, value, flags.get(name, set()) if module is sim else set())


def _is_ours_to_call(value):
    return (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__.startswith("sim.")


def _members(path, kind):
    inherited = set(dir(int)) | set(dir(sim.Result) if kind in (sim.Run, sim.CardTable) else ())
    if kind in (sim.Run, sim.CardTable) and issubclass(kind, sim.Result):
        yield Offer(f"class {path} is a", "Result")
    for name in {*dir(kind), *getattr(kind, "__dataclass_fields__", ())} - inherited:
        if not name.startswith("_"):
            is_shown = manual.shows_member(kind.__name__, name)
            yield Offer(f"class {path}", name, is_shown)
            if is_shown and inspect.isfunction(method := getattr(kind, name, None)):
                yield from _arguments(f"{path}.{name}", method)


def _arguments(path, function, flags=frozenset()):
    name, subject = path.rpartition(".")[2], f"call {path}"
    # The manual shows what all kinds of parameter take by the example of one.
    shown_by = [name, "Whole"] if inspect.isclass(function) and issubclass(function, Parameter) else [name]
    words = flags.union(*map(manual.arguments_of, shown_by))
    by_position = max(map(manual.most_by_position, shown_by))
    parameters = [own for own in inspect.signature(function).parameters.values() if own.name != "self"]
    for position, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_KEYWORD:
            typed = getattr(parameter.annotation, "__args__", ())
            keys = [key for keys in typed for key in keys.__annotations__]
            yield from (Offer(subject, f"{key}=…", key in words) for key in keys)
        elif parameter.kind is parameter.VAR_POSITIONAL:
            yield Offer(subject, f"*{parameter.name}", parameter.name in words)
        else:
            default, is_named = _default(parameter), parameter.name in words
            is_placed = parameter.kind is not parameter.KEYWORD_ONLY and position < by_position
            required = "" if default else parameter.name
            yield Offer(subject, parameter.name + default, is_named and not is_placed, required)
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield Offer(
                    subject, f"{parameter.name}#{position}{default}", is_placed and is_named, required
                )
                yield Offer(subject, f"#{position}{default}", is_placed and not is_named, required)


def _default(parameter):
    if parameter.default is parameter.empty:
        return ""
    is_plain = isinstance(parameter.default, int | float | str | None) or parameter.default == ()
    return f"={parameter.default!r}" if is_plain else "=…"


_OWNERS = ("game", "player", "card", "decision", "math", "itertools")


def script_language():
    """What language.py uses, once it has been played and so has passed its own assertions."""
    from tests.released import language

    def endings(game, **more):
        run = sim.run(game, games=8, seed=1, threads=1, jit=False, report=False, **more)
        return set(run.games().ending)

    agents, sweep = [language.CURIOUS, language.CAREFUL, language.TOLD], {"ends_by": ["return"]}
    assert endings(language.GAME, agents=agents, sweep=sweep) == {"named", "returned"}
    assert endings(language.TOGETHER) == {"harvest", "raven"}

    tree = ast.parse(inspect.getsource(language))
    components = next(node for node in tree.body if isinstance(node, ast.ClassDef))
    own_names = {line.targets[0].id for line in components.body} | {
        "rank",
        "suit",
        "types",
        "red",
        "crops",
        "harvest",
    }
    words = manual.words_beside("Script")
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in own_names:
            owner = ast.unparse(node.value)
            if owner not in ("game.rules", "rules", "options"):
                subject = owner if owner in _OWNERS else "collections"
                yield Offer(f"script {subject}", node.attr, node.attr in words)
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func).rpartition(".")[2]
            if isinstance(node.func, ast.Name) and hasattr(builtins, name):
                yield Offer("script built-ins", name, name in words)
            if name in PINNED_BY_USE or not hasattr(sim.kit, name):
                keywords = [own.arg for own in node.keywords if own.arg not in own_names]
                yield from (Offer(f"script {name}(…)", key, key in words) for key in keywords)


# Between them, these print every JSON key. Later ones read the folders of earlier ones.
JSON_COMMANDS = {
    "run": "run pig --sweep goal=20 --games 200 --seed 1 --out a --no-report",
    "dry run": "run pig --games 200 --dry-run",
    "resume": "resume a --games 300 --no-report",
    "report": "report a",
    "compare": "compare a a",
    "replay": "replay a --game 1",
    "tournament": "tournament pig --agents hold,random --games 50 --seed 1 --no-report",
    "duel": "duel pig hold random --seed 1 --no-report",
    "tune": "tune pig --vary goal=20,30 --games 100 --seed 1",
    "tune against": "tune pig --agents hold --against random --vary at=10 --games 100 --seed 1",
    "balance": f"balance '{PLANTED}' --games 300 --margin 0.25 --seed 1",
    "cards": "report stored/cards",
    "compare studies": "compare stored/cards stored/cards-edited",
    "train": "train pig --against hold --games 2000 --seed 1",
    "list": "list",
    "list GAME": "list pig",
    "rules": "rules crazy_mix",
    "audit": "audit crystallized",
    "check": "check tic_tac_toe",
}
# These have teams, roles and co-operation, which the games above do not.
STORED_RUNS = ["whist", "factions", "orchard"]
# Each shape that is printed in several places, with how the names of those places end.
SHAPES = {
    "run summary": ["run", "resume", "report", "load", "tournament", "duel", "tune", "tune against"],
    "variant": [".variants[]", "tune.confirmed[]", "balance.tables[]", "balance.changes[]"],
    "scoring": [".scoring"],
    "gap": ["gaps.seats", "gaps.teams", "gaps.roles"],
    "side": ["variant.teams[]", "variant.roles[]"],
    "standings": [".tournament", "balance.players", "balance.ladder", "balance.strategies"],
    "parameter": [".parameters[]", ".traits[]", ".options[]"],
    "fix": [".fix", ".fixes_tried[]"],
    "table note": [".table_notes[]"],
    "before or after": ["changes[].before", "changes[].after"],
}
# The keys of these objects are names of agents, skills, endings, rules, runs, seats, roles or columns.
NAMED_BY_DATA = (".head_to_head", ".endings", ".skills", ".runs", ".changes", ".confirmed", ".results")
NAMED_BY_DATA += (".matchups", ".losses", ".columns", ".*")


def outputs():
    unpack("76461c8", "stored")
    _add_a_pair(Path("stored/cards/cards.json"))
    printed = [(name, answer(line)) for name, line in JSON_COMMANDS.items()]
    printed += [("load", sim.load(FIXTURES / "format-2" / name).summary()) for name in STORED_RUNS]
    keys, places_of = defaultdict(set), defaultdict(set)
    for name, value in printed:
        _note_keys(value, name, name, keys, places_of)
    for shape, places in places_of.items():
        keys[shape] = set.intersection(*(keys[place] for place in places))
        for place in places:
            keys[place] -= keys[shape]
            yield Offer(f"json {shape} is at", place)
    yield from (Offer(f"json {place}", key) for place in keys for key in keys[place])

    yield from (
        Offer("attributes of a result", key, manual.shows_member("Result", key))
        for key in vars(sim.load("a"))
    )
    tables = {name: getattr(sim.load("a"), name)() for name in ("games", "seats", "variants")}
    tables["events"], tables["cards"] = sim.load("stored/run").events(), sim.load("stored/cards").cards()
    tables["teams"] = sim.load(FIXTURES / "format-2" / "whist").teams()
    tables["roles"] = sim.load(FIXTURES / "format-2" / "factions").roles()
    yield from (Offer(f"columns of {name}()", column) for name in tables for column in tables[name].columns)


def _add_a_pair(path):
    """The stored study confirmed none, so the keys of a pair would not be printed."""
    study = json.loads(path.read_text(encoding="utf-8"))
    del study["checksum"]
    study["pairs"] = [{"cards": ["Bread", "Cheese"], "bonus": {"value": 0.2, "low": 0.1, "high": 0.3}}]
    path.write_text(json.dumps(with_checksum(study)), encoding="utf-8")


def _note_keys(value, place, command, keys, places_of):
    """A place is a path of keys, which starts afresh inside each shape."""
    if isinstance(value, list):
        for item in value:
            _note_keys(item, f"{place}[]", command, keys, places_of)
    elif isinstance(value, dict) and value.keys() >= {"value", "low", "high"}:
        keys[place].update(value)
        places_of["estimate"].add(place)
    elif isinstance(value, dict) and place.endswith(NAMED_BY_DATA):
        for item in value.values():
            _note_keys(item, f"{place}.*", command, keys, places_of)
    elif isinstance(value, dict):
        keys[place].update(value)
        shape = _shape_at(place)
        if shape:
            places_of[shape].add(place)
        for key, item in value.items():
            # A command's own keys stay under its name, since two commands may mean other things by one.
            owner = place if not shape or place == command else shape
            _note_keys(item, f"{owner}.{key}", command, keys, places_of)


def _shape_at(place):
    for shape, ends in SHAPES.items():
        if any(place.endswith(end) if "." in end else place == end for end in ends):
            return shape
    return None


# Each listing, by the first words of its subjects.
LISTINGS = {
    ("command",): command_line,
    ("game", "agent"): catalogue,
    ("names", "class", "call"): python_names,
    ("script",): script_language,
    ("json", "attributes", "columns"): outputs,
}


def pinned():
    lines = (line.split(": ", 1) for line in PINNED.read_text(encoding="utf-8").splitlines())
    return {(subject, item) for subject, items in lines for item in items.split(", ")}


def shown(offers):
    return {(offer.subject, offer.item) for offer in offers if offer.is_shown}


def pin_what_is_shown():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        entries = pinned().union(*(shown(listing()) for listing in LISTINGS.values()))
    items = defaultdict(list)
    for subject, item in sorted(entries):
        items[subject].append(item)
    lines = [f"{subject}: {', '.join(own)}\n" for subject, own in items.items()]
    PINNED.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    pin_what_is_shown()
