"""Packs a task for a cluster's worker, and carries it out there.

A parcel has all that its task needs, so a lost worker loses nothing. Games and agents go by name, or as their
files. It also has the sender's fingerprints, so a worker proves its code whenever it joins.
"""

import atexit
import io
import pickle
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sim.engine.simulator import LABS_OWN_AGENTS
from sim.engine.variant import Variant
from sim.loading.registry import find_agent, find_game
from sim.model.agent import Agent
from sim.model.game import Game
from sim.runs import fingerprints
from sim.runs.fingerprints import Fingerprints, require_same
from sim.runs.kept_files import KeptFiles

_UNPACKING = threading.Lock()


@dataclass(frozen=True)
class Parcel:
    # The call, and then each variant that it holds with its fingerprints.
    pickled: bytes
    # The user's code, by the paths that the pickle gives for it.
    files: dict[str, bytes]

    @classmethod
    def of(cls, call: Callable[[], Any]) -> "Parcel":
        """The call may hold variants of one game, but what it returns may not."""
        # It comes with Dask, and is needed only with it.
        import cloudpickle

        kept, content, variants = KeptFiles(), io.BytesIO(), dict[int, Variant]()

        @cache
        def reference_to(declared: Game | Agent) -> tuple[str, Any]:
            if isinstance(declared, Game):
                files = kept.add_code(declared)
                return "game", files[0].path if files else declared.name
            if declared in LABS_OWN_AGENTS:
                return "own agent", LABS_OWN_AGENTS.index(declared)
            game = next(iter(variants.values())).game
            files = kept.add_agent(declared, game)
            return "agent", (game, files[0].path if files else declared.name)

        class Packer(cloudpickle.Pickler):
            def persistent_id(self, value: Any) -> tuple[str, Any] | None:
                if isinstance(value, Variant):
                    variants[id(value)] = value
                return reference_to(value) if isinstance(value, Game | Agent) else None

        packer = Packer(content)
        packer.dump(call)
        packer.dump([(variant, fingerprints.of_variant(variant)) for variant in variants.values()])
        return cls(content.getvalue(), kept.contents)

    def open(self) -> Callable[[], Any]:
        folder = _unpacked(self.files)

        @cache
        def find(kind: str, name: Any) -> Game | Agent:
            if kind == "game":
                return find_game(name, folder)
            if kind == "own agent":
                return LABS_OWN_AGENTS[name]
            game, name = name
            return find_agent(game, name, folder)

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, reference: tuple[str, Any]) -> Game | Agent:
                return find(*reference)

        unpacker = Unpacker(io.BytesIO(self.pickled))
        call = unpacker.load()
        for variant, wanted in unpacker.load():
            require_same(fingerprints.of_variant(variant), wanted)
        return call


def call_remotely(parcel: Parcel, installation: Fingerprints) -> Any:
    require_same(fingerprints.of_installation(), installation)
    answer = parcel.open()()
    fingerprints.require_source_as_loaded()
    return answer


def _unpacked(files: Mapping[str, bytes]) -> Path:
    with _UNPACKING:
        folder = _own_folder()
        for name, content in files.items():
            # Paths hold a hash of the contents, so one that exists is right.
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
    return folder


@cache
def _own_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="evenhand-worker-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
