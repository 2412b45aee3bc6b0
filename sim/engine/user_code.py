"""Points at lines of a game's or an agent's own code."""

import linecache
import sysconfig
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class SourceLine:
    file: str
    line: int

    @property
    def source(self) -> str:
        linecache.checkcache(self.file)
        return linecache.getline(self.file, self.line).strip()

    def saying(self, message: str) -> str:
        path = Path(self.file)
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return f"{shown}, line {self.line}:\n    {self.source}\n{message}"


@lru_cache(maxsize=1024)
def is_users(file: str) -> bool:
    """Whether a file belongs to a game or an agent, not to the engine, to numba, numpy or Python."""
    path = Path(file)
    is_library = not {"numba", "numpy", "llvmlite"}.isdisjoint(path.parts)
    is_python = path.is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in path.parts
    is_engine = _is_evenhands(path) or path.name.startswith("evenhand_kernel_")
    is_cell = file.startswith("<ipython-input")
    return is_cell or (path.suffix == ".py" and not (is_library or is_python or is_engine))


def _is_evenhands(path: Path) -> bool:
    """The shipped games lie in our package too, but a fault in one is shown like a fault in a user's."""
    return path.is_relative_to(_PACKAGE) and not path.is_relative_to(_PACKAGE / "games")


def is_shipped(function: Any) -> bool:
    """Whether a function comes with Evenhand, whose tests have checked it already."""
    return str(getattr(function, "__module__", "")).partition(".")[0] in ("sim", "evenhand_agents")


def note_line(error: BaseException, line: SourceLine) -> None:
    """Compiled code leaves no traceback, so its line travels on the exception."""
    vars(error)["evenhand_line"] = line


def raised_at(error: BaseException) -> SourceLine | None:
    """The user's last line on the way from the engine to an exception."""
    if noted := vars(error).get("evenhand_line"):
        return noted
    place, is_inside = None, False
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        is_inside = is_inside or _is_evenhands(Path(file))
        if is_inside and is_users(file):
            place = SourceLine(file, line)
    return place


def start_of(function: Callable[..., Any]) -> SourceLine:
    return SourceLine(function.__code__.co_filename, function.__code__.co_firstlineno)
