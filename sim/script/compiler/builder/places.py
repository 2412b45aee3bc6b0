"""A board's places, one by one and in sets: naming them, and what each has."""

from collections.abc import Callable
from dataclasses import replace

from sim.errors import unknown
from sim.model.texts import code_of
from sim.script.compiler.builder import card_columns, counters, items, prelude, sheets
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import Assignable, method
from sim.script.compiler.builder.statics import Visit, macro
from sim.script.compiler.builder.values import Value, is_there, whole
from sim.script.compiler.ir.code import (
    FACTS,
    NONE,
    POSITION,
    Code,
    Constant,
    Operand,
    call,
    either,
    operation,
)
from sim.script.compiler.ir.context import Reference
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import ROW, WHOLE, Kind, Type, place_on, text_among
from sim.script.components import Zone
from sim.script.inventory import PLACE_MEMBERS, Item
from sim.script.runtime import basics, paths, places, tiling

_NAMING = (Kind.PLACE, Kind.TEXT, Kind.CARD, Kind.ROW)


def as_place(builder: Builder, board: Item, value: Value) -> Value:
    """A text names a place, and so does a card by its own name."""
    value, names = builder.narrowed(value, *_NAMING), board.geometry.names
    if value.kind == Kind.PLACE and value.subject is board:
        return value
    if value.kind in (Kind.CARD, Kind.ROW):
        if not set(names) & set(card_columns.card_list(builder).names):
            raise Refusal(
                f"This must be a place of {board.name}, and not {value.type}. Say where it is, by card.place "
                "or by the counter that holds its place."
            )
        value = Value(Type(Kind.TEXT), FACTS.name[card_columns.row_code(builder, value)])
    if value.kind != Kind.TEXT:
        hint = f" Write game.{board.name}[x, y]." if value.kind == Kind.TUPLE else ""
        raise Refusal(f"This must be a place of {board.name}, and not {value.type}.{hint}")
    if value.is_constant:
        if value.constant not in names:
            raise Refusal(str(unknown("place", value.constant, names, f"on {board.name}")))
        return Value(place_on(board), Constant(names.index(value.constant)))
    builder.analysis.refer(value.type, Reference("place", board.name))
    number = builder.declared.inventory.subject_of(board)
    return Value(place_on(board), builder.analysis.place_among(list(map(code_of, names)), value.code, number))


def as_places(builder: Builder, board: Item, value: Value) -> Value:
    """One place or several, as a list."""
    value = builder.present(value)
    if value.kind in _NAMING:
        place = as_place(builder, board, value)
        return gathered(builder, board, lambda found: builder.do(places.add_place, found, place.code))
    if value.kind == Kind.TUPLE and {part.kind for part in value.parts} == {Kind.WHOLE}:
        as_place(builder, board, value)
    listed = builder.listed(value)
    if listed.type.item.kind == Kind.UNKNOWN or listed.type.item.required == place_on(board):
        return listed
    return builder.expand(prelude.transformed, listed, macro(lambda own: as_place(builder, board, own)))


def gathered(
    builder: Builder, board: Item, gather: Callable[[Code], None], as_the_others: bool = False
) -> Value:
    """A new list of the places that `gather` adds to it; or of all the board's other places."""
    draft = items.Draft(builder, place_on(board))
    builder.do(places.begin, draft.code)
    gather(draft.code)
    if as_the_others:
        builder.do(places.finish_as_the_others, draft.code, board.first)
    else:
        builder.do(places.finish, draft.code)
    return draft.finish()


def listed_by(builder: Builder, board: Item, function: Callable[..., None], *arguments: Operand) -> Value:
    return items.filled_by(builder, place_on(board), function, *arguments)


def require_grid(board: Item, what: str) -> None:
    if board.geometry.form == "map":
        raise Refusal(f"{board.name} is a map of places and links, so it has no {what}.")


def on_place(builder: Builder, item: Item, owner: Value | None, place: Code) -> Assignable | Value:
    """A component's zone or counter on one place. `owner` is a player, or a player's own board."""
    if owner is None:
        return counters.component(builder, item, 1, builder.kept(Value(WHOLE, place)).code, is_own=False)
    offset = builder.computed(WHOLE, owner.code * item.places_per_owner + place).code
    return counters.component(builder, item, 2, offset, owner.type.is_own)


