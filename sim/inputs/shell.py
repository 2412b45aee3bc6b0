"""Commands as the user's shell must be given them. Every printed or stored command is written here."""

import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell gives a meaning to more characters than cmd.exe does, such as the comma, so this list is short.
_NEEDS_NO_QUOTES_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def command_line(arguments: Iterable[str]) -> str:
    """The arguments joined and quoted for this system's shell."""
    if sys.platform == "win32":
        return " ".join(map(_quote_for_windows, arguments))
    return shlex.join(arguments)


def _quote_for_windows(argument: str) -> str:
    """Use double quotes, which both cmd.exe and PowerShell know.

    `subprocess.list2cmdline` would not do: it quotes only for spaces, so `length<=25` would open a file.
    """
    if _NEEDS_NO_QUOTES_ON_WINDOWS.fullmatch(argument):
        return argument
    # Backslashes escape only a quote that follows them, so only there are they doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument)
    return '"' + escaped.replace('"', '""') + '"'
