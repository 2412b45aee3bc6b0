"""Loads a user's Python file, with the helper modules that it imports from its own folder."""

import importlib
import linecache
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim.errors import ExplainedError, InputError
from sim.inputs.decoding import decode
from sim.inputs.files import UserFile
from sim.inputs.table_notes import forget_readers
from sim.model.game import Game


@dataclass(frozen=True)
class Source:
    path: Path
    module: ModuleType
    # Contents by path from the file's folder: the file itself, its helpers, and a script's card list.
    files: dict[str, bytes]

    @property
    def paths(self) -> list[Path]:
        return [self.path.parent / name for name in self.files]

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
            forget_readers(_LOADED[path].paths if path in _LOADED else [path])
            _LOADED[path] = _execute(path, content)
        return _LOADED[path]


def passes_through_source(error: BaseException) -> bool:
    """Whether an exception arose in, or below, a user's file."""
    files = {source.path.parent / name for source in _LOADED.values() for name in source.files}
    return any(Path(frame.f_code.co_filename) in files for frame, _ in traceback.walk_tb(error.__traceback__))


def _execute(path: Path, content: bytes) -> Source:
    module = ModuleType(f"evenhand_user_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # Helpers are imported afresh, so that an edit always shows.
    set_aside = _take_helpers(path.parent, keep=module)
    finder = _HelperFinder(path.parent)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    sys.path.insert(0, str(path.parent))
    importlib.invalidate_caches()
    try:
        exec(_compiled(content, path), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(_describe_failure(error, path)) from None
    finally:
        sys.path.remove(str(path.parent))
        sys.meta_path.remove(finder)
        helpers = _take_helpers(path.parent, keep=module)
        sys.modules.update(set_aside)
    files = {path.name: content}
    for helper in helpers.values():
        helper_path = Path(str(helper.__file__))
        files[helper_path.relative_to(path.parent).as_posix()] = helper_path.read_bytes()
    games = (value for value in vars(module).values() if isinstance(value, Game))
    for file in (own for game in games for own in game.card_files.values()):
        if Path(file.origin).is_relative_to(path.parent):
            files[Path(file.origin).relative_to(path.parent).as_posix()] = file.content
    return Source(path, module, files)


def _compiled(content: bytes, path: Path) -> CodeType:
    """Python reads only UTF-8 unaided, and Windows editors also save UTF-16 and Windows-1252."""
    is_utf8 = b"\0" not in content and content.decode("utf-8", "ignore").encode() == content
    declares_encoding = re.match(rb"(.*\n)?#.*coding[:=]", content)
    text = content if is_utf8 or declares_encoding else decode(UserFile(path.name, content))
    code = compile(text, str(path), "exec")
    # A script is translated from its source, which must be the very text that was run.
    lines = (decode_source(text) if isinstance(text, bytes) else text).split("\n")
    linecache.cache[str(path)] = (len(content), None, [f"{line}\n" for line in lines], str(path))
    return code


class _SourceOnlyLoader(SourceFileLoader):
    """Python trusts its cached bytecode after an edit that keeps the file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), Path(self.path))


@dataclass(frozen=True)
class _HelperFinder:
    folder: Path

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path)
        if not (spec and spec.origin and _is_helper(fullname, spec.origin, self.folder)):
            return None
        spec.loader = _SourceOnlyLoader(fullname, spec.origin)
        return spec


def _is_helper(name: str, file: str, folder: Path) -> bool:
    """Whether a module is imported by way of `folder`."""
    if not file.startswith(str(folder)):
        return False
    is_ours = name.partition(".")[0] == "sim" and Path(__file__).parents[2] == folder
    stem = folder.joinpath(*name.split("."))
    return not is_ours and Path(file) in (stem.with_suffix(".py"), stem / "__init__.py")


def _take_helpers(folder: Path, keep: ModuleType) -> dict[str, ModuleType]:
    """Remove from `sys.modules`, and return, the modules that are imported by way of `folder`."""
    helpers, stems = {}, {entry.partition(".")[0] for entry in os.listdir(folder)}
    for name in [own for own in list(sys.modules) if own.partition(".")[0] in stems]:
        file = getattr(module := sys.modules.get(name), "__dict__", {}).get("__file__")
        if isinstance(file, str) and module is not keep and _is_helper(name, file, folder):
            helpers[name] = sys.modules.pop(name)
    return helpers


def _describe_failure(error: BaseException, path: Path) -> str:
    """An exception from a user's code, as its file, line and cause."""
    if isinstance(error, ExplainedError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename or path}, line {error.lineno}: {error.msg}."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == path.parent]
    place = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(path)
    if isinstance(error, InputError):
        return f"{place}: {error}"
    return f"{place}: {_wrong_arguments(error) or f'{type(error).__name__}: {error}'}"


def _wrong_arguments(error: BaseException) -> str:
    """Python's complaint about a call such as Whole(…), in the user's terms. Empty for any other error."""
    if not (isinstance(error, TypeError) and (found := re.match(r"(\w+)\.__init__\(\) (.*)", str(error)))):
        return ""
    made, complaint = found.groups()
    names = re.findall(r"'(\w+)'", complaint)
    if complaint.startswith("missing"):
        return f"{made}(…) is not complete. Add {', '.join(f'{name}=…' for name in names)} to it."
    return f"{made}(…) {complaint.rstrip('.')}" + ("" if complaint.endswith("?") else ".")
