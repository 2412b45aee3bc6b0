"""The `evenhand` command. Exit status: 0 done, 1 failed, 2 bad input, 130 interrupted."""

import errno
import functools
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from sim.cli.options import only_json
from sim.errors import InputError

COMMANDS = (
    "run", "balance", "report", "resume", "compare", "export", "replay", "tournament", "duel", "tune",
    "list", "rules", "audit", "new", "check",
)  # fmt: skip

_HINTS = {
    errno.ENOSPC: "Free some space.",
    errno.EACCES: "Write somewhere else, with --out.",
    errno.EROFS: "Write somewhere else, with --out.",
}

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"evenhand {version('evenhand')}")
        raise typer.Exit


@app.callback()
def _evenhand(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """A balance lab for board games. Start with: evenhand list"""


def _without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            with only_json() if arguments.get("as_json") else nullcontext():
                command(**arguments)
            # A closed pipe or a full disk shows only now, when the output is short.
            sys.stdout.flush()
        except InputError as error:
            _leave(f"Error: {error}", error, 2)
        except KeyboardInterrupt as error:
            _leave("Interrupted.", error, 130)
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Python would complain again on closing the pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            cause = f"{error.strerror}: {error.filename}" if error.filename else str(error)
            _leave(f"Error: {cause}. {_HINTS.get(error.errno or 0, '')}", error, 1)
        except Exception as error:
            from sim.authoring.explain import describe_error
            from sim.loading.sources import passes_through_source

            # A fault in a user's `prepare`, audit or the like gets its line; one of ours keeps its traceback.
            if not passes_through_source(error):
                raise
            _leave(f"Error: {describe_error(error)}", error, 2)

    return guarded


def _leave(message: str, error: BaseException, status: int) -> NoReturn:
    from sim.report.terminal import harmless

    print(harmless("\n".join([message.strip(), *getattr(error, "__notes__", ())])), file=sys.stderr)
    raise typer.Exit(status)


for _name in COMMANDS:
    app.command(_name)(_without_traceback(import_module(f"sim.cli.{_name}").command))


def main() -> None:
    # Importing numba and SciPy makes a great many objects, which the collector would keep scanning.
    gc.set_threshold(200_000)
    # Piped output on Windows is in a code page that lacks some of the signs that we print.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="evenhand")
    finally:
        # Nor need it scan them once more on the way out.
        gc.freeze()
