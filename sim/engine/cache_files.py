"""The files of the cache of compiled code. Each has a checksum, so that damage means compiling again.

numba's own cache trusts its files, and loads damaged machine code as it finds it.
"""

import hashlib
import logging
import os
import pickle
import re
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

# Every edit of a game adds files, so the folder is cut back to this size.
MAX_FOLDER_BYTES = 500_000_000

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# EVENHAND_CACHE may name a folder that holds other files too, and those must never be deleted.
_OWN_NAME = re.compile(r"[0-9a-f]{24}(\.kernel)?")


def cache_folder() -> Path:
    return Path(os.environ.get("EVENHAND_CACHE") or platformdirs.user_cache_dir("evenhand"))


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
    # The file's date tells `_prune_once` that it is still in use.
    with suppress(OSError):
        os.utime(path)
    return pickle.loads(payload)


def save(path: Path, contents: Any) -> None:
    # Importing numba is slow, and a refusal of bad input must not wait for it.
    from numba.core import serialize

    _prune_once(path.parent)
    payload = serialize.dumps(contents)
    try:
        _write(path, _checksum(path, payload) + payload)
    except OSError as error:
        _warn_once(cache_folder() / "kernels", error.strerror)


@cache
def _prune_once(folder: Path) -> None:
    """Delete the files that have gone unused for longest, until the others fit the limit."""
    files = []
    # Another process may be pruning too, so a file can vanish at any moment.
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _OWN_NAME.fullmatch(entry.name):
                with suppress(OSError):
                    status = entry.stat()
                    files.append((status.st_mtime, status.st_size, entry.path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > MAX_FOLDER_BYTES:
            with suppress(OSError):
                os.unlink(path)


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
