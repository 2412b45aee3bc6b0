"""All the kernels of a process share one table of symbols, yet none may end up calling another's code."""

import numpy as np
import pytest

from sim.engine import compiler
from sim.engine.faults import CheckFailedError
from sim.engine.linker import Linker


def count_down(items):
    while items[0] > 0:
        items[0] -= 1
    return 0


def ours(items):
    return count_down(items)


# So only its callee tells Python of anything, and LLVM sees that no numbers ever go with that.
ours.__module__ = "sim.made_up"


def eighth(items):
    return items[7]


def compiled(function, is_checked, salt):
    kernel = Linker({}, salt, compiler.function_compiler(is_checked, True, False), {}).link(function)
    return compiler.compile_entry(kernel, [compiler.array(np.int64)])


def test_a_kernel_does_not_call_a_function_that_was_specialised_for_an_earlier_one(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    assert compiled(ours, False, str(tmp_path))(np.array([3])) == 0
    with pytest.raises(CheckFailedError, match="7"):
        compiled(eighth, True, str(tmp_path))(np.array([3]))
