"""Rows are the same however the work is cut, and wherever it is played. All servers here are on loopback."""

import ipaddress
import itertools
import os
import shutil
import socket
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import sim
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from sim.runs import cluster, fingerprints, planning, runner, staging
from sim.runs.compute import open_compute
from sim.runs.parcels import Parcel, call_remotely
from sim.studies.playing.budget import Budget
from sim.studies.playing.step import Step
from sim.studies.training.coaching import train, trainings_at_once
from sim.studies.training.course import Course
from tests.helpers import (
    OWN_RUN,
    ROOT,
    assert_same_rows,
    evenhand,
    extended,
    parts,
    pretend_cores,
    refusal,
    start_python,
    write_own_files,
)

SWEEP = "run pig --sweep players=3,4 --sweep agents=random,hold --games 600 --seed 5 --no-report"


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
        started = LocalCluster(n_workers=2, threads_per_worker=1, **options)
    with started:
        yield started


def on_part(monkeypatch, number, action):
    """Act as the run is about to store a part."""
    write_part, numbers = runner.write_part, itertools.count(1)

    def write(*arguments):
        if next(numbers) == number:
            action()
        write_part(*arguments)

    monkeypatch.setattr(runner, "write_part", write)


@pytest.mark.parametrize(("threads", "part_rows"), [(2, 100_000), (1, 1024), (2, 37), (5, 599)])
def test_any_threads_and_part_size(monkeypatch, threads, part_rows):
    evenhand(f"{SWEEP} --threads 1 --out whole")
    monkeypatch.setattr(planning, "MAX_PART_ROWS", part_rows)
    evenhand(f"{SWEEP} --threads {threads} --out a")
    assert len(parts("a")) >= 3000 / part_rows
    assert_same_rows("whole", "a")


@pytest.mark.extended
@pytest.mark.usefixtures("small_parts")
def test_own_workers_listen_on_loopback_only_and_one_may_be_killed(monkeypatch):
    evenhand(f"{SWEEP} --out whole")
    me, addresses = psutil.Process(), []
    earlier = set(me.children())

    def listening(process):
        return [c.laddr.ip for c in process.net_connections() if c.status == psutil.CONN_LISTEN]

    def inspect_and_kill():
        workers = [child for child in set(me.children()) - earlier if listening(child)]
        assert len(workers) == 2
        addresses.extend(address for process in (me, *workers) for address in listening(process))
        workers[0].kill()

    on_part(monkeypatch, 3, inspect_and_kill)
    evenhand(f"{SWEEP} --workers 2 --out a")
    assert addresses and all(ipaddress.ip_address(address).is_loopback for address in addresses)
    assert_same_rows("whole", "a")
    assert not [child for child in set(me.children()) - earlier if child.is_running() and listening(child)]


@pytest.mark.extended
def test_a_scheduler_extends_a_run_begun_on_threads(scheduler, small_parts):
    evenhand(f"{SWEEP} --out whole")
    evenhand(f"{SWEEP} --games 200 --out a")
    evenhand("resume a --games 600 --no-report --scheduler", scheduler.scheduler_address)
    assert_same_rows("whole", "a")


def test_workers_are_sent_the_files_that_they_cannot_see(scheduler, monkeypatch):
    write_own_files()
    line = f"{OWN_RUN} --sweep players=2 --sweep die=plain,mine/die.csv"
    evenhand(f"{line} --out whole")
    play = cluster.Cluster.run

    def play_unseen(self, *arguments):
        shutil.rmtree("mine")
        shutil.move("a/files", "hidden")
        return play(self, *arguments)

    monkeypatch.setattr(cluster.Cluster, "run", play_unseen)
    evenhand(f"{line} --out a --scheduler", scheduler.scheduler_address)
    assert not Path("mine").exists()
    assert_same_rows("whole", "a")


@pytest.mark.parametrize("is_shared", [True, False])
def test_parts_pass_through_this_process_only_where_no_disk_is_shared(
    scheduler, small_parts, monkeypatch, is_shared
):
    line, write_part, passed = SWEEP + " --events 300", runner.write_part, []
    evenhand(f"{line} --out whole")

    def write(folder, part, files):
        passed.append(isinstance(files.games, bytes))
        write_part(folder, part, files)

    monkeypatch.setattr(runner, "write_part", write)
    if not is_shared:
        monkeypatch.setattr(runner, "open_inbox", lambda folder: nullcontext(folder.resolve() / "elsewhere"))
    evenhand(f"{line} --out a --scheduler", scheduler.scheduler_address)
    assert set(passed) == {not is_shared}
    assert_same_rows("whole", "a")
    assert sim.load("a").events().equals(sim.load("whole").events())
    assert not list(Path("a").glob(".inbox*"))


