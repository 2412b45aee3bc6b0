"""The commands together. Exit status: 0 done, 1 failed, 2 bad input, 130 interrupted."""

import functools
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from sim.api.failures import describe_failure
from sim.cli import interrupts
from sim.cli.flag_groups import with_groups_spread
from sim.cli.output import only_json

COMMANDS = (
    "run", "balance", "cards", "strategies", "report", "resume", "compare", "export", "replay",
    "tournament", "duel", "tune", "train", "list", "rules", "audit", "new", "check", "play",
)  # fmt: skip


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


class _Command(TyperCommand):
    """Explains an argument that is left over, which is most often the second word of a name."""

    allow_extra_args = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            ctx.fail(
                f"Got unexpected extra argument {extra[0]!r}. Put quotes round anything that holds a space, "
                'as in --set "cards.Gold Mine.cost=4".'
            )
        return []


def _without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            with only_json() if arguments.get("as_json") else nullcontext():
                command(**arguments)
            # A closed pipe or a full disk shows only now, when the output is short.
            sys.stdout.flush()
        except typer.Exit:
            raise
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Python would complain again on closing the pipe.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (Exception, KeyboardInterrupt) as error:
            if interrupts.was_interrupted():
                # A library may have turned the interrupt into an error of its own.
                interrupts.leave(getattr(error, "__notes__", []))
            if not (failure := describe_failure(error)):
                raise
            print(failure.message, file=sys.stderr)
            raise typer.Exit(failure.status) from None

    return guarded


for _name in COMMANDS:
    _command = with_groups_spread(import_module(f"sim.cli.{_name}").command)
    app.command(_name, cls=_Command)(_without_traceback(_command))
