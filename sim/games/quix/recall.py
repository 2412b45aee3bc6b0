"""How simulated people find and give words. docs/games/quix.md gives the equations.

Words are counted, never spelled. A player knows each word of a stock by chance, and each known word comes to
mind after an exponential time, so that t seconds bring N(1 - exp(-t / τ)) of N.
"""

import math

from sim.games.people import duration, reach_time_for_bits
from sim.games.quix.layout import ANY_LETTER
from sim.kit import Rng, Rules, State, below, exponential, inline, uniform

NEVER = math.inf


def binomial(rng: Rng, trials: int, probability: float) -> int:
    """A binomial draw by inversion. Counting the rarer outcome avoids underflow up to 1,000 trials."""
    rarer = min(probability, 1.0 - probability)
    count = 0
    if trials > 0 and rarer > 0.0:
        odds = rarer / (1.0 - rarer)
        term = (1.0 - rarer) ** trials
        rest = uniform(rng)
        while rest >= term and count < trials:
            rest -= term
            count += 1
            term *= odds * (trials - count + 1) / count
    return count if probability <= 0.5 else trials - count


@inline
def words_starting(rng: Rng, words: int, share: float, share_left: float) -> int:
    """How many of `words` start with a letter. `share_left` is the share of the letters not yet drawn."""
    if share <= 0.0:
        return 0
    return words if share >= share_left else binomial(rng, words, share / share_left)


@inline
def words_known(rules: Rules, seat: int, letter: int, words: int, rng: Rng) -> int:
    """How many of a card's `words` the seat can recall. A letter may bring out some that it would miss."""
    vocabulary = rules.skills[seat].vocabulary
    brought_out = 0.0 if letter == ANY_LETTER else rules.letter_recall
    return binomial(rng, words, vocabulary + brought_out * (1.0 - vocabulary))


@inline
def search_time(state: State, rules: Rules, seat: int, letter: int, known: int, rng: Rng) -> float:
    """The wait for the first of `known` words to come to mind."""
    if known == 0:
        return NEVER
    cue = 1.0 if letter == ANY_LETTER else rules.letter_cue
    return exponential(rng) * rules.skills[seat].recall_time * state.pace[seat] / (known * cue)


@inline
def is_unsaid(rng: Rng, words: int, said: int, recalled: int) -> bool:
    """Whether the next word that comes to a player's mind is still a valid answer.

    The `recalled` words that came before it have all been said, by this player or by another. So it is
    equally likely to be any of the other `words - recalled`, of which `words - said` are still valid.
    """
    return said == recalled or below(rng, words - recalled) < words - said


def last_letter(rules: Rules, rng: Rng) -> int:
    point = uniform(rng)
    letter = 0
    while point >= rules.ends_by[letter]:
        letter += 1
    return letter


@inline
def reading(state: State, rules: Rules, seat: int, rng: Rng) -> float:
    person = rules.skills[seat]
    return duration(rng, person.read_time * state.pace[seat], person.time_spread)


@inline
def saying(rules: Rules, seat: int, rng: Rng) -> float:
    person = rules.skills[seat]
    return duration(rng, person.say_time, person.time_spread)


@inline
def usual_reach(rules: Rules, seat: int) -> float:
    return reach_time_for_bits(rules.skills[seat], rules.reach_bits)


@inline
def reaching(rules: Rules, seat: int, rng: Rng) -> float:
    return duration(rng, usual_reach(rules, seat), rules.skills[seat].time_spread)


@inline
def thinking(state: State, rules: Rules, seat: int, letter: int, known: int, rng: Rng) -> float:
    """The seconds from the first look at a card until an answer comes to mind."""
    if known == 0:
        return NEVER
    return reading(state, rules, seat, rng) + search_time(state, rules, seat, letter, known, rng)


@inline
def answering(rules: Rules, seat: int, with_brain: bool, rng: Rng) -> float:
    """The seconds from having an answer until it counts. Speaking and placing a brain overlap."""
    spoken = saying(rules, seat, rng)
    return max(spoken, reaching(rules, seat, rng)) if with_brain else spoken
