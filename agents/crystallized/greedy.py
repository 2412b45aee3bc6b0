"""The reference player. Keep it exactly so: its results are compared with other implementations."""

from sim.games.crystallized.legality import (
    MAX_BATCHES,
    find_plays,
    nth_play,
    random_exchange_or_pass,
    random_receiver,
)
from sim.kit import Agent, Me, Rng, Rules, State, below, count_bits, scratch


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    if state.extra_count:
        return random_receiver(state, rules, rng)
    plays, legal = scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    one, two, three = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    batches = find_plays(state, rules, plays, legal, one, two, three)

    # The three arrays come holding the spots where each face matches. They are overwritten with the legal
    # spots where at least one, two and three faces do.
    any_one = any_two = any_three = 0
    for batch in range(batches):
        a, b, c = one[batch] & legal[batch], two[batch] & legal[batch], three[batch] & legal[batch]
        one[batch], two[batch], three[batch] = a | b | c, a & b | b & c | c & a, a & b & c
        any_one |= one[batch]
        any_two |= two[batch]
        any_three |= three[batch]
    best = three if any_three else two if any_two else one if any_one else legal

    count = 0
    for batch in range(batches):
        count += count_bits(best[batch])
    return nth_play(plays, best, below(rng, count)) if count else random_exchange_or_pass(state, rng)


GREEDY = Agent(
    name="greedy",
    title="Shedding the most at once",
    about="Plays the card that sheds the most crystals now, at random among equals.",
    choose=choose,
    games=("crystallized",),
    trusted=True,
)
