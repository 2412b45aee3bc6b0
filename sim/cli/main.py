"""The `evenhand` command."""

import gc
import io
import sys

from sim.cli import interrupts


def main() -> None:
    # Importing numba and SciPy makes a great many objects, which the collector would keep scanning.
    gc.set_threshold(200_000)
    # Piped output on Windows is in a code page that lacks some of the signs that we print.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with interrupts.ending_on_interrupt():
            # Imported here, so that a Ctrl-C during the import is handled too.
            from sim.cli.app import app

            app(prog_name="evenhand")
    finally:
        # Nor need it scan them once more on the way out.
        gc.freeze()
