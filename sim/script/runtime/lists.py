"""What a script does with the lists in its heap. An item is one word or several."""

from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.kernel.streams import Rng, below
from sim.script.runtime import card_sets, placing
from sim.script.runtime.basics import IS_ORDERED, NONE, Facts, Fault, Items, Position, index_in
from sim.script.runtime.card_sets import HAS_SETS, is_a_set, spell_out
from sim.script.runtime.heap import Heap, grow, width_in

# A list holds a tuple of up to three whole numbers as one, with this many bits for each.
PAIR_BITS = 20
_PAIR_LIMIT = 1 << (PAIR_BITS - 1)


@inline
def start_of(heap: Heap, items: int) -> int:
    """Where its first item lies in `heap.words`, until the heap next changes."""
    if is_a_set(heap, items):
        spell_out(heap, items)
    return heap.start[items]


@inline
def as_array(heap: Heap, items: int) -> Items:
    start = start_of(heap, items) - 1
    heap.words[start] = heap.count[items]
    return heap.words[start:]


@inline
def reserve(heap: Heap, items: int, count: int) -> None:
    """Make room for so many items in all."""
    if count > heap.room[items]:
        if is_a_set(heap, items):
            spell_out(heap, items)
        if count > heap.room[items]:
            grow(heap, items, count)


@inline
def place_of(heap: Heap, items: int, index: int, width: int) -> int:
    """As in Python, an index may count back from the end."""
    return index_in(index, heap.count[items]) * width + start_of(heap, items)


@inline
def put(heap: Heap, place: int, words: tuple[int, ...]) -> None:
    for word in words:
        heap.words[place], place = word, place + 1


@inline
def replace(heap: Heap, items: int, index: int, words: tuple[int, ...]) -> None:
    put(heap, place_of(heap, items, index, len(words)), words)


@inline
def append(heap: Heap, items: int, words: tuple[int, ...]) -> None:
    count = heap.count[items]
    reserve(heap, items, count + 1)
    put(heap, heap.start[items] + count * len(words), words)
    heap.count[items] = count + 1


@inline
def append_unless(heap: Heap, items: int, item: tuple[int], is_left_out: bool) -> None:
    """It has no branch that depends on the test, which a processor could not predict."""
    count = heap.count[items]
    if count < heap.room[items]:
        heap.words[heap.start[items] + count] = item[0]
        heap.count[items] = count + 1 - int(is_left_out)
    elif not is_left_out:
        reserve(heap, items, count + 1)
        append(heap, items, item)


def insert(heap: Heap, items: int, index: int, words: tuple[int, ...]) -> None:
    index, width = _clipped(heap, items, index), len(words)
    append(heap, items, words)
    place = heap.start[items] + index * width
    for later in range(heap.start[items] + heap.count[items] * width - 1, place + width - 1, -1):
        heap.words[later] = heap.words[later - width]
    put(heap, place, words)


@inline
def delete(heap: Heap, items: int, index: int, width: int) -> None:
    place = place_of(heap, items, index, width)
    heap.count[items] -= 1
    for later in range(place, heap.start[items] + heap.count[items] * width):
        heap.words[later] = heap.words[later + width]


@inline
def pop(heap: Heap, items: int, index: int) -> int:
    """For items of one word."""
    if is_a_set(heap, items):
        return card_sets.remove_at(heap, items, index_in(index, heap.count[items]))
    word = heap.words[place_of(heap, items, index, 1)]
    delete(heap, items, index, 1)
    return word


def clear(heap: Heap, items: int) -> None:
    start_of(heap, items)
    heap.count[items] = 0


@inline
def copy(heap: Heap, target: int, source: int) -> None:
    """Into a list that has just been made."""
    if is_a_set(heap, source):
        card_sets.copy(heap, target, source)
    else:
        extend(heap, target, source)


def extend(heap: Heap, target: int, source: int) -> None:
    if heap.count[source]:
        _extend(heap, target, source, 0, heap.count[source])


def extend_by_part(heap: Heap, target: int, source: int, start: int, stop: int) -> None:
    """target += source[start:stop]"""
    start = _clipped(heap, source, start)
    _extend(heap, target, source, start, max(_clipped(heap, source, stop) - start, 0))


def _extend(heap: Heap, target: int, source: int, start: int, count: int) -> None:
    width = width_in(heap.shape[target])
    reserve(heap, target, heap.count[target] + count)
    first = start_of(heap, source) + start * width
    end = heap.start[target] + heap.count[target] * width
    for word in range(count * width):
        heap.words[end + word] = heap.words[first + word]
    heap.count[target] += count


def reverse(heap: Heap, items: int) -> None:
    start, width, count = start_of(heap, items), width_in(heap.shape[items]), heap.count[items]
    for index in range(count // 2):
        for word in range(width):
            one, other = start + index * width + word, start + (count - 1 - index) * width + word
            heap.words[one], heap.words[other] = heap.words[other], heap.words[one]


@inline
def random_index(heap: Heap, items: int, rng: Rng) -> int:
    if heap.count[items] == 0:
        fail(Fault.NOTHING_TO_PICK, 0, 0)
    return below(rng, heap.count[items])


@inline
def fill_from_zone(position: Position, heap: Heap, cards: int, zone: int) -> None:
    """For a list that has just been made."""
    if HAS_SETS and not IS_ORDERED[zone]:
        card_sets.take_zone(position, heap, cards, zone)
    else:
        reserve(heap, cards, position.size[zone])
        placing.list_cards(position, zone, heap.words[heap.start[cards] - 1 :])
        heap.count[cards] = position.size[zone]


def fill_from_array(heap: Heap, items: int, numbers: Items, count: int) -> None:
    for index in range(count):
        append(heap, items, (numbers[index],))


@inline
def find_card(facts: Facts, heap: Heap, cards: int, card: int) -> int:
    """The index of this very card, or else of its first equal, or NONE."""
    index = card_sets.index_of(heap, cards, card) if is_a_set(heap, cards) else NONE
    return _find_equal_card(facts, as_array(heap, cards), card) if index == NONE else index


@inline
def _find_equal_card(facts: Facts, cards: Items, card: int) -> int:
    """The first loop has no branch, since a processor could not predict where the card lies."""
    found = NONE
    for index in range(cards[0] - 1, -1, -1):
        found = index if cards[index + 1] == card else found
    for index in range(cards[0] if found == NONE and card != NONE else 0):
        if cards[index + 1] != NONE and facts.row[cards[index + 1]] == facts.row[card]:
            return index
    return found


def find_words(heap: Heap, items: int, words: tuple[int, ...]) -> int:
    """The index of this very item, or NONE."""
    start = start_of(heap, items)
    for index in range(heap.count[items]):
        place, differences = start + index * len(words), 0
        for word in words:
            place, differences = place + 1, differences | heap.words[place] ^ word
        if not differences:
            return index
    return NONE


@inline
def packed(number: int) -> int:
    if not -_PAIR_LIMIT <= number < _PAIR_LIMIT:
        fail(Fault.BAD_PAIR, _PAIR_LIMIT, number)
    return number + _PAIR_LIMIT


@inline
def unpacked(item: int, place: int) -> int:
    return ((item >> (PAIR_BITS * place)) & (2 * _PAIR_LIMIT - 1)) - _PAIR_LIMIT


@inline
def _clipped(heap: Heap, items: int, index: int) -> int:
    return max(index + heap.count[items], 0) if index < 0 else min(index, heap.count[items])
