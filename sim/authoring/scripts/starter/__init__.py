"""Writes the script and the card list that `evenhand new` starts a designer with."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path

from sim.errors import InputError
from sim.loading import registry
from sim.script.game import Script

# A game's folder comes first on the import path, where such a file would hide the real module.
_MODULES = {"sim", "evenhand_agents", "numpy", "numba", "scipy", "pandas", *sys.stdlib_module_names}
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def write_starter(name: str, folder: Path = Path(), based_on: str | None = None) -> Path:
    """Write `name.py` and any card list, and return the script's path. No existing file is touched."""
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
    original, script, cards = _shipped(based_on) if based_on else _starter()
    # The only list gets the game's own name, and any other file has that put before its name.
    renamed = {old: f"{name}.csv" if old == "cards.csv" else f"{name}_{old}" for old in cards}
    for old, new in renamed.items():
        script = re.sub(rf"(?<!\w){re.escape(old)}", new, script)
    script = script.replace(f"{original}.py", f"{name}.py")
    script = re.sub(rf'(\bname=|\bgames=\[)"{original}"', rf'\1"{name}"', script)
    contents = {f"{name}.py": script.encode()} | {renamed[old]: content for old, content in cards.items()}
    paths = {Path(folder) / own: content for own, content in contents.items()}
    for path in paths:
        if path.exists():
            raise InputError(f"{path} already exists, and is left as it is. Choose another name.")
    for path, content in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return next(iter(paths))


def _starter() -> tuple[str, str, dict[str, bytes]]:
    """A game's name, its script, and the files of its card list."""
    own = files(__name__)
    return (
        "starter",
        own.joinpath("script.txt").read_text(encoding="utf-8"),
        {"cards.csv": own.joinpath("cards.csv").read_bytes()},
    )


def _shipped(name: str) -> tuple[str, str, dict[str, bytes]]:
    game = registry.find_game(name) if not name.endswith(".py") else None
    package = files("sim") / "games" / (game.name if game else name)
    if not (isinstance(game, Script) and package.is_dir()):
        scripts = [other for other in registry.game_names() if isinstance(registry.find_game(other), Script)]
        raise InputError(f"{name} is not one of the shipped scripts. Start from: {', '.join(scripts)}.")
    script = (package / "__init__.py").read_text(encoding="utf-8")
    return game.name, script, {file.name: file.content for file in game.card_files.values()}
