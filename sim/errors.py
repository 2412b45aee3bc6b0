"""The errors that users are meant to read."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix.

    `key` names the rule or the argument at fault, so that an experiment file's line can be shown.
    """

    def __init__(self, *message: object, key: str | None = None) -> None:
        super().__init__(*message)
        self.key = key

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback, which would only lead through Evenhand's own code."""
        return [f"{type(self).__name__}: {self}", *getattr(self, "__notes__", ())]


class PlayError(InputError):
    """A game or an agent broke the engine's contract, or could not be compiled."""


@contextmanager
def blamed_on(key: str) -> Iterator[None]:
    """Name the key at fault in any InputError. The outermost wins: a bad option is a fault of `agents`."""
    try:
        yield
    except InputError as error:
        error.key = key
        raise


def unknown(kind: str, name: object, known: Iterable[str], where: str = "") -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    names = list(known)
    place = f" {where}" if where else ""
    if not names:
        return InputError(f"Unknown {kind} {name!r}{place}: there are none.")
    by_folded = {valid.casefold(): valid for valid in names}
    nearest = get_close_matches(str(name)[:100].casefold(), by_folded, n=1, cutoff=0.5)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    shown = [repr(own) if "," in own or own != own.strip() else own for own in names[:30]]
    listed = ", ".join(shown) + (", …" if len(names) > 30 else "")
    return InputError(f"Unknown {kind} {name!r}{place}.{hint} Choose from: {listed}.")


def missing_extra(extra: str, purpose: str) -> InputError:
    """The error for a feature whose optional dependencies are not installed."""
    return InputError(
        f"{purpose} needs Evenhand's {extra!r} extra. "
        f'In a clone of the repository, install it with: pip install ".[{extra}]"'
    )


class ExplainedError(PlayError):
    """A failure whose message already says where it lies."""


class StoppedError(PlayError):
    """Play was stopped from outside, which even an imagined game must obey."""


class ActionCountError(PlayError):
    """A game's legal_actions returned a count that cannot be right."""
