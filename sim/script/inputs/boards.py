"""A learned player's inputs for a place or a placement that is on offer: where it lies, and what is near."""

from collections.abc import Iterator, Sequence

from sim.kernel.inputs import ANY
from sim.script.compiler.builder.card_columns import slot_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.types import Kind
from sim.script.inputs.book import Book, indented, stored_at, whose
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer

_FEW = (0, 12)


def seeing_option(book: Book, titles: Sequence[str]) -> Iterator[str]:
    """`titles` are those of the decisions. The lines return the option's kind, if it is on a board."""
    for offer, boards in sorted(book.context.analysis.offered_boards.items()):
        for board in boards:
            yield f"if _position.offer == {offer:d} and _position.options == {board.first}:"
            yield from indented(_seeing(book, titles, board, offer == Offer.PLACES))


def _seeing(book: Book, titles: Sequence[str], board: Item, is_a_place: bool) -> Iterator[str]:
    names, bits = board.geometry.names, board.geometry.bits_a_place
    subject = f"{board.name} {'place' if is_a_place else 'placement'}"
    # Where a board grows, what lies around a place says more than its name.
    kinds = ["anywhere"] if board.geometry.extent else names
    first = book.add([f"{title}: {subject} {name}" for title in titles for name in kinds], is_a_kind=True)
    spot = "_option" if is_a_place else f"_tiling.place_in(_option, {bits}, 0)"
    kind = f"{first} + _decision * {len(kinds)} + {'0' if board.geometry.extent else spot}"
    yield "if _seen.wants_only_kind:"
    yield f"    return {kind}"
    yield f"for _cell in range({1 if is_a_place else f'_tiling.size_of(_option, {bits})'}):"
    yield f"    _spot = {'_option' if is_a_place else f'_tiling.place_in(_option, {bits}, _cell)'}"
    yield from indented(_seeing_place(book, board, subject))
    yield f"return {kind}"


def _seeing_place(book: Book, board: Item, subject: str) -> Iterator[str]:
    inventory, number = book.context.declared.inventory, board.first
    yield f"_note(_seen, {book.add([f'{subject} is {name}' for name in board.geometry.names])} + _spot, 1)"
    neighbours = book.add([f"{subject}’s neighbours"], _FEW)
    yield f"_note(_seen, {neighbours}, _places.count_near(_facts, {number}, _spot))"
    for item in (own for own in inventory.lying_on(board) if own.first_mark is not None):
        kind, each = counters.type_of(book.context, item), item.places_per_owner
        is_each_seats = item.component.per_player or (item.has_holder_marks and kind.kind == Kind.PLAYER)
        seats = range(1 if board.component.per_player else inventory.seats) if is_each_seats else [None]
        near, here = (
            book.add([f"{subject}: {item.name}{whose(seat)} {where}" for seat in seats], ends)
            for where, ends in (("beside it", _FEW), ("on it", ANY))
        )
        mark = f"{item.first_mark + item.has_holder_marks} + _seat" if is_each_seats else item.first_mark
        yield f"for _steps in range({'_facts.players' if len(seats) > 1 else 1}):"
        yield "    _seat = _seeing.seat_from(_facts, _state.seat, _steps)"
        yield (
            f"    _note(_seen, {near} + _steps, _places.count_marked_near(_position, _facts, "
            f"{mark}, {number}, _spot))"
        )
        value = f"int(_places.has(_position.marked[{mark}], _spot))"
        if kind.kind == Kind.WHOLE and not kind.optional:
            value = stored_at(item, Slot("_seat") * (each * is_each_seats) + Slot("_spot"))
        yield f"    _note(_seen, {here} + _steps, {value})"
    yield from _seeing_distances(book, board, subject)
    yield from _seeing_columns(book, board, subject)


def _seeing_distances(book: Book, board: Item, subject: str) -> Iterator[str]:
    """To each pawn."""
    for item in (own for own in counters.pawns_on(book.context, board) if not own.component.per_card):
        each, per_player = item.places_per_owner, item.component.per_player
        seats = range(book.context.declared.inventory.seats) if per_player else [None]
        labels = list(item.labels())[:each]
        first = book.add([f"{subject}: steps to {own}{whose(seat)}" for seat in seats for own in labels], ANY)
        yield f"for _index in range({each} * {'_facts.players' if per_player else 1}):"
        yield f"    _seat = _seeing.seat_from(_facts, _state.seat, _index // {each}) * {int(len(seats) > 1)}"
        yield f"    _place = _seat * {each} + _index % {each}"
        yield f"    _value = {stored_at(item, Slot('_place'))}"
        yield f"    if _value != {NONE}:"
        yield f"        _note(_seen, {first} + _index, 1 + _facts.distances[{board.first}, _spot, _value])"


def _seeing_columns(book: Book, board: Item, subject: str) -> Iterator[str]:
    """What the rules read of the place's own row."""
    cards, sheet = book.context.declared.cards, board.component.places
    if not (cards and sheet):
        return
    row = f"_facts.first_row[{list(cards.lists).index(sheet)}] + _spot"
    for name in (
        own for own in cards.lists[sheet].columns if own in book.context.analysis.columns - {"name"}
    ):
        cell, column = f"_facts.cells[{slot_of(cards, name)}, {row}]", cards.lists[sheet].columns[name]
        if cards.columns[name].kind == "text":
            texts = list(dict.fromkeys(map(str, column.values)))
            first = book.add([f"{subject}’s {name} is {own}" for own in ("something else", *texts)])
            yield f"_note(_seen, {first} + {book.place_among(texts, cell)}, 1)"
        elif cards.columns[name].kind != "real":
            yield f"_note(_seen, {book.add([f'{subject}’s {name}'], ANY)}, {cell})"
