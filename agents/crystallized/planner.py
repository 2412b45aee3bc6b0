"""A weighted heuristic that looks one play ahead.

An action's worth is how many fewer crystals it expects to end with.
"""

from typing import Any

import numpy as np

from sim.games.crystallized.actions import Kind, action_of, face_as_laid, rotation_in, target_of
from sim.games.crystallized.cards import MAX_COLOURS, colour_of
from sim.games.crystallized.legality import (
    MAX_BATCHES,
    allowed_receivers,
    find_plays,
    most_matches,
    random_exchange_or_pass,
)
from sim.games.crystallized.parameters import MAX_CRYSTALS_PER_COLOUR, MAX_HAND
from sim.games.crystallized.tableau import open_edges, word_count
from sim.kit import (
    Agent,
    Me,
    Real,
    Rng,
    Rules,
    State,
    Values,
    below,
    count_bits,
    inline,
    lowest_bit,
    scratch,
    without_lowest_bit,
)

from .race import expected_stuck

_WORTHLESS = -1e30
_NO_ACTION = -1


def choose(state: State, rules: Rules, me: Me, rng: Rng) -> int:
    if state.extra_count:
        return action_of(Kind.GIVE, _best_placed_receiver(state, rules, me))
    _weigh_colours(state, rules, me)
    slots, worth = _best_exchange(state, rules, me)
    play = _best_play(state, rules, me, worth, 1 + 2 * below(rng, 1 << 30))
    if play != _NO_ACTION:
        return play
    return action_of(Kind.EXCHANGE, slots) if slots else random_exchange_or_pass(state, rng)


@inline
def _weigh_colours(state: State, rules: Rules, me: Me) -> None:
    """For each colour and number of matches: what they gain, and what an edge left open then risks."""
    seat = state.seat
    # The weight rises while nobody adds a crystal, or two planners would wait for each other and stall.
    shedding = me.shedding * (1 + state.idle_turns)
    for colour in range(1, rules.colours + 1):
        mine, free = state.crystals[seat, colour], state.spaces[colour]
        theirs = state.unplaced[colour] - mine
        now, most = me.stuck[free, mine, theirs], most_matches(state, colour)
        for matches in range(4):
            shed = min(matches, most)
            placed = min(shed, free)
            left, rivals_left, still_free = mine - shed, theirs + shed - placed, free - placed
            then = me.stuck[still_free, left, rivals_left]
            me.gain[colour, matches] = now - then + shedding * shed + me.passing * (shed - placed)
            reply = min(1, still_free, rivals_left)
            loss = me.stuck[still_free - reply, left, rivals_left - reply] - then
            me.risk[colour, matches] = me.opening * max(loss, 0.0)


@inline
def _usefulness(me: Me, card: int) -> float:
    """What the card would gain if each of its faces made a single match."""
    return me.gain[colour_of(card, 0), 1] + me.gain[colour_of(card, 1), 1] + me.gain[colour_of(card, 2), 1]


@inline
def _best_exchange(state: State, rules: Rules, me: Me) -> tuple[int, float]:
    """The hand slots with cards of less use than an average card, and the worth of exchanging them."""
    average = 0.0
    for colour in range(1, rules.colours + 1):
        average += me.gain[colour, 1]
    average *= 3 / (rules.colours + 1)
    slots, improvement = 0, 0.0
    for slot in range(state.hand_count[state.seat]):
        use = _usefulness(me, state.hand[state.seat, slot])
        me.cost[slot] = me.keeping * use
        is_exchanged = int(use < average) & int(count_bits(slots) < state.pile_count)
        slots |= is_exchanged << slot
        improvement += is_exchanged * (average - use)
    return slots, me.exchanging * improvement - me.turn_cost if slots else _WORTHLESS


