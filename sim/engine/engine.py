"""One game's kernels, compiled when first needed."""

import os
import threading
from collections.abc import Callable
from enum import StrEnum
from typing import Any

import numpy as np

from sim.engine.layout import agent_record, layout_of
from sim.engine.linker import Linked, Linker, digest
from sim.kernel import loop, memory, moves
from sim.kernel.streams import STREAM
from sim.model.agent import Agent
from sim.model.game import Game


class Mode(StrEnum):
    FAST = "fast"
    # Compiled, with array bounds and division by zero checked.
    CHECKED = "checked"
    # Not compiled, for a debugger.
    PYTHON = "python"


_LOCK = threading.RLock()
_ENGINES: dict[tuple[Game, Mode], "Engine"] = {}


def engine_for(game: Game, mode: Mode) -> "Engine":
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        mode = Mode.PYTHON
    with _LOCK:
        if (game, mode) not in _ENGINES:
            _ENGINES[game, mode] = Engine(game, mode)
        return _ENGINES[game, mode]


class Engine:
    """The game's functions are compiled into the loop and into each agent. The loop reaches agents by
    address, so no line-up needs a compilation of its own."""

    def __init__(self, game: Game, mode: Mode) -> None:
        self.game = game
        self.is_compiled = mode != Mode.PYTHON
        self.layout = layout_of(game)
        self._mode = mode
        self._entries: dict[object, Any] = {}
        self._linker = self._make_linker(moves.bindings(game), game.allocates)

    def loop(self) -> Callable[..., int]:
        return self._game_entry(loop.play_games, self.layout.row, integers=1)

    def stepper(self) -> Callable[..., int]:
        return self._game_entry(loop.take_step, np.int64, integers=2)

    def chooser(self, agent: Agent) -> Callable[..., int]:
        with _LOCK:
            if agent not in self._entries:
                me = agent_record(self.game, agent)
                linker = self._make_linker({"choose": agent.choose}, agent.allocates, me, self._linker)
                kernel = linker.link(agent.choose if agent.trusted else moves.guarded_choice)
                records = [self.layout.state, self.layout.rules, me, STREAM]
                self._entries[agent] = self._compile(kernel, agent, records=records)
            return self._entries[agent]

    def _game_entry(self, function: Any, output: Any, integers: int) -> Any:
        with _LOCK:
            if function not in self._entries:
                arrays = [self.layout.workspace, self.layout.rules, np.int8, output]
                kernel = self._linker.link(function)
                self._entries[function] = self._compile(kernel, self.game, arrays=arrays, integers=integers)
            return self._entries[function]

    def _make_linker(
        self, bindings: dict[str, Any], allocates: bool, me: Any = None, parent: Linker | None = None
    ) -> Linker:
        salt = digest(self._mode.value, self.layout, me, allocates)
        if not self.is_compiled:
            as_written = {function: function for function in vars(memory).values() if callable(function)}
            return Linker(bindings, salt, None, as_written, parent)
        # Imported late: numba takes longer to load than a refusal or a listing takes in all.
        from sim.engine import compiler

        compile_function = compiler.function_compiler(self._mode == Mode.CHECKED, allocates)
        salt = digest(salt, compiler.toolchain())
        return Linker(bindings, salt, compile_function, compiler.primitives(), parent)

    def _compile(
        self, kernel: Linked, owner: Game | Agent, records: Any = (), arrays: Any = (), integers: int = 0
    ) -> Any:
        if not self.is_compiled:
            return kernel.value
        from sim.engine import compiler
        from sim.engine.compile_errors import explained_compilation

        types = [*map(compiler.record, records), *map(compiler.array, arrays), *[compiler.INTEGER] * integers]
        with explained_compilation(self.game, owner):
            return compiler.compile_entry(kernel, types)
