"""Games, players and rule changes in a designer's words, with no identifier in them."""

from collections.abc import Sequence
from typing import Any

from sim.inputs.shell import command_line
from sim.inputs.syntax import format_value
from sim.model.parameters import Choice, Flag, Parameter, PerSeat, Values
from sim.report import words


def spaced(name: str) -> str:
    return " ".join(name.replace("_", " ").split())


def game_title(name: str, title: str) -> str:
    """A game need not declare a title."""
    return title or words.capital(spaced(name))


def change_in_words(changes: Values, parameters: Sequence[Parameter]) -> str:
    """Such as "Play 3 games, and let each player start one"."""
    declared = {parameter.name: parameter for parameter in parameters}
    *others, last = (_one_change(name, value, declared.get(name)) for name, value in changes.items())
    return words.capital(", and ".join(filter(None, [", ".join(others), last])))


def change_as_flags(changes: Values) -> str:
    settings = (f"{key}={format_value(value)}" for key, value in changes.items())
    return command_line([word for setting in settings for word in ("--set", setting)])


def _one_change(name: str, value: Any, parameter: Parameter | None) -> str:
    shown = words.listed([*map(format_value, value)]) if isinstance(value, list) else format_value(value)
    if parameter and parameter.reads:
        return parameter.reads(value) if callable(parameter.reads) else parameter.reads.replace("{}", shown)
    subject = f"“{spaced(name.removeprefix('cards.').replace('.', ' '))}”"
    if isinstance(parameter, Flag):
        return f"play {'with' if value else 'without'} {subject}"
    if isinstance(parameter, Choice):
        return f"make {subject} “{spaced(shown)}”"
    order = ", in seat order" if isinstance(parameter, PerSeat) else ""
    return f"set {subject} to {shown}{order}"
