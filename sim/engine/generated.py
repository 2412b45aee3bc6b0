"""Makes the small functions whose source the engine writes for one game."""

from collections.abc import Callable, Iterable
from typing import Any


def generated_function(
    name: str, arguments: str, body: Iterable[str], **callees: Callable[..., Any]
) -> Callable[..., None]:
    """`body` holds its lines, and may be empty. `callees` are the functions that it calls, by name."""
    source = "\n    ".join([f"def {name}({arguments}):", *body, "return"])
    # By this module's name the linker knows the function for ours, and compiles it without checks.
    names: dict[str, Any] = {"__name__": __name__, **callees}
    exec(compile(source, f"<{name}>", "exec"), names)
    return names[name]
