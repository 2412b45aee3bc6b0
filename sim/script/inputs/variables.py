"""Inputs from the variables that a script holds while it waits. `runtime/waiting.py` reads their table."""

from collections import Counter
from collections.abc import Iterator, Mapping

from sim.kernel.inputs import ANY, SCRIPT_MARK
from sim.model.texts import code_of
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.layout import is_packed, stack_of
from sim.script.compiler.ir.types import Kind, Type
from sim.script.compiler.passes.pausing import Point
from sim.script.inputs.book import COUNT, Book, whose
from sim.script.runtime.waiting import BUCKETS, FEW_CLASSES, HANDS, MOST_POSITIONS, NUMBER_CLASSES, Held, Sort

_SORTS = {
    Kind.WHOLE: Sort.NUMBER,
    Kind.FLAG: Sort.NUMBER,
    Kind.REAL: Sort.NUMBER,
    Kind.PICKED: Sort.NUMBER,
    Kind.PLACE: Sort.PLACE,
    Kind.TEXT: Sort.TEXT,
    Kind.PLAYER: Sort.PLAYER,
    Kind.ROW: Sort.ROW,
    Kind.CARD: Sort.CARD,
}
_FEW, _SMALL = (0, 12), (-4, 32)


class Variables:
    """A variable's places go by its function and its name, so all decisions that it waits for share them."""

    def __init__(self, book: Book, points: Mapping[int, Point]) -> None:
        self._book, self._codes = book, list[int]()
        self._entries: dict[tuple[str, Held, Sort], list[int]] = {}
        self._buckets = 0
        # The flat lists that measures may be given, by their names. Each is numbered from 1.
        self.lists: dict[tuple[str, Kind], int] = {}
        names, starts, entries = _names_of_slots(points), [0, 0], list[list[int]]()
        for point in points.values():
            # They were pushed in this order.
            entries += [self._entry(names[point.version, slot], kind) for slot, kind in point.kept[::-1]]
            starts.append(len(entries))
        tables = starts, [word for entry in entries for word in entry], self._codes
        self._arguments = ", ".join(map(book.constant, tables))

    def seeing(self) -> Iterator[str]:
        yield f"_waiting.see_variables(_position, _facts, _viewer, _seen, {self._arguments}, {self._buckets})"

    def _entry(self, name: tuple[str, str], kind: Type) -> list[int]:
        held = Held[stack_of(kind).upper()]
        item = kind.item if held == Held.FLAT_LIST else kind
        sort = Sort.TUPLE if is_packed(item) else _SORTS.get(item.kind, Sort.UNTOLD)
        if held == Held.HANDLE and kind.kind == Kind.DICT and kind.item.items[0].kind == Kind.PLAYER:
            sort = Sort.PLAYER
        title = f"{SCRIPT_MARK}{name[0]}’s {name[1]}, {held.name.lower()} of {sort.name.lower()}"
        if (key := (title, held, sort)) not in self._entries:
            self._entries[key] = self._new_entry(title, held, sort, item)
        is_a_list = held == Held.FLAT_LIST and sort != Sort.CARD
        number = self.lists.setdefault((name[1], item.kind), len(self.lists) + 1) if is_a_list else 0
        return [held, sort, *self._entries[key], number]

    def _new_entry(self, title: str, held: Held, sort: Sort, item: Type) -> list[int]:
        """Its first place, its number of classes, and where the codes of its texts begin."""
        book, first_code = self._book, len(self._codes)
        if held == Held.HANDLE:
            self._buckets = self._buckets or book.add(
                [f"{SCRIPT_MARK}bucket {n}" for n in range(BUCKETS)], _SMALL
            )
            return [code_of(title), 0, 0]
        if sort == Sort.UNTOLD:
            return [0, 0, 0]
        if sort == Sort.NUMBER and held != Held.FLAT_LIST:
            return [book.add([title], ANY), 0, 0]
        book.add(
            [f"{title}: hand {n}" for n in range(HANDS if held == Held.FLAT_LIST else 0)], starts_at_zero=True
        )
        first = book.add([f"{title}: length"], COUNT)
        if sort in (Sort.CARD, Sort.ROW):
            book.add_rows([title], _FEW[1] if held == Held.FLAT_LIST else 1)
            return [first, book.room.rows, 0]
        classes = [str(number) for number in range(NUMBER_CLASSES)]
        if sort == Sort.PLAYER:
            classes = [whose(seat, "") for seat in range(book.context.declared.inventory.seats)]
        elif sort == Sort.PLACE:
            classes = list(item.subject.geometry.names)
        elif sort == Sort.TEXT:
            classes = ["something else", *book.texts_of(item)]
            self._codes += map(code_of, classes[1:])
        book.add([f"{title}: {own}" for own in classes], _FEW if held == Held.FLAT_LIST else (0, 1))
        positions = range(MOST_POSITIONS if held == Held.FLAT_LIST else 0)
        if sort == Sort.NUMBER:
            book.add([f"{title}: item {index}" for index in positions], _SMALL)
        elif len(classes) <= FEW_CLASSES:
            book.add([f"{title}: item {index} is {own}" for index in positions for own in classes])
        return [first, len(classes), first_code]


def _names_of_slots(points: Mapping[int, Point]) -> dict[tuple[object, Slot], tuple[str, str]]:
    """Each one's function and name. One that the script has not named is counted among those of its kind."""
    names: dict[tuple[object, Slot], tuple[str, str]] = {}
    unnamed = Counter[tuple[object, Kind]]()
    for point in points.values():
        version = point.version
        own = {
            slot: name + f" {part + 1}" * (len(slots) > 1)
            for name, (_, slots) in version.named.items()
            for part, slot in enumerate(slots)
        }
        for slot, kind in point.kept:
            if (version, slot) not in names:
                unnamed[version, kind.kind] += slot not in own
                name = own.get(slot) or f"{kind.kind.name.lower()} {unnamed[version, kind.kind]}"
                names[version, slot] = version.function.__name__, name
    return names
