"""Opens a decision, and takes its answer."""

from typing import Any

from sim.errors import PlayError
from sim.kernel.faults import fail
from sim.kernel.hooks import inline, never_inline
from sim.kernel.streams import Rng, below
from sim.model.game import Rules, State
from sim.script.runtime import knowledge, moving, recording
from sim.script.runtime.basics import (
    CARD_COUNTERS,
    NARRATES,
    NONE,
    Event,
    Facts,
    Fault,
    Position,
    Reality,
    note,
    present,
)
from sim.script.runtime.lists import Items, append, find
from sim.script.runtime.offers import Offer, action_count, option_at

MAX_OPTIONS = 256
MAX_RANGE = 1_024
_FEW_OPTIONS = 16


@inline
def offer_cards(position: Position, facts: Facts, seat: int, cards: Items, looks: bool) -> None:
    """Equal cards that lie in one zone without an order are one option."""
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
        zone = position.zone[card]
        is_face_up = facts.shows_top[zone] and position.top[zone] == card
        if not (looks or is_face_up or facts.seen_by[zone] >> seat & 1):
            fail(Fault.CANNOT_SEE, zone, seat)
        if facts.row[card] > highest_row or not _is_offered(position, facts, card, count):
            position.offered_cards[count] = card
            count += 1
        highest_row = max(highest_row, facts.row[card])
    position.option_count = count


@inline
def _is_offered(position: Position, facts: Facts, card: int, count: int) -> bool:
    zone = position.zone[card]
    for index in range(count - 1, -1, -1):
        other = position.offered_cards[index]
        is_alike = facts.row[other] == facts.row[card] and position.zone[other] == zone
        for counter in range(CARD_COUNTERS):
            is_alike &= position.on_cards[counter, other] == position.on_cards[counter, card]
        if other == card or (is_alike and not facts.is_ordered[zone]):
            return True
    return False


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
def take_answer(state: State, facts: Facts, is_secret: bool) -> int:
    """The chosen option, or NONE. It ends the decision."""
    position = state.script
    option = option_at(position, position.answer)
    if facts._is_noting:
        recording.note_choice(state, facts)
    if NARRATES:
        note(position, Event.CHOICE, position.answer, is_secret)
    if position.offer == Offer.CARDS and option != NONE and moving.remembers(facts):
        knowledge.pick(position, facts, option, _seeing_the_choice(state, facts, option))
    close(position)
    return option


@inline
def _seeing_the_choice(state: State, facts: Facts, card: int) -> int:
    zone = state.script.zone[card]
    is_face_up = facts.shows_top[zone] and state.script.top[zone] == card
    return facts.everyone if is_face_up else 1 << state.seat


@inline
def close(position: Position) -> None:
    if position.offer == Offer.CARDS:
        # A fixed number is cleared in one stroke.
        for index in range(min(_FEW_OPTIONS, len(position.offered_cards))):
            position.offered_cards[index] = 0
        for index in range(_FEW_OPTIONS, position.option_count):
            position.offered_cards[index] = 0
    elif len(position.offered) <= _FEW_OPTIONS:
        for index in range(len(position.offered)):
            position.offered[index] = 0
    else:
        for index in range(2 if position.offer == Offer.RANGE else position.option_count):
            position.offered[index] = 0
    position.option_count = position.answer = 0


def seal(state: State) -> None:
    """Keep the answer out of sight, as an index, until all have chosen."""
    position = state.script
    position.sealed[state.seat] = position.answer + 1
    close(position)


def unseal(state: State) -> None:
    """For when the same options are on offer again. A guess at a sealed answer may be any number."""
    position = state.script
    position.answer = (position.sealed[state.seat] - 1) % action_count(position)
    position.sealed[state.seat] = 0


def guess_sealed(position: Position, seat: int, rng: Rng) -> None:
    for other in range(len(position.sealed)):
        if other != seat and position.sealed[other]:
            position.sealed[other] = 1 + below(rng, 1 << 30)


@inline
def is_imagined(state: State) -> bool:
    return state.script.reality == Reality.IMAGINED


@inline
def accept(position: Position, action: int) -> None:
    if not 0 <= action < action_count(position):
        raise PlayError("An action was played that is not legal. Play one of legal_actions(…).")
    position.answer = action
    if position.reality != Reality.REAL:
        position.reality = Reality.IMAGINED


def legal_actions(state: State, rules: Rules, actions: Any) -> int:
    count = action_count(state.script)
    for action in range(count):
        actions[action] = action
    return count


@inline
def random_action(state: State, rules: Rules, rng: Rng) -> int:
    return below(rng, action_count(state.script))


def list_options(position: Position, offer: int, items: Items) -> None:
    """The options if they are of this kind, and otherwise none."""
    items[0] = 0
    if position.offer == offer or (position.offer == Offer.RANGE and offer == Offer.NUMBERS):
        for index in range(position.option_count):
            append(items, option_at(position, index))
