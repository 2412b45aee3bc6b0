"""Names for annotating a script's functions, which a designer may do without.

`Card`, `Player` and `Place` also serve `isinstance`, for a choice among several of them.
"""

from typing import TYPE_CHECKING, Any

Tabletop = Any
Cards = Any
Decision = Any

if TYPE_CHECKING:

    class _Anything(Any):
        """Its columns and components are known only to the script's own compiler."""

    class Player(_Anything): ...

    class Card(_Anything): ...

    class Place(_Anything): ...

else:
    Player, Card, Place = (type(name, (), {}) for name in ("Player", "Card", "Place"))
