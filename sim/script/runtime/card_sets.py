"""Holds a list of cards as a set of bits, for as long as nothing asks for it card by card.

That suits the cards of a zone without an order, which come in the order of the card list. A filter on their
columns is then a second set. It is worked out once for each row, and remembered for the rest of the run.
"""

from typing import Any

from sim.kernel.bits import (
    count_bits,
    lowest_bit,
    nth_bit,
    unsigned_shift,
    wrapping_product,
    wrapping_sum,
)
from sim.kernel.hooks import hook, inline, never_inline
from sim.script.runtime.basics import (
    CARD_COUNTERS,
    CARD_WORDS,
    IS_ORDERED,
    NO_CARD,
    NONE,
    SET_WORDS,
    Facts,
    Position,
)
from sim.script.runtime.heap import AS_A_SET, AS_DISTINCT_CARDS, HOME_WORDS, Heap, grow
from sim.script.runtime.placing import list_set, word_count, word_of

# A set must fit in a list's home.
MOST_SET_WORDS = 16
HAS_SETS = hook("has_sets")
# A memo holds a filter's number and the values that it depends on; then the cards that have been tested, and
# those that have passed.
MEMO_BITS = 11
MEMO_KEYS = 4
_MIXER = 0x2545F4914F6CDD1D


@inline
def is_a_set(heap: Heap, cards: int) -> bool:
    return HAS_SETS and heap.room[cards] <= AS_A_SET


@inline
def bits_in(heap: Heap, cards: int, word: int) -> int:
    return heap.words[HOME_WORDS * cards + word]


@inline
def set_bits(heap: Heap, cards: int, word: int, bits: int) -> None:
    heap.words[HOME_WORDS * cards + word] = bits


@inline
def take_zone(position: Position, heap: Heap, cards: int, zone: int) -> None:
    for word in range(CARD_WORDS):
        set_bits(heap, cards, word, position.members[zone, word])
    heap.count[cards], heap.room[cards], heap.zone[cards] = position.size[zone], AS_A_SET, zone


@inline
def take_zone_if_empty(position: Position, heap: Heap, cards: int, zone: int) -> bool:
    """Without a branch on whether it is. Returns False, having done nothing, unless both are sets."""
    if IS_ORDERED[zone] or not is_a_set(heap, cards):
        return False
    mask = -int(heap.count[cards] == 0)
    for word in range(word_count(position)):
        set_bits(heap, cards, word, bits_in(heap, cards, word) | position.members[zone, word] & mask)
    heap.count[cards] += position.size[zone] & mask
    heap.room[cards] = AS_A_SET
    heap.zone[cards] += (zone - heap.zone[cards]) & mask
    return True


@inline
def copy(heap: Heap, target: int, source: int) -> None:
    for word in range(SET_WORDS):
        set_bits(heap, target, word, bits_in(heap, source, word))
    heap.count[target], heap.room[target], heap.zone[target] = heap.count[source], AS_A_SET, heap.zone[source]


@inline
def is_plainly_in_sight(position: Position, facts: Facts, heap: Heap, seat: int, cards: int) -> bool:
    """Whether its cards are still in the zone that they came from, and the seat sees that and no counters."""
    zone, strays = heap.zone[cards], 0
    for word in range(word_count(position)):
        strays |= bits_in(heap, cards, word) & ~position.members[zone, word]
    return not CARD_COUNTERS and not strays and facts.seen_by[zone] >> seat & 1 != 0


def spell_out(heap: Heap, cards: int) -> None:
    """Make it an ordinary list."""
    for word in range(SET_WORDS):
        heap.spelt[word] = bits_in(heap, cards, word)
    count, heap.room[cards] = heap.count[cards], HOME_WORDS - 1
    if count >= HOME_WORDS:
        heap.count[cards] = 0
        grow(heap, cards, count)
        heap.count[cards] = count
    list_set(heap.spelt, SET_WORDS, heap.words, heap.start[cards], count)


@inline
def index_of(heap: Heap, cards: int, card: int) -> int:
    """Of this very card, or NONE."""
    if card == NONE or not bits_in(heap, cards, word_of(card)) >> (card & 63) & 1:
        return NONE
    index = count_bits(bits_in(heap, cards, word_of(card)) & ~(-1 << (card & 63)))
    for word in range(word_of(card)):
        index += count_bits(bits_in(heap, cards, word))
    return index


