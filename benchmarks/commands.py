"""What whole commands take. Each function runs in a process of its own and returns one number."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sim
from benchmarks.long_script import write_long_script


def command_seconds(*arguments: str, is_cold: bool = False) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        _evenhand(arguments, folder, {"EVENHAND_CACHE": folder} if is_cold else {})
        return time.perf_counter() - began


def first_run_seconds(game: str) -> float:
    """From an empty cache to the report on 1,000 games."""
    return command_seconds("run", game, "--games", "1000", is_cold=True)


def long_script_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        return first_run_seconds(str(write_long_script(Path(folder))))


def interrupt_seconds(*arguments: str, after: float) -> float:
    """From one Ctrl-C, pressed `after` some seconds, until the command has ended."""
    command = [str(Path(sys.executable).with_name("evenhand")), *arguments]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"EVENHAND_CACHE": folder}
        process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
        time.sleep(after)
        process.send_signal(signal.SIGINT)
        began = time.perf_counter()
        if process.wait(timeout=60) != 130:
            sys.exit(f"The command ended with status {process.returncode}.")
        return time.perf_counter() - began


def command_megabytes(*arguments: str) -> float:
    """Peak resident memory."""
    with tempfile.TemporaryDirectory() as folder:
        _evenhand(arguments, folder, {})
    return _megabytes(resource.RUSAGE_CHILDREN)


def summary_megabytes(games: int) -> float:
    """Peak memory of reporting on two paired variants of `games` each, which another process has stored."""
    with tempfile.TemporaryDirectory() as folder:
        play = f"import sim; sim.run('connect_four', variants={{'wide': {{'columns': 6}}}}, games={games}, "
        subprocess.run([sys.executable, "-c", f"{play}out={folder!r}, report=False)"], check=True)
        sim.load(folder).write_report()
    return _megabytes(resource.RUSAGE_SELF)


def compiled_kernels(*arguments: str) -> float:
    """How many kernels a command adds to an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        _evenhand(arguments, folder, {"EVENHAND_CACHE": folder})
        return len(list(Path(folder).rglob("*.kernel")))


def seconds_after_edit(game: str, name: str, old: str, new: str) -> float:
    """From saving one file of a designer's copy of the game to the report on 10,000 games."""
    with tempfile.TemporaryDirectory() as folder:
        cache, run = {"EVENHAND_CACHE": folder}, ("run", "mine.py", "--games", "10000")
        _evenhand(("new", "mine", "--from", game), folder, cache)
        _evenhand(run, folder, cache)
        path, kernels = Path(folder, name), set(Path(folder).rglob("*.kernel"))
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
        began = time.perf_counter()
        _evenhand(run, folder, cache)
        seconds = time.perf_counter() - began
        if (kernels != set(Path(folder).rglob("*.kernel"))) != name.endswith(".py"):
            sys.exit("An edit of the script must compile, and one of a cell must not.")
        return seconds


def _evenhand(arguments: tuple[str, ...], folder: str, environment: dict[str, str]) -> None:
    command = [str(Path(sys.executable).with_name("evenhand")), *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True, capture_output=True)


def _megabytes(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
