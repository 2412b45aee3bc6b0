"""What a script asks of a whole board: its places, who holds them, regions, majorities and placements."""

from dataclasses import replace
from functools import partial

from sim.errors import unknown
from sim.script import shapes
from sim.script.compiler.builder import comparing, indexing, items, operators, prelude, texts
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.constants import constant
from sim.script.compiler.builder.places import (
    as_place,
    as_places,
    gathered,
    listed_by,
    member_of,
    on_place,
    require_grid,
)
from sim.script.compiler.builder.registry import method, methods_of, value_of
from sim.script.compiler.builder.statics import SEATS, Visit, macro
from sim.script.compiler.builder.values import FALSE, Value, as_flag, flag, static, whole
from sim.script.compiler.ir.code import FACTS, NONE, POSITION, Code, Constant, all_of, call, either, several
from sim.script.compiler.ir.context import Reference
from sim.script.compiler.ir.counters import pawns_on, start_word, stored_at, type_of
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.text_methods import ORIENTATIONS, VARYING, TextMethod
from sim.script.compiler.ir.types import ROW, WHOLE, Kind, Type, place_on
from sim.script.components import Zone
from sim.script.geometry import OF_HEXES, SIDES, STRAIGHT, WITH_DIAGONALS
from sim.script.inventory import Item
from sim.script.runtime import basics, lists, paths, places, tiling

_MEMBERS = ("empty", "filled", "unheld", "centre", "rows", "columns", "directions", "links", *SIDES)
_TRUE = flag(True)


def _owner(board: Value) -> Value | None:
    return board if board.subject.component.per_player else None


def every_place(builder: Builder, board: Item) -> Value:
    return listed_by(builder, board, places.list_all, board.first)


@method(Kind.BOARD, name="__len__")
def _length(builder: Builder, board: Value) -> Value:
    return whole(len(board.subject.geometry.names))


@method(Kind.BOARD, name="__iter__")
def _iterate(builder: Builder, board: Value, visit: Visit, loop: Loop) -> None:
    count = Constant(len(board.subject.geometry.names))
    builder.counting(count, loop, lambda index: visit(Value(place_on(board.subject), index.code), loop))


@method(Kind.BOARD, name="__getitem__")
def _place(builder: Builder, board: Value, key: Value) -> Value:
    item, key = board.subject, builder.present(key)
    if key.kind == Kind.TUPLE and len(key.parts) == 2:
        return Value(
            place_on(item), call(places.surely_at, item.first, *_coordinates(builder, item, *key.parts))
        )
    if key.kind == Kind.WHOLE:
        number = builder.declared.inventory.subject_of(item)
        return Value(place_on(item), call(basics.place_in, key.code, len(item.geometry.names), number))
    return as_place(builder, item, key)


@method(Kind.BOARD)
def at(builder: Builder, board: Value, x: Value, y: Value) -> Value:
    item = board.subject
    return Value(place_on(item).or_none, call(places.at, item.first, *_coordinates(builder, item, x, y)))


def _coordinates(builder: Builder, board: Item, x: Value, y: Value) -> list[Code]:
    require_grid(board, "coordinates")
    return [builder.typed(Kind.WHOLE, own, "A coordinate").code for own in (x, y)]


@method(Kind.BOARD, name="__getattr__")
def _member(builder: Builder, board: Value, name: str) -> Value:
    item, board = board.subject, builder.kept(board)
    if name in (own.name for own in builder.declared.inventory.lying_on(item)):
        raise Refusal(f"Say on which place: {'player' if _owner(board) else 'game'}.{name}[place].")
    if name not in _MEMBERS:
        hint = " It is a method, so it needs brackets." if name in methods_of(board) else ""
        raise Refusal(f"{unknown('name', name, _MEMBERS, 'on a board')}{hint}")
    if name == "links":
        return replace(links_at(builder, board), is_fresh=True)
    if name in ("empty", "filled"):
        return replace(_empty(builder, board) if name == "empty" else _filled(builder, board), is_fresh=True)
    if name == "unheld":
        return replace(_unheld(builder, board), is_fresh=True)
    require_grid(item, name)
    if name == "centre":
        if item.geometry.centre is None:
            raise Refusal(f"{item.name} has no place at its centre.")
        return Value(place_on(item), Constant(item.geometry.centre))
    if name == "directions":
        return constant(builder, item.geometry.directions, "The directions")
    if name in SIDES:
        return replace(
            listed_by(builder, item, places.list_side, item.first, SIDES.index(name)), is_fresh=True
        )
    geometry = item.geometry
    lines, length = (geometry.height, geometry.width) if name == "rows" else (geometry.width, geometry.height)
    spot = macro(
        lambda line, along: at(builder, board, *((along, line) if name == "rows" else (line, along)))
    )
    return builder.expand(prelude.lines, whole(lines), whole(length), spot, macro(builder.present))