def test_what_workers_leave_after_a_kill_is_no_part_of_the_run(scheduler, small_parts, monkeypatch):
    evenhand(f"{SWEEP} --out whole")

    def kill():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        on_part(patch, 3, kill)
        # A process that is killed clears nothing away.
        patch.setattr(staging.shutil, "rmtree", lambda *_, **__: None)
        evenhand(f"{SWEEP} --out a --scheduler", scheduler.scheduler_address, status=130)
    assert list(Path("a").glob(".inbox*/*")) and len(list(Path("a/games").iterdir())) == 2
    evenhand("resume a --no-report")
    assert_same_rows("whole", "a")
    assert not list(Path("a").glob(".inbox*"))


@pytest.mark.extended
def test_a_card_study_is_the_same_on_workers(scheduler):
    arguments = {"agents": "sensible", "games": 12_000, "seed": 1}
    game = ROOT / "tests" / "cards" / "showdown.py"
    here, there = (
        sim.cards(game, **arguments),
        sim.cards(game, scheduler=scheduler.scheduler_address, **arguments),
    )
    assert there.cards().equals(here.cards()) and tasks_of(scheduler, "call_remotely")


@pytest.mark.extended
def test_a_league_is_the_same_on_workers(scheduler):
    game, arguments = ROOT / "tests" / "league" / "truce.py", {"games": 40_000, "seed": 1}
    here, there = (
        sim.cards(game, **arguments),
        sim.cards(game, scheduler=scheduler.scheduler_address, **arguments),
    )
    assert there.summary()["league"] == here.summary()["league"] and there.cards().equals(here.cards())
    assert tasks_of(scheduler, "call_remotely")


def tasks_of(scheduler, function):
    return [name for name in scheduler.scheduler.task_prefixes if function in name]


@extended
def test_several_trainings_give_the_same_players_on_workers(scheduler, monkeypatch):
    variants = [make_variant("pig", {"goal": goal}) for goal in (20, 30)]
    courses = [Course([variant], "pig.npz", 1) for variant in variants]
    taught = []
    pretend_cores(monkeypatch, 2)
    for where in ({"threads": 2}, {"scheduler": scheduler.scheduler_address}):
        with open_compute(**where) as compute:
            step = Step(1, Budget(800, counts_games=True), compute)
            taught.append(([file.sha256 for file in train(step, courses)], step.budget.games))
            at_once = trainings_at_once(compute, 2)
    assert taught[0] == taught[1] and at_once == 2


@pytest.mark.parametrize(
    ("name", "said"),
    [("numpy.__version__", "there, 99 here"), ("sim.runs.fingerprints._SOURCE_AS_LOADED", "own code")],
)
def test_workers_with_another_installation_are_refused_on_every_path(scheduler, monkeypatch, name, said):
    monkeypatch.setattr(name, "99")
    assert said in refusal(f"{SWEEP} --out a --scheduler", scheduler.scheduler_address)
    assert not parts("a")
    with pytest.raises(sim.InputError, match=said):
        call_on(scheduler, abs)


def call_on(scheduler, function):
    with open_compute(scheduler=scheduler.scheduler_address) as compute:
        return compute.map(function, [1])


OUTSIDE = """
from pathlib import Path
from sim.kit import Players, Script, ScriptAgent

# Workers are in another folder, where these files say something else.
BONUS, NERVE, LENGTH = (int(Path(f"{name}.txt").read_text()) for name in ("bonus", "nerve", "length"))

def play(game):
    game.players[0].score += BONUS + game.players[0].choose("bid", [1, 2])

def bold(game, player, decision):
    return NERVE

BOLD = ScriptAgent(name="bold", choose=bold)
GAME = Script(name="outside", players=Players(2, 2), play=play, max_length=LENGTH)
"""


@pytest.mark.parametrize(
    ("file", "said"),
    [("bonus", "the code of outside"), ("nerve", "the agent bold"), ("length", "tables of outside")],
)
def test_what_a_game_reads_for_itself_must_be_the_same_on_the_workers(scheduler, file, said):
    with Client(scheduler, set_as_default=False) as client:
        there = Path(client.submit(os.getcwd).result())
    for name in ("bonus", "nerve", "length"):
        (there / f"{name}.txt").write_text("1")
        Path(f"{name}.txt").write_text("2" if name == file else "1")
    Path("outside.py").write_text(OUTSIDE)
    line = "run outside.py --agents bold --games 20 --no-jit --out a --scheduler"
    assert said in refusal(line, scheduler.scheduler_address)
    variant = make_variant("outside.py", agents=["bold"])
    with pytest.raises(sim.InputError, match=said):
        call_on(scheduler, lambda _: variant.players)


