"""Where each counter is kept, and reading and setting it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sim.script.components import NARROW_RANGE, Counter, Zone
from sim.script.inventory import Inventory, Item
from sim.script.runtime.basics import Event
from sim.script.translation.builder import Builder, require_result
from sim.script.translation.context import Context
from sim.script.translation.source import Refusal
from sim.script.translation.values import FLAG, NONE, REAL, WHOLE, Kind, Type, Value, join, text_among

# Every player has these, and they are kept like declared counters.
_OWN_FIELDS = {
    "score": "_state.score",
    "is_out": "_position.is_out",
    "turns": "_position.turns",
    "extra_turns": "_position.extra_turns",
}
_STORABLE = (Kind.WHOLE, Kind.FLAG, Kind.TEXT, Kind.PLAYER, Kind.ROW, Kind.NONE)


@dataclass(frozen=True)
class Assignable:
    """Something that can be read, and assigned to."""

    value: Value
    store: Callable[[Value], None]
    is_secret: bool = False


def all_counters(inventory: Inventory, fractional_scores: bool) -> list[Item]:
    """The players' own, then the declared ones. Events and faults name a counter by its place here."""
    starts = {"score": 0.0 if fractional_scores else 0, "is_out": False, "turns": 0, "extra_turns": 0}
    own = [Item(name, Counter(start, per_player=True), (inventory.seats,)) for name, start in starts.items()]
    return [*own, *inventory.of_kind(Counter)]


def _number_of(inventory: Inventory, item: Item) -> int:
    """Its place in `all_counters`. A counter that is shared or on cards may have the name of a player's."""
    keys = [(other.name, other.component.per_player) for other in all_counters(inventory, False)]
    return keys.index((item.name, item.component.per_player))


def storage_type(counter: Counter) -> type:
    if isinstance(counter.start, bool):
        return np.int8
    if isinstance(counter.start, float):
        return np.float64
    return np.int32 if counter.is_narrow else np.int64


def _room_of(counter: Counter, name: str) -> tuple[int, int] | None:
    """What a counter without a range can hold, where that is less than a variable can."""
    is_built_in = counter.per_player and name in _OWN_FIELDS and isinstance(counter.start, int)
    return NARROW_RANGE if counter.is_narrow or is_built_in else None


def stored_at(item: Item, offset: str, within: str = "_position") -> str:
    counter = item.component
    if counter.per_card:
        return f"{within}.on_cards[{item.first}, {offset}]"
    if counter.record:
        return f"_state.{item.name}[{offset}]" if counter.per_player else f"_state.{item.name}"
    if counter.per_player and item.name in _OWN_FIELDS:
        return f"{_OWN_FIELDS[item.name]}[{offset}]"
    return f"{within}.counter_{item.name}[{offset}]"


def type_of(context: Context, item: Item) -> Type:
    start = item.component.start
    if start is None or isinstance(start, str):
        learnt = (context.game or context).counter_types
        return learnt.get(item.name, NONE if start is None else text_among([start]))
    return FLAG if isinstance(start, bool) else WHOLE if isinstance(start, int) else REAL


def place_names(items: Value) -> tuple[str, ...]:
    """Empty unless it is a component whose next index is a name."""
    axis = items.subject[0].axes[items.subject[1]] if items.kind == Kind.GRID else None
    return axis if isinstance(axis, tuple) else ()


def component(t: Builder, item: Item, depth: int, offset: str, is_own: bool) -> Assignable | Value:
    """The component after so many indexes. `offset` counts through the places that these have reached."""
    is_seen = is_own if item.component.seen_by == "owner" else item.component.seen_by == "all"
    if depth < len(item.axes):
        return Value(Type(Kind.GRID, subject=(item, depth), is_own=is_seen), offset)
    if isinstance(item.component, Zone):
        code = str(item.first) if offset == "0" else f"({item.first} + {offset})"
        return Value(Type(Kind.ZONE, names=frozenset([item.name]), is_own=is_seen), code)
    t.found.reads_hidden |= not is_seen
    kind, code = type_of(t.context, item), stored_at(item, offset)
    # A record's small numbers are widened, so that every variable has one type.
    value = Value(kind, code) if kind == REAL else t.unpacked(kind, f"_int({code})")
    return Assignable(value, lambda new: _store(t, item, offset, new), item.component.is_hidden)


def _store(t: Builder, item: Item, offset: str, value: Value) -> None:
    t.change(f"sets {item.name}")
    t.will_set([item.name])
    require_result(value)
    if item.name == "is_out":
        t.context.learn(t.context, "puts_players_out", True)
    counter, kind = item.component, type_of(t.context, item)
    number = _number_of(t.declared.inventory, item)
    if value.kind == Kind.UNKNOWN:
        return
    if counter.start is None or isinstance(counter.start, str):
        joined = join(kind, replace(value.type, is_own=False))
        if joined is None or joined.kind not in _STORABLE:
            hint = " Put the card in a Zone of its own." if value.kind == Kind.CARD else ""
            raise Refusal(f"The counter {item.name} holds {kind}, and cannot also hold {value.type}.{hint}")
        if joined != kind:
            t.context.counter_types[item.name], t.context.has_changed = joined, True
        code = t.packed(value)
    elif value.kind not in (Kind.WHOLE, Kind.FLAG, Kind.REAL):
        raise Refusal(
            f"The counter {item.name} holds {kind}, not {value.type}. Declare it as Counter(None) to let it "
            "hold a player, text or None."
        )
    elif kind == FLAG:
        code = f"_int({t.a(Kind.FLAG, value, item.name).code})"
    elif kind == WHOLE and value.kind == Kind.REAL:
        cure = "fractional_scores=True" if item.name == "score" else "Counter(0.0)"
        raise Refusal(f"{item.name} holds whole numbers. Divide with //, use round(…), or declare {cure}.")
    else:
        code = t.number(value, item.name).code
        if bounds := counter.bounds or _room_of(counter, item.name):
            code = f"_basics.within({code}, {bounds[0]}, {bounds[1]}, {number})"
    stored, before = stored_at(item, offset), t.new(REAL if kind == REAL else WHOLE).code
    t.do_in_plain_python(f"{before} = {stored}", before)
    t.do(f"{stored} = {code}")
    t.do_in_plain_python(f"_note(_position, {Event.COUNT:d}, {number}, {offset}, {before}, {stored})")
