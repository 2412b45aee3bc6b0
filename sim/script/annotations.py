"""Names for annotating a script's functions, which a designer may do without. They mean nothing more."""

from typing import Any

Tabletop = Any
Player = Any
Card = Any
Cards = Any
Decision = Any
