"""Names for annotating a script's functions, which a designer may do without.

`Card`, `Player` and `Place` also serve `isinstance`, for a choice among several of them.
"""

from typing import TYPE_CHECKING, Any

Tabletop = Any
Cards = Any
Decision = Any

if TYPE_CHECKING:
    Player = Any
    Card = Any
    Place = Any
else:
    Player = type("Player", (), {})
    Card = type("Card", (), {})
    Place = type("Place", (), {})
