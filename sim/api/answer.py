"""What most calls return."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.report.page import Block, Page, figures_among

if TYPE_CHECKING:
    from sim.report.charts import Figure


class Result:
    """An answer: `summary()` is what `--json` prints, and `show()` what the terminal does."""

    def __init__(
        self,
        data: dict[str, Any],
        blocks: Sequence[Block],
        folder: Path | None = None,
        report: Path | None = None,
        page: Callable[[], Page] | None = None,
    ) -> None:
        self._data, self._lead, self._page = data, blocks, page
        self.folder, self.report = folder, report

    def summary(self) -> dict[str, Any]:
        places = {"folder": self.folder, "report": self.report}
        return {**self._data, **{name: str(path) for name, path in places.items() if path}}

    def show(self) -> None:
        from sim.report.terminal import show

        show(self._shown)

    def figures(self) -> dict[str, "Figure"]:
        """The charts of its report as matplotlib figures, by their titles."""
        from sim.report.charts import as_figure

        figures = self._page().figures if self._page else figures_among(self._lead)
        return {figure.title: as_figure(figure.plot) for figure in figures}

    def __repr__(self) -> str:
        place = f" in {self.folder}" if self.folder else ""
        return f"<Result{place}: show() prints it, and summary() has its data>"

    def _repr_html_(self) -> str:
        from sim.report.html import as_fragment

        return as_fragment(self._shown)

    @property
    def _shown(self) -> list[Block]:
        places = {"Folder": self.folder, "Report": self.report}
        return [*self._lead, *(f"{name}: {path}" for name, path in places.items() if path)]