@inline
def _best_play(state: State, rules: Rules, me: Me, to_beat: float, salt: int) -> int:
    """The play worth most, if any beats `to_beat`. The random odd number `salt` decides among equals."""
    plays, legal = scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    on_a, on_b, on_c = scratch(MAX_BATCHES), scratch(MAX_BATCHES), scratch(MAX_BATCHES)
    find_plays(state, rules, plays, legal, on_a, on_b, on_c)
    batches_a_card = 3 * word_count(state, rules)

    # Plays are taken in groups, by card and by which of its faces match: x, y and z are 1 for those that do.
    # The most matches come first, since a group that cannot beat the best so far is skipped whole.
    best = _NO_ACTION
    for matching in (7, 6, 5, 3, 4, 2, 1, 0):
        x, y, z = matching & 1, matching >> 1 & 1, matching >> 2
        for slot in range(state.hand_count[state.seat]):
            card = state.hand[state.seat, slot]
            a, b, c = colour_of(card, 0), colour_of(card, 1), colour_of(card, 2)
            count_a = x + y * int(b == a) + z * int(c == a)
            count_b = y + x * int(a == b) + z * int(c == b)
            count_c = z + x * int(a == c) + y * int(b == c)
            gain = me.gain[a, count_a] + me.gain[b, count_b] * int(b != a) - me.cost[slot]
            gain += me.gain[c, count_c] * (int(c != a) & int(c != b))
            if gain < to_beat:
                continue
            risks = me.risk[a, count_a], me.risk[b, count_b], me.risk[c, count_c]
            for batch in range(slot * batches_a_card, (slot + 1) * batches_a_card):
                spots = (
                    _or_complement(on_a[batch], x)
                    & _or_complement(on_b[batch], y)
                    & _or_complement(on_c[batch], z)
                    & legal[batch]
                )
                while spots:
                    play = plays[batch] + lowest_bit(spots)
                    spots = without_lowest_bit(spots)
                    worth = gain - _risk_of_open_edges(state, play, risks) - _jitter(play, salt)
                    best = play if worth > to_beat else best
                    to_beat = max(worth, to_beat)
    return best


@inline
def _or_complement(spots: int, is_wanted: int) -> int:
    """The spots if `is_wanted` is 1, and all others if it is 0."""
    return spots ^ (is_wanted - 1)


@inline
def _risk_of_open_edges(state: State, play: int, risks: Any) -> float:
    risk = 0.0
    for face in range(3):
        risk += risks[face] * open_edges(state, target_of(play), face_as_laid(face, rotation_in(play)))
    return risk


@inline
def _jitter(play: int, salt: int) -> float:
    """A tiny hash of the play, which breaks ties in worth more cheaply than a random draw for each play."""
    return ((play * salt) & 0x7FFFFFFF) * 2.0**-61


def _best_placed_receiver(state: State, rules: Rules, me: Me) -> int:
    """Of those who may be given the extra crystals, the one likely to end with the fewest."""
    allowed = allowed_receivers(state, rules)
    best, fewest = 0, -_WORTHLESS
    for seat in range(rules.players):
        outlook = float(state.score[seat])
        for colour in range(1, rules.colours + 1):
            held = state.crystals[seat, colour]
            outlook += me.stuck[state.spaces[colour], held, state.unplaced[colour] - held] - held
        if (allowed >> seat) & 1 and outlook < fewest:
            best, fewest = seat, outlook
    return best


def prepare(options: Values, values: Values) -> dict[str, Any]:
    sizes = values["crystals_per_colour"], values["spaces_per_colour"], values["players"] - 1
    return {"stuck": expected_stuck(*sizes, options["race"], options["doubles"])}


def _weight(name: str, default: float, about: str, unit: str, low: float = 0.0, high: float = 10.0) -> Real:
    return Real(name, default, about, unit=unit, low=low, high=high)


PLANNER = Agent(
    name="planner",
    title="Planning ahead",
    about="Races for the colours that it could be left with, and avoids opening good plays for its rivals.",
    choose=choose,
    looks_ahead=True,
    games=("crystallized",),
    options=(
        _weight("shedding", 0.01, "The worth of any crystal shed now.", "crystals"),
        _weight("passing", 0.1, "The further worth of a crystal passed to a rival.", "crystals", low=-10),
        _weight("race", 0.05, "How much holding more of a colour speeds a player.", "exponent", high=4),
        _weight("doubles", 0.03, "The expected share of matches that shed two.", "share", high=1),
        _weight("opening", 0.07, "The chance that a rival matches an edge left open.", "share", high=1),
        _weight("keeping", 0.07, "How much of a card's use is lost by playing it.", "share", high=1),
        _weight("exchanging", 0.47, "How much of the use of better cards is realised.", "share"),
        _weight("turn_cost", 0.045, "What an exchange must gain to be worth a turn.", "crystals"),
    ),
    tables={
        "stuck": (np.float64, (MAX_CRYSTALS_PER_COLOUR + 1,) * 3),
        # By colour and number of matches. The rows for black stay zero.
        "gain": (np.float64, (MAX_COLOURS + 1, 4)),
        "risk": (np.float64, (MAX_COLOURS + 1, 4)),
        "cost": (np.float64, MAX_HAND),
    },
    prepare=prepare,
    trusted=True,
)