@method(Kind.BOARD)
def links_at(builder: Builder, board: Value, place: Value | None = None) -> Value:
    item = board.subject
    if item.component.links is None:
        raise Refusal(
            f"{item.name} has no sheet of links. For the places next to one, write place.neighbours."
        )
    at_place = NONE if place is None else as_place(builder, item, place).code
    return items.filled_by(builder, ROW, paths.list_links, item.first, at_place)


# What lies where. Hidden counters do not count, since all would learn from these where they are set.


def _filled(builder: Builder, board: Value, as_the_others: bool = False) -> Value:
    inventory, item = builder.declared.inventory, board.subject

    def gather(found: Code) -> None:
        for own in (own for own in inventory.lying_on(item) if not own.component.per_player):
            _add_lying(builder, found, own, Constant(0))
        for own in pawns_on(builder.context, item):
            if not own.component.per_player and not own.component.per_card:
                _add_pawns(builder, found, own, Constant(0))
        if _owner(board):
            _add_players_own(builder, found, item, board.code)
            return
        _add_cards(builder, found, item, None)
        if any(
            own.component.per_player for own in (*inventory.lying_on(item), *pawns_on(builder.context, item))
        ):
            builder.counting(
                FACTS.players, Loop(), lambda seat: _add_players_own(builder, found, item, seat.code)
            )

    return gathered(builder, item, gather, as_the_others)


def _empty(builder: Builder, board: Value) -> Value:
    if board.subject.geometry.extent is None:
        return _filled(builder, board, as_the_others=True)
    return _room_and_border(builder, board)[1]


def _room_and_border(builder: Builder, board: Value) -> tuple[Value, Value]:
    item, filled = board.subject, _filled(builder, board)
    room = listed_by(builder, item, tiling.list_room, filled.code, item.first, *item.geometry.extent)
    return room, listed_by(
        builder, item, tiling.list_border, filled.code, room.code, item.first, item.geometry.centre
    )


@method(Kind.BOARD)
def held_by(builder: Builder, board: Value, player: Value) -> Value:
    item, seat = board.subject, builder.kept(builder.typed(Kind.PLAYER, player, "The holder")).code
    _require_shared(board)
    return gathered(builder, item, lambda found: _add_held(builder, found, item, seat))


def _unheld(builder: Builder, board: Value) -> Value:
    _require_shared(board)

    def gather(found: Code) -> None:
        builder.counting(
            FACTS.players, Loop(), lambda seat: _add_held(builder, found, board.subject, seat.code)
        )

    return gathered(builder, board.subject, gather, as_the_others=True)


def _require_shared(board: Value) -> None:
    if _owner(board):
        name = board.subject.name
        raise Refusal(f"All of a player's {name} is their own. Write player.{name}.filled or .empty.")


def _add_held(builder: Builder, found: Code, board: Item, seat: Code) -> None:
    for own in builder.declared.inventory.lying_on(board):
        if own.has_holder_marks and type_of(builder.context, own).kind == Kind.PLAYER:
            builder.do(places.add_marked, found, seat + (own.first_mark + 1))
    _add_players_own(builder, found, board, seat)
    _add_cards(builder, found, board, seat)


def _add_lying(builder: Builder, found: Code, item: Item, seat: Code) -> None:
    if isinstance(item.component, Zone):
        builder.do(
            places.add_filled_zones, found, seat * item.places_per_owner + item.first, item.places_per_owner
        )
    elif item.first_mark is not None:
        builder.do(places.add_marked, found, seat + item.first_mark)


