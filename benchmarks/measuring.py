"""Runs a piece of work in a fresh process, on one core unless it needs more."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Work:
    call: str
    all_cores: bool = False
    # A game's package, to be measured as it was first committed, on today's engine.
    first_version_of: str = ""

    def measure(self) -> Any:
        def pin() -> None:
            if not self.all_cores and hasattr(os, "sched_setaffinity"):
                os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

        with _tree(self.first_version_of) as tree:
            command = [sys.executable, "-m", "benchmarks.work", self.call]
            done = subprocess.run(command, cwd=tree, preexec_fn=pin, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{self.call} failed:\n{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])


def work(
    name: str, *positional: Any, all_cores: bool = False, first_version_of: str = "", **named: Any
) -> Work:
    """A call of a function in work.py or peers.py."""
    return Work(json.dumps([name, positional, named]), all_cores, first_version_of)


@contextmanager
def _tree(package: str) -> Iterator[Path]:
    if not package:
        yield ROOT
        return
    paths = [f"sim/games/{package}", f"agents/{package}.py"]
    first = _git("log", "--diff-filter=A", "--format=%H", "--", paths[1]).split()[-1].decode()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("sim", "agents", "benchmarks"):
            shutil.copytree(ROOT / name, Path(folder) / name)
        shutil.rmtree(Path(folder) / paths[0])
        with tarfile.open(fileobj=io.BytesIO(_git("archive", first, *paths))) as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout
