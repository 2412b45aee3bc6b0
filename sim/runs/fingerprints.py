"""What a worker must have in common with the process that sends it games, for their rows to be the same.

Each side works these out from what it has loaded. They hold no path, so they agree between machines.
"""

import hashlib
import platform
import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.linker import Linker, digest
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.model.agent import Agent
from sim.model.game import KERNEL_FUNCTIONS, Game

# By what each is of, as a message names it.
Fingerprints = dict[str, str]

OWN_PACKAGES = ("sim", "evenhand_agents")
LIBRARIES = ("numba", "llvmlite", "numpy", "pyarrow")


def _own_source() -> str:
    """The code, and the shipped games' tables. A checkout on Windows may have other line endings."""
    files = []
    for package in OWN_PACKAGES:
        (folder,) = map(Path, import_module(package).__path__)
        for path in (*folder.rglob("[!.]*.py"), *folder.rglob("[!.]*.csv")):
            content = path.read_bytes().replace(b"\r\n", b"\n")
            files.append((package, path.relative_to(folder).as_posix(), hashlib.sha256(content).hexdigest()))
    return digest(sorted(files))


_SOURCE_AS_LOADED = _own_source()


def of_installation() -> Fingerprints:
    versions = {name: import_module(name).__version__ for name in LIBRARIES}
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python, **versions, "Evenhand’s own code": _SOURCE_AS_LOADED}


def require_source_as_loaded() -> None:
    """A process that outlives an upgrade would run a mixture of the old modules and the new."""
    if _source_with(len(sys.modules)) != _SOURCE_AS_LOADED:
        raise InputError(f"Evenhand was changed on {platform.node()} after a worker began there. Restart it.")


@lru_cache(maxsize=1)
def _source_with(module_count: int) -> str:
    """The files are read again only once another module has been imported."""
    return _own_source()


def of_variant(variant: Variant) -> Fingerprints:
    """Its code, and every value that the code is given, whichever file or library it came from.

    That covers what was not sent as a file too: an installed game, a helper from elsewhere, a constant.
    """
    game = variant.game
    found = {f"the code of {game.name}": _game_code(game)}
    # Two files may give their agents one name.
    for name, code in sorted({(agent.name, _agent_code(game, agent)) for agent in variant.agents}):
        subject = f"the code of the agent {name}"
        found[subject] = found.get(subject, "") + code
    values = [variant.rules_record(), *(player.tables for player in variant.every_player)]
    return found | {f"the cards and tables of {game.name}": digest(*map(_contents, values))}


def require_same(own: Fingerprints, wanted: Fingerprints) -> None:
    if differing := [subject for subject in wanted if own.get(subject) != wanted[subject]]:
        named = [
            f"{subject} ({own.get(subject)} there, {wanted[subject]} here)"
            if subject in ("Python", *LIBRARIES)
            else subject
            for subject in differing
        ]
        raise InputError(
            f"A worker on {platform.node()} could play other games than this machine, since they differ in "
            f"{', and in '.join(named)}. Install the same there and restart the worker, or stop it."
        )


@lru_cache(maxsize=16)
def _game_code(game: Game) -> str:
    return _reached_by(*(getattr(game, name) for name in KERNEL_FUNCTIONS))


@lru_cache(maxsize=256)
def _agent_code(game: Game, agent: Agent) -> str:
    return _reached_by(game.adapter.kernel_agent(agent).choose)


def _reached_by(*functions: Any) -> str:
    """Follows them as if to compile them. Hooks stand for Evenhand's own code, which is compared whole."""
    linker = Linker(defaultdict(lambda: None), "", lambda function, is_users: function, {})
    return linker.link(functions).fingerprint


def _contents(value: Any) -> object:
    if isinstance(value, Mapping):
        return {name: _contents(own) for name, own in sorted(value.items())}
    if isinstance(value, list | tuple):
        return [_contents(own) for own in value]
    return (
        hashlib.sha256(value.tobytes()).hexdigest() if isinstance(value, np.ndarray | np.generic) else value
    )
