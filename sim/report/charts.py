"""Draws plots as SVG. Uses no global pyplot state, so a notebook's own settings are left alone."""

import io
import itertools
import textwrap
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from sim.analysis.estimates import Estimate
from sim.model import picture
from sim.report.fonts import families_for
from sim.report.page import Bands, Bars, Cloud, Curves, Drawing, HeatMap, Intervals, Plot, Scatter

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers differ as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
MARKERS = "os^Dv<>P"
DASHES = ("--", ":", "-.")
ROUND_STEPS = [1, 2, 5, 10]
# Beyond so many rows or series, a chart names only those at its extremes, and draws the rest small or grey.
MOST_ROWS, MOST_SERIES, EXTREMES = 30, 8, 3
GREY = "#9aa3ab"
# Narrow enough that the text can still be read when a phone shrinks it.
WIDTH = 5.0
STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.hashsalt": "evenhand",
    # Text stays text, so the reader's browser finds a font for any script.
    "svg.fonttype": "none",
}


class _SelfShowingFigure(Figure):
    """Jupyter draws a plain figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def draw(plot: Plot) -> bytes:
    """As SVG, whose text the browser draws, so it is the same whatever fonts this machine has."""
    with _own_style(["sans-serif"]):
        image, no_metadata = io.BytesIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
        _figure(plot).savefig(image, format="svg", metadata=no_metadata)
    return image.getvalue()


def as_figure(plot: Plot) -> Figure:
    """For a notebook, where matplotlib draws the text itself."""
    with _own_style(families_for(repr(plot))):
        return _figure(plot)


def _figure(plot: Plot) -> Figure:
    figure = _SelfShowingFigure(figsize=(WIDTH, 3.1), layout="constrained")
    axes = figure.subplots()
    match plot:
        case Intervals():
            _intervals(figure, axes, plot)
        case Bars():
            _bars(axes, plot)
        case Curves():
            _curves(figure, axes, plot)
        case Scatter():
            _scatter(figure, axes, plot)
        case Bands():
            _bands(figure, axes, plot)
        case Cloud():
            _cloud(figure, axes, plot)
        case HeatMap():
            _heat_map(figure, axes, plot)
        case Drawing():
            _drawing(figure, axes, plot)
    return figure


def _drawing(figure: Figure, axes: Axes, plot: Drawing) -> None:
    left, top, width, height = plot.frame
    inches = WIDTH / max(width, height)
    points = 72 * inches
    figure.set_layout_engine("none")
    figure.set_size_inches(WIDTH, height * inches)
    axes.set_position((0, 0, 1, 1))
    axes.set(xlim=(left, left + WIDTH / inches), ylim=(top + height, top))
    axes.set_axis_off()
    for order, shape in enumerate(plot.shapes):
        if isinstance(shape, picture.Label):
            size, text = shape.size * points, shape.text
            axes.text(
                shape.x, shape.y, text, size=size, color=shape.fill, ha="center", va="center", zorder=order
            )
            continue
        paint: Any = {"fc": shape.fill, "ec": shape.stroke, "lw": shape.width * points, "zorder": order}
        if isinstance(shape, picture.Circle):
            axes.add_patch(patches.Circle((shape.x, shape.y), shape.radius, **paint))
        else:
            axes.add_patch(patches.Polygon(shape.points, joinstyle="round", **paint))


@contextmanager
def _own_style(fonts: list[str]) -> Iterator[None]:
    style = {**matplotlib.rcParamsDefault, **STYLE, "font.family": fonts}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        # The browser draws what matplotlib's font lacks, so that font only decides how much room a name gets.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _wrapped(text: str, width: int, lines: int = 3) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    if any(unicodedata.east_asian_width(character) in "WF" for character in printable):
        width = 2 * width // 3
    if len(printable) > width:
        printable = printable.replace(":", ": ").replace("=", "= ")
    folded = textwrap.wrap(printable, width, max_lines=lines, placeholder="…", break_on_hyphens=False)
    return "\n".join(folded).replace("= ", "=")


def _legend_name(name: str, width: int, lines: int = 3) -> str:
    """A leading underscore would hide the name from the legend."""
    return (" " if name.startswith("_") else "") + _wrapped(name, width, lines)


def _values_and_errors(estimates: Sequence[Estimate], scale: float) -> tuple[np.ndarray, np.ndarray]:
    value, low, high = np.array([[e.value, e.low, e.high] for e in estimates]).T * scale
    return value, np.maximum([value - low, high - value], 0)


def _legend(figure: Figure, axes: Axes, columns: int) -> None:
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside upper center", ncols=columns, fontsize=9)


def _reference_lines(draw_line: Callable[..., Any], marks: Sequence[tuple[float, str]], scale: float) -> None:
    for (value, name), dashes in zip(marks, DASHES, strict=False):
        draw_line(value * scale, color="#555555", linestyle=dashes, linewidth=1, label=name)


def _named_rows(
    rows: Sequence[tuple[str, Estimate]],
) -> tuple[Sequence[tuple[str, Estimate]], list[str], np.ndarray]:
    """With each one's label and height. Many rows are ranked, and those in the middle share a little room."""
    if len(rows) <= MOST_ROWS:
        labels = [_wrapped(label, 26) for label, _ in rows]
        return rows, labels, np.array([0.16 * label.count("\n") + 0.27 for label in labels])
    ranked, ends = sorted(rows, key=lambda row: -row[1].value), 2 * EXTREMES
    others = len(rows) - 2 * ends
    labels = [_wrapped(label, 26, 1) for label, _ in ranked]
    labels[ends:-ends] = [f"({others:,} others)" if place == others // 2 else "" for place in range(others)]
    return ranked, labels, np.array([0.22] * ends + [1.2 / others] * others + [0.22] * ends)


def _extremes(heights: dict[str, float]) -> list[str]:
    """The names to label: all of a few, and of many the highest and the lowest."""
    ranked = sorted(heights, key=lambda name: -heights[name])
    return list(heights) if len(ranked) <= MOST_SERIES else ranked[:EXTREMES] + ranked[-EXTREMES:]


def _intervals(figure: Figure, axes: Axes, plot: Intervals) -> None:
    rows, labels, heights = _named_rows(plot.rows)
    places = np.cumsum(heights) - heights / 2
    figure.set_figheight(heights.sum() + 0.85 + 0.3 * bool(plot.marks))
    values, errors = _values_and_errors([estimate for _, estimate in rows], plot.scale)
    highlighted, is_named = set(plot.highlighted), heights > 0.2
    is_highlighted = np.array([name in highlighted for name, _ in rows])
    for look, is_large in itertools.product((0, 1), (False, True)):
        if (own := (is_highlighted == look) & (is_named == is_large)).any():
            size: Any = (
                {"capsize": 4, "markersize": 5} if is_large else {"markersize": 1.5, "elinewidth": 0.3}
            )
            axes.errorbar(
                values[own], places[own], xerr=errors[:, own], fmt=MARKERS[look], color=COLOURS[look], **size
            )
    _reference_lines(axes.axvline, plot.marks, plot.scale)
    named = [place for place, label in enumerate(labels) if label]
    axes.set_yticks(places[named], [labels[place] for place in named], fontsize=9)
    axes.set_ylim(heights.sum() + 0.05, -0.05)
    axes.set_xlabel(_wrapped(plot.axis, 40))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=ROUND_STEPS))
    axes.margins(x=0.1)
    axes.grid(axis="x")
    _legend(figure, axes, 2)


