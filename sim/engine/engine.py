"""One game's kernels, compiled when first needed."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any

import numpy as np

from sim.engine import events, learned, watchdog
from sim.engine.compile_progress import reported_compilation
from sim.engine.layout import agent_record, layout_of
from sim.engine.linker import Linked, Linker, digest, uses_hook
from sim.engine.user_code import SourceLine, is_shipped
from sim.kernel import choices, loop, memory, moves, planning, roles, sides, steering, vectors
from sim.kernel.forgiving import attempt, hush
from sim.kernel.streams import STREAM
from sim.model.agent import Agent
from sim.model.game import KERNEL_FUNCTIONS, Game


class Mode(StrEnum):
    # Users' games and agents are compiled with checks, and the shipped ones without.
    DEFAULT = "default"
    UNCHECKED = "unchecked"
    # The shipped ones are checked too, and nothing is inlined, which compiles faster.
    CHECKED = "checked"
    # Not compiled, for a debugger.
    PYTHON = "python"

    @classmethod
    def of(cls, jit: bool, unchecked: bool) -> "Mode":
        return cls.PYTHON if not jit else cls.UNCHECKED if unchecked else cls.DEFAULT

    @property
    def arguments(self) -> dict[str, bool]:
        """What asks for it, in a call or in an experiment file."""
        return {Mode.PYTHON: {"jit": False}, Mode.UNCHECKED: {"unchecked": True}}.get(self, {})

    @property
    def flags(self) -> list[str]:
        return {Mode.PYTHON: ["--no-jit"], Mode.UNCHECKED: ["--unchecked"]}.get(self, [])


_LOCK = threading.RLock()
_MAY_COMPILE = ContextVar("may_compile", default=True)
_ENGINES: dict[tuple[Game, Mode], "Engine"] = {}


@contextmanager
def without_compiling() -> Iterator[None]:
    """Whatever mode this thread asks for, it gets plain Python."""
    token = _MAY_COMPILE.set(False)
    try:
        yield
    finally:
        _MAY_COMPILE.reset(token)


def is_compiling_refused() -> bool:
    return not _MAY_COMPILE.get()


def compiles(mode: Mode) -> bool:
    is_disabled = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
    return not (mode == Mode.PYTHON or is_compiling_refused() or is_disabled)


def engine_for(game: Game, mode: Mode) -> "Engine":
    if not compiles(mode):
        mode = Mode.PYTHON
    with _LOCK:
        if (game, mode) not in _ENGINES:
            _ENGINES[game, mode] = Engine(game, mode)
        return _ENGINES[game, mode]


def relink(declared: Game | Agent) -> None:
    """Follow an object's functions afresh when it next plays: a notebook may have changed what they use."""
    with _LOCK:
        for (game, mode), engine in list(_ENGINES.items()):
            engine.entries.pop(declared, None)
            if game is declared and is_users_game(game):
                del _ENGINES[game, mode]


def is_users_game(game: Game) -> bool:
    """Every script counts, since its `setup` and `apply` are made from it and not shipped."""
    return not all(is_shipped(function) for name in KERNEL_FUNCTIONS if (function := getattr(game, name)))


def is_users_agent(agent: Agent) -> bool:
    return agent.choose is not None and not is_shipped(agent.choose)


def needs_knowledge(game: Game, agent: Agent) -> bool:
    """Whether an agent asks what its seat remembers, as by resampling."""
    agent = game.adapter.kernel_agent(agent)
    return agent.choose is not None and (
        agent is learned.LEARNED or not agent.trusted or _resamples(agent.choose)
    )


@lru_cache(maxsize=256)
def _resamples(choose: Any) -> bool:
    """A user's function is taken to resample, since a notebook may change what it calls."""
    is_fixed = is_shipped(choose) or hasattr(choose, "in_plain_python")
    return not is_fixed or any(uses_hook(choose, name) for name in ("resample", "reduce_to_view"))


