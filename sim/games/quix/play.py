"""A game of Quix!, from the set-up to the tie-break."""

from enum import IntEnum
from typing import Any

from sim.games.people import draw_pace
from sim.games.quix.challenges import Mechanic
from sim.games.quix.events import note_round
from sim.games.quix.layout import ANY_LETTER, NOBODY
from sim.games.quix.parameters import MAX_PLAYERS, Finish, GameMode
from sim.games.quix.piles import draw, reshuffle_face_down
from sim.games.quix.real_time import play_race, play_sequence, play_solo
from sim.games.quix.recall import answering, thinking, words_known, words_starting
from sim.games.quix.relay import next_seat, play_relay
from sim.kit import (
    Rng,
    Rules,
    Seen,
    State,
    below,
    best_scorers,
    count_bits,
    inline,
    is_noting,
    nth_bit,
    see,
    shuffle,
)

# Players who know no words would battle for ever. After this many, they share the win.
MAX_BATTLES = 1_000


class Ending(IntEnum):
    FINISH = 1
    TIE_BREAK = 2


def setup(state: State, rules: Rules, rng: Rng) -> None:
    state.letter_pile.size = rules.letter_count
    for place in range(rules.letter_count):
        state.letter_pile.cards[place] = rules.letter_cards[place]
    shuffle(rng, state.letter_pile.cards, rules.letter_count)
    state.category_pile.size = rules.category_count
    for place in range(rules.category_count):
        state.category_pile.cards[place] = rules.category_cards[place]
    shuffle(rng, state.category_pile.cards, rules.category_count)
    for seat in range(rules.players):
        state.score[seat] = rules.head_start[seat]
    if rules.mode == GameMode.EXTRAVAGANZA:
        state.challenge_pile.size = rules.deck_size
        for place in range(rules.deck_size):
            state.challenge_pile.cards[place] = place
        shuffle(rng, state.challenge_pile.cards, rules.deck_size)
    else:
        for space in range(rules.board_spaces):
            state.board[space] = rules.board[space]
        if rules.shuffles_board:
            shuffle(rng, state.board, rules.board_spaces)
    state.champion = NOBODY
    _prepare_round(state, rules, rng)


@inline
def legal_mask(state: State, rules: Rules) -> int:
    return _tactics_of(state, rules, state.seat)


@inline
def apply(state: State, rules: Rules, tactic: int, rng: Rng) -> None:
    """Seats choose in secret, clockwise from the active player. The last choice starts the timer."""
    state.tactic[state.seat] = tactic
    state.seat = next_seat(rules, state.seat)
    if state.seat != state.active and rules.deck[state.challenge].other_tactics:
        return
    _play_round(state, rules, rng)


def _play_round(state: State, rules: Rules, rng: Rng) -> None:
    if state.length == 0:
        # Paces are drawn here, because the analyses would count anything in the set-up as luck of the deal.
        for seat in range(rules.players):
            state.pace[seat] = draw_pace(rng, rules.skills[seat])
    _play_challenge(state, rules, rng)
    if is_noting(rules):
        note_round(state, rules)
    _move_brains(state, rules)
    state.length += 1
    state.active = next_seat(rules, state.active)
    if rules.finish == Finish.AT_ONCE or state.active == 0:
        _end_if_arrived(state, rules, rng)
    state.seconds = int(state.elapsed + 0.5)
    _prepare_round(state, rules, rng)


def winners(state: State, rules: Rules) -> int:
    return best_scorers(state, rules) if state.champion == NOBODY else 1 << state.champion


def observe(state: State, rules: Rules, seat: int) -> dict[str, Any]:
    """A seat sees the board and every card drawn from a pile, and knows its own pace and tactic."""
    on_show = ("score", "board", "active", "challenge", "cards", "holder", "forward", "back")
    piles = {name: getattr(state, name) for name in ("letter_pile", "category_pile", "challenge_pile")}
    return {
        **{name: getattr(state, name) for name in on_show},
        **{name: pile.cards[: pile.drawn] for name, pile in piles.items()},
        "pace": state.pace[seat],
        "tactic": state.tactic[seat],
    }


def see_state(state: State, rules: Rules, seat: int, seen: Seen) -> None:
    """For a learned player, which is told the scores anyway: who is active, and the round's challenge."""
    see(seen, (state.active - seat) % rules.players, 1)
    see(seen, MAX_PLAYERS + state.challenge, 1)


