"""How fast games are played. Each function runs in a process of its own and returns one number."""

import gc
import json
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import sim
from sim.engine.engine import Mode
from sim.engine.simulator import Simulator
from sim.loading.variants import make_variant


def rate(game: str, games: int, **arguments: Any) -> float:
    """Games a second through `sim.run`, parquet included, once the kernels are loaded."""
    with tempfile.TemporaryDirectory() as folder:
        if "sweep" in arguments:
            key, (low, high) = arguments["sweep"]
            arguments["sweep"] = {key: [low + (high - low) * step / 999 for step in range(999)]}
        warm_up = {key: value for key, value in arguments.items() if key != "sweep"}
        sim.run(game, games=2_000, seed=0, out=f"{folder}/warm", report=False, **warm_up)
        # Loading leaves Python a million objects to look through once.
        gc.collect()
        began = time.perf_counter()
        run = sim.run(game, games=games, seed=1, out=f"{folder}/timed", report=False, **arguments)
        seconds = time.perf_counter() - began
        return games * len(json.loads((run.folder / "run.json").read_text())["variants"]) / seconds


def cluster_rate(game: str, games: int) -> float:
    """On two Dask workers that are already running, as a cluster's are."""
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        rate(game, games // 10, scheduler=cluster.scheduler_address)
        return rate(game, games, scheduler=cluster.scheduler_address)


def twin_rate(games: int) -> float:
    from tests.games.crystallized.twin import play_greedy_game

    began = time.perf_counter()
    for seed in range(games):
        play_greedy_game(seed)
    return games / (time.perf_counter() - began)


def bytes_a_game(game: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        sim.run(game, games=games, seed=1, out=folder, report=False)
        return sum(path.stat().st_size for path in Path(folder).rglob("*.parquet")) / games


def play_only_rate(game: str, games: int, mode: str = "default", as_users: bool = False) -> float:
    """The kernel alone, with no parquet. `as_users` plays a copy of a shipped game, which gets the checks."""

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


def bare_rate(game: str, games: int, threads: int) -> float:
    """So many kernels at once, storing nothing: all that the machine's cores have to give."""
    simulators = [Simulator(make_variant(game), 1) for _ in range(threads)]
    buffers = [simulator.play(0, 10_000) for simulator in simulators]

    def play(simulator: Simulator, rows: Any) -> None:
        for first in range(0, games // threads, len(rows)):
            simulator.play_into(rows, first)

    with ThreadPoolExecutor(threads) as pool:
        began = time.perf_counter()
        list(pool.map(play, simulators, buffers))
        return games / (time.perf_counter() - began)


def learned_rate(game: str, games: int) -> float:
    """Of a player that has trained on 20,000 games, against itself."""
    with tempfile.TemporaryDirectory() as folder:
        sim.train(game, games=20_000, seed=1, out=(path := f"{folder}/player.npz"))
        return rate(game, games, agents=path, threads=1)


def tuning_seconds(is_a_sweep: bool) -> float:
    """Processor time for 1,000 goals of Pig at 200 games each, with the report."""
    with tempfile.TemporaryDirectory() as folder:
        sim.run("pig", games=100, out=f"{folder}/warm")
        began, common = time.process_time(), {"games": 200, "seed": 1, "out": f"{folder}/timed"}
        if is_a_sweep:
            sim.run("pig", sweep={"goal": list(range(1, 1001))}, **common)
        else:
            sim.tune("pig", vary={"goal": "1..1000"}, trials=1000, **common)
        return time.process_time() - began
