"""What to tell a user about an exception, and the exit status that goes with it."""

import errno
from typing import NamedTuple

from sim.errors import InputError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

_HINTS = {
    errno.ENOSPC: "Free some space.",
    errno.EACCES: "Write somewhere else, with --out.",
    errno.EROFS: "Write somewhere else, with --out.",
}


class Failure(NamedTuple):
    message: str
    status: int


def describe_failure(error: BaseException) -> Failure | None:
    """None for a fault of ours, which should keep its traceback."""
    # These modules are slow to import, and most commands never fail.
    from sim.report.terminal import harmless

    if failure := _cause(error):
        lines = [failure.message.strip(), *getattr(error, "__notes__", ())]
        return Failure(harmless("\n".join(lines)), failure.status)
    return None


def _cause(error: BaseException) -> Failure | None:
    if isinstance(error, InputError):
        return Failure(f"Error: {error}", BAD_INPUT)
    if isinstance(error, KeyboardInterrupt):
        return Failure("Interrupted.", INTERRUPTED)
    if isinstance(error, OSError):
        cause = f"{error.strerror}: {error.filename}" if error.filename else str(error)
        return Failure(f"Error: {cause}. {_HINTS.get(error.errno or 0, '')}", FAILED)

    from sim.authoring.explain import describe_error
    from sim.loading.sources import passes_through_source

    # A fault in a user's `prepare`, audit or the like is shown with its line.
    return Failure(f"Error: {describe_error(error)}", BAD_INPUT) if passes_through_source(error) else None