def _bars(axes: Axes, plot: Bars) -> None:
    bins, is_whole = plot.histogram.bins, plot.histogram.is_whole
    # Far tails would squeeze the rest into a sliver; the table has them.
    tallest = max(bin.share.value for bin in bins)
    visible = [index for index, bin in enumerate(bins) if bin.share.value >= tallest / 1000]
    bins = bins[visible[0] : visible[-1] + 1]
    width = bins[0].stop - bins[0].start
    values, errors = _values_and_errors([bin.share for bin in bins], 100)
    centres = [bin.start + (width - is_whole) / 2 for bin in bins]
    axes.bar(centres, values, width * 0.88, color=COLOURS[5], yerr=errors, error_kw={"linewidth": 1})
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=ROUND_STEPS, integer=is_whole, min_n_ticks=1))
    if len(bins) < 3:
        left = centres[0] - 2 * width
        # The room beside a few bars must not bring negative ticks to a length or a count.
        axes.set_xlim(max(left, -0.6 * width) if bins[0].start >= 0 else left, centres[-1] + 2 * width)
    axes.set(xlabel=_wrapped(plot.axis, 55), ylabel=plot.share_axis)
    axes.grid(axis="y")


def _curves(figure: Figure, axes: Axes, plot: Curves) -> None:
    named = _extremes(
        {name: float(np.mean([own.value for _, own in curve])) for name, curve in plot.series.items()}
    )
    if others := [
        [(x, own.value * plot.scale) for x, own in curve]
        for name, curve in plot.series.items()
        if name not in named
    ]:
        lines = LineCollection(
            others, colors=GREY, linewidths=0.5, alpha=0.5, label=f"{len(others):,} others"
        )
        axes.add_collection(lines)
        axes.plot(*np.array([line[0] for line in others]).T, ".", color=GREY, markersize=1.5)
    for index, (name, curve) in enumerate((name, plot.series[name]) for name in named):
        values, errors = _values_and_errors([estimate for _, estimate in curve], plot.scale)
        look: Any = {
            "color": COLOURS[index % 8],
            "marker": MARKERS[index % 8],
            "markersize": 4,
            "linewidth": 1.2,
        }
        axes.errorbar(
            [x for x, _ in curve], values, yerr=errors, capsize=2, label=_legend_name(name, 24), **look
        )
    _reference_lines(axes.axhline, plot.marks, plot.scale)
    if plot.ticks:
        _label_columns(axes, plot.ticks)
    else:
        is_whole = all(float(x).is_integer() for curve in plot.series.values() for x, _ in curve)
        axes.xaxis.set_major_locator(MaxNLocator(8, steps=ROUND_STEPS, integer=is_whole, min_n_ticks=1))
    axes.set(xlabel=_wrapped(plot.x_axis, 55), ylabel=_wrapped(plot.y_axis, 32))
    axes.grid(axis="y")
    figure.set_figheight(3.5)
    _legend(figure, axes, 3 if max(map(len, named)) <= 12 else 2)


