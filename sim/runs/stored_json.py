"""The one way in which the JSON files of runs and studies are written and read back."""

import hashlib
import json
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from sim.errors import InputError
from sim.runs.upgrades import Json, upgrade
from sim.runs.writing import write_whole

# Every run and study is written in this format. Raise it only if an earlier release would misread them.
FORMAT_VERSION = 2

Record = TypeVar("Record")


def with_checksum(data: Json) -> Json:
    return data | {"checksum": _checksum_of(data)}


def write_stored(path: Path, data: Json, indent: int | None = 1) -> None:
    """With today's format and a checksum."""
    stamped = with_checksum({"format_version": FORMAT_VERSION, **data})
    write_whole(path, json.dumps(stamped, indent=indent).encode())


def read_stored(path: Path, form: TypeAdapter[Record], advice: str, has_checksum: bool = True) -> Record:
    """What the file holds, in today's form, whichever release wrote it. `advice` is for a damaged one."""
    try:
        data = json.loads(path.read_bytes())
        if (version := data.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
            raise InputError(
                f"{path.parent} is in format {version}, and this Evenhand reads up to {FORMAT_VERSION}. "
                "Upgrade it."
            )
        if has_checksum and data.pop("checksum", None) != _checksum_of(data):
            raise InputError(f"{path} is damaged or was edited, so it cannot be trusted. {advice}")
        upgrade(data, path)
        return form.validate_python(data)
    except InputError:
        raise
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{path} is damaged at {place}. {advice}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged. {advice}") from None


def _checksum_of(data: Json) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
