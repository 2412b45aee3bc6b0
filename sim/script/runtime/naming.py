"""Finds cards by their names and rows. A name is held as the number that `texts.code_of` gives it."""

from typing import Any

from sim.kernel.bits import count_bits
from sim.kernel.faults import fail
from sim.kernel.hooks import inline
from sim.script.runtime.basics import CARD_WORDS, IS_ORDERED, NO_CARD, NONE, Facts, Fault, Position
from sim.script.runtime.placing import member_from

NO_ROW = -1


@inline
def row_of(facts: Facts, card: int) -> int:
    return NONE if card == NONE else facts.row[card]


@inline
def first_row_named(facts: Facts, name: int) -> int:
    """The hash table is never more than half full, and holds each row plus one."""
    last = len(facts.rows_by_name) - 1
    slot = name & last
    while facts.rows_by_name[slot] and facts.name[facts.rows_by_name[slot] - 1] != name:
        slot = (slot + 1) & last
    return facts.rows_by_name[slot] - 1


def only_row_named(facts: Facts, name: int) -> int:
    row = first_row_named(facts, name)
    if row == NO_ROW:
        fail(Fault.NO_SUCH_CARD, 0, name)
    if facts.namesake[row] != NO_ROW:
        fail(Fault.NAME_REPEATS, 0, name)
    return row


@inline
def is_on_sheets(facts: Facts, row: int, sheets: int) -> bool:
    return sheets >> facts.sheet[row] & 1 != 0


@inline
def on_sheets(facts: Facts, row: int, sheets: int, column: int) -> int:
    """The row, for reading a column that only these sheets have."""
    if not is_on_sheets(facts, row, sheets):
        fail(Fault.NO_SUCH_COLUMN, row, column)
    return row


def row_on_sheet(facts: Facts, sheet: int, name: int) -> int:
    row = first_row_named(facts, name)
    while row != NO_ROW and facts.sheet[row] != sheet:
        row = facts.namesake[row]
    if row == NO_ROW:
        fail(Fault.NOT_ON_SHEET, sheet, name)
    if facts.namesake[row] != NO_ROW and facts.sheet[facts.namesake[row]] == sheet:
        fail(Fault.NAME_REPEATS, 0, name)
    return row


@inline
def copy_in(position: Position, facts: Facts, zone: int, row: int) -> int:
    """A copy of the row that lies in the zone, or NONE. In an ordered zone it is the one nearest the top."""
    card = member_from(position, zone, facts.first_card[row])
    if card == NO_CARD or card >= facts.first_card[row + 1]:
        return NONE
    if IS_ORDERED[zone]:
        card = position.top[zone]
        while facts.row[card] != row:
            card = position.below[card]
    return card


@inline
def has_copy(position: Position, facts: Facts, zone: int, row: int) -> bool:
    return holds_copy(position.members[zone], facts, row)


@inline
def holds_copy(cards: Any, facts: Facts, row: int) -> bool:
    """Whether a set does. A row's first copies are taken first, so its last word most often settles it."""
    if CARD_WORDS == 1:
        return cards[0] & facts.row_bits[row, 0] != 0
    first, last = facts.row_words[row, 0], facts.row_words[row, 1]
    found = cards[last] & facts.row_bits[row, 1]
    if found or first == last:
        return found != 0
    found = cards[first] & facts.row_bits[row, 0]
    for word in range(first + 1, last):
        found |= cards[word]
    return found != 0


@inline
def has_named(position: Position, facts: Facts, zone: int, name: int) -> bool:
    row = first_row_named(facts, name)
    while row != NO_ROW and not has_copy(position, facts, zone, row):
        row = facts.namesake[row]
    return row != NO_ROW


def find_named(position: Position, facts: Facts, zone: int, name: int) -> int:
    row, card = first_row_named(facts, name), NONE
    while row != NO_ROW and card == NONE:
        card, row = copy_in(position, facts, zone, row), facts.namesake[row]
    return card


def count_copies(position: Position, facts: Facts, zone: int, row: int) -> int:
    return copies_among(facts, position.members[zone], 0, row)


def count_named(position: Position, facts: Facts, zone: int, name: int) -> int:
    count, row = 0, first_row_named(facts, name)
    while row != NO_ROW:
        count, row = count + count_copies(position, facts, zone, row), facts.namesake[row]
    return count


@inline
def copies_among(facts: Facts, cards: Any, start: int, row: int) -> int:
    """The copies of a row in the set whose words begin at `start`."""
    first, last = facts.row_words[row, 0], facts.row_words[row, 1]
    count = count_bits(cards[start + first] & facts.row_bits[row, 0])
    for word in range(first + 1, last + 1):
        count += count_bits(cards[start + word] & (facts.row_bits[row, 1] if word == last else -1))
    return count
