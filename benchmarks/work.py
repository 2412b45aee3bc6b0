"""The things that are measured. Each runs in a process of its own and returns one number."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import sim
from benchmarks import peers


def rate(game: str, games: int, **arguments: Any) -> float:
    """Games a second through `sim.run`, parquet included, once the kernels are loaded."""
    with tempfile.TemporaryDirectory() as folder:
        if "sweep" in arguments:
            key, (low, high) = arguments["sweep"]
            arguments["sweep"] = {key: [low + (high - low) * step / 999 for step in range(999)]}
        warm_up = {key: value for key, value in arguments.items() if key != "sweep"}
        sim.run(game, games=2_000, seed=0, out=f"{folder}/warm", report=False, **warm_up)
        began = time.perf_counter()
        run = sim.run(game, games=games, seed=1, out=f"{folder}/timed", report=False, **arguments)
        seconds = time.perf_counter() - began
        return games * len(json.loads((run.folder / "run.json").read_text())["variants"]) / seconds


def cluster_rate(game: str, games: int) -> float:
    """On two Dask workers that are already running, as a cluster's are."""
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        rate(game, 50_000, scheduler=cluster.scheduler_address)
        return rate(game, games, scheduler=cluster.scheduler_address)


def twin_rate(games: int) -> float:
    from tests.games.crystallized.twin import play_greedy_game

    began = time.perf_counter()
    for seed in range(games):
        play_greedy_game(seed)
    return games / (time.perf_counter() - began)


def command_seconds(*arguments: str, is_cold: bool = False) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        _evenhand(arguments, folder, {"EVENHAND_CACHE": folder} if is_cold else {})
        return time.perf_counter() - began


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


def bytes_a_game(game: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        sim.run(game, games=games, seed=1, out=folder, report=False)
        return sum(path.stat().st_size for path in Path(folder).rglob("*.parquet")) / games


def play_only_rate(game: str, games: int, mode: str = "default", as_users: bool = False) -> float:
    """The kernel alone, with no parquet. `as_users` plays a copy of a shipped game, which gets the checks."""
    from sim.engine.engine import Mode
    from sim.engine.simulator import Simulator
    from sim.loading.variants import make_variant

    with tempfile.TemporaryDirectory() as folder:
        path = _as_users_file(game, Path(folder)) if as_users else game
        simulator = Simulator(make_variant(path, agents="random" if as_users else None), 1, Mode(mode))
    rows = simulator.play(0, 10_000)
    began = time.perf_counter()
    for first in range(0, games, len(rows)):
        simulator.play_into(rows, first)
    return games / (time.perf_counter() - began)


def _as_users_file(game: str, folder: Path) -> str:
    package = Path(sim.__file__).parent / "games"
    for module in shutil.copytree(package, folder / "copied").rglob("*.py"):
        module.write_text(module.read_text("utf-8").replace("sim.games", "copied"), "utf-8")
    (folder / "mine.py").write_text(f"from copied.{game} import GAME")
    return str(folder / "mine.py")


def _evenhand(arguments: tuple[str, ...], folder: str, environment: dict[str, str]) -> None:
    command = [str(Path(sys.executable).with_name("evenhand")), *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True, capture_output=True)


def _megabytes(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


if __name__ == "__main__":
    name, positional, named = json.loads(sys.argv[1])
    print(json.dumps((globals().get(name) or getattr(peers, name))(*positional, **named)))