def resample(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """A seat cannot see the piles' order, the others' paces, or the tactics that they have chosen."""
    reshuffle_face_down(state.letter_pile, rng)
    reshuffle_face_down(state.category_pile, rng)
    reshuffle_face_down(state.challenge_pile, rng)
    for other in range(rules.players):
        if other != seat and state.length > 0:
            state.pace[other] = draw_pace(rng, rules.skills[other])
    chooser = state.active
    while chooser != state.seat:
        if chooser != seat:
            tactics = _tactics_of(state, rules, chooser)
            state.tactic[chooser] = nth_bit(tactics, below(rng, count_bits(tactics)))
        chooser = next_seat(rules, chooser)


@inline
def _tactics_of(state: State, rules: Rules, seat: int) -> int:
    challenge = rules.deck[state.challenge]
    return challenge.active_tactics if seat == state.active else challenge.other_tactics


def _prepare_round(state: State, rules: Rules, rng: Rng) -> None:
    state.seat = state.active
    for seat in range(rules.players):
        state.tactic[seat] = 0
    if rules.mode == GameMode.EXTRAVAGANZA:
        state.challenge = state.challenge_pile.cards[draw(state.challenge_pile, 1, rng)]
    else:
        state.challenge = state.board[state.score[state.active]]


def _play_challenge(state: State, rules: Rules, rng: Rng) -> None:
    challenge = rules.deck[state.challenge]
    state.played, state.answers, state.holder = state.challenge, 0, NOBODY
    for seat in range(rules.players):
        state.forward[seat] = state.back[seat] = 0
    _lay_out_cards(state, challenge, rng)
    if challenge.mechanic == Mechanic.RELAY:
        seconds = play_relay(state, rules, challenge, rng)
    else:
        if challenge.mechanic == Mechanic.SEQUENCE:
            seconds = play_sequence(state, rules, challenge, rng)
        elif challenge.mechanic == Mechanic.RACE:
            seconds = play_race(state, rules, challenge, rng)
        else:
            seconds = play_solo(state, rules, challenge, rng)
        state.unanswered += state.card_count - state.answers
    state.elapsed += rules.between_rounds + seconds


def _lay_out_cards(state: State, challenge: Any, rng: Rng) -> None:
    """One card to answer for each pair of a category and a letter."""
    first_letter = draw(state.letter_pile, challenge.letters, rng)
    first_category = draw(state.category_pile, challenge.categories, rng)
    count = 0
    for category in range(first_category, first_category + challenge.categories):
        for letter in range(first_letter, first_letter + max(challenge.letters, 1)):
            card = state.cards[count]
            card.category = state.category_pile.cards[category]
            card.letter = state.letter_pile.cards[letter] if challenge.letters else ANY_LETTER
            card.taken_by, card.taken_at = NOBODY, 0.0
            count += 1
    state.card_count = count


def _move_brains(state: State, rules: Rules) -> None:
    """All move at once. The spaces that one player cannot retreat, every other player advances."""
    last = rules.board_spaces - 1
    blocked = 0
    for seat in range(rules.players):
        blocked += _blocked_spaces(state, seat) if state.score[seat] < last else 0
    for seat in range(rules.players):
        # With finish=equal_turns, play goes on after a brain arrives, but that brain no longer moves.
        if state.score[seat] == last:
            continue
        own = _blocked_spaces(state, seat)
        retreated = state.back[seat] - own
        state.blocked_retreats += int(own > 0)
        state.retreats += int(retreated > 0)
        space = state.score[seat] - retreated
        advanced = min(state.forward[seat] + blocked - own, last - space)
        state.score[seat] = space + advanced
        state.advanced[seat] += advanced
        state.gained[state.challenge] += advanced


@inline
def _blocked_spaces(state: State, seat: int) -> int:
    return max(state.back[seat] - state.score[seat], 0)


def _end_if_arrived(state: State, rules: Rules, rng: Rng) -> None:
    arrived = 0
    for seat in range(rules.players):
        arrived |= int(state.score[seat] == rules.board_spaces - 1) << seat
    if count_bits(arrived) == 1:
        state.ending = Ending.FINISH
    elif arrived:
        state.ending = Ending.TIE_BREAK
        while state.champion == NOBODY and state.battles < MAX_BATTLES:
            _mental_battle(state, rules, arrived, rng)


def _mental_battle(state: State, rules: Rules, tied: int, rng: Rng) -> None:
    """The first of the tied players to answer one letter and one category wins the game."""
    letter = state.letter_pile.cards[draw(state.letter_pile, 1, rng)]
    category = state.category_pile.cards[draw(state.category_pile, 1, rng)]
    words = words_starting(rng, rules.stock[category], rules.share[letter], 1.0)
    ends = rules.timer
    for seat in range(rules.players):
        if tied >> seat & 1:
            known = words_known(rules, seat, letter, words, rng)
            thought = thinking(state, rules, seat, letter, known, rng)
            answered = thought + answering(rules, seat, False, rng)
            if answered < ends:
                state.champion, ends = seat, answered
    state.battles += 1
    state.elapsed += rules.between_rounds + ends
