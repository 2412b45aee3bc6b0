"""Runs a piece of work in a fresh process, on one core unless it needs more."""

import atexit
import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
# The last commit before the script compiler was rebuilt.
BASELINE = "76461c8"


@dataclass(frozen=True)
class Work:
    call: str
    all_cores: bool = False
    # Whether it runs on the baseline, and not on this tree.
    is_baseline: bool = False

    def measure(self) -> Any:
        def pin() -> None:
            if not self.all_cores and hasattr(os, "sched_setaffinity"):
                os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

        tree = _baseline_tree() if self.is_baseline else ROOT
        environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-m", "benchmarks.work", self.call]
        done = subprocess.run(
            command, cwd=tree, env=environment, preexec_fn=pin, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{self.call} failed:\n{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])


def work(name: str, *positional: Any, all_cores: bool = False, **named: Any) -> Work:
    """A call of a function in rates.py, commands.py or peers.py."""
    return Work(json.dumps([name, positional, named]), all_cores)


@cache
def _baseline_tree() -> Path:
    """Laid out as if it were installed, with today's benchmarks beside it."""
    tree = Path(tempfile.mkdtemp(prefix="evenhand-baseline-"))
    atexit.register(shutil.rmtree, tree, ignore_errors=True)
    command = ["git", "archive", BASELINE, "sim", "agents", "pyproject.toml"]
    content = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        archive.extractall(tree, filter="data")
    (tree / "agents").rename(tree / "evenhand_agents")
    shutil.copytree(ROOT / "benchmarks", tree / "benchmarks")
    groups = tomllib.loads((tree / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    lines = [line for group, own in groups.items() for line in (f"[{group}]", *map(" = ".join, own.items()))]
    (about := tree / "evenhand-0.dist-info").mkdir()
    (about / "METADATA").write_text("Name: evenhand\nVersion: 0\n")
    (about / "entry_points.txt").write_text("\n".join(lines))
    compileall.compile_dir(tree, quiet=1)
    return tree
