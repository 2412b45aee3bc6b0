"""What a seat knows of the cards, as sets, for a learned player's inputs. `script/inputs` calls these.

A *group* is a set of cards: those that the seat knows to be in a zone, those that it knows a player to own,
or those that it has lost track of. Groups count the seats from the viewer's own, so all seats learn together.
"""

from typing import Any

from sim.kernel.bits import count_bits, lowest_bit, without_lowest_bit
from sim.kernel.hooks import inline
from sim.kernel.inputs import Seen, first_row, note_change, note_row, note_value
from sim.kernel.memory import working_list
from sim.kernel.vectors import dot_rows, floats_at, words_at
from sim.script.runtime.basics import CARD_WORDS, HIDES_CARDS, KNOWN, NO_CARD, NONE, Facts, Position
from sim.script.runtime.knowledge import POOL_ROOM
from sim.script.runtime.naming import copies_among
from sim.script.runtime.placing import filled_words, next_member

# The layout begins with how many traits and relations are in use. Then each row of the card list has its
# traits, such as its cost or whether it is a heart, and for each relation the set of cards so related to it.
MOST_TRAITS = 32
RELATIONS = 6
LAYOUT_START = 2
_SEVERAL_OWNERS = -1
# A change to the sum of a trait is told by its trend alone, at about the slope that a usual sum has.
_SLOPE_OF_A_SUM = 1 / 16
# Larger numbers in a script's variables are text, or several numbers packed together.
LARGEST_PLAIN = 100_000


@inline
def from_viewer(facts: Facts, viewer: int, seat: int) -> int:
    return seat - viewer + facts.players * int(seat < viewer)


@inline
def seat_from(facts: Facts, viewer: int, steps: int) -> int:
    return viewer + steps - facts.players * int(viewer + steps >= facts.players)


@inline
def group_of(facts: Facts, viewer: int, zone: int, strides: Any) -> int:
    """`strides` holds, for each zone, how far the next seat's zone of that kind is."""
    owner = facts.owner[zone]
    return zone if owner == NONE else zone + (from_viewer(facts, viewer, owner) - owner) * strides[zone]


@inline
def _add(cards: Any, group: int, card: int) -> None:
    cards[group * CARD_WORDS + (card >> 6)] |= 1 << (card & 63)


@inline
def knows(position: Position, viewer: int, card: int) -> bool:
    return not HIDES_CARDS or position.pool[viewer, card] == KNOWN


def sort_cards(
    position: Position, facts: Facts, viewer: int, cards: Any, strides: Any, unseen: int, has_totals: bool
) -> None:
    """Fill the groups. That of the `unseen` comes after the zones', and then come the seats' totals."""
    for word in range((unseen + 1 + facts.players) * CARD_WORDS):
        cards[word] = 0
    owners = working_list(POOL_ROOM)
    for pool in range(position.pools[viewer] + 1 if HIDES_CARDS else 0):
        owners[pool] = NONE
    for zone in range(unseen):
        if position.size[zone] == 0:
            continue
        group, owner = group_of(facts, viewer, zone, strides), facts.owner[zone]
        if facts.seen_by[zone] >> viewer & 1:
            for word in range(CARD_WORDS):
                cards[group * CARD_WORDS + word] = position.members[zone, word]
        else:
            _sort_hidden(
                position,
                viewer,
                zone,
                cards,
                group,
                unseen,
                _SEVERAL_OWNERS if owner == NONE else owner,
                owners,
            )
        if has_totals and owner != NONE:
            total = unseen + 1 + from_viewer(facts, viewer, owner)
            for word in range(CARD_WORDS):
                cards[total * CARD_WORDS + word] |= cards[group * CARD_WORDS + word]
    if has_totals and HIDES_CARDS:
        _sort_confined(position, facts, viewer, cards, unseen, owners)


@inline
def _sort_hidden(
    position: Position, viewer: int, zone: int, cards: Any, group: int, unseen: int, owner: int, owners: Any
) -> None:
    words, passed = filled_words(position, zone), 0
    while words:
        card, words, passed = next_member(position, zone, words, passed)
        reach = position.reach[viewer, card]
        _add(cards, group if reach == KNOWN else unseen, card)
        owners[reach] = _joined(owners[reach], owner)


@inline
def _joined(owner: int, other: int) -> int:
    return other if owner == NONE else owner if other in (NONE, owner) else _SEVERAL_OWNERS


@inline
def _sort_confined(
    position: Position, facts: Facts, viewer: int, cards: Any, unseen: int, owners: Any
) -> None:
    """A pool whose cards can only lie in one player's zones, as after a shuffle of their own, is theirs."""
    for pool in range(position.pools[viewer], 0, -1):
        parent = position.parent[viewer, pool]
        owners[parent] = _joined(owners[parent], owners[pool])
    for word in range(CARD_WORDS):
        bits = cards[unseen * CARD_WORDS + word]
        while bits:
            card, bits = 64 * word + lowest_bit(bits), without_lowest_bit(bits)
            owner = owners[position.pool[viewer, card]]
            if owner >= 0:
                cards[unseen * CARD_WORDS + word] ^= 1 << (card & 63)
                _add(cards, unseen + 1 + from_viewer(facts, viewer, owner), card)


