"""Opens a decision, and takes its answer."""

from typing import Any

from sim.errors import PlayError
from sim.kernel.bits import lowest_bit, without_lowest_bit
from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.kernel.memory import working_list
from sim.kernel.seating import NO_ANSWER, Seating, answer_in_place
from sim.kernel.sides import player_count
from sim.kernel.streams import Rng, below, random_bits, scramble
from sim.model.game import Rules, State
from sim.script.runtime import knowledge, moving, recording
from sim.script.runtime.basics import (
    CARD_COUNTERS,
    CARD_WORDS,
    IS_ORDERED,
    NARRATES,
    NONE,
    Event,
    Facts,
    Fault,
    Items,
    Position,
    Reality,
    find,
    note,
    present,
)
from sim.script.runtime.card_sets import is_a_set, is_plainly_in_sight, set_bits, without_copies
from sim.script.runtime.heap import AS_A_SET, Heap
from sim.script.runtime.lists import append, as_array
from sim.script.runtime.offers import Offer, action_count, offers_unseen_cards, option_at, unseen_card
from sim.script.runtime.turns import is_out

MAX_OPTIONS = 256
MAX_RANGE = 1_024
_FEW_OPTIONS = 16
_HASH_WORDS = 16
# In `position.sealed`. It is not 0, so that a guess of a guess draws the same numbers as the first did.
_TAKEN_BACK = -1


def offer_cards(position: Position, facts: Facts, heap: Heap, seat: int, cards: int, looks: bool) -> None:
    """Equal cards that lie in one zone without an order are one option."""
    if looks or not (is_a_set(heap, cards) and is_plainly_in_sight(position, facts, heap, seat, cards)):
        _offer_listed_cards(position, facts, seat, as_array(heap, cards), looks)
        return
    position.option_count = without_copies(position, facts, heap, cards, position.offered_set)
    position.offers_a_set = True


def list_offered_set(position: Position) -> None:
    """For a pause, since resampling renumbers the cards on offer one by one."""
    count = 0
    for word in range(CARD_WORDS if position.offers_a_set else 0):
        bits = position.offered_set[word]
        while bits:
            position.offered_cards[count] = 64 * word + lowest_bit(bits)
            count, bits = count + 1, without_lowest_bit(bits)
    position.offers_a_set = False
    for word in range(len(position.offered_set)):
        position.offered_set[word] = 0


@never_inline
def _offer_listed_cards(position: Position, facts: Facts, seat: int, cards: Items, looks: bool) -> None:
    if looks:
        moving.show(position, facts, cards, 1 << seat, False)
    # Most often all are in plain sight, and come in the order of their rows, so that none is a repeat.
    last_row, seen_by = -1, -1
    for index in range(cards[0]):
        card = present(cards[index + 1])
        # The first repeat ends it, before the cards can outnumber their room.
        if facts.row[card] <= last_row:
            seen_by = 0
            break
        last_row, position.offered_cards[index] = facts.row[card], card
        seen_by &= facts.seen_by[position.zone[card]]
    position.option_count = cards[0]
    if not seen_by >> seat & 1:
        _offer_distinct_cards(position, facts, seat, cards, looks)


@never_inline
def _offer_distinct_cards(position: Position, facts: Facts, seat: int, cards: Items, looks: bool) -> None:
    count, highest_row = 0, -1
    for slot in range(1, cards[0] + 1):
        card = present(cards[slot])
        if not looks:
            require_in_sight(position, facts, seat, card)
        if facts.row[card] > highest_row or not _is_offered(position, facts, card, count):
            position.offered_cards[count] = card
            count += 1
        highest_row = max(highest_row, facts.row[card])
    position.option_count = count


@inline
def require_in_sight(position: Position, facts: Facts, seat: int, card: int) -> None:
    if not (_is_face_up(position, facts, card) or facts.seen_by[position.zone[card]] >> seat & 1):
        fail(Fault.CANNOT_SEE, position.zone[card], seat)


