"""Inputs from a script's measures, and from the counters that lie on cards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sim.kernel.inputs import ANY, LISTS_FOR_MEASURES, SCRIPT_MARK
from sim.model.texts import code_of
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.types import Kind
from sim.script.compiler.measures import Measure, Role
from sim.script.compiler.program import Program
from sim.script.components import Zone
from sim.script.inputs.book import Book, indented, stored_at, whose
from sim.script.runtime.basics import NONE
from sim.script.runtime.offers import Offer

# A larger zone is more like a pile of stock than like cards that a player weighs up.
MOST_CARDS_IN_A_ZONE = 24
# With more kinds of card, a measure is not told for each of them apart.
MOST_ROWS_TOLD_APART = 256
MOST_ZONES = 62
# A shared card is measured for so many seats, from the viewer's on.
_SEATS_FOR_SHARED_CARDS = 2
_ON_BOARDS = {Role.PLACE: Offer.PLACES, Role.PLACEMENT: Offer.PLACEMENTS}
_VALUES, _FEW_VALUES = (-3, 48), (-2, 12)


@dataclass(frozen=True)
class OfCards:
    """A number for each card. Its source uses `_card`, and `_seat` if it `takes_a_player`."""

    name: str
    source: str
    takes_a_player: bool = False
    # False for a counter, which differs from one copy to the next.
    goes_by_row: bool = False


class Measures:
    """Cards are measured only in *watched* zones: those from which the player was ever offered one."""

    def __init__(self, book: Book, program: Program, lists: Mapping[tuple[str, Kind], int]) -> None:
        self._book, self._program, self._lists = book, program, lists
        self._inventory = inventory = book.context.declared.inventory
        usable = [own for own in program.measures if self._list_number(own) is not None]
        self._others = [own for own in usable if own.parameters.keys().isdisjoint([Role.CARD, *_ON_BOARDS])]
        self._of_options = [own for own in usable if not own.parameters.keys().isdisjoint(_ON_BOARDS)]
        self.of_cards = [
            OfCards(own.name, self._call(own), Role.PLAYER in own.parameters, goes_by_row=True)
            for own in usable
            if Role.CARD in own.parameters
        ]
        self.of_cards += [
            OfCards(item.name, f"int({stored_at(item, Slot('_card'))})")
            for item in inventory.card_counters
            if counters.type_of(book.context, item).kind in (Kind.WHOLE, Kind.FLAG)
        ]
        self.need_a_guess = bool(self._others or self.of_cards or self._of_options)
        self._items = inventory.of_kind(Zone)[:MOST_ZONES] if self.of_cards else []
        names = [f"{SCRIPT_MARK}option lies in {item.name}" for item in self._items]
        self._lies_in = book.add(names, starts_at_zero=True)
        numbers = {item: number for number, item in enumerate(self._items)}
        self._item_of_zone = book.constant(numbers.get(zone.item, MOST_ZONES) for zone in inventory.zones)

    def _list_number(self, measure: Measure) -> int | None:
        if Role.LIST not in measure.parameters:
            return 0
        name, kind = measure.parameters[Role.LIST]
        number = self._lists.get((name, kind.item.kind))
        return number if number and number < LISTS_FOR_MEASURES else None

    def _call(self, measure: Measure, text: str = "0") -> str:
        """A measure that fails, as it may where the script would never call it, gives 0."""
        function = self._book.constant(self._program.functions[measure.entry])
        subject = "_card" if Role.CARD in measure.parameters else text
        start = f"_seen.list_starts[{self._list_number(measure)}]"
        call = f"_attempt(True, 0, {function}, (_state, _rules, _seat, {subject}, {start}))"
        if Role.LIST not in measure.parameters:
            return call
        if not measure.reads_position:
            key = f"_waiting.key_of(_position, {code_of(measure.name)} + _seat, {subject}, {start})"
            call = f"(_seen.result if _waiting.recalls(_seen, {key}) else _waiting.remembered(_seen, {call}))"
        return f"({call} if {start} != {NONE} else 0)"

    def watching(self) -> Iterator[str]:
        """Once for a decision."""
        if self._items:
            yield f"_seeing.find_watched(_seen, {self._lies_in}, {len(self._items)})"

    def seeing(self) -> Iterator[str]:
        for measure in self._others:
            texts = _texts(measure) or [""]
            seats = range(self._inventory.seats) if Role.PLAYER in measure.parameters else [None]
            names = [f"{SCRIPT_MARK}{measure.name} {text}{whose(seat)}" for seat in seats for text in texts]
            call = self._call(measure, f"{self._book.constant(map(code_of, texts))}[_index]")
            yield f"for _steps in range({'_facts.players' if Role.PLAYER in measure.parameters else 1}):"
            yield "    _seat = _seeing.seat_from(_facts, _viewer, _steps)"
            yield f"    for _index in range({len(texts)}):"
            first = self._book.add(names, ANY)
            yield f"        _note(_seen, {first} + _steps * {len(texts)} + _index, {call})"
        if self._items:
            yield f"for _zone in range({len(self._inventory.zones)}):"
            yield f"    _item, _owner = {self._item_of_zone}[_zone], _facts.owner[_zone]"
            is_in_sight = "_seen.watched_zones >> _item & _facts.seen_by[_zone] >> _viewer & 1"
            yield f"    if {is_in_sight} and 0 < _position.size[_zone] <= {MOST_CARDS_IN_A_ZONE}:"
            for own in self.of_cards:
                yield from indented(self._seeing_zone(own), 2)

    def _seeing_zone(self, measure: OfCards) -> Iterator[str]:
        """How many of the zone's cards have each value, their sum, and each card's own."""
        book, seats = self._book, range(self._inventory.seats)
        titles = [f"{SCRIPT_MARK}{measure.name}{whose(seat)}" for seat in seats]
        by_zone = [f"{title} in {item.name}" for title in titles for item in self._items]
        values, sums = book.add(by_zone, _VALUES), book.add([f"{name}, in all" for name in by_zone], ANY)
        for_shared = f"min(_facts.players, {_SEATS_FOR_SHARED_CARDS})" if measure.takes_a_player else "1"
        yield f"_first = 0 if _owner == {NONE} else _seeing.from_viewer(_facts, _viewer, _owner)"
        yield f"for _steps in range(_first, {for_shared} if _owner == {NONE} else _first + 1):"
        yield "    _seat, _sum = _seeing.seat_from(_facts, _viewer, _steps), 0"
        yield f"    _place = _steps * {len(self._items)} + _item"
        yield "    _words, _passed = _placing.filled_words(_position, _zone), 0"
        yield "    while _words:"
        yield "        _card, _words, _passed = _placing.next_member(_position, _zone, _words, _passed)"
        yield f"        _value = min(max({measure.source}, {ANY[0]}), {ANY[1]})"
        yield "        _sum += _value"
        yield f"        _note_step(_seen, {values} + _place, _value, 0.5)"
        if book.room.rows <= MOST_ROWS_TOLD_APART:
            place = (
                f"{book.add_rows(titles, *_FEW_VALUES[::-1])} + _steps * {book.room.rows} + _facts.row[_card]"
            )
            yield f"        _note_step(_seen, {place}, _value, 0.5)"
        yield f"    _note(_seen, {sums} + _place, _sum)"

    def seeing_option(self) -> Iterator[str]:
        yield "_seat = _state.seat"
        if self._items:
            yield "_card = _offers.card_of_option(_position, _action)"
            yield "if _card >= 0:"
            yield f"    _item = {self._item_of_zone}[_position.zone[_card]]"
            yield f"    _note(_seen, {self._lies_in} + min(_item, {len(self._items) - 1}), 1)"
            for own in self.of_cards:
                place = self._book.add([f"{SCRIPT_MARK}option’s {own.name}"], ANY)
                yield f"    _note(_seen, {place}, {own.source})"
        for measure in self._of_options:
            (role,) = measure.parameters.keys() & _ON_BOARDS.keys()
            place, board = (
                self._book.add([f"{SCRIPT_MARK}option’s {measure.name}"], ANY),
                measure.parameters[role][1].subject,
            )
            yield f"if _position.offer == {_ON_BOARDS[role]:d} and _position.options == {board.first}:"
            yield f"    _note(_seen, {place}, {self._call(measure, '_option')})"
        for measure in filter(_texts, self._others):
            is_its_text = self._book.place_among(_texts(measure), "_option")
            place = self._book.add([f"{SCRIPT_MARK}option’s {measure.name}"], ANY)
            yield f"if _position.offer == {Offer.TEXTS:d} and {is_its_text}:"
            yield f"    _note(_seen, {place}, {self._call(measure, '_option')})"


def _texts(measure: Measure) -> list[str]:
    return sorted(measure.parameters[Role.TEXT][1].names) if Role.TEXT in measure.parameters else []
