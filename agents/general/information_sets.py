"""Hashes a seat's information set (all that it can see) to one number, with no help from the game.

With a fixed stream, `reduce_to_view` gives two states the same bytes exactly when the seat cannot tell them
apart.
"""

from sim.kit import (
    HIDES_INFORMATION,
    STREAM,
    Me,
    Rules,
    State,
    copy_state,
    high_product,
    inline,
    reduce_to_view,
    scramble,
    start_stream,
    words_of,
    wrapped,
    wrapping_product,
    wrapping_sum,
)

TABLES = {"fixed_stream": STREAM}

_GOLDEN_RATIO = wrapped(0x9E3779B97F4A7C15)
_ROOT_OF_TWO = 0x6A09E667F3BCC909
_BLOCK = 16


def information_set_key(rules: Rules, me: Me) -> int:
    """The key of what the seat to move sees in `me.trial`; never 0."""
    if not HIDES_INFORMATION:
        return _hash(me.trial)
    copy_state(me.seen, me.trial)
    start_stream(me.fixed_stream, 0)
    reduce_to_view(me.seen, rules, me.trial.seat, me.fixed_stream)
    return _hash(me.seen)


def _hash(state: State) -> int:
    """A state has room for the largest variant, so blocks of zeros are passed over."""
    words, key = words_of(state), 0
    whole = len(words) - len(words) % _BLOCK
    for start in range(0, whole, _BLOCK):
        bits = 0
        for offset in range(_BLOCK):
            bits |= words[start + offset]
        if bits:
            for index in range(start, start + _BLOCK, 2):
                key = wrapping_sum(key, _term(words[index], words[index + 1], index))
    for index in range(whole, len(words)):
        key = wrapping_sum(key, _term(words[index], 0, index))
    return scramble(key) | 1


@inline
def _term(word: int, next_word: int, index: int) -> int:
    """The two halves of a product, as in wyhash. The processor can work on several terms at once."""
    first = wrapping_sum(word, wrapping_product(index + 1, _GOLDEN_RATIO))
    second = wrapping_sum(next_word, wrapping_product(index + 1, _ROOT_OF_TWO))
    return wrapping_product(first, second) ^ high_product(first, second)
