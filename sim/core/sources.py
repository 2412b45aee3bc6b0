"""Loads a user's Python file, with the helper modules that it imports from its own folder."""

import importlib
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from sim.core.errors import InputError
from sim.core.files import UserFile


@dataclass(frozen=True)
class Source:
    path: Path
    module: ModuleType
    # Contents by path from the file's folder, the file itself first.
    files: dict[str, bytes]

    def is_current(self) -> bool:
        try:
            return all((self.path.parent / name).read_bytes() == text for name, text in self.files.items())
        except OSError:
            return False


_LOCK = threading.RLock()
_LOADED: dict[Path, Source] = {}
_PERMITTED: ContextVar[frozenset[Path] | None] = ContextVar("permitted", default=None)


@contextmanager
def only_sources(paths: Iterable[Path]) -> Iterator[None]:
    """Refuse to run any other file: names that come from a run folder are not to be trusted."""
    token = _PERMITTED.set(frozenset(path.resolve() for path in paths))
    try:
        yield
    finally:
        _PERMITTED.reset(token)


def load_source(path: Path) -> Source:
    """Run the file, unless it and its helpers are unchanged since they were last run."""
    content = UserFile.read(path).content
    path = path.resolve()
    if (permitted := _PERMITTED.get()) is not None and path not in permitted:
        raise InputError(f"The run names code that it has no record of, {path.name}, which is not run.")
    with _LOCK:
        if path not in _LOADED or not _LOADED[path].is_current():
            _LOADED[path] = _execute(path, content)
        return _LOADED[path]


def _execute(path: Path, content: bytes) -> Source:
    module = ModuleType(f"evenhand_user_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Helpers are imported afresh, and no bytecode is kept, so that an edit always shows.
    set_aside = _take_helpers(path.parent, keep=module)
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(path.parent))
    importlib.invalidate_caches()
    try:
        exec(compile(content, str(path), "exec"), vars(module))
    except Exception as error:
        raise InputError(describe_failure(error, path)) from None
    finally:
        sys.path.remove(str(path.parent))
        sys.dont_write_bytecode = wrote_bytecode
        helpers = _take_helpers(path.parent, keep=module)
        sys.modules.update(set_aside)
    files = {path.name: content}
    for helper in helpers.values():
        helper_path = Path(str(helper.__file__))
        files[helper_path.relative_to(path.parent).as_posix()] = helper_path.read_bytes()
    return Source(path, module, files)


def _take_helpers(folder: Path, keep: ModuleType) -> dict[str, ModuleType]:
    """Remove from `sys.modules`, and return, the modules that are imported by way of `folder`."""
    helpers = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        is_ours = name.partition(".")[0] in ("sim", "agents") and Path(__file__).parents[2] == folder
        if module is keep or is_ours or not isinstance(file, str) or not file.startswith(str(folder)):
            continue
        stem = folder.joinpath(*name.split("."))
        if Path(file) in (stem.with_suffix(".py"), stem / "__init__.py"):
            helpers[name] = sys.modules.pop(name)
    return helpers


def describe_failure(error: Exception, path: Path) -> str:
    """An exception from a user's code, as its file, line and cause."""
    if isinstance(error, SyntaxError):
        return f"{error.filename or path}, line {error.lineno}: {error.msg}."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == path.parent]
    place = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(path)
    return (
        f"{place}: {error}" if isinstance(error, InputError) else f"{place}: {type(error).__name__}: {error}"
    )
