"""Ctrl-C ends any command, and a game that is stuck is reported.

Each command here would run for hours, so these tests need no tight clock. `benchmarks/` times the delay.
"""

import _thread
import os
import signal
import threading

import pytest

import sim
from sim.results import queries
from tests.helpers import extended, refusal, start_python
from tests.race import GAME, in_apply, write

ENDLESS = in_apply("if below(rng, 2000) == 0:\n    while steps > 0:\n        state.spare ^= 1")
LONG_SEARCH = {"agents": "flat_mc:rollouts=1000000", "rules": {"goal": 1000}, "report": False}

posix_only = pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")


@pytest.fixture(autouse=True)
def _heeding_ctrl_c():
    """A test run that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("flags", ["--threads 2", "--no-jit", extended("--unchecked")])
def test_a_game_that_is_stuck_is_reported_with_its_number_and_line(tmp_path, monkeypatch, flags):
    monkeypatch.setenv("EVENHAND_PATIENCE", "0.5")
    message = refusal(f"run {write(tmp_path / 'race.py', GAME, ENDLESS)} --games 20000 --seed 1 {flags}")
    assert "of race (seed 1) failed" in message
    assert "while steps > 0:" in message or "state.spare ^= 1" in message
    assert "No move was made in 0.5 seconds" in message


def interrupt_when(condition):
    def wait():
        while not condition():
            threading.Event().wait(0.05)
        _thread.interrupt_main()

    threading.Thread(target=wait, daemon=True).start()


@pytest.mark.parametrize("stack_bytes", [extended(2**23), 2**20], ids=["linux", "windows"])
def test_a_long_search_is_not_taken_for_stuck_and_ctrl_c_reaches_it(tmp_path, monkeypatch, stack_bytes):
    from sim.engine import watchdog

    monkeypatch.setattr("sim.engine.stack._usual_sizes", lambda: (stack_bytes, stack_bytes))
    monkeypatch.setenv("EVENHAND_PATIENCE", "0.3")
    game = write(tmp_path / "race.py", GAME, ("high=40", "high=1000"), ("max_length=200", "max_length=2000"))
    interrupt_when(lambda: any(watch.ticks > 6 for watch in list(watchdog._CALLS.values())))
    with pytest.raises(KeyboardInterrupt):
        sim.run(game, **LONG_SEARCH)


@posix_only
def test_ctrl_c_in_a_query_is_an_interrupt():
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        queries._execute("SELECT sum(hash(range)) FROM range(10000000000000)", "fetchall")


STUBBORN = {
    "swallows it": "while True:\n        try: ready(); time.sleep(999)\n        except BaseException: pass",
    "turns it into an error": "try: ready(); time.sleep(999)\n    except BaseException: raise RuntimeError",
    "loses it in a finaliser": "type('A', (), {'__del__': lambda _: (ready(), time.sleep(999))})()\n"
    "    time.sleep(999)",
    "never returns to Python": "ready(); hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)",
}


@posix_only
@pytest.mark.parametrize("library", STUBBORN)
def test_one_ctrl_c_ends_a_command_whatever_a_library_does(library):
    script = f"""
import hashlib, signal, sim, time
from sim.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
def ready(): print("ready", flush=True)
def list_games():
    {STUBBORN[library]}
sim.list_games = list_games
main()
"""
    process = start_python(script, "list")
    try:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    assert (process.returncode, errors.splitlines()[0]) == (130, "Interrupted.")
    assert "Traceback" not in errors
