"""Writes the game file that `evenhand new` starts a designer with."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path

from sim.errors import InputError
from sim.loading import registry

# A game's folder comes first on the import path, where such a file would hide the real module.
_MODULES = {"sim", "evenhand_agents", "numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names}
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def write_starter(name: str, folder: Path = Path()) -> Path:
    """Write `folder/name.py`, and return its path. An existing file is never touched."""
    name = name.strip().removesuffix(".py")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,59}", name):
        raise InputError(
            f"Cannot name a game {name[:80]!r}. Use up to 60 plain letters, digits and underscores, "
            "starting with a letter, as in my_game."
        )
    lowered = name.lower()
    is_taken = lowered in _MODULES or lowered in registry.game_names() or keyword.iskeyword(name)
    if is_taken or _WINDOWS_DEVICES.fullmatch(lowered):
        raise InputError(f"The name {name!r} belongs to a game, a module or a device. Try my_{name}.")
    template = files("sim.authoring").joinpath("starter_template.txt").read_text(encoding="utf-8")
    path = Path(folder) / f"{name}.py"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(template.replace("$name", name))
    except OSError as error:
        if path.exists():
            raise InputError(f"{path} already exists, and is left as it is. Choose another name.") from None
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path
