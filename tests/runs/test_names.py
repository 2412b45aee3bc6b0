"""Users' names stay text in pages, queries, charts, the terminal, CSV and file names."""

import base64
import csv
import html
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import sim
from tests.helpers import OWN_RUN, answer, edit, evenhand, rows, write_own_files

NAMES = [
    "<script>alert(1)</script>",
    "it's \"x\"'); --",
    "=1+1",
    "$x$",
    r"$\bad{$",
    "[red]a[/b]",
    "../../up",
    "a;@b",
]


def assert_inert(page):
    text = Path(page).read_text(encoding="utf-8")
    assert "<script>alert" not in text
    for chart in re.findall(r"data:image/svg\+xml;base64,([^\"]+)", text):
        assert not [
            node
            for node in ElementTree.fromstring(base64.b64decode(chart)).iter()
            if "script" in node.tag[-6:]
        ]
    return html.unescape(text)


def assert_no_formula(text):
    for delimiter in ",;\t":
        for row in csv.reader(text.splitlines(), delimiter=delimiter):
            assert not [cell for cell in row if cell.lstrip().startswith(("=", "@", "+"))]


def test_variant_names():
    variants = {name: {"goal": 10 + number} for number, name in enumerate(NAMES)}
    run = sim.run("pig", variants=variants, games=100, seed=1, out="deep/er/a")
    assert [(v["name"], v["games"]) for v in run.summary()["variants"][1:]] == [(name, 100) for name in NAMES]
    page, shown = assert_inert(run.report), evenhand("compare deep/er/a deep/er/a").stdout
    for name in NAMES:
        assert name in page and name in shown
        assert len(run.games(variant=name)) == 100
        assert run.replay(0, name).report.parent == Path("deep/er/a/replays")
    assert [path.name for path in Path("deep").iterdir()] == ["er"] and len(
        list(Path("deep/er").iterdir())
    ) == 1
    for flags in ("", "--games", "--decimal-comma"):
        assert_no_formula(evenhand(f"export deep/er/a {flags}").stdout)
    evenhand("run deep/er/a/experiment.toml --no-report --out again")
    assert set(rows("again").variant) == {"base", *NAMES}


def test_game_agent_and_skill_names():
    hostile, skill = "=1+1 ../<script>alert(1)</script>'\"$\\bad{$[red]\x1b[2J", "@<script>alert(1)$x$../'"
    write_own_files()
    edit("mine/race.py", '"race"', repr(hostile))
    edit("mine/bold.py", '"bold"', repr(hostile))
    edit("mine/skills.csv", "lucky", skill)
    line = OWN_RUN.replace("lucky,", f'"{skill}",').replace("--no-report", "--no-jit")
    shown = evenhand(line).stdout
    (folder,) = Path("results").iterdir()
    assert re.fullmatch(r"[\w-]+", folder.name)
    assert "[red]" in shown and "\x1b" not in shown
    assert skill in assert_inert(folder / "report.html")
    replays = list(folder.glob("replays/*.html"))
    assert replays and all(map(assert_inert, replays))
    exported = evenhand("export --games", folder).stdout
    assert_no_formula(exported)
    assert "\x1b" not in exported
    assert set(rows(folder).agent_1) == {f"{hostile}:nerve=0.7"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such folder names.")
@pytest.mark.parametrize(
    "name", ["<script>alert(1)", 'it\'s "x"', "game=7", "$x$ ç", "[red]", "a*", "a?", "{a,ab}", "a\\b"]
)
def test_folder_names(name):
    for decoy in ("ab", "r"):
        sim.run("pig", games=30, seed=2, out=decoy, report=False)
    write_own_files()
    summary = answer("run pig --sweep goal=10 --games 50 --seed 1 --no-report --out", name)
    assert [variant["games"] for variant in summary["variants"]] == [50, 50]
    assert summary["variants"][1]["versus_baseline"]["paired"]
    assert name in evenhand("compare ab", name).stdout
    evenhand(summary["command"].removeprefix("evenhand "), "--no-report")
    evenhand(f"{OWN_RUN} --no-jit --out", f"{name}/inner")
    evenhand("resume --games 70 --no-jit --no-report --trust-code", f"{name}/inner")
