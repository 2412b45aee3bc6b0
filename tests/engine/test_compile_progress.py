"""A long compilation says how far it has come, and only where somebody is watching."""

import re
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import sim
from sim.api.computing import showing_progress
from sim.engine import compile_progress, compiler
from sim.engine.compile_progress import Stage, expecting, listening, reach, reported_compilation
from sim.engine.linker import Linker
from sim.loading.variants import make_variant
from sim.report import notebook
from tests.helpers import wait_until, write_own_files


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(compile_progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(compile_progress, "REPORT_SECONDS", 0.001)


@pytest.fixture
def heard():
    lines = []
    with listening(lines.append):
        yield lines


def without_times(lines):
    return list(dict.fromkeys(line and re.sub(r", \d+ s$", "", line) for line in lines))


def test_a_short_compilation_says_nothing(heard):
    with reported_compilation():
        time.sleep(0.01)
    assert heard == []


def test_the_line_goes_when_a_compilation_fails(impatient, heard):
    with pytest.raises(ZeroDivisionError), reported_compilation():
        wait_until(lambda: heard)
        raise ZeroDivisionError
    assert without_times(heard) == ["Compiling Evenhand's own code: translating", None]


def test_only_the_expected_kernels_are_numbered(impatient, heard):
    variant = make_variant("pig", agents="hold,random")
    hold = variant.agents[0]
    with expecting([variant, variant]):
        for owner in (hold, replace(hold, name="other"), variant.game):
            with reported_compilation(owner):
                wait_until(lambda: heard and heard[-1])
    assert [line for line in without_times(heard) if line] == [
        "Compiling the agent hold (1 of 2): translating",
        "Compiling the agent other: translating",
        "Compiling the game pig (2 of 2): translating",
    ]


def doubled(items):
    return 2 * items[0]


@pytest.mark.parametrize("allocates", [False, True])
def test_a_kernel_is_translated_and_then_optimised(allocates, impatient, heard, tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    kernel = Linker({}, str(tmp_path), compiler.function_compiler(True, True, allocates), {}).link(doubled)
    with reported_compilation():
        wait_until(lambda: heard)
        compiler.compile_entry(kernel, [compiler.array(np.int64)], allocates)
        wait_until(lambda: "optimising" in heard[-1], seconds=5)
    assert [line and line.split()[-1] for line in without_times(heard)] == ["translating", "optimising", None]


def test_a_run_numbers_its_kernels(impatient, heard, monkeypatch):
    def once_heard(*arguments, compile_entry=compiler.compile_entry):
        wait_until(lambda: heard and heard[-1])
        return compile_entry(*arguments)

    monkeypatch.setattr(compiler, "compile_entry", once_heard)
    write_own_files()
    sim.run("mine/race.py", agents="mine/bold.py,random", games=10, report=False)
    subjects = [line.partition(":")[0] for line in heard if line]
    assert without_times(subjects) == [
        "Compiling the agent bold (1 of 2)",
        "Compiling the game race (2 of 2)",
    ]


def test_a_terminal_shows_it_below_the_bar(impatient, capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich.console.Console.is_terminal", True)
    with showing_progress() as progress, reported_compilation(make_variant("pig").game):
        progress.begin("Preparing")
        reach(Stage.OPTIMISING)
        wait_until(lambda: "\nCompiling the game pig: optimising, " in capsys.readouterr().err, seconds=5)


def test_a_log_hears_nothing_of_it(impatient, capsys, monkeypatch):
    monkeypatch.setattr("rich.console.Console.is_terminal", False)
    with showing_progress() as progress, reported_compilation():
        progress.begin("Preparing")
        time.sleep(0.25)
    assert capsys.readouterr().err.strip() == "Preparing…"


def test_a_notebook_shows_it_in_place_of_the_stage():
    shown = []
    bar = notebook._Bar(SimpleNamespace(update=lambda data, raw: shown.append(data["text/html"])))
    bar.begin("Preparing")
    bar.show_compiling("Compiling <b>")
    bar.show_compiling(None)
    texts = [html.removeprefix("<progress></progress> ") for html in shown]
    assert texts == ["Preparing", "Compiling &lt;b&gt;", "Preparing"]
