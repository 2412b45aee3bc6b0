"""Shows report blocks and progress in a terminal. Users' text is never read as markup or control codes."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich import progress as bars
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from sim.report.page import Block, Callout, Checklist, Command, Grid, Heading, Spotlight
from sim.runs.progress import Progress

COLOURS = {"fair": "bold blue", "unfair": "bold red", "undecided": "bold yellow", "notable": "bold magenta"}
PIPED_WIDTH = 160


def harmless(text: str) -> str:
    return "".join(character if character.isprintable() or character == "\n" else "?" for character in text)


def show(blocks: Iterable[Block]) -> None:
    """Figures and links are left to the page."""
    console = Console(highlight=False, width=None if sys.stdout.isatty() else PIPED_WIDTH)
    for block in blocks:
        match block:
            case str():
                console.print(Text(harmless(block)), soft_wrap=True)
            case Command():
                console.print(Text("  " + harmless(block.text)), soft_wrap=True)
            case Callout():
                badge = (f"{harmless(block.badge)}: ", COLOURS.get(block.tone, "bold"))
                console.print(
                    Text.assemble(badge, harmless(f"{block.text} {block.detail}".strip())), soft_wrap=True
                )
            case Spotlight():
                show([block.finding])
            case Checklist():
                for line in block.lines:
                    mark = (f"{line.mark} ", COLOURS.get(line.tone, "bold"))
                    console.print(Text.assemble(mark, harmless(line.text)), soft_wrap=True)
            case Heading():
                console.print(Text(f"\n{harmless(block.text)}", "bold"), soft_wrap=True)
            case Grid():
                console.print(_table(block))


def _table(grid: Grid) -> Table:
    title = Text(harmless(grid.caption), "bold") if grid.caption else None
    table = Table(box=box.SIMPLE_HEAD, title=title, title_justify="left", pad_edge=False)
    for name in grid.header:
        table.add_column(Text(harmless(name)), overflow="fold")
    for row in grid.rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    return table


class _Display(bars.Progress):
    compiling: str | None = None

    def get_renderables(self) -> Iterator[RenderableType]:
        yield from super().get_renderables()
        if line := self.compiling:
            yield Text(harmless(line))


class _Bar(Progress):
    def __init__(self, display: _Display) -> None:
        self._display = display
        self._task = display.add_task("", total=None, visible=False)
        self._doing = ""

    def begin(self, doing: str, games: int | None = None) -> None:
        doing = harmless(doing)
        self._display.remove_task(self._task)
        self._task = self._display.add_task(doing, total=games)
        if not self._display.console.is_terminal and doing != self._doing:
            print(f"{doing}…", file=sys.stderr)
        self._doing = doing

    def advance(self, games: int) -> None:
        self._display.advance(self._task, games)

    def show_compiling(self, line: str | None) -> None:
        self._display.compiling = line


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error: a bar in a terminal, and a line for each stage elsewhere."""
    console = Console(stderr=True)
    columns = [bars.TextColumn("{task.description}", markup=False), bars.BarColumn()]
    columns += [bars.TaskProgressColumn(), bars.TimeElapsedColumn(), bars.TimeRemainingColumn()]
    display = _Display(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    )
    with display:
        yield _Bar(display)