def member_of(builder: Builder, place: Value, name: str, owner: Value | None = None) -> Assignable | Value:
    board, inventory = place.subject, builder.declared.inventory
    held = {item.name: item for item in inventory.lying_on(board)}
    if name in held:
        if held[name].component.per_player and owner is None:
            raise Refusal(f"Each player has their own {name}. Write player.{name}[place].")
        return on_place(builder, held[name], owner if held[name].component.per_player else None, place.code)
    if name == "name":
        return Value(text_among(board.geometry.names), FACTS.place_names[board.first, place.code])
    if name == "number":
        return Value(WHOLE, place.code)
    if name == "neighbours":
        return replace(
            listed_by(builder, board, places.list_neighbours, board.first, place.code), is_fresh=True
        )
    if name in ("x", "y") and board.geometry.form != "map":
        return Value(WHOLE, (FACTS.x if name == "x" else FACTS.y)[board.first, place.code])
    sheet = board.component.places
    columns = list(card_columns.card_list(builder).lists[sheet].columns) if sheet else []
    if name in columns:
        row = sheets.first_row(sheets.rows_of(builder, sheet)) + place.code
        return card_columns.property_of(builder, Value(ROW, row), name)
    if name == "step":
        raise Refusal("step is a method, so it needs brackets: step(…).")
    known = dict.fromkeys([*PLACE_MEMBERS, *held, *columns])
    raise Refusal(f'{unknown("name", name, known, "on a place")} Or declare it with on="{board.name}".')


method(Kind.PLACE, name="__getattr__")(member_of)


@method(Kind.PLACE)
def distance(builder: Builder, place: Value, other: Value) -> Value:
    board, place = place.subject, builder.kept(place)
    return Value(
        WHOLE.or_none,
        call(paths.steps_between, board.first, place.code, as_place(builder, board, other).code),
    )


@method(Kind.PLACE, name="__eq__")
def _equal(builder: Builder, place: Value, other: Value) -> Code:
    if other.kind == Kind.TEXT and not other.is_constant:
        builder.analysis.refer(other.type, Reference("place", place.subject.name))
        name = FACTS.place_names[place.subject.first, place.code]
        return either(is_there(place), name, NONE).equals(other.code)
    same = other if other.type.required == place.type.required else as_place(builder, place.subject, other)
    return place.code.equals(same.code)


@method(Kind.PLACE)
def step(builder: Builder, place: Value, x: Value, y: Value | None = None, /) -> Value:
    """None off the board."""
    board, place = place.subject, builder.kept(place)
    require_grid(board, "directions")
    if y is None and x.kind == Kind.TUPLE and len(x.parts) == 2:
        x, y = x.parts
    if (y is None) != (board.geometry.form == "track"):
        raise Refusal("A step is one number on a track, as in step(3), and two on a grid, as in step(1, 0).")
    across, down = (builder.typed(Kind.WHOLE, own, "A step").code for own in (x, y or whole(0)))
    column = operation("+", FACTS.x[board.first, place.code], across, may_overflow=True)
    if board.geometry.loops:
        return Value(place_on(board), operation("%", column, board.geometry.width))
    row = operation("+", FACTS.y[board.first, place.code], down, may_overflow=True)
    return Value(place_on(board).or_none, call(places.at, board.first, column, row))


def place_of_card(builder: Builder, card: Value) -> Value:
    """The place on whose zone it lies, or None."""
    holding = [item for item in builder.declared.inventory.of_kind(Zone) if item.board]
    if len({item.board for item in holding}) != 1:
        raise Refusal("card.place needs zones on one board, and on no other, as in Zone(on=…).")
    numbers = [basics.NONE] * len(builder.declared.inventory.zones)
    for item in holding:
        numbers[item.first : item.first + item.places] = (
            n % item.places_per_owner for n in range(item.places)
        )
    return Value(place_on(holding[0].board).or_none, builder.table(numbers)[POSITION.zone[card.code]])


def ends_of_link(builder: Builder, link: Value) -> list[Value]:
    maps = [item for item in builder.declared.inventory.boards if item.component.links]
    if len(maps) != 1:
        raise Refusal(
            "link.ends needs one board with links. Name the ends by their columns, as in map[link.to]."
        )
    row = builder.computed(ROW, card_columns.row_code(builder, link)).code
    return [
        builder.computed(place_on(maps[0]), call(paths.end_of, maps[0].first, row, end)) for end in (0, 1)
    ]


# A placement is read like a tuple of places.


@method(Kind.PLACEMENT, name="__len__")
def _length(builder: Builder, placement: Value) -> Value:
    return Value(WHOLE, call(tiling.size_of, placement.code, placement.subject.geometry.bits_a_place))


@method(Kind.PLACEMENT, name="__getitem__")
def _place(builder: Builder, placement: Value, index: Value) -> Value:
    board, index = placement.subject, builder.typed(Kind.WHOLE, index, "An index")
    return Value(
        place_on(board), call(tiling.place_in, placement.code, board.geometry.bits_a_place, index.code)
    )


@method(Kind.PLACEMENT, name="__iter__")
def _iterate(builder: Builder, placement: Value, visit: Visit, loop: Loop) -> None:
    placement = builder.kept(placement)
    builder.counting(
        _length(builder, placement).code,
        loop,
        lambda index: visit(builder.kept(_place(builder, placement, index)), loop),
    )
