"""Paths in an experiment file start from the file, and those in arguments from the current folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.inputs.files import AGENT_SUFFIXES
from sim.inputs.syntax import Names, Spec, parse_specs
from sim.model.game import Game
from sim.model.parameters import DataFile, Values


def _names_a_file(agents: str) -> bool:
    return any(suffix in agents for suffix in AGENT_SUFFIXES)


def with_slashes(agents: Any) -> Any:
    """Files typed on Windows are shared with people on other systems."""
    if isinstance(agents, list):
        return [with_slashes(agent) for agent in agents]
    return agents.replace("\\", "/") if isinstance(agents, str) and _names_a_file(agents) else agents


def with_slashes_in_agents(table: Values) -> dict[str, Any]:
    """For a variant's changes or a sweep's values."""
    return {
        key: with_slashes(value) if key in ("agents", "team_agents") else value
        for key, value in table.items()
    }


def from_here(game: Game, changes: Values) -> dict[str, Any]:
    """The changes from an argument, with their files found from the current folder."""
    files = {parameter.name: parameter for parameter in game.parameters if isinstance(parameter, DataFile)}
    anchored = {
        key: files[key].check(value, {}, Path()) if key in files else value for key, value in changes.items()
    }
    return anchored | ({"agents": agents_from_here(changes["agents"])} if "agents" in changes else {})


def swept_from_here(game: Game, key: str, value: Any) -> Any:
    """A swept value names its variant, so agents that are not files stay as they were typed."""
    return value if key == "agents" and not _names_a_file(str(value)) else from_here(game, {key: value})[key]


def agents_from_here(names: Names) -> list[Spec]:
    def anchored(value: Any) -> Any:
        return Path(value).absolute().as_posix() if str(value).endswith(AGENT_SUFFIXES) else value

    return [
        replace(spec, name=anchored(spec.name), options={k: anchored(v) for k, v in spec.options.items()})
        for spec in parse_specs(names, "agents")
    ]
