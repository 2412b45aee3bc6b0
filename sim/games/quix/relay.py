"""The turn-based challenges: a category goes from player to player until the time is up."""

from typing import Any

from sim.games.quix.cards import MAX_LETTERS
from sim.games.quix.layout import ANY_LETTER
from sim.games.quix.parameters import MAX_PLAYERS
from sim.games.quix.recall import (
    is_unsaid,
    last_letter,
    reaching,
    reading,
    saying,
    search_time,
    usual_reach,
    words_known,
    words_starting,
)
from sim.games.quix.tactics import Tactic
from sim.kit import Rng, Rules, State, inline, normal, scratch, scratch_reals, uniform

_LETTERS = MAX_LETTERS + 1
_SEATS_BY_LETTERS = MAX_PLAYERS * _LETTERS


def play_relay(state: State, rules: Rules, challenge: Any, rng: Rng) -> float:
    time_out = rules.timer
    if rules.timer_spread > 0:
        time_out += rules.timer_spread * (2 * uniform(rng) - 1)
    holder = state.holder = _holder_at_time_out(state, rules, challenge, time_out, rng)
    for seat in range(rules.players):
        if seat != holder:
            state.forward[seat] = challenge.advance
    state.back[holder] = challenge.retreat
    return time_out


def _holder_at_time_out(state: State, rules: Rules, challenge: Any, time_out: float, rng: Rng) -> int:
    """Everybody thinks from the start, also out of turn, and gives words in the order that they came.

    Only a chain uses more than one letter. There the search starts anew with each word's last letter.
    """
    words, said = scratch(_LETTERS), scratch(_LETTERS)
    known, recalled = scratch(_SEATS_BY_LETTERS), scratch(_SEATS_BY_LETTERS)
    searched_until = scratch_reals(MAX_PLAYERS)
    for seat in range(rules.players):
        searched_until[seat] = reading(state, rules, seat, rng)
    letter = state.cards[0].letter
    words_left, share_left, letters_met = rules.stock[state.cards[0].category], 1.0, 0
    holder, needed, given, clock = state.active, 1, 0, 0.0
    while True:
        if not letters_met >> letter & 1:
            letters_met |= 1 << letter
            words[letter] = words_starting(rng, words_left, rules.share[letter], share_left)
            said[letter] = 0
            for seat in range(rules.players):
                known[letter * MAX_PLAYERS + seat] = words_known(rules, seat, letter, words[letter], rng)
                recalled[letter * MAX_PLAYERS + seat] = 0
            # A chain's first answer may start with any letter, so it uses up one word and no letter's share.
            words_left -= 1 if letter == ANY_LETTER else words[letter]
            share_left -= 0.0 if letter == ANY_LETTER else rules.share[letter]

        own = letter * MAX_PLAYERS + holder
        has_word = False
        while not has_word:
            searched_until[holder] += search_time(
                state, rules, holder, letter, known[own] - recalled[own], rng
            )
            if searched_until[holder] >= time_out:
                return holder
            has_word = is_unsaid(rng, words[letter], said[letter], recalled[own])
            recalled[own] += 1

        clock = max(clock, searched_until[holder])
        given += 1
        if given == needed and state.tactic[holder] != Tactic.PASS_AT_ONCE:
            clock = _after_sitting(state, rules, holder, needed + challenge.growth, clock, rng)
        clock += saying(rules, holder, rng)
        if clock >= time_out:
            return holder
        said[letter] += 1
        state.answers += 1
        heard = clock

        if given == needed:
            clock += reaching(rules, holder, rng)
            if clock >= time_out:
                return holder
            holder, needed, given = next_seat(rules, holder), needed + challenge.growth, 0
        if challenge.chain:
            letter = last_letter(rules, rng)
            searched_until[holder] = heard + reading(state, rules, holder, rng)


def _after_sitting(state: State, rules: Rules, seat: int, next_needs: int, clock: float, rng: Rng) -> float:
    """When a player who sits on an answer speaks, aiming for time-out halfway through the victim's turn."""
    time_out = rules.timer + rules.timer_spread * (2 * rules.sit_aim - 1)
    if time_out - clock > rules.sit_window:
        return clock
    person = rules.skills[seat]
    steps = steps_to_best_rival(state, rules, seat) if state.tactic[seat] == Tactic.SIT_ON_LEADER else 1
    passing = usual_reach(rules, seat)
    hand_over = time_out - (steps - 0.5) * (next_needs * person.say_time + passing)
    return max(clock, hand_over - person.say_time - passing + person.timing_error * normal(rng))


def steps_to_best_rival(state: State, rules: Rules, seat: int) -> int:
    """How many seats clockwise the leading rival sits. Of tied rivals, the nearest counts."""
    best = rival = next_seat(rules, seat)
    steps = 1
    for step in range(2, rules.players):
        rival = next_seat(rules, rival)
        if state.score[rival] > state.score[best]:
            best, steps = rival, step
    return steps


@inline
def next_seat(rules: Rules, seat: int) -> int:
    return seat + 1 if seat + 1 < rules.players else 0
