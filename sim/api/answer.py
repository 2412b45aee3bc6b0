"""What most calls return."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.report.page import Block


class Result:
    """An answer: `summary()` is what `--json` prints, and `show()` what the terminal does."""

    def __init__(
        self,
        data: dict[str, Any],
        blocks: Sequence[Block],
        folder: Path | None = None,
        report: Path | None = None,
    ) -> None:
        self._data, self._lead = data, blocks
        self.folder, self.report = folder, report

    def summary(self) -> dict[str, Any]:
        places = {"folder": self.folder, "report": self.report}
        return {**self._data, **{name: str(path) for name, path in places.items() if path}}

    def show(self) -> None:
        from sim.report.terminal import show

        places = {"Folder": self.folder, "Report": self.report}
        show([*self._lead, *(f"{name}: {path}" for name, path in places.items() if path)])