def _add_pawns(builder: Builder, found: Code, item: Item, seat: Code) -> None:
    each = item.places_per_owner
    builder.counting(
        Constant(each),
        Loop(),
        lambda n: builder.do(places.add_place, found, stored_at(item, seat * each + n.code)),
    )


def _add_players_own(builder: Builder, found: Code, board: Item, seat: Code) -> None:
    for own in (own for own in builder.declared.inventory.lying_on(board) if own.component.per_player):
        _add_lying(builder, found, own, seat)
    for own in (own for own in pawns_on(builder.context, board) if own.component.per_player):
        _add_pawns(builder, found, own, seat)


def _add_cards(builder: Builder, found: Code, board: Item, seat: Code | None) -> None:
    """The places of cards that have a counter for where they stand: of all, or of one seat's."""

    def add(item: Item, card: Value) -> None:
        is_meant = all_of([] if seat is None else [FACTS.owner[POSITION.zone[card.code]].equals(seat)])
        with builder.when(is_meant):
            builder.do(places.add_place, found, stored_at(item, card.code))

    for own in (own for own in pawns_on(builder.context, board) if own.component.per_card):
        builder.counting(FACTS.card_count, Loop(), partial(add, own))


def _read(builder: Builder, board: Value, place: Value, name: str) -> Value:
    return value_of(member_of(builder, place, name, _owner(board)))


def _having(builder: Builder, board: Value, wanted: dict[str, Value]) -> Value:
    if not wanted:
        raise Refusal('Name what a place has and its value, as in board.where(terrain="wood").')
    board, wanted = builder.kept(board), {name: builder.kept(value) for name, value in wanted.items()}

    def test(place: Value) -> Value:
        tests = (
            operators.matches(builder, _read(builder, board, place, name), value)
            for name, value in wanted.items()
        )
        return as_flag(all_of(tests))

    return macro(test)


@method(Kind.BOARD)
def where(builder: Builder, board: Value, /, **wanted: Value) -> Value:
    return builder.expand(prelude.select, board, _having(builder, board, wanted))


@method(Kind.BOARD)
def count(builder: Builder, board: Value, /, **wanted: Value) -> Value:
    return builder.expand(prelude.count, board, _having(builder, board, wanted))


# Regions and rows.


def by_place(builder: Builder, board: Item) -> Value:
    """A list with None for each place."""
    return items.filled_by(builder, WHOLE.or_none, places.by_place, len(board.geometry.names))


@method(Kind.BOARD)
def regions(builder: Builder, board: Value, of: Value) -> Value:
    """`of` names what the places of a region have alike, or lists the places to be divided up."""
    item, board, of = board.subject, builder.kept(board), builder.present(of)
    chosen = every_place(builder, item) if of.kind == Kind.TEXT else as_places(builder, item, of)
    kinds = by_place(builder, item)

    def note_kind(place: Value, _: Loop) -> None:
        kind = _kind_of(builder, board, place, of) if of.kind == Kind.TEXT else Constant(1)
        builder.do(lists.replace, kinds.code, builder.present(place).code, several([kind]))

    builder.iterate(chosen, note_kind)
    take = macro(
        lambda place: listed_by(builder, item, places.take_region, kinds.code, item.first, place.code)
    )
    return builder.expand(prelude.regions, board, kinds, take)


def _kind_of(builder: Builder, board: Value, place: Value, name: Value) -> Code:
    """NONE for a counter at its start, and for a blank cell."""
    value = _read(builder, board, place, _constant_name(name, 'regions("terrain")'))
    if value.kind in (Kind.ZONE, Kind.LIST, Kind.REAL):
        raise Refusal(f"A region's places have a number, a text or a player alike, and not {value.type}.")
    counter = builder.declared.inventory.items.get(name.constant)
    word = builder.computed(WHOLE, items.as_word(value)).code
    blank = start_word(counter.component.start) if counter and counter.board else 0
    return either(word.equals(blank), NONE, word)


def _constant_name(name: Value, example: str) -> str:
    if name.kind != Kind.TEXT or not name.is_constant:
        raise Refusal(f"Write the name out, as in {example}.")
    return name.constant


