"""The challenges in which nobody waits for a turn. Each sets who moves, and returns the seconds it took."""

from typing import Any

from sim.games.quix.challenges import MAX_CARDS
from sim.games.quix.layout import NOBODY
from sim.games.quix.parameters import MAX_PLAYERS
from sim.games.quix.recall import NEVER, answering, reaching, thinking, words_known, words_starting
from sim.games.quix.tactics import Tactic
from sim.kit import (
    Rng,
    Rules,
    State,
    below,
    count_bits,
    inline,
    lowest_bit,
    nth_bit,
    scratch,
    scratch_reals,
)

_SEATS_BY_CARDS = MAX_PLAYERS * MAX_CARDS
_NOT_DRAWN = -1


def play_sequence(state: State, rules: Rules, challenge: Any, rng: Rng) -> float:
    """Só no Palpite: the active player answers or skips each card, unless another player steals it first."""
    active = state.active
    clock = 0.0
    brains_spent = 0
    for index in range(state.card_count):
        card = state.cards[index]
        clock += reaching(rules, active, rng)
        words = words_starting(rng, rules.stock[card.category], rules.share[card.letter], 1.0)
        known = words_known(rules, active, card.letter, words, rng)
        thought = thinking(state, rules, active, card.letter, known, rng)
        patience = _patience(state.tactic[active], rules.timer - clock, state.card_count - index)
        if thought < patience:
            first, ends = active, clock + thought + answering(rules, active, False, rng)
        else:
            first, ends = NOBODY, clock + patience
        for seat in range(rules.players):
            is_saving = state.tactic[seat] == Tactic.SAVE_BRAIN and index < state.card_count // 2
            if seat == active or brains_spent >> seat & 1 or is_saving:
                continue
            known = words_known(rules, seat, card.letter, words, rng)
            ready = clock + thinking(state, rules, seat, card.letter, known, rng)
            if ready < ends:
                placed = ready + answering(rules, seat, True, rng)
                if placed < ends:
                    first, ends = seat, placed
        if ends >= rules.timer:
            return rules.timer
        clock = ends
        if first != NOBODY:
            _take(state, index, first, clock)
            state.forward[first] += challenge.advance
            if first != active:
                brains_spent |= 1 << first
                state.steals += 1
    return clock


@inline
def _patience(tactic: int, time_left: float, cards_left: int) -> float:
    """How long the active player thinks before skipping. Nothing is gained by skipping the last card."""
    if cards_left == 1 or time_left <= 0.0:
        return NEVER
    even_share = time_left / cards_left
    if tactic == Tactic.SKIP_EARLY:
        return 0.5 * even_share
    return 1.5 * even_share if tactic == Tactic.SKIP_LATE else even_share


def play_solo(state: State, rules: Rules, challenge: Any, rng: Rng) -> float:
    """The active player must answer every card, so their order does not matter."""
    active = state.active
    clock = 0.0
    for index in range(state.card_count):
        card = state.cards[index]
        words = words_starting(rng, rules.stock[card.category], rules.share[card.letter], 1.0)
        known = words_known(rules, active, card.letter, words, rng)
        clock += thinking(state, rules, active, card.letter, known, rng)
        clock += answering(rules, active, False, rng)
        if clock >= rules.timer:
            state.back[active] = challenge.retreat
            return rules.timer
        _take(state, index, active, clock)
    state.forward[active] = challenge.advance
    return clock


