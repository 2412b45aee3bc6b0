"""Names for annotating a script's functions, which a designer may do without.

`Card` and `Player` also serve `isinstance`, for a choice among cards and players.
"""

from typing import TYPE_CHECKING, Any

Tabletop = Any
Cards = Any
Decision = Any

if TYPE_CHECKING:
    Player = Any
    Card = Any
else:
    Player = type("Player", (), {})
    Card = type("Card", (), {})
