"""A report as plain data, which becomes either HTML or terminal text. All text in it is only ever text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

# Listings use this module too, and should not wait for SciPy and DuckDB to load.
if TYPE_CHECKING:
    from sim.analysis.estimates import Estimate
    from sim.analysis.histograms import Histogram
    from sim.model.picture import Shape


@dataclass(frozen=True)
class Grid:
    """A table. A long one can be `folded` away on the page."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Cell:
    text: str
    # What it is sorted by, where that is not its text.
    number: float | None = None
    link: str = ""
    # With a tone, it is shown as a badge.
    tone: str = ""


@dataclass(frozen=True)
class Catalogue:
    """A table of any length, which the reader sorts and filters. Some columns have `menus` for that."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    menus: Sequence[str] = ()
    # The title of a column of long texts. On a wide screen each stands under the rest of its row.
    remarks: str = ""


@dataclass(frozen=True)
class Intervals:
    """A dot and a bar for each row. `marks` are labelled reference lines."""

    rows: Sequence[tuple[str, Estimate]]
    axis: str
    scale: float = 100.0
    marks: Sequence[tuple[float, str]] = ()
    highlighted: Sequence[str] = ()


@dataclass(frozen=True)
class Bars:
    histogram: Histogram
    axis: str
    share_axis: str = "Share of games (%)"


@dataclass(frozen=True)
class Curves:
    """Each series is a list of (x, estimate). With `ticks`, x is a position among them."""

    series: dict[str, Sequence[tuple[float, Estimate]]]
    x_axis: str
    y_axis: str
    marks: Sequence[tuple[float, str]] = ()
    ticks: Sequence[str] = ()
    scale: float = 100.0


@dataclass(frozen=True)
class Scatter:
    """Named points with intervals both ways, on a logarithmic x axis."""

    points: Sequence[tuple[str, Estimate, Estimate]]
    x_axis: str
    y_axis: str
    # For the y axis.
    scale: float = 1.0


@dataclass(frozen=True)
class HeatMap:
    """`cells[row][column]`, shown times `scale`. Colours diverge from `centre` if there is one."""

    cells: Sequence[Sequence[Estimate | None]]
    rows: Sequence[str]
    columns: Sequence[str]
    row_axis: str
    column_axis: str
    colour_axis: str
    centre: float | None = None
    scale: float = 100.0


@dataclass(frozen=True)
class Bands:
    """Each series is a list of (x, estimate), drawn as a line within a band."""

    series: dict[str, Sequence[tuple[float, Estimate]]]
    x_axis: str
    y_axis: str
    marks: Sequence[tuple[float, str]] = ()
    scale: float = 1.0


@dataclass(frozen=True)
class Dot:
    name: str
    x: float
    y: Estimate
    # Dots of one group look alike.
    group: str
    is_labelled: bool = False


@dataclass(frozen=True)
class Cloud:
    """Any number of dots, of which only a few are labelled. `groups` gives the order of their looks."""

    dots: Sequence[Dot]
    groups: Sequence[str]
    x_axis: str
    y_axis: str
    scale: float = 1.0
    # The name of a straight line, and the two ends of each of its pieces.
    line_name: str = ""
    lines: Sequence[tuple[tuple[float, float], tuple[float, float]]] = ()


@dataclass(frozen=True)
class Drawing:
    """Shapes, within a frame that is given by its left, top, width and height."""

    shapes: Sequence[Shape]
    frame: tuple[float, float, float, float]


Plot = Intervals | Bars | Curves | Scatter | HeatMap | Bands | Cloud | Drawing


@dataclass(frozen=True)
class Figure:
    """The title states the finding; `numbers` holds all that the plot shows, unless a catalogue does."""

    title: str
    plot: Plot
    numbers: Grid
    note: str = ""


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Link:
    """To a file beside the page, or to a section's anchor."""

    text: str
    target: str


@dataclass(frozen=True)
class Callout:
    """A finding. `tone` picks the colour; the `badge` says it in words too."""

    badge: str
    tone: str
    text: str
    detail: str = ""
    anchor: str = ""
    # A headline is short enough to be set in bold.
    is_headline: bool = False

    @property
    def mark(self) -> str:
        """So that a verdict does not rest on colour alone."""
        return {"fair": "✓", "unfair": "✗", "undecided": "?", "notable": "!"}.get(self.tone, "·")


@dataclass(frozen=True)
class Spotlight:
    """Something that matters, with its one picture."""

    finding: Callout
    figure: Figure | None = None


@dataclass(frozen=True)
class Checklist:
    """A line for each finding."""

    lines: Sequence[Callout]


@dataclass(frozen=True)
class Heading:
    text: str


Block = str | Grid | Catalogue | Figure | Command | Link | Callout | Spotlight | Checklist | Heading


def left_out(hidden: int, advice: str = "--json lists all") -> list[str]:
    """The line that ends a list which was cut short, if it was."""
    return [f"… and {hidden:,} more; {advice}."] if hidden > 0 else []


def figures_among(blocks: Sequence[Block]) -> list[Figure]:
    found = (block.figure if isinstance(block, Spotlight) else block for block in blocks)
    return [block for block in found if isinstance(block, Figure)]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    anchor: str = ""
    # A folded section shows only its title until it is opened.
    is_folded: bool = False


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    # What the terminal shows too.
    lead: Sequence[Block]
    sections: Sequence[Section] = field(default_factory=list)
    footer: str = (
        "Figures describe simulated players, not people; `evenhand play GAME --web` lets people play, and "
        "compares the two. Ranges in brackets and bars on charts are 95% intervals: "
        "they cover the luck of the "
        "sample, not errors in the assumed rules or player models."
    )

    @property
    def has_catalogue(self) -> bool:
        return any(isinstance(block, Catalogue) for section in self.sections for block in section.blocks)

    @property
    def figures(self) -> list[Figure]:
        return figures_among([*self.lead, *(block for section in self.sections for block in section.blocks)])