@inline
def _is_face_up(position: Position, facts: Facts, card: int) -> bool:
    return facts.shows_top[position.zone[card]] != 0 and position.top[position.zone[card]] == card


@inline
def _is_offered(position: Position, facts: Facts, card: int, count: int) -> bool:
    for index in range(count - 1, -1, -1):
        if are_one_option(position, facts, card, position.offered_cards[index]):
            return True
    return False


@inline
def are_one_option(position: Position, facts: Facts, card: int, other: int) -> bool:
    zone = position.zone[card]
    is_alike = facts.row[other] == facts.row[card] and position.zone[other] == zone
    for counter in range(CARD_COUNTERS):
        is_alike &= position.on_cards[counter, other] == position.on_cards[counter, card]
    return other == card or (is_alike and not IS_ORDERED[zone])


def offer_items(position: Position, items: Items) -> None:
    """A repeated option counts once."""
    count = 0
    for index in range(items[0]):
        if items[index + 1] == NONE:
            fail(Fault.IS_NONE, 0, 0)
        if find(items, items[index + 1]) == index:
            if count == len(position.offered):
                fail(Fault.TOO_MANY_OPTIONS, 0, MAX_OPTIONS)
            position.offered[count] = items[index + 1]
            count += 1
    position.option_count = count


def offer_on_board(position: Position, heap: Heap, options: int, board: int) -> None:
    """Places or placements. They may be many, so a repeat is looked for only where a hash has come before."""
    items, met, count = as_array(heap, options), working_list(_HASH_WORDS), 0
    for word in range(_HASH_WORDS):
        met[word] = 0
    for index in range(items[0]):
        option = present(items[index + 1])
        bit = (option if option < 64 * _HASH_WORDS else scramble(option)) & 64 * _HASH_WORDS - 1
        if not met[bit >> 6] >> (bit & 63) & 1 or find(items, option) == index:
            if count == len(position.offered):
                fail(Fault.TOO_MANY_OPTIONS, 0, count)
            position.offered[count], count = option, count + 1
        met[bit >> 6] |= 1 << (bit & 63)
    position.option_count, position.options = count, board