class Engine:
    """The game's functions are compiled into the loop and into each agent. The loop reaches agents by
    address, so no line-up needs a compilation of its own."""

    def __init__(self, game: Game, mode: Mode) -> None:
        self.game = game
        self.is_compiled = mode != Mode.PYTHON
        self.is_users = is_users_game(game)
        self.layout = layout_of(game)
        self.entries: dict[object, Any] = {}
        self.lines: dict[str, list[SourceLine]] = {}
        self._mode = mode
        self._game_linkers: dict[bool, Linker] = {}

    def loop(self) -> Callable[..., int]:
        return self._game_entry(loop.play_games, self.layout.row, integers=1)

    @property
    def fingerprint(self) -> str:
        """Of all the code that plays a game, and of how it is compiled."""
        with _LOCK:
            return self._game_linker(self._is_checked(self.is_users)).link(loop.play_games).fingerprint

    def stepper(self) -> Callable[..., int]:
        return self._game_entry(loop.take_step, np.int64, integers=2)

    def chooser(self, agent: Agent) -> Callable[..., int]:
        with _LOCK:
            if agent not in self.entries:
                self.entries[agent] = self._agent_entry(
                    self.game.adapter.kernel_agent(agent), is_users_agent(agent)
                )
            return self.entries[agent]

    def _agent_entry(self, agent: Agent, is_users: bool) -> Any:
        me, is_checked = agent_record(self.game, agent), self._is_checked(is_users)
        # A user's agent can hand even a shipped game an action that is not legal.
        parent = self._game_linker(self._is_checked(is_users or self.is_users))
        if agent is learned.LEARNED:
            # The game's own functions for its inputs are compiled with the game's checks.
            parent.bind(learned.bindings(self.game, self.is_users))
        bindings = {"choose": agent.choose, "reports_moves": True}
        linker = self._make_linker(bindings, is_checked, agent.allocates, me, parent)
        if not agent.trusted:
            kernel = linker.link(moves.guarded_choice)
        else:
            kernel = linker.link(moves.checked_choice if is_users and is_checked else agent.choose)
        return self._compile(kernel, agent, records=[self.layout.state, self.layout.rules, me, STREAM])

    def _is_checked(self, is_users: bool) -> bool:
        return is_users if self._mode == Mode.DEFAULT else self._mode != Mode.UNCHECKED

    def _game_entry(self, function: Any, output: Any, integers: int) -> Any:
        with _LOCK:
            if function not in self.entries:
                arrays = [self.layout.workspace, self.layout.rules, output]
                kernel = self._game_linker(self._is_checked(self.is_users)).link(function)
                self.entries[function] = self._compile(kernel, self.game, arrays=arrays, integers=integers)
            return self.entries[function]

    def _game_linker(self, is_checked: bool) -> Linker:
        if is_checked not in self._game_linkers:
            bindings = moves.bindings(self.game, is_checked)
            bindings |= choices.bindings(self.game, bindings) | {"ask_among": steering.ask_among}
            bindings |= sides.bindings(self.game) | roles.bindings(self.game) | loop.bindings(self.game)
            bindings |= events.bindings(self.game) | planning.BINDINGS
            # A shipped game always ends soon, so its own loop is spared the poll after each move.
            bindings |= {"report_move": watchdog.report_move, "reports_moves": self.is_users}
            bindings |= self.game.adapter.bindings(self.is_compiled)
            self._game_linkers[is_checked] = self._make_linker(bindings, is_checked, self.game.allocates)
        return self._game_linkers[is_checked]

    def _make_linker(
        self,
        bindings: dict[str, Any],
        is_checked: bool,
        allocates: bool,
        me: Any = None,
        parent: Linker | None = None,
    ) -> Linker:
        inlines = self._mode != Mode.CHECKED
        salt = digest(is_checked, inlines, self.layout, me, allocates)
        if not self.is_compiled:
            primitives = *vars(memory).values(), *vars(vectors).values(), attempt, hush, watchdog.report_move
            as_written = {own: own for own in primitives if callable(own)}
            return Linker(bindings, salt, None, as_written, parent)
        # Imported late: numba takes longer to load than a refusal or a listing takes in all.
        from sim.engine import compiler

        compile_function = compiler.function_compiler(is_checked, inlines, allocates)
        salt = digest(salt, compiler.toolchain())
        self_checking = self.game.adapter.self_checking_modules
        return Linker(
            bindings, salt, compile_function, compiler.primitives(), parent, self.lines, self_checking
        )

    def _compile(
        self, kernel: Linked, owner: Game | Agent, records: Any = (), arrays: Any = (), integers: int = 0
    ) -> Any:
        if not self.is_compiled:
            return kernel.value
        from sim.engine import compiler
        from sim.engine.compile_errors import explained_compilation

        types = [*map(compiler.record, records), *map(compiler.array, arrays), *[compiler.INTEGER] * integers]
        with explained_compilation(self.game, owner), reported_compilation(owner):
            allocates = self.game.allocates or owner.allocates
            return compiler.compile_entry(kernel, types, allocates, self.game.adapter.has_short_loops)


@cache
def general_kernel(function: Any, arrays: tuple[Any, ...], integers: int = 0) -> Callable[..., int]:
    """A function of arrays and whole numbers that knows no game, compiled."""
    from sim.engine import compiler

    compile_function = compiler.function_compiler(is_checked=False, inlines=True, allocates=False)
    kernel = Linker({}, compiler.toolchain(), compile_function, compiler.primitives()).link(function)
    with _LOCK, reported_compilation():
        return compiler.compile_entry(kernel, [*map(compiler.array, arrays), *[compiler.INTEGER] * integers])