@inline
def remove_at(heap: Heap, cards: int, index: int) -> int:
    card = nth_card(heap.words[HOME_WORDS * cards :], SET_WORDS, index)
    word = card >> 6 if SET_WORDS > 1 else 0
    set_bits(heap, cards, word, bits_in(heap, cards, word) ^ 1 << (card & 63))
    heap.count[cards] -= 1
    return card


@inline
def nth_card(words: Any, word_count: int, index: int) -> int:
    for word in range(word_count - 1):
        if index < count_bits(words[word]):
            return 64 * word + nth_bit(words[word], index)
        index -= count_bits(words[word])
    return 64 * (word_count - 1) + nth_bit(words[word_count - 1], index)


@inline
def first_copies(facts: Facts, word: int, bits: int, borrow: int) -> tuple[int, int]:
    """The lowest card of each row in one word of a set, and the `borrow` for the next word.

    Subtracting a row's first bit flips its bits up to the lowest that is set. Its last bit stops the borrow.
    """
    stopped, firsts = bits | facts.last_copies[word], facts.first_copies[word]
    rest = wrapping_sum(stopped, wrapping_sum(~firsts, 1 - borrow))
    return bits & ~rest, unsigned_shift(~stopped & firsts | ~(stopped ^ firsts) & rest, 63)


@inline
def without_copies(position: Position, facts: Facts, heap: Heap, cards: int, target: Any) -> int:
    """Fill `target` with the lowest card of each row in a set, and return how many those are."""
    if heap.room[cards] == AS_DISTINCT_CARDS or not facts.has_copies:
        for word in range(word_count(position)):
            target[word] = bits_in(heap, cards, word)
        return heap.count[cards]
    count, borrow = 0, 0
    for word in range(word_count(position)):
        target[word], borrow = first_copies(facts, word, bits_in(heap, cards, word), borrow)
        count += count_bits(target[word])
    return count


@inline
def memo_for(heap: Heap, keys: tuple[int, ...]) -> int:
    """Where a filter's memo begins. One that has had to make way for another starts afresh."""
    mixed = 0
    for key in keys:
        mixed = wrapping_product(wrapping_sum(mixed, key), _MIXER)
    memo = unsigned_shift(mixed, 64 - MEMO_BITS) * (MEMO_KEYS + 2 * CARD_WORDS)
    place, differences = memo, 0
    for key in keys:
        place, differences = place + 1, differences | heap.memos[place] ^ key
    if differences:
        place = memo
        for key in keys:
            heap.memos[place], place = key, place + 1
        for word in range(2 * CARD_WORDS):
            heap.memos[memo + MEMO_KEYS + word] = 0
    return memo + MEMO_KEYS


@never_inline
def _lowest_untested(position: Position, heap: Heap, memo: int, zone: int) -> int:
    word = 0
    while not position.members[zone, word] & ~heap.memos[memo + word]:
        word += 1
    return 64 * word + lowest_bit(position.members[zone, word] & ~heap.memos[memo + word])


@never_inline
def note_test(facts: Facts, heap: Heap, memo: int, card: int, has_passed: bool) -> None:
    for alike in range(facts.first_card[facts.row[card]], facts.first_card[facts.row[card] + 1]):
        heap.memos[memo + (alike >> 6)] |= 1 << (alike & 63)
        heap.memos[memo + CARD_WORDS + (alike >> 6)] |= int(has_passed) << (alike & 63)


@inline
def select(
    position: Position, facts: Facts, heap: Heap, cards: int, memo: int, zone: int, skips_copies: bool
) -> int:
    """Fill a list with the zone's cards that have passed. Returns a card still to be tested, if any."""
    count, borrow, untested = 0, 0, 0
    for word in range(word_count(position)):
        untested |= position.members[zone, word] & ~heap.memos[memo + word]
        bits = position.members[zone, word] & heap.memos[memo + CARD_WORDS + word]
        if skips_copies:
            bits, borrow = first_copies(facts, word, bits, borrow)
        set_bits(heap, cards, word, bits)
        count += count_bits(bits)
    heap.count[cards], heap.zone[cards] = count, zone
    heap.room[cards] = AS_DISTINCT_CARDS if skips_copies else AS_A_SET
    return _lowest_untested(position, heap, memo, zone) if untested else NO_CARD
