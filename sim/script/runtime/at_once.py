"""Settles a decision without laying it out, where nobody would look: all play at random, or it is forced.

Each function gives the answer as `deciding.take_answer` would, or does nothing and gives NOT_SETTLED.
"""

from sim.kernel.bits import count_bits, select
from sim.kernel.hooks import inline
from sim.kernel.memory import working_list
from sim.kernel.seating import Seating, draw_at_once, may_draw_at_once
from sim.kernel.streams import Rng
from sim.model.game import Rules, State
from sim.script.runtime.basics import CARD_WORDS, NONE
from sim.script.runtime.card_sets import is_a_set, is_plainly_in_sight, nth_card, without_copies
from sim.script.runtime.deciding import MAX_RANGE
from sim.script.runtime.heap import HOME_WORDS, Heap
from sim.script.runtime.moving import is_watched
from sim.script.runtime.places import PLACE_WORDS

NOT_SETTLED = NONE + 1
# More are looked through for repeats in the usual way.
_MOST_ITEMS = 8


@inline
def _can_settle(state: State, rules: Rules, seating: Seating, action_count: int) -> bool:
    is_ours = action_count > 0 if may_draw_at_once(state, rules, seating) else action_count == 1
    return is_ours and not is_watched(rules.script)


@inline
def _action(state: State, rules: Rules, rng: Rng, seating: Seating, seat: int, action_count: int) -> int:
    if not may_draw_at_once(state, rules, seating):
        return 0
    state.script.rounds = select(action_count == 1, state.script.rounds, 0)
    return draw_at_once(state, rules, rng, seating, seat, action_count)


@inline
def among_cards(
    state: State,
    rules: Rules,
    rng: Rng,
    heap: Heap,
    seating: Seating,
    seat: int,
    cards: int,
    is_optional: bool,
) -> int:
    facts = rules.script
    if heap.count[cards] == 0:
        return NONE if _can_settle(state, rules, seating, int(is_optional)) else NOT_SETTLED
    if not seating.draws_at_once and heap.count[cards] + is_optional > 1:
        return NOT_SETTLED
    if not (is_a_set(heap, cards) and is_plainly_in_sight(state.script, facts, heap, seat, cards)):
        return NOT_SETTLED
    options = working_list(CARD_WORDS)
    count = without_copies(state.script, facts, heap, cards, options)
    if not _can_settle(state, rules, seating, count + is_optional):
        return NOT_SETTLED
    action = _action(state, rules, rng, seating, seat, count + is_optional)
    return NONE if is_optional and action == count else nth_card(options, CARD_WORDS, action)


@inline
def among_places(
    state: State,
    rules: Rules,
    rng: Rng,
    heap: Heap,
    seating: Seating,
    seat: int,
    places: int,
    is_optional: bool,
) -> int:
    count = heap.count[places]
    if not is_a_set(heap, places) or not _can_settle(state, rules, seating, count + is_optional):
        return NOT_SETTLED
    action = _action(state, rules, rng, seating, seat, count + is_optional)
    if is_optional and action == count:
        return NONE
    return nth_card(heap.words[HOME_WORDS * places :], PLACE_WORDS, action)


@inline
def among_items(
    state: State,
    rules: Rules,
    rng: Rng,
    heap: Heap,
    seating: Seating,
    seat: int,
    items: int,
    is_optional: bool,
    are_distinct: bool,
) -> int:
    count, start = heap.count[items], heap.start[items]
    if count > _MOST_ITEMS or not _can_settle(state, rules, seating, count + is_optional):
        return NOT_SETTLED
    if not (are_distinct or _look_distinct(heap, start, count)):
        return NOT_SETTLED
    action = _action(state, rules, rng, seating, seat, count + is_optional)
    return NONE if is_optional and action == count else heap.words[start + action]


@inline
def _look_distinct(heap: Heap, start: int, count: int) -> bool:
    """Items whose lowest bits all differ are no repeats. That is so of most, and needs only one loop."""
    marks, has_none = 0, False
    for index in range(count):
        marks |= 1 << (heap.words[start + index] & 63)
        has_none |= heap.words[start + index] <= NOT_SETTLED
    return not has_none and count_bits(marks) == count


@inline
def in_range(
    state: State,
    rules: Rules,
    rng: Rng,
    seating: Seating,
    seat: int,
    start: int,
    stop: int,
    step: int,
    is_optional: bool,
) -> int:
    count = max(0, -((start - stop) // step)) if step else MAX_RANGE + 1
    if count > MAX_RANGE or not _can_settle(state, rules, seating, count + is_optional):
        return NOT_SETTLED
    action = _action(state, rules, rng, seating, seat, count + is_optional)
    return NONE if is_optional and action == count else start + action * step