def offer_range(position: Position, start: int, stop: int, step: int) -> None:
    if step == 0:
        fail(Fault.BAD_STEP, 0, 0)
    count = max(0, -((start - stop) // step))
    if count > MAX_RANGE:
        fail(Fault.TOO_MANY_OPTIONS, 0, MAX_RANGE)
    position.offered[0], position.offered[1], position.option_count = start, step, count


@inline
def must_ask(state: State, seat: int, name: int, offer: int, is_optional: bool) -> bool:
    """Complete the decision, and return whether it has more than one answer."""
    position = state.script
    state.seat, position.decision, position.offer, position.may_decline = seat, name, offer, is_optional
    if position.option_count == 0 and not is_optional:
        fail(Fault.NO_OPTIONS, seat, name)
    return position.option_count + int(is_optional) > 1


@inline
def is_answered_in_place(state: State, rules: Rules, rng: Rng, seating: Seating) -> bool:
    position = state.script
    # An agent reads a list of any values from where a pause packs it.
    if position.offer == Offer.VALUES and not seating.is_all_random:
        return False
    action = answer_in_place(state, rules, rng, seating)
    if action == NO_ANSWER:
        return False
    position.answer, position.rounds = action, 0
    return True


@inline
def take_answer(state: State, facts: Facts, offer: int, is_secret: bool) -> int:
    """The chosen option, or NONE. It ends the decision."""
    position = state.script
    option = option_at(position, position.answer)
    if moving.is_watched(facts):
        _watch_answer(state, facts, option, is_secret)
    close(position, offer)
    return option


@never_inline
def _watch_answer(state: State, facts: Facts, option: int, is_secret: bool) -> None:
    position = state.script
    if facts._is_noting:
        recording.note_choice(state, facts)
    if NARRATES:
        note(position, Event.CHOICE, position.answer, is_secret)
    if position.offer == Offer.CARDS:
        note_chosen_card(state, facts, option)


def note_chosen_card(state: State, facts: Facts, card: int) -> None:
    if card != NONE and moving.remembers(facts):
        seeing = facts.everyone if _is_face_up(state.script, facts, card) else 1 << state.seat
        knowledge.pick(state.script, facts, card, seeing)


@inline
def close(position: Position, offer: int) -> None:
    if offer == Offer.CARDS and position.offers_a_set:
        position.offers_a_set = False
    elif offer == Offer.CARDS:
        _clear(position.offered_cards, position.option_count)
    else:
        _clear(position.offered, 2 if offer == Offer.RANGE else position.option_count)
    if offer == Offer.VALUES:
        _clear(position.offered_cards, position.option_count)
        _clear(position.offered_names, position.option_count)
    if offer >= Offer.VALUES:
        position.options = position.option_type = 0
    position.option_count = position.answer = 0


@inline
def _clear(options: Any, count: int) -> None:
    """A fixed number is cleared in one stroke."""
    for index in range(min(_FEW_OPTIONS, len(options))):
        options[index] = 0
    for index in range(_FEW_OPTIONS, min(count, len(options))):
        options[index] = 0


def seal(state: State) -> None:
    """Keep the answer out of sight, as an index, until all have chosen."""
    position = state.script
    position.sealed[state.seat] = position.answer + 1
    close(position, position.offer)


def unseal(state: State) -> None:
    """For when the same options are on offer again. A guess may have left fewer of them."""
    position = state.script
    position.answer = (position.sealed[state.seat] - 1) % action_count(position)
    position.sealed[state.seat] = 0


def is_yet_to_answer(position: Position, seat: int) -> bool:
    return position.sealed[seat] <= 0 and not is_out(position, seat)


def awaits_an_answer(position: Position, facts: Facts) -> bool:
    waiting = 0
    for seat in range(player_count(facts)):
        waiting += int(is_yet_to_answer(position, seat))
    return waiting > 0


def take_back_answers(position: Position, seat: int, rng: Rng) -> None:
    """The rivals then answer after this seat, so a search expects the same of them from every seat."""
    for other in range(len(position.sealed)):
        if other != seat and position.sealed[other]:
            position.sealed[other] = _TAKEN_BACK
            # Each answer takes one number from the agent's stream, on which the games of a seed depend.
            random_bits(rng)


@inline
def is_imagined(state: State) -> bool:
    return state.script.reality == Reality.IMAGINED


@inline
def accept(position: Position, action: int) -> None:
    if not 0 <= action < action_count(position):
        raise PlayError("An action was played that is not legal. Play one of legal_actions(…).")
    position.answer = action
    if position.reality == Reality.GUESSED:
        position.reality = Reality.IMAGINED


def legal_actions(state: State, rules: Rules, actions: Any) -> int:
    count = action_count(state.script)
    for action in range(count):
        actions[action] = action
    return count


@inline
def random_action(state: State, rules: Rules, rng: Rng) -> int:
    return below(rng, action_count(state.script))


@inline
def list_options(position: Position, heap: Heap, items: int, offer: int) -> None:
    """The options if they are of this kind, and otherwise none."""
    if offer == Offer.CARDS and position.offers_a_set:
        for word in range(CARD_WORDS):
            set_bits(heap, items, word, position.offered_set[word])
        heap.count[items], heap.room[items] = position.option_count, AS_A_SET
    elif offer == Offer.CARDS and offers_unseen_cards(position):
        for index in range(position.option_count):
            append(heap, items, (unseen_card(position, index),))
    elif position.offer == offer or (position.offer == Offer.RANGE and offer == Offer.NUMBERS):
        for index in range(position.option_count):
            append(heap, items, (option_at(position, index),))