def test_a_worker_whose_files_changed_under_it_is_refused(monkeypatch):
    monkeypatch.setattr(fingerprints, "_source_with", lambda _: "upgraded")
    with pytest.raises(sim.InputError, match="Restart it"):
        call_remotely(Parcel.of(int), fingerprints.of_installation())


@pytest.mark.extended
def test_a_worker_that_joins_later_is_checked_too(small_parts, monkeypatch):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as local:

        def swap_the_worker():
            remove_workers(local)
            local.new_spec["options"]["preload"] = ["import pyarrow\npyarrow.__version__ = '99'\n"]
            local.scale(1)

        on_part(monkeypatch, 2, swap_the_worker)
        assert "pyarrow (99 there" in refusal(f"{SWEEP} --out a --scheduler {local.scheduler_address}")
    assert sim.load("a").is_partial


@pytest.mark.extended
def test_every_shipped_game_and_agent_has_the_same_fingerprints_in_another_process():
    script = """
from sim.loading import registry
from sim.loading.variants import make_variant
from sim.runs.fingerprints import of_variant
for game in registry.game_names():
    for agent in ["ismcts", *registry.own_agent_names(registry.find_game(game))]:
        print(of_variant(make_variant(game, agents=[agent])))
"""
    first, second = (start_python(script).communicate() for _ in range(2))
    assert first == second and first[0] and not first[1]


@pytest.mark.parametrize("name", ["pig", "not_installed"])
def test_a_game_object_is_refused_before_anything_is_written(name):
    with pytest.raises(sim.InputError, match="not a Game or an Agent object"):
        sim.run(replace(find_game("pig"), name=name), agents="random", workers=1)
    assert not list(Path().iterdir())


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert f"Cannot use the Dask scheduler at {address}" in refusal(f"{SWEEP} --scheduler {address}")
    assert not list(Path().iterdir())


def test_a_scheduler_that_goes_away_leaves_a_run_to_resume(scheduler, small_parts, monkeypatch):
    evenhand(f"{SWEEP} --out whole")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    on_part(monkeypatch, 2, scheduler.close)
    assert "evenhand resume a" in refusal(f"{SWEEP} --out a --scheduler", scheduler.scheduler_address)
    evenhand("resume a --no-report")
    assert_same_rows("whole", "a")


def remove_workers(local):
    """Scaling takes effect later, and by then a short run could be over."""
    # Dask itself fails on a result that is lost just as it arrives, so those under way come in first.
    while any(worker.processing for worker in local.scheduler.workers.values()):
        time.sleep(0.01)
    time.sleep(0.5)
    local.scale(0)
    while local.scheduler.workers or local.workers:
        time.sleep(0.01)


@pytest.mark.extended
@pytest.mark.parametrize("one_joins", [False, True])
def test_a_run_that_loses_every_worker_says_so_and_waits_a_stated_time(small_parts, monkeypatch, one_joins):
    evenhand(f"{SWEEP} --out whole")
    seconds = 60 if one_joins else 1
    monkeypatch.setattr(cluster, "WORKER_WAIT_SECONDS", seconds)
    # Workers in this process have the game compiled already.
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address="127.0.0.1:0", **options) as local:
        check = cluster._WorkerWatch.check

        def check_and_add_a_worker(watch):
            check(watch)
            if one_joins and watch._deadline:
                local.scale(1)

        monkeypatch.setattr(cluster._WorkerWatch, "check", check_and_add_a_worker)
        on_part(monkeypatch, 2, lambda: remove_workers(local))
        line = f"{SWEEP} --out a --scheduler {local.scheduler_address}"
        errors = evenhand(line, status=0 if one_joins else 2).stderr
    assert f"The cluster has no workers left. Waiting {seconds} s" in errors
    if not one_joins:
        assert "lost all its workers" in errors and "evenhand resume a" in errors
        assert sim.load("a").is_partial and len(parts("a")) >= 2
        evenhand("resume a --no-report")
    assert_same_rows("whole", "a")


def test_the_manuals_recipe_keeps_dasks_web_servers_on_loopback():
    page = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    commands = [line for line in page.splitlines() if line.startswith("dask ")]
    assert commands and all("--dashboard-address 127.0.0.1:" in command for command in commands)


def test_the_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refusal(f"{SWEEP} --workers 2")