def see_group(facts: Facts, seen: Seen, group: int, first_row_place: int, first_trait_place: int) -> None:
    """The copies of each row; and unless `first_trait_place` is NONE, the sum of each trait."""
    layout, sums = words_at(seen.layout), working_list(MOST_TRAITS)
    traits = 0 if first_trait_place == NONE else layout[0]
    for trait in range(traits):
        sums[trait] = 0
    row, copies = -1, 0
    for word in range(CARD_WORDS + 1):
        # One more card, of no row, closes the last row.
        bits = seen.cards[group * CARD_WORDS + word] if word < CARD_WORDS else 1
        while bits:
            own = facts.row[64 * word + lowest_bit(bits)] if word < CARD_WORDS else -1
            if own != row and copies:
                note_value(seen, first_row_place + row, copies)
                for trait in range(traits):
                    sums[trait] += copies * layout[_start_of(row) + trait]
                copies = 0
            room = facts.first_card[own + 1] - 64 * word
            alike = bits & ~(-1 << room) if 0 < room < 64 else bits
            row, copies, bits = own, copies + count_bits(alike), bits ^ alike
    for trait in range(traits):
        note_value(seen, first_trait_place + trait, sums[trait])


def see_changes(facts: Facts, seen: Seen, group: int, first_row_place: int, first_trait_place: int) -> None:
    """What must be added to `see_group`'s inputs for `seen.cards`, to make those for `seen.later_cards`."""
    layout, start, row = words_at(seen.layout), group * CARD_WORDS, -1
    gains = working_list(MOST_TRAITS)
    traits = 0 if first_trait_place == NONE else layout[0]
    for word in range(CARD_WORDS):
        bits = seen.cards[start + word] ^ seen.later_cards[start + word]
        while bits:
            own, bits = facts.row[64 * word + lowest_bit(bits)], without_lowest_bit(bits)
            if own != row:
                before, after = (
                    copies_among(facts, seen.cards, start, own),
                    copies_among(facts, seen.later_cards, start, own),
                )
                note_change(seen, first_row_place + own, before, after)
                for trait in range(traits):
                    gain = (after - before) * layout[_start_of(own) + trait]
                    gains[trait] = gain if row < 0 else gains[trait] + gain
                row = own
    for trait in range(traits if row >= 0 else 0):
        if gains[trait]:
            note_row(seen, first_row(seen, first_trait_place + trait), gains[trait] * _SLOPE_OF_A_SUM)


def find_watched(seen: Seen, first_place: int, count: int) -> None:
    """These places say where an option lies. Their weights stay 0 until training has met such an option."""
    weights, seen.watched_zones = floats_at(seen.weights), 0
    for index in range(count):
        row = first_row(seen, first_place + index)
        seen.watched_zones |= int(dot_rows(weights, row, weights, row) > 0) << index


@inline
def _start_of(row: int) -> int:
    return LAYOUT_START + row * (MOST_TRAITS + RELATIONS * CARD_WORDS)


def see_traits(seen: Seen, row: int, first_place: int) -> None:
    layout = words_at(seen.layout)
    for trait in range(layout[0]):
        note_value(seen, first_place + trait, layout[_start_of(row) + trait])


def find_filled(seen: Seen, groups: Any) -> None:
    """Most groups are empty. They are told from the others once for a decision, and not for each option."""
    seen.filled_groups = 0
    for index in range(len(groups)):
        any_cards = 0
        for word in range(CARD_WORDS):
            any_cards |= seen.cards[groups[index] * CARD_WORDS + word]
        seen.filled_groups |= int(any_cards != 0) << index


def see_related(seen: Seen, row: int, groups: Any, first_place: int) -> None:
    """In each of these groups, how many cards stand in each relation to a row, such as being of its suit."""
    layout, start, filled = words_at(seen.layout), _start_of(row) + MOST_TRAITS, seen.filled_groups
    while filled:
        index, filled = lowest_bit(filled), without_lowest_bit(filled)
        cards = groups[index] * CARD_WORDS
        for relation in range(layout[1]):
            count = 0
            for word in range(CARD_WORDS):
                count += count_bits(seen.cards[cards + word] & layout[start + relation * CARD_WORDS + word])
            note_value(seen, first_place + index * RELATIONS + relation, count)


def see_ends(position: Position, seen: Seen, row: int, zone: int, first_place: int) -> None:
    """How a row is related to the bottom card of a pile that all can see, and to its top two."""
    if position.size[zone] == 0:
        return
    layout, start, top = words_at(seen.layout), _start_of(row) + MOST_TRAITS, position.top[zone]
    for end in range(3):
        card = position.bottom[zone] if end == 0 else top if end == 1 else position.below[top]
        for relation in range(layout[1] if card != NO_CARD else 0):
            is_related = layout[start + relation * CARD_WORDS + (card >> 6)] >> (card & 63) & 1
            note_value(seen, first_place + end * RELATIONS + relation, is_related)


def place_among(codes: Any, code: int) -> int:
    """Counted from 1, with 0 for any other."""
    for place in range(len(codes)):
        if codes[place] == code:
            return place + 1
    return 0


def see_unnamed_variables(position: Position, seen: Seen, first_place: int, count: int) -> None:
    """How a player of format 1 is told the numbers that a script holds. The innermost come first."""
    for depth in range(min(position.number_count, count)):
        number = position.numbers[depth]
        if number != NONE:
            note_value(seen, first_place + depth, number if abs(number) < LARGEST_PLAIN else -1 - number % 13)
