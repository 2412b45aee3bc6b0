"""What `print` and a debugger show of a script's values, in plain Python.

A variable holds the same number as in compiled code. Its class gives that number a name and attributes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from sim.model.game import Rules, State
from sim.script.compiler.builder.statics import CARD_LIST, GAME, GAME_RULES, SEATS, SPECIALS_OF_GAME
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.layout import WITHOUT_SLOTS, has_parts
from sim.script.compiler.ir.types import CARD, HANDLES, PLAYER, Kind, Type
from sim.script.components import Zone
from sim.script.decoding import Decoder, words_in_heap
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE, Position
from sim.script.runtime.heap import Heap
from sim.script.scenes import Scene
from sim.script.witness import position_text_of


class People:
    """Shows a script's values to people. The script's plain Python form calls it as `_people`."""

    def __init__(self, context: Context, scene_of: Callable[[State, Rules], Scene]) -> None:
        self._context, self._scene_of = context, scene_of

    def held(self, state: State, rules: Rules, heap: Heap, kind: int, number: Any) -> Any:
        """Wrap a variable's value so that it shows by name, and the kernel's functions can still use it.

        A tuple's parts are variables of their own, so for it `number` is a function that reads them.
        """
        own = self._context.analysis.shown_types[kind]
        if has_parts(own) or own.kind in (Kind.PICKED, *HANDLES):
            several: _Several = _Tuple() if has_parts(own) else _Handle(number)
            several.shown = lambda: self.shown(
                state, rules, heap, kind, *(number() if has_parts(own) else [number])
            )
            return several
        if own.kind in WITHOUT_SLOTS:
            return self.shown(state, rules, heap, kind)
        return number if own.kind == Kind.REAL else _Named(number, self._scene_of(state, rules), own)

    def shown(self, state: State, rules: Rules, heap: Heap, kind: int, *slots: Any) -> Any:
        decoder = Decoder(
            self._context, partial(words_in_heap, heap), partial(_one, self._scene_of(state, rules))
        )
        return decoder.from_slots(self._context.analysis.shown_types[kind], iter(slots))

    @staticmethod
    def is_real(position: Position) -> bool:
        """False in a game that an agent only imagines."""
        return bool(vars(position).get("is_real"))

    def print(self, position: Position, values: Sequence[tuple[bool, Any]], options: Any) -> None:
        """Each value comes with whether it is spread by a star."""
        if self.is_real(position):
            print(
                *(own for is_spread, value in values for own in (value if is_spread else [value])),
                **dict(options),
            )

    @staticmethod
    def joined(*parts: str) -> str:
        return "".join(parts)

    @staticmethod
    def formatted(value: Any, conversion: int, spec: str) -> str:
        """As an f-string does. `conversion` is the code of the letter after "!", or else -1."""
        if conversion == ord("r") or isinstance(value, _Named):
            return format(repr(value), spec)
        return format(value if conversion < 0 else str(value), spec)


def _one(scene: Scene, kind: Type, number: Any) -> Any:
    if kind.kind == Kind.STATIC:
        return _of_static(scene, kind)
    if kind.kind == Kind.GRID:
        item, depth = kind.subject
        return _places(scene, item, depth, int(number))
    is_component = kind.kind in (Kind.CARD, Kind.ROW, Kind.PLAYER, Kind.ZONE) and number != NONE
    return _Named(number, scene, kind) if is_component else scene.plain(kind, number)


def _of_static(scene: Scene, kind: Type) -> Any:
    if kind.subject == GAME:
        return _Game(scene)
    if kind.subject == SEATS:
        return [_Named(seat, scene, PLAYER) for seat in range(scene.rules.players)]
    if kind.subject == GAME_RULES:
        return SimpleNamespace(**scene.rules.values)
    return scene.deck.names if kind.subject == CARD_LIST else str(kind)


def _places(scene: Scene, item: Item, depth: int, offset: int) -> Any:
    """A component after so many indexes: one zone or value, or nested lists of them."""
    if depth == len(item.axes):
        if item.geometry:
            return item.name
        is_zone = isinstance(item.component, Zone)
        return _Named(item.first + offset, scene, Type(Kind.ZONE)) if is_zone else scene.count(item, offset)
    axis, size = item.axes[depth], item.sizes[depth]
    count = scene.rules.players if item.component.per_player and depth == 0 else size
    inner = [_places(scene, item, depth + 1, offset * size + place) for place in range(count)]
    return dict(zip(axis, inner, strict=True)) if isinstance(axis, tuple) else inner


def _components(scene: Scene) -> dict[str, Item]:
    return {
        item.name: item for item in (*scene.all_counters(), *scene.context.declared.inventory.items.values())
    }


class _Several:
    """What holds several values. It is read anew whenever it is looked at."""

    shown: Callable[[], Any]

    def __repr__(self) -> str:
        return repr(self.shown())

    __str__ = __repr__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "shown":
            raise AttributeError(name)
        return getattr(self.shown(), name)


class _Tuple(_Several):
    def __getitem__(self, index: Any) -> Any:
        return self.shown()[index]


class _Handle(_Several, int):
    """It has no items of its own, or numpy would not take it for an index."""


class _Named(int):
    """A card, a row, a player, a zone, a text or a number that may be None."""

    _scene: Scene
    _type: Type

    def __new__(cls, number: int, scene: Scene, kind: Type) -> "_Named":
        named = super().__new__(cls, number)
        named._scene, named._type = scene, kind
        return named

    def __repr__(self) -> str:
        plain = self._scene.plain(self._type, int(self))
        if self._type.kind == Kind.ZONE and plain:
            return f"{plain}: {self.cards}"
        return repr(plain) if self._type.kind == Kind.TEXT else str(plain)

    __str__ = __repr__
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return self._scene.plain(self._type, int(self)) == other
        return int(self) == other

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        scene, kind, number = self._scene, self._type.kind, int(self)
        item = _components(scene).get(name)
        if kind == Kind.ZONE and name in ("cards", "top"):
            cards = [_Named(card, scene, CARD) for card in scene.cards_in(number)]
            if name == "cards":
                return cards
            return cards[-1] if cards else None
        if kind == Kind.PLAYER and name == "seat":
            return number
        if kind == Kind.PLAYER and item and item.component.per_player:
            return _places(scene, item, 1, number)
        if kind in (Kind.CARD, Kind.ROW) and name in scene.deck.columns:
            return scene.deck.columns[name][scene.rules.script.row[number] if kind == Kind.CARD else number]
        if kind == Kind.CARD and name == "zone":
            return _Named(scene.position.zone[number], scene, Type(Kind.ZONE))
        if kind == Kind.CARD and item and getattr(item.component, "per_card", False):
            return scene.count(item, number)
        raise AttributeError(f"A debugger cannot show .{name} of {self._type}. Print it in the script.")


class _Game:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def __repr__(self) -> str:
        return position_text_of(self._scene)

    def __getattr__(self, name: str) -> Any:
        if name in SPECIALS_OF_GAME:
            return _of_static(self._scene, Type(Kind.STATIC, subject=SPECIALS_OF_GAME[name]))
        if name in (items := self._scene.context.declared.inventory.items):
            return _places(self._scene, items[name], 0, 0)
        if name == "length":
            return self._scene.state.length
        raise AttributeError(f"A debugger cannot show game.{name}. Print it in the script.")
