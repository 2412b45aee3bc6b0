"""Keeps compiled kernels on disk: a file each, with a checksum, so that damage means compiling again.

numba's own cache trusts its files, and loads damaged machine code as it finds it.
"""

import hashlib
import logging
import os
import pickle
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from sim.engine.linker import digest

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("EVENHAND_CACHE") or platformdirs.user_cache_dir("evenhand")) / "kernels"


class KernelCache(caching.NullCache):
    """Stands in for the cache of one numba dispatcher, which has one signature."""

    def __init__(self, fingerprint: str, allocates: bool = False) -> None:
        self._fingerprint, self._allocates = fingerprint, allocates

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        if not (stored := load(self._path(signature, target_context.codegen()))):
            return None
        # Loading all of numba's implementations takes a third of a second, and only compiling needs them.
        if self._allocates:
            target_context.refresh()
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *stored)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # numba refers to a constant array of over a megabyte by its address, which only this process has.
        if compiled.library.has_dynamic_globals:
            return
        save(self._path(signature, compiled.codegen), compiled._reduce())

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Machines may share a home folder, so the name covers the processor and its instructions."""
        return cache_folder() / f"{digest(self._fingerprint, str(signature), codegen.magic_tuple())}.kernel"


def load(path: Path) -> Any:
    """None for a file that is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if checksum != _checksum(path, payload):
        with suppress(OSError):
            path.unlink()
        return None
    return pickle.loads(payload)


def save(path: Path, contents: Any) -> None:
    payload = serialize.dumps(contents)
    try:
        _write(path, _checksum(path, payload) + payload)
    except OSError as error:
        _warn_once(cache_folder(), error.strerror)


def _checksum(path: Path, payload: bytes) -> bytes:
    """It covers the name too, so that one kernel's file cannot pass for another's."""
    return hashlib.sha256(path.name.encode() + payload).digest()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(suffix=".tmp", dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


@cache
def _warn_once(folder: Path, cause: str) -> None:
    logging.getLogger("evenhand").warning(
        f"Warning: compiled games cannot be kept in {folder} ({cause}), so each run compiles them again. "
        "Make room there, or set the variable EVENHAND_CACHE to another folder."
    )