def play_race(state: State, rules: Rules, challenge: Any, rng: Rng) -> float:
    """The first answer takes each card. A player thinks about one card at a time.

    Cards are numbered by rank here, easiest first. Each seat has one event pending, due at `due[seat]`:
    its answer, or the moment when it gives up and turns to another card.
    """
    by_rank, words = scratch(MAX_CARDS), scratch(MAX_CARDS)
    _rank_cards(state, rules, by_rank)
    _spread_words(state, rules, max(challenge.letters, 1), words, rng)
    known = scratch(_SEATS_BY_CARDS)
    for place in range(state.card_count * MAX_PLAYERS):
        known[place] = _NOT_DRAWN
    target, due = scratch(MAX_PLAYERS), scratch_reals(MAX_PLAYERS)
    for seat in range(rules.players):
        target[seat] = NOBODY
    open_cards = (1 << state.card_count) - 1
    racing = switching = (1 << rules.players) - 1
    has_answer = has_card = 0
    clock = 0.0
    while open_cards and racing:
        for seat in range(rules.players):
            if switching >> seat & 1:
                target[seat] = _next_card(state.tactic[seat], open_cards, target[seat], rng)
                index = by_rank[target[seat]]
                letter, place = state.cards[index].letter, index * MAX_PLAYERS + seat
                if known[place] == _NOT_DRAWN:
                    known[place] = words_known(rules, seat, letter, words[index], rng)
                thought = thinking(state, rules, seat, letter, known[place], rng)
                stays = state.tactic[seat] == Tactic.STAY_ON_CARD or count_bits(open_cards) == 1
                patience = NEVER if stays else rules.dwell
                if thought < patience:
                    has_answer |= 1 << seat
                    due[seat] = clock + thought + answering(rules, seat, challenge.brain != 0, rng)
                else:
                    has_answer &= ~(1 << seat)
                    due[seat] = clock + patience
        first = _earliest(rules, due, racing)
        clock = due[first]
        if clock >= rules.timer:
            clock = rules.timer
            break
        switching = 1 << first
        if has_answer >> first & 1:
            _take(state, by_rank[target[first]], first, clock)
            state.forward[first] += challenge.advance
            open_cards &= ~(1 << target[first])
            has_card |= 1 << first
            if challenge.brain:
                racing &= ~(1 << first)
            for seat in range(rules.players):
                switching |= int(target[seat] == target[first]) << seat
            switching &= racing
    for seat in range(rules.players):
        if not has_card >> seat & 1:
            state.back[seat] = challenge.retreat
    return clock


def _rank_cards(state: State, rules: Rules, by_rank: Any) -> None:
    """Sort the cards by their expected number of words, which is all that a player can judge at a glance."""
    ease = scratch_reals(MAX_CARDS)
    for index in range(state.card_count):
        ease[index] = rules.stock[state.cards[index].category] * rules.share[state.cards[index].letter]
        rank = index
        while rank > 0 and ease[by_rank[rank - 1]] < ease[index]:
            by_rank[rank] = by_rank[rank - 1]
            rank -= 1
        by_rank[rank] = index


def _spread_words(state: State, rules: Rules, letters: int, words: Any, rng: Rng) -> None:
    """Divide each category's stock of words among its letters. Its cards are consecutive in `state.cards`."""
    for first in range(0, state.card_count, letters):
        words_left, share_left = rules.stock[state.cards[first].category], 1.0
        for index in range(first, first + letters):
            share = rules.share[state.cards[index].letter]
            words[index] = words_starting(rng, words_left, share, share_left)
            words_left -= words[index]
            share_left -= share


@inline
def _next_card(tactic: int, open_cards: int, current: int, rng: Rng) -> int:
    """The rank of the card to think about next: another than `current` if there is one."""
    others = open_cards if current == NOBODY else open_cards & ~(1 << current)
    if others == 0:
        return current
    if tactic == Tactic.ANY_ORDER:
        return nth_bit(others, below(rng, count_bits(others)))
    easier = 0 if current == NOBODY else others & ((1 << current) - 1)
    if tactic == Tactic.HARDEST_FIRST:
        ahead = easier if easier else others
        return nth_bit(ahead, count_bits(ahead) - 1)
    harder = others & ~easier
    return lowest_bit(harder if harder else others)


@inline
def _earliest(rules: Rules, due: Any, racing: int) -> int:
    """The seat whose event comes next. Only giving up can tie, and then the order does not matter."""
    first = lowest_bit(racing)
    for seat in range(first + 1, rules.players):
        if racing >> seat & 1 and due[seat] < due[first]:
            first = seat
    return first


@inline
def _take(state: State, index: int, seat: int, clock: float) -> None:
    state.cards[index].taken_by = seat
    state.cards[index].taken_at = clock
    state.answers += 1