def _scatter(figure: Figure, axes: Axes, plot: Scatter) -> None:
    named = (
        _extremes({name: y.value for name, _, y in plot.points})
        if len(plot.points) > 2 * MOST_SERIES
        else None
    )
    if others := [
        (x.value, y.value * plot.scale) for name, x, y in plot.points if named and name not in named
    ]:
        axes.plot(*np.array(others).T, ".", color=GREY, label=f"{len(others):,} others")
    points = [point for point in plot.points if not named or point[0] in named]
    for index, (name, x, y) in enumerate(points):
        (across, x_error), (up, y_error) = _values_and_errors([x], 1), _values_and_errors([y], plot.scale)
        look: Any = {"color": COLOURS[index % 8], "fmt": MARKERS[(index + index // 8) % 8], "capsize": 2}
        axes.errorbar(across, up, y_error, x_error, label=_legend_name(name, 28, 2), **look)
    axes.set(xscale="log", xlabel=plot.x_axis, ylabel=plot.y_axis)
    low, high = axes.get_xlim()
    axes.set_xlim(10 ** np.floor(np.log10(low)), 10 ** np.ceil(np.log10(high)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid()
    figure.set_figheight(3.1 + 0.15 * len(points))
    _legend(figure, axes, 2)


def _bands(figure: Figure, axes: Axes, plot: Bands) -> None:
    for index, (name, curve) in enumerate(plot.series.items()):
        xs, (values, errors) = (
            [x for x, _ in curve],
            _values_and_errors([own for _, own in curve], plot.scale),
        )
        axes.fill_between(
            xs, values - errors[0], values + errors[1], color=COLOURS[index], alpha=0.18, linewidth=0
        )
        axes.plot(xs, values, ("-", "--")[index % 2], color=COLOURS[index], label=name)
    _reference_lines(axes.axhline, plot.marks, plot.scale)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=ROUND_STEPS, integer=True))
    axes.set(xlabel=_wrapped(plot.x_axis, 55), ylabel=_wrapped(plot.y_axis, 32))
    axes.grid(axis="y")
    _legend(figure, axes, 3)


def _cloud(figure: Figure, axes: Axes, plot: Cloud) -> None:
    figure.set_figheight(4.2)
    xs, (ys, errors) = (
        _spread_out([dot.x for dot in plot.dots]),
        _values_and_errors([d.y for d in plot.dots], plot.scale),
    )
    is_crowded = len(plot.dots) > MOST_ROWS
    colours = (COLOURS[1], COLOURS[6], COLOURS[3], COLOURS[2], GREY, COLOURS[0])
    for order, (group, colour, marker) in enumerate(zip(plot.groups, colours, "^XvDoo", strict=False)):
        if (own := np.array([dot.group == group for dot in plot.dots])).any():
            look: Any = {
                "color": colour,
                "zorder": 9 - order,
                "markersize": 3 if is_crowded else 6,
                "elinewidth": 0.8,
            }
            has_bar = np.array([dot.is_labelled or not is_crowded for dot in plot.dots])
            axes.errorbar(xs[own], ys[own], (errors * has_bar)[:, own], fmt=marker, label=group, **look)
    for number, ends in enumerate(np.array(plot.lines)):
        name = "" if number else plot.line_name
        axes.plot(ends[:, 0], ends[:, 1] * plot.scale, color="#333333", linewidth=1.4, label=name)
    axes.axhline(0, color=GREY if plot.lines else "#555555", linewidth=0.8)
    axes.xaxis.set_major_locator(
        MaxNLocator(9, steps=ROUND_STEPS, integer=all(dot.x % 1 == 0 for dot in plot.dots))
    )
    axes.set(xlabel=_wrapped(plot.x_axis, 55), ylabel=_wrapped(plot.y_axis, 40))
    axes.margins(0.08)
    axes.grid()
    _label_dots(
        axes, [(dot.name, x, y) for dot, x, y in zip(plot.dots, xs, ys, strict=True) if dot.is_labelled]
    )
    _legend(figure, axes, 3)


def _spread_out(xs: Sequence[float]) -> np.ndarray:
    """Dots that share an x are set side by side, within a part of the gap to the next."""
    spread = np.array(xs, float)
    values = np.unique(spread)
    gap = float(np.diff(values).min()) if len(values) > 1 else 1.0
    for own in [np.flatnonzero(spread == value) for value in values]:
        # The golden ratio mixes them, since they come in the order of their heights.
        ranks = np.argsort(np.argsort(np.arange(len(own)) * 0.618 % 1))
        spread[own] += (ranks - (len(own) - 1) / 2) * gap * min(0.14, 0.6 / len(own))
    return spread


def _label_dots(axes: Axes, dots: Sequence[tuple[str, float, float]]) -> None:
    """The labels stand in a column beside the chart, where none can cover a dot or another label."""
    low, high = axes.get_ylim()
    ranked, gap = sorted(dots, key=lambda dot: dot[2]), 0.055
    heights = np.array([(y - low) / (high - low) for _, _, y in ranked]) - gap * np.arange(len(ranked))
    heights = np.minimum(np.maximum.accumulate(heights), 1 - gap * len(ranked)) + gap * np.arange(len(ranked))
    line: Any = {"arrowstyle": "-", "color": GREY, "linewidth": 0.6, "relpos": (0, 0.5)}
    for (name, x, y), height in zip(ranked, heights, strict=True):
        place: Any = {"xytext": (1.03, height), "textcoords": "axes fraction", "va": "center"}
        axes.annotate(_wrapped(name, 20, 1), (x, y), fontsize=8, arrowprops=line, **place)


def _heat_map(figure: Figure, axes: Axes, plot: HeatMap) -> None:
    values = np.array([[cell.value * plot.scale if cell else np.nan for cell in row] for row in plot.cells])
    figure.set_figheight(min(7.0, 2.4 + 0.42 * len(plot.rows)))
    norm = None
    if plot.centre is not None:
        centre = plot.centre * plot.scale
        reach = max(np.nanmax(abs(values - centre)), plot.scale / 100)
        low, high = (0, 100) if plot.scale == 100 and centre > 0 else (-np.inf, np.inf)
        norm = TwoSlopeNorm(centre, max(centre - reach, low), min(centre + reach, high))
    mesh = axes.imshow(values, cmap="cividis" if norm is None else "RdBu", norm=norm, aspect="auto")
    figure.colorbar(mesh, location="top", label=plot.colour_axis, aspect=30)
    if len(plot.columns) <= 7 and len(plot.rows) <= 12:
        for row, column in np.argwhere(~np.isnan(values)):
            red, green, blue, _ = mesh.cmap(mesh.norm(values[row, column]))
            ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
            cell = plot.cells[row][column]
            digits = 1 if plot.scale == 100 else 1 + sum(np.nanmax(abs(values)) < size for size in (10, 1))
            text = (
                f"{cell.value * plot.scale:.{digits}f}\n±{cell.half_width * plot.scale:.{digits}f}"
                if cell
                else ""
            )
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
    step = -(-len(plot.rows) // 15)
    axes.set_yticks(
        range(0, len(plot.rows), step), [_wrapped(row, 16) for row in plot.rows[::step]], fontsize=9
    )
    _label_columns(axes, plot.columns)
    axes.set(xlabel=_wrapped(plot.column_axis, 45), ylabel=_wrapped(plot.row_axis, 30))


def _label_columns(axes: Axes, labels: Sequence[str]) -> None:
    step = -(-len(labels) // 10)
    shown = labels[::step]
    is_crowded = len(shown) * max(map(len, shown)) > 36
    slant: Any = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    texts = [_wrapped(label, 18, 2 if len(shown) <= 6 else 1) for label in shown]
    axes.set_xticks(range(0, len(labels), step), texts, fontsize=9, **slant)
