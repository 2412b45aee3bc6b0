"""Packs a function for a worker. The games and agents that it holds go by name, or as their files."""

import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.engine.learned import LEARNED
from sim.engine.steering import STEERED
from sim.loading.registry import find_agent, find_game
from sim.model.agent import Agent
from sim.model.game import Game
from sim.runs.copies import Copies
from sim.runs.fingerprints import Fingerprints, of_code, require_same

_OWN_AGENTS = (LEARNED, STEERED)


@dataclass(frozen=True)
class Parcel:
    # An installed game's name, or the path of its file among `files`.
    game: str
    pickled: bytes
    files: dict[str, bytes]
    # Of the game and the agents, which the worker finds for itself. Their tables are pickled.
    code: Fingerprints

    @classmethod
    def of(cls, function: Callable[[int], Any], game: Game) -> "Parcel":
        # It comes with Dask, and is needed only with it.
        import cloudpickle

        copies, content = Copies(), io.BytesIO()
        code, agents = copies.add_code(game), set[Agent]()

        class Packer(cloudpickle.Pickler):
            def persistent_id(self, value: Any) -> tuple[str, Any] | None:
                if isinstance(value, Game):
                    return "game", None
                if not isinstance(value, Agent):
                    return None
                if value in _OWN_AGENTS:
                    return "own agent", _OWN_AGENTS.index(value)
                agents.add(value)
                files = copies.add_agent(value, game)
                return "agent", files[0].path if files else value.name

        Packer(content).dump(function)
        name = code[0].path if code else game.name
        return cls(name, content.getvalue(), copies.contents, of_code(game, agents))

    def open(self, folder: Path) -> Callable[[int], Any]:
        """`folder` holds the files."""
        game, agents = find_game(self.game, folder), set[Agent]()

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, reference: tuple[str, Any]) -> Game | Agent:
                kind, name = reference
                if kind == "game":
                    return game
                if kind == "own agent":
                    return _OWN_AGENTS[name]
                agents.add(agent := find_agent(game, name, folder))
                return agent

        function = Unpacker(io.BytesIO(self.pickled)).load()
        require_same(of_code(game, agents), self.code)
        return function
