"""Shipped code goes straight to LLVM. What is left to numba plays the same, but is slow to compile."""

import logging

import pytest
from numba.core import event

from sim.engine import compiler, linker
from sim.engine.engine import Engine, Mode
from sim.loading import registry
from sim.loading.variants import make_variant
from tests.helpers import SCRIPTS


def translate_only(kernel, argument_types, *_):
    """Optimising would take most of the time, and a kernel from the cache would show nothing."""
    kernel.value.compile(tuple(argument_types))


@pytest.mark.parametrize("name", [name for name in registry.game_names() if name not in SCRIPTS])
def test_numba_compiles_nothing_of_a_shipped_game_or_its_agents(name, monkeypatch, caplog):
    monkeypatch.setattr(compiler, "compile_entry", translate_only)
    # The log gives the causes when this fails.
    caplog.set_level(logging.DEBUG, "evenhand.compiling")
    engine = Engine(make_variant(name).fitted_game, Mode.DEFAULT)
    with event.install_recorder("numba:run_pass") as passes:
        engine.loop()
        engine.stepper()
        for agent in registry.agents_for(engine.game).values():
            if agent.choose:
                engine.chooser(agent)
    # The linker's copies of functions bear its name, which tells them from numba's own.
    linked = [step.data for _, step in passes.buffer if step.data["module"] == linker.__name__]
    assert {function["qualname"].rpartition("_")[0] for function in linked} == set()
