"""A cached kernel is used only if it is whole, and made for this processor."""

import errno
import logging

import numpy as np
import pytest
from numba.core import codegen, event

from sim.engine import compiler
from sim.engine.linker import Linker


def total(items):
    return items[0] + items[1]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    return tmp_path / "kernels"


def is_compiled_again():
    """Load the kernel as a new process would, and check its result."""
    kernel = Linker({}, "cache test", compiler.function_compiler(True, True, False), {}).link(total)
    with pytest.MonkeyPatch.context() as patch, event.install_recorder("numba:compile") as compilations:
        patch.setattr(compiler, "_ENTRIES", {})
        assert compiler.compile_entry(kernel, [compiler.array(np.int64)])(np.array([2, 3])) == 5
    return bool(compilations.buffer)


DAMAGE = {
    "empty": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: content[:2000] + bytes(500) + content[2500:],
    "one bit": lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_kernel_is_compiled_again_and_kept(cache, kind):
    assert [is_compiled_again(), is_compiled_again()] == [True, False]
    (path,) = cache.iterdir()
    path.write_bytes(DAMAGE[kind](path.read_bytes()))
    assert [is_compiled_again(), is_compiled_again()] == [True, False]


def test_two_processors_never_share_a_file(cache, monkeypatch):
    assert is_compiled_again()
    (first,) = cache.iterdir()
    monkeypatch.setattr(codegen.CPUCodegen, "magic_tuple", lambda self: ("x86_64", "another", "+sse2"))
    assert is_compiled_again()
    (second,) = set(cache.iterdir()) - {first}
    second.write_bytes(first.read_bytes())
    assert is_compiled_again()


def test_a_full_disk_is_named_and_the_game_is_played(cache, monkeypatch, caplog):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", refuse)
    with caplog.at_level(logging.WARNING):
        assert is_compiled_again()
    assert f"cannot be kept in {cache} (No space left on device)" in caplog.text
    assert list(cache.iterdir()) == []
