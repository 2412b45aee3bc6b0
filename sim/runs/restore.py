"""From a manifest back to playable variants, for resuming, replaying and cluster workers."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.files import UserFile
from sim.inputs.syntax import Spec
from sim.loading.registry import find_game
from sim.loading.sources import only_sources
from sim.loading.variants import make_variant
from sim.model.game import Game
from sim.model.parameters import Values, resolve
from sim.model.skills import Skill
from sim.runs.manifest import AgentRecord, FileRecord, GameRecord, Manifest, VariantRecord

# Which of the user's code may run: none, the files that the run was started from, or the run's own copies.
Code = Literal["none", "originals", "copies"]


class UntrustedCodeError(InputError):
    """Only the run's own copy of some code would do, and the user has not said that it is trusted."""


OBJECTS_ARE_GONE = (
    "This was played with a game or an agent that was given as a Python object, which no folder can keep, so "
    "it cannot be continued or replayed. Its results still open. Put the code in a .py file for a new run."
)


def restore_variants(manifest: Manifest, folder: Path, indexes: Sequence[int], code: Code) -> list[Variant]:
    """Rebuild some of a run's variants, or say what has changed since it was played."""
    if manifest.has_objects:
        raise InputError(OBJECTS_ARE_GONE)
    folder = folder.resolve()
    records = [manifest.variants[index] for index in indexes]
    paths = locate_files(manifest.data_files, code_files(manifest, records), folder, code)
    with only_sources(paths.values()):
        game = restore_game(manifest.game, paths)
        return [_variant(game, record, folder, lambda path: str(paths[path])) for record in records]


def locate_files(
    data_files: Sequence[FileRecord], modules: Sequence[Sequence[FileRecord]], folder: Path, code: Code
) -> dict[str, Path]:
    """Check that no file has changed, and find the code that may run, by its path in the folder."""
    for file in data_files:
        _require_unchanged(folder / file.path, file)
    paths = {}
    for files in modules:
        located = [_locate_code(file, folder, code) for file in files]
        paths[files[0].path] = located[0]
    return paths


def restore_game(stored: GameRecord, paths: Mapping[str, Path]) -> Game:
    game = find_game(str(paths[stored.code[0].path]) if stored.code else stored.name)
    _require_version(f"The rules of {game.name}", game.version, stored.rules_version)
    return game


def require_unchanged_data(data_files: Sequence[FileRecord]) -> None:
    """A data file that is gone is no obstacle, since the run has its copy; an edited one is."""
    for file in data_files:
        if file.origin and Path(file.origin).is_file():
            _require_unchanged(Path(file.origin), file)


def code_files(manifest: Manifest, variants: Sequence[VariantRecord]) -> list[list[FileRecord]]:
    """Each of the user's files that these variants run, with its helper modules."""
    seated = (agent for variant in variants for agent in (*variant.agents, *variant.team_agents))
    agents = (agent for own in seated for agent in _with_consulted(own))
    groups = [manifest.game.code, *(agent.code for agent in agents)]
    return list({files[0].path: files for files in groups if files}.values())


def agent_spec(agent: AgentRecord, path_of: Callable[[str], str]) -> Spec:
    """The stored agent, with every option spelt out."""
    options = with_paths(agent.options)
    for option, record in agent.consulted.items():
        other = agent_spec(record, path_of)
        options |= {option: other.name, **{f"{option}.{key}": value for key, value in other.options.items()}}
    return Spec(path_of(agent.code[0].path) if agent.code else agent.name, options)


def with_paths(values: Values) -> dict[str, Any]:
    """Stored values, with each data file as its path in the run folder."""
    return {key: v["file"] if isinstance(v, dict) and "file" in v else v for key, v in values.items()}


def _with_consulted(agent: AgentRecord) -> Iterator[AgentRecord]:
    yield agent
    for other in agent.consulted.values():
        yield from _with_consulted(other)


def _variant(game: Game, record: VariantRecord, folder: Path, path_of: Callable[[str], str]) -> Variant:
    agents = [agent_spec(agent, path_of) for agent in record.agents]
    team_agents = [agent_spec(agent, path_of) for agent in record.team_agents]
    variant = make_variant(
        game,
        with_paths(record.rules),
        agents=agents,
        team_agents=team_agents,
        roles=() if record.scoring.rotates_roles else record.scoring.roles,
        name=record.name,
        replica=record.replica,
        folder=folder,
    )
    by_team = tuple(_as_stored(*pair) for pair in zip(variant.team_line_up, record.team_agents, strict=True))
    line_up = tuple(_as_stored(*pair) for pair in zip(variant.line_up, record.agents, strict=True))
    traits = game.skills.traits if game.skills else ()
    skills = tuple(
        Skill(Spec(s.label), resolve(traits, s.traits, "trait", "in the run")) for s in record.skills
    )
    if len(skills) != len(variant.skills):
        raise InputError(f"The run's skills do not fit {game.name}. Start a new run.")
    return replace(variant, line_up=line_up, team_line_up=by_team, skills=skills)


def _as_stored(player: Player, record: AgentRecord) -> Player:
    _require_version(f"The choices of agent {record.name!r}", player.agent.version, record.version)
    consulted = {name: _as_stored(player.consulted[name], other) for name, other in record.consulted.items()}
    return replace(player, label=record.label, consulted=player.consulted | consulted)


def _locate_code(file: FileRecord, folder: Path, code: Code) -> Path:
    path = folder / file.path if code == "copies" else Path(file.origin)
    is_elsewhere = path.is_absolute() and path.is_file() and not path.resolve().is_relative_to(folder)
    if code == "none" or (code == "originals" and not is_elsewhere):
        raise UntrustedCodeError(
            f"The run was played with the code in {file.origin}, which is not there now. "
            f"If you trust its author, add --trust-code to run the copy in {folder / file.path}."
        )
    _require_unchanged(path, file, would_trust_help=code != "copies")
    return path


def _require_unchanged(path: Path, file: FileRecord, would_trust_help: bool = False) -> None:
    if hashlib.sha256(UserFile.read(path).content).hexdigest() != file.sha256:
        text = (
            f"{path} has changed since the run began, so its games could differ. "
            f"Put the old file back (the run folder keeps it as {file.path}), or start a new run."
        )
        if would_trust_help:
            raise UntrustedCodeError(f"{text} --trust-code runs that copy.")
        raise InputError(text)


def _require_version(subject: str, installed: int, stored: int) -> None:
    if installed != stored:
        raise InputError(
            f"{subject} are at version {installed}, but the run was played with version {stored}, "
            "so its games could differ. Its stored results still open; start a new run to play more."
        )
