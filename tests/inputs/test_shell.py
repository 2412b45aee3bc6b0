"""Printed commands reach the program unchanged, from a POSIX shell and from Windows."""

import shlex
import sys
from unittest import mock

import mslex
from hypothesis import given
from hypothesis import strategies as st

from sim.inputs.shell import command_line
from tests.helpers import ROOT

ARGUMENTS = st.lists(st.text("ab é\\/\"'<>|&^(),;=:.-#", max_size=8), min_size=1, max_size=4)


def on(platform, arguments):
    with mock.patch.object(sys, "platform", platform):
        return command_line(arguments)


@given(ARGUMENTS)
def test_each_shell_splits_a_command_into_the_same_arguments(arguments):
    assert shlex.split(on("linux", arguments)) == arguments
    assert mslex.split(on("win32", arguments), like_cmd=True, ucrt=True) == arguments


def test_windows_gets_double_quotes_wherever_either_of_its_shells_needs_them():
    arguments = ["tune", "C:\\games\\pig.py", "--vary", "goal=20,100", "--limit", "length<=25", "my runs\\"]
    assert (
        on("win32", arguments)
        == r'tune C:\games\pig.py --vary "goal=20,100" --limit "length<=25" "my runs\\"'
    )


def test_no_other_module_quotes_a_command():
    users = [path.name for path in (ROOT / "sim").rglob("*.py") if "shlex" in path.read_text("utf-8")]
    assert users == ["shell.py"]