@method(Kind.BOARD)
def longest_row(builder: Builder, board: Value, of: Value, *, diagonals: Value = _TRUE) -> Value:
    item = board.subject
    require_grid(item, "rows")
    chosen = as_places(builder, item, of)

    def along(steps: tuple[tuple[int, int], ...]) -> Value:
        table = builder.table([own for step in steps[: len(steps) // 2] for own in step])
        return builder.computed(WHOLE, call(places.longest_row, chosen.code, item.first, table))

    if item.geometry.form == "hexes":
        return along(OF_HEXES)
    return builder.first_case(
        [(builder.truth(diagonals), partial(along, WITH_DIAGONALS))], partial(along, STRAIGHT)
    )


# Majorities.


def _strength(builder: Builder, board: Value, where: Value, of: Value | None) -> Value:
    """For the prelude: how much a player has on these places."""
    item = board.subject
    usable = {
        own.name: own
        for own in builder.declared.inventory.lying_on(item)
        if own.component.per_player or getattr(own.component, "start", 0) is None
    }
    name = _constant_name(of, 'majority(place, "armies")') if of else next(iter(usable), "")
    if _owner(board) or name not in usable or (of is None and len(usable) > 1):
        raise Refusal(
            "A majority is counted on a shared board, "
            "in a counter that holds players or in what each player has "
            f'there, as in majority(place, "armies"). On {item.name} that can be: '
            f"{', '.join(usable) or 'nothing'}."
        )
    chosen, counted = as_places(builder, item, where), usable[name]

    def amount(player: Value, place: Value) -> Value:
        if not counted.component.per_player:
            return as_flag(
                comparing.equal(builder, value_of(on_place(builder, counted, None, place.code)), player)
            )
        held = value_of(on_place(builder, counted, player, place.code))
        return indexing.length(builder, held) if held.kind == Kind.ZONE else held

    return macro(lambda player: builder.expand(prelude.total_of, chosen, macro(partial(amount, player))))


@method(Kind.BOARD)
def majority(builder: Builder, board: Value, where: Value, of: Value | None = None) -> Value:
    return builder.expand(prelude.majority, static(SEATS), _strength(builder, board, where, of))


@method(Kind.BOARD)
def ranking(builder: Builder, board: Value, where: Value, of: Value | None = None) -> Value:
    return builder.expand(prelude.ranking, static(SEATS), _strength(builder, board, where, of))


# Tiles.


@method(Kind.BOARD)
def placements(
    builder: Builder, board: Value, shape: Value, *, flips: Value = FALSE, on: Value | None = None
) -> Value:
    item, board = board.subject, builder.kept(board)
    require_grid(item, "placements")
    orientations = _orientations(builder, item, builder.typed(Kind.TEXT, shape, "A shape"), flips)
    if on is None and item.geometry.extent:
        room, touched = _room_and_border(builder, board)
    else:
        room = touched = (
            _filled(builder, board, as_the_others=True) if on is None else as_places(builder, item, on)
        )
    lists_given = (own.code for own in (room, touched, orientations))
    kind = Type(Kind.PLACEMENT, subject=item)
    return items.filled_by(
        builder, kind, tiling.list_placements, *lists_given, item.first, item.geometry.bits_a_place
    )


def _orientations(builder: Builder, board: Item, shape: Value, flips: Value) -> Value:
    if not flips.is_constant:
        turned = (partial(_orientations, builder, board, shape, flag(own)) for own in (True, False))
        return builder.first_case([(builder.truth(flips), next(turned))], next(turned))
    geometry = board.geometry
    most = min(shapes.MOST_CELLS, 62 // geometry.bits_a_place)
    details = (geometry.form == "hexes", bool(flips.constant), geometry.extent, most)
    if unfit := [own for own in sorted(shape.type.names) if not 0 < len(shapes.cells_of(own)) <= most]:
        raise Refusal(
            f"{unfit[0]!r} is no shape of up to {most} cells. Write its rows, as in {shapes.EXAMPLE}."
        )
    if shape.is_constant:
        numbers = shapes.orientations(shape.constant, *details)
        return items.filled_by(
            builder, WHOLE, lists.fill_from_array, builder.table(numbers or [0]), len(numbers)
        )
    builder.analysis.refer(shape.type, Reference("shape", ""))
    return texts.parts_by(builder, TextMethod(ORIENTATIONS, (VARYING, *details)), WHOLE, builder.kept(shape))
