"""Turns the text of flags into the arguments of calls. It imports little, so that `--help` stays quick."""

from typing import Any

from sim.errors import InputError
from sim.inputs.syntax import parse_assignments, parse_value, split_assignment, split_list


def rules_from(assignments: list[str] | None) -> dict[str, Any]:
    return parse_assignments(assignments or ())


def texts_by_key(assignments: list[str] | None, flag: str) -> dict[str, str]:
    pairs = [split_assignment(text) for text in assignments or ()]
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"{flag} names a key twice. Give all its values in one.")
    return dict(pairs)


def sweep_from(assignments: list[str] | None) -> dict[str, list[Any]]:
    texts = texts_by_key(assignments, "--sweep")
    return {key: [parse_value(item) for item in split_list(text)] for key, text in texts.items()}
