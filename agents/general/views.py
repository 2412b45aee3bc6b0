"""Names a seat's view of a game (its information set) by one number, with no help from the game.

`resample` is canonical: its result depends only on what the seat sees, and on the stream. So with a fixed
stream, two states give the same bytes exactly when the seat cannot tell them apart.
"""

from sim.kit import (
    HIDES_INFORMATION,
    STREAM,
    Me,
    Rules,
    State,
    copy_state,
    resample,
    scramble,
    start_stream,
    words_of,
    wrapped,
    wrapping_product,
)

TABLES = {"fixed": STREAM}

_PLACE = wrapped(0x9E3779B97F4A7C15)


def view_key(rules: Rules, me: Me) -> int:
    """The key of what the seat to move sees in `me.trial`; never 0."""
    if not HIDES_INFORMATION:
        return _hash(me.trial)
    copy_state(me.seen, me.trial)
    start_stream(me.fixed, 0)
    resample(me.seen, rules, me.trial.seat, me.fixed)
    return _hash(me.seen)


def _hash(state: State) -> int:
    words = words_of(state)
    key = 0
    # No term waits for another, so the processor works on several at once.
    for index in range(len(words)):
        key ^= scramble(words[index] ^ scramble(wrapping_product(index + 1, _PLACE)))
    return key | 1
