"""What the notebooks share: their size and players, a scratch folder, and one way to draw intervals."""

import atexit
import itertools
import json
import os
import shutil
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from scipy import stats

import sim

# CI sets this to a thousandth.
SCALE = float(os.environ.get("EVENHAND_NOTEBOOK_SCALE", "1"))
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "os^Dv<"

_PUBLISHED = Path(__file__).parents[1] / "results" / "published"
_SCRATCH = Path(tempfile.mkdtemp(prefix="evenhand-notebook-"))
_RUNS = itertools.count()
atexit.register(shutil.rmtree, _SCRATCH, ignore_errors=True)

pd.set_option("display.max_columns", 20, "display.max_colwidth", 140, "display.precision", 3)
plt.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.titlesize": 11,
        "grid.color": "#e8e8e8",
        "figure.constrained_layout.use": True,
        "figure.dpi": 90,
        "legend.frameon": False,
    }
)


def sized(games: int, seed: int = 1) -> dict:
    """Arguments for a run of this many games, in a scratch folder."""
    return {
        "games": max(40, int(games * SCALE)),
        "seed": seed,
        "out": _SCRATCH / str(next(_RUNS)),
        "report": False,
    }


def best_player(study: str) -> str:
    """The player that a published study's league put first: an agent's name, or a learned player's file."""
    findings = json.loads((_PUBLISHED / study / "findings.json").read_text(encoding="utf-8"))["findings"]
    (label,) = (finding["subject"] for finding in findings if finding["question"] == "players")
    name = label.partition(" (")[0]
    return str(_PUBLISHED / study / "players" / name) if name.endswith(".npz") else name


def retrained(player: str, game: str, rules: dict, games: int) -> str:
    """The file of that learned player, after so many more games under other rules."""
    path = _SCRATCH / f"retrained-{next(_RUNS)}.npz"
    sim.train(game, start_from=player, rules=rules, games=max(200, int(games * SCALE)), seed=1, out=path)
    return str(path)


def mean_of(values: pd.Series) -> dict[str, float]:
    """A mean over independent games, with its 95% interval."""
    half = stats.t.ppf(0.975, len(values) - 1) * values.sem()
    return {"value": values.mean(), "low": values.mean() - half, "high": values.mean() + half}


def interval(table: pd.DataFrame, column: str, scale: float = 100) -> pd.DataFrame:
    """One of Evenhand's estimates, from its three columns."""
    ends = table[[column, f"{column}_low", f"{column}_high"]] * scale
    return ends.set_axis(["value", "low", "high"], axis=1)


def dots(axes: Axes, table: pd.DataFrame, label: str = "", look: int = 0, offset: float = 0.0) -> None:
    """A dot and its interval for each row, top to bottom."""
    places = [row + offset for row in range(len(table))]
    style = {"fmt": MARKERS[look], "color": COLOURS[look], "capsize": 3, "markersize": 5}
    axes.errorbar(table["value"], places, xerr=_errors(table), label=label, **style)
    axes.set_yticks(range(len(table)), table.index)
    axes.set_ylim(len(table) - 0.5, -0.5)


def curve(axes: Axes, table: pd.DataFrame, label: str = "", look: int = 0) -> None:
    """Values and their intervals against the table's index."""
    style = {"marker": MARKERS[look], "color": COLOURS[look], "capsize": 3, "markersize": 4}
    axes.errorbar(table.index, table["value"], yerr=_errors(table), label=label, **style)
    axes.xaxis.get_major_locator().set_params(integer=True)


def written(table: pd.DataFrame, digits: int = 2) -> pd.Series:
    return table.apply(
        lambda row: "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(*row[["value", "low", "high"]], n=digits), axis=1
    )


def _errors(table: pd.DataFrame) -> list[pd.Series]:
    return [(table["value"] - table["low"]).clip(lower=0), (table["high"] - table["value"]).clip(lower=0)]
