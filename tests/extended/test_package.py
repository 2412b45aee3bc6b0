"""The package as a stranger gets it: in a clean environment, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.extended

ROOT = Path(__file__).parents[2]


def call(*command, folder):
    return subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)


def test_the_wheel_plays_all_three_games_and_names_missing_extras(tmp_path):
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    if uv := shutil.which("uv"):
        steps = [
            [uv, "venv", "--python", sys.executable, "env"],
            [uv, "build", "--wheel", "-o", "dist", ROOT],
        ]
        install = [uv, "pip", "install", "--compile-bytecode", "--python", "env"]
    else:
        pip = [scripts / "python", "-m", "pip"]
        steps = [[sys.executable, "-m", "venv", "env"], [*pip, "wheel", "--no-deps", "-w", "dist", ROOT]]
        install = [*pip, "install"]
    for step in steps:
        done = call(*step, folder=tmp_path)
        assert done.returncode == 0, done.stderr
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist() if ".dist-info/" not in name}
    assert tops == {"sim", "evenhand_agents"}
    done = call(*install, wheel, folder=tmp_path)
    assert done.returncode == 0, done.stderr

    (tmp_path / "agents.py").write_text(
        "raise SystemExit('The script’s own agents.py was imported.')", "utf-8"
    )
    script = "import sim; sim.run('pig', agents='hold', games=10, report=False)"
    done = call(scripts / "python", "-c", script, folder=tmp_path)
    assert done.returncode == 0, done.stderr

    evenhand = scripts / "evenhand"
    for game in ("crystallized", "crazy_mix", "quix"):
        done = call(evenhand, "run", game, "--games", "500", "--json", folder=tmp_path)
        assert done.returncode == 0, done.stderr
        report = (tmp_path / json.loads(done.stdout)["report"]).read_text(encoding="utf-8")
        assert "replays/game-" in report
    assert call(evenhand, "new", "mine", folder=tmp_path).returncode == 0
    for extra, arguments in {"cluster": ["run", "pig", "--workers", "2"], "tune": ["tune", "pig"]}.items():
        done = call(evenhand, *arguments, folder=tmp_path)
        assert (done.returncode, f'pip install ".[{extra}]"' in done.stderr) == (2, True), done.stderr
