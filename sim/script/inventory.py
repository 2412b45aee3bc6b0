"""A game's components, numbered: each zone of each seat has a number, and each counter a field."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sim.errors import InputError, unknown
from sim.model import views
from sim.script.components import MAX_PLACES, Board, Component, Counter, Dice, Zone
from sim.script.geometry import Geometry

BOX = 0
NO_ZONE = -1
# What a game, a player and a card have without any declaration.
GAME_MEMBERS = (
    *("players", "remaining", "cards", "rules", "length", "is_reversed", "box"),
    *("clockwise", "turns", "roll", "pick", "choose_together", "end", "tell"),
)
PLAYER_MEMBERS = (
    *("seat", "score", "is_out", "turns", "extra_turns", "others", "next", "previous"),
    *("choose", "choose_several", "peek", "tell", "chance", "build_deck"),
)
CARD_MEMBERS = ("zone", "owner", "copies", "move_to", "reveal", "destroy")
PLACE_MEMBERS = ("name", "number", "x", "y", "neighbours", "step")
# Scripts may have used these for their own components before the methods came.
_MAY_BE_DECLARED = ("tell", "chance", "build_deck", "destroy")

# The zones that a script gets if it builds decks, and if it creates cards. No script can spell their names.
POOL, SUPPLY = "card pool", views.SUPPLY.label
_UNDECLARED = {POOL: Zone(per_player=True, seen_by="owner"), SUPPLY: Zone(ordered=False)}


@dataclass(frozen=True, eq=False)
class Item:
    """One declaration. Its places are counted through the seats first, and then through its own axes."""

    name: str
    component: Any
    axes: tuple[int | tuple[str, ...], ...]
    # For a zone, the number of its first place. For a counter on cards or a board, its number among those.
    first: int = 0
    # The board that it lies on. Its last axis is then that board's places.
    board: Any = None
    # A board's own.
    geometry: Any = None
    # For an open counter on a board, the first of its sets in `position.marked`: one for each owner, and then
    # if it `has_holder_marks` one for each seat.
    first_mark: Any = None

    @property
    def is_dice(self) -> bool:
        return isinstance(self.component, Dice)

    @property
    def has_holder_marks(self) -> bool:
        return self.first_mark is not None and self.component.start is None and not self.component.per_player

    @cached_property
    def sizes(self) -> list[int]:
        return [axis if isinstance(axis, int) else len(axis) for axis in self.axes]

    @cached_property
    def places(self) -> int:
        return math.prod(self.sizes)

    @property
    def own_axes(self) -> tuple[int | tuple[str, ...], ...]:
        """The axes of its declared shape, without that of the seats."""
        return self.axes[1:] if self.component.per_player else self.axes

    @cached_property
    def places_per_owner(self) -> int:
        """How many places one seat has, or for a shared component how many there are."""
        return self.places // self.sizes[0] if self.component.per_player else self.places

    @property
    def is_one_zone_per_player(self) -> bool:
        return isinstance(self.component, Zone) and self.component.per_player and not self.own_axes

    def owner_of(self, place: int) -> int | None:
        return place // self.places_per_owner if self.component.per_player else None

    def places_of(self, owner: int | None) -> range:
        first = (owner or 0) * self.places_per_owner
        return range(first, first + self.places_per_owner)

    def labels(self) -> Iterator[str]:
        """Each place's name without its owner, such as "market[2]"."""
        keys = [
            [f"[{key}]" for key in (range(axis) if isinstance(axis, int) else axis)] for axis in self.own_axes
        ]
        names = [self.name + "".join(indexes) for indexes in itertools.product(*keys)]
        return iter(names * (self.places // len(names)))


@dataclass(frozen=True)
class ZonePlace:
    """One zone as it lies on the table."""

    item: Item
    label: str
    owner: int | None
    refill: int

    def __str__(self) -> str:
        return self.label if self.owner is None else f"seat {self.owner + 1}’s {self.label}"

    def is_seen_by(self, seat: int) -> bool:
        return self.item.component.is_seen(self.owner, seat)


class Inventory:
    """`undeclared` names those of POOL and SUPPLY that the script needs. The supply is the last zone."""

    def __init__(
        self,
        declaration: Any,
        seats: int,
        geometries: Mapping[str, Geometry],
        undeclared: Collection[str] = (),
    ) -> None:
        self.seats, self.mark_count, self._arguments = seats, 0, (declaration, seats, geometries)
        self.items = {"box": Item("box", Zone(ordered=False), ())}
        components = components_of(declaration) | {
            n: own for n, own in _UNDECLARED.items() if n in undeclared
        }
        for number, (name, geometry) in enumerate(geometries.items()):
            self.items[name] = replace(self._item(name, components[name]), first=number, geometry=geometry)
        for name, component in components.items():
            if name not in geometries:
                self.items[name] = self._item(name, component)
        self.zones = [
            ZonePlace(item, label, item.owner_of(place), self._refill(item, place))
            for item in self.of_kind(Zone)
            for place, label in enumerate(item.labels())
        ]
        if len(self.zones) > MAX_PLACES:
            raise InputError(f"That makes {len(self.zones):,} zones; the limit is {MAX_PLACES:,}.")

    def with_zones(self, undeclared: Collection[str]) -> "Inventory":
        return Inventory(*self._arguments, undeclared)

    @property
    def zones_in_play(self) -> list[ZonePlace]:
        return self.zones[:-1] if SUPPLY in self.items else self.zones

    @cached_property
    def boards(self) -> list[Item]:
        return self.of_kind(Board)

    def subject_of(self, item: Item) -> int:
        """Its place among `items`, by which a fault names it."""
        return list(self.items).index(item.name)

    def lying_on(self, board: Item) -> list[Item]:
        return [item for item in self.items.values() if item.board is board]

    @cached_property
    def place_words(self) -> int:
        """Of a set of places, on the largest board."""
        return max((item.geometry.words for item in self.boards), default=1)

    def of_kind(self, kind: type) -> list[Item]:
        return [item for item in self.items.values() if isinstance(item.component, kind)]

    @property
    def counters(self) -> list[Item]:
        return [item for item in self.of_kind(Counter) if not item.component.per_card]

    @cached_property
    def card_counters(self) -> list[Item]:
        return [item for item in self.of_kind(Counter) if item.component.per_card]

    @cached_property
    def zone_strides(self) -> list[int]:
        """For each zone, how far on the next seat's is; and 0 for a shared one."""
        return [0 if zone.owner is None else zone.item.places_per_owner for zone in self.zones]

    @cached_property
    def hides_cards(self) -> bool:
        return any(item.component.seen_by != "all" for item in self.of_kind(Zone))

    @property
    def hides_anything(self) -> bool:
        return self.hides_cards or any(item.component.is_hidden for item in self.counters)

    def _item(self, name: str, component: Component) -> Item:
        is_on_cards = isinstance(component, Counter) and component.per_card
        taken: tuple[str, ...] = CARD_MEMBERS if is_on_cards else GAME_MEMBERS
        axes, board = tuple(component.axes()), self._board_under(name, component)
        if board:
            component = replace(component, per_player=component.per_player or board.component.per_player)
            taken, axes = (*taken, *PLACE_MEMBERS), (board.geometry.names,)
            if component.seen_by in ("owner", "others") and not component.per_player:
                raise InputError(f'{name} is shared, so it cannot be seen_by="{component.seen_by}".')
        if component.per_player:
            taken, axes = (*taken, *PLAYER_MEMBERS), (self.seats, *axes)
        if name in taken and name not in _MAY_BE_DECLARED:
            raise InputError(f"Every game has {name!r} already, so it needs no declaration. Or rename yours.")
        if is_on_cards:
            first = sum(item.component.per_card for item in self.of_kind(Counter))
        else:
            first = sum(item.places for item in self.of_kind(Zone))
        is_marked = board and isinstance(component, Counter) and not component.is_hidden
        item = Item(name, component, axes, first, board, first_mark=self.mark_count if is_marked else None)
        if is_marked:
            self.mark_count += item.places // item.places_per_owner + self.seats * item.has_holder_marks
        if item.places > MAX_PLACES:
            raise InputError(f"{name} has {item.places:,} places; the limit is {MAX_PLACES:,}.")
        return item

    def _board_under(self, name: str, component: Component) -> Item | None:
        boards = {item.name: item for item in self.of_kind(Board)}
        if component.on is not None and component.on not in boards:
            raise unknown("board", component.on, boards, f"for {name}")
        return None if component.on is None else boards[component.on]

    def _refill(self, item: Item, place: int) -> int:
        if (name := item.component.refill_from) is None:
            return NO_ZONE
        others = {other.name: other for other in self.of_kind(Zone) if other is not item}
        if name not in others:
            raise unknown("zone", name, others, f"in the refill_from of {item.name}")
        source = others[name]
        if source.axes and source.axes != item.axes:
            raise InputError(
                f"{item.name} cannot be refilled from {name}: they differ in per_player or shape."
            )
        return source.first + (place if source.axes else 0)


def components_of(declaration: Any) -> dict[str, Component]:
    if declaration is None:
        return {}
    if not isinstance(declaration, type):
        raise InputError(f"components must be a class of Zone(…) and Counter(…), not {declaration!r:.80}.")
    members = {name: value for base in reversed(declaration.__mro__) for name, value in vars(base).items()}
    members = {name: value for name, value in members.items() if not name.startswith("__")}
    for name, value in members.items():
        if not isinstance(value, Component):
            raise InputError(
                f"{declaration.__name__}.{name} must be a Zone(…), a Counter(…), "
                f"Dice(…) or a Board(…), not {value!r:.80}. "
                "Functions and constants belong at the top of the file."
            )
    return members
