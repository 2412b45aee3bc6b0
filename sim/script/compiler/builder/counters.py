"""Reading and setting a counter, and naming a component's zones."""

from dataclasses import replace

from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.hints import require_result
from sim.script.compiler.builder.items import as_word, from_word
from sim.script.compiler.builder.registry import Assignable
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import ZERO, Code, Constant, ZoneAt, call, operation
from sim.script.compiler.ir.counters import number_of, room_of, start_word, stored_at, type_of
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Assign
from sim.script.compiler.ir.types import FLAG, NUMBERS, REAL, WHOLE, Kind, Type, join
from sim.script.components import Board, Zone
from sim.script.inventory import Item
from sim.script.runtime import basics, places
from sim.script.runtime.basics import Event

_STORABLE = (Kind.WHOLE, Kind.FLAG, Kind.TEXT, Kind.PLAYER, Kind.ROW, Kind.PLACE, Kind.NONE)


def place_names(items: Value) -> tuple[str, ...]:
    """Empty unless it is a component whose next index is a name."""
    axis = items.subject[0].axes[items.subject[1]] if items.kind == Kind.GRID else None
    return axis if isinstance(axis, tuple) else ()


def dice_of(value: Value) -> Item | None:
    """Its declaration, if it is one set of dice."""
    item, depth = value.subject if value.kind == Kind.GRID else (None, 0)
    return item if item and item.is_dice and depth == len(item.axes) - 1 else None


def component(builder: Builder, item: Item, depth: int, offset: Code, is_own: bool) -> Assignable | Value:
    """The component after so many indexes. `offset` counts through the places that these have reached."""
    is_seen = is_own if item.component.seen_by == "owner" else item.component.seen_by == "all"
    if depth < len(item.axes):
        return Value(Type(Kind.GRID, subject=(item, depth), is_own=is_seen), offset)
    if isinstance(item.component, Board):
        return Value(Type(Kind.BOARD, subject=item, is_own=is_own), offset)
    if isinstance(item.component, Zone):
        number = Constant(item.first) if offset == ZERO else offset + item.first
        code: Code = ZoneAt(number, item.component.seen_by, offset if item.is_one_zone_per_player else None)
        return Value(Type(Kind.ZONE, names=frozenset([item.name]), is_own=is_seen), code)
    builder.analysis.reads_hidden |= not is_seen
    kind, code = type_of(builder.context, item), stored_at(item, offset)
    value = Value(kind, code) if kind == REAL else from_word(builder, kind, code)
    value = builder.present(value) if item.is_dice else value
    return Assignable(lambda: value, lambda new: _store(builder, item, offset, new), item.component.is_hidden)


def _store(builder: Builder, item: Item, offset: Code, value: Value) -> None:
    builder.change(f"sets {item.name}")
    builder.will_set([item.name])
    require_result(value)
    if item.name == "is_out":
        builder.context.learn(builder.context, "puts_players_out", True)
    if value.kind == Kind.UNKNOWN:
        return
    if value.kind == Kind.UNION:
        builder.do_by_case(value, lambda own: _store(builder, item, offset, own))
        return
    if item.is_dice:
        builder.do(basics.present, stored_at(item, offset))
    code, number = _fitted(builder, item, value), number_of(builder.declared.inventory, item)
    stored, before = (
        stored_at(item, offset),
        builder.new(REAL if type_of(builder.context, item) == REAL else WHOLE).code,
    )
    builder.add(Assign((before,), (stored,), is_plain_only=True))
    builder.set(stored, code)
    if item.first_mark is not None:
        _mark(builder, item, offset, stored)
    builder.tell(Event.COUNT, number, offset, before, stored)


def _mark(builder: Builder, item: Item, offset: Code, stored: Code) -> None:
    """Keep the sets of a counter on a board up to date."""
    owner, place = (operation(sign, offset, item.places_per_owner) for sign in ("//", "%"))
    owner, place = (owner, place) if item.component.per_player else (ZERO, offset)
    builder.do(places.mark, owner + item.first_mark, place, stored.differs(start_word(item.component.start)))
    if item.has_holder_marks and type_of(builder.context, item).kind == Kind.PLAYER:
        builder.do(places.mark_holder, item.first_mark + 1, builder.declared.inventory.seats, place, stored)


def _fitted(builder: Builder, item: Item, value: Value) -> Code:
    counter, kind = item.component, type_of(builder.context, item)
    if item.is_dice:
        face = builder.kept(builder.typed(kind.kind, value, "A die's face")).code
        faces = list(dict.fromkeys(map(int, map(start_word, counter.sides))))
        subject = builder.declared.inventory.subject_of(item)
        return builder.table(faces)[builder.analysis.place_among(faces, face, subject)]
    if counter.start is None or isinstance(counter.start, str):
        joined = join(kind, replace(value.type, is_own=False))
        if joined is None or joined.kind not in _STORABLE:
            hint = " Put the card in a Zone of its own." if value.kind == Kind.CARD else ""
            raise Refusal(f"The counter {item.name} holds {kind}, and cannot also hold {value.type}.{hint}")
        if joined != kind:
            builder.context.learn_type(builder.context.counter_types, item.name, joined)
        return as_word(value)
    if value.kind not in NUMBERS:
        raise Refusal(
            f"The counter {item.name} holds {kind}, not {value.type}. Declare it as Counter(None) to let it "
            "hold a player, text or None."
        )
    if kind == FLAG:
        return as_word(builder.typed(Kind.FLAG, value, item.name))
    if kind == WHOLE and value.kind == Kind.REAL:
        cure = "fractional_scores=True" if item.name == "score" else "Counter(0.0)"
        raise Refusal(f"{item.name} holds whole numbers. Divide with //, use round(…), or declare {cure}.")
    code = builder.number(value, item.name).code
    bounds = counter.bounds or room_of(item)
    return call(basics.within, code, *bounds, number_of(builder.declared.inventory, item)) if bounds else code
