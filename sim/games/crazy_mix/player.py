"""One player's try at a round: decoding, scanning and reaching. docs/games/crazy-mix.md has the equations.

Each function plans the player's next step and when it is due. `race.py` takes the steps in time order.
"""

from sim.games.crazy_mix.layout import FIRST_SIDE_SPOT, SPOTS_A_PLACE
from sim.games.crazy_mix.state import Intent, Tactic
from sim.games.crazy_mix.symbols import NONE, SIDES, mistake_trait, without_background
from sim.games.people import duration, reach_time_for_bits
from sim.kit import Rng, Rules, State, below, chance, inline


@inline
def is_hasty(tactic: int) -> bool:
    return tactic == Tactic.HASTY or tactic == Tactic.HASTY_BONUS_FIRST


@inline
def is_bonus_first(tactic: int) -> bool:
    return tactic == Tactic.CAREFUL_BONUS_FIRST or tactic == Tactic.HASTY_BONUS_FIRST


def begin_try(state: State, rules: Rules, seat: int, now: float, rng: Rng) -> None:
    state.tries[seat] += 1
    if state.tactic[seat] == Tactic.BLIND:
        _point_blind(state, rules, seat, now, rng)
        return
    now += _decode_traits(state, rules, seat, rng)
    looks = 0
    if is_bonus_first(state.tactic[seat]):
        side = side_showing(state, state.sought[seat])
        if side != NONE:
            _plan(state, seat, Intent.POINT_AT_BONUS, FIRST_SIDE_SPOT + side)
            state.due[seat] = now + _look_and_reach(state, rules, seat, SIDES, rng)
            return
        looks = SIDES
    search(state, rules, seat, now, looks, rng)


@inline
def _decode_traits(state: State, rules: Rules, seat: int, rng: Rng) -> float:
    """Settle on a symbol to seek, one trait at a time. Returns the seconds taken."""
    person = rules.skills[seat]
    mean = _decision_time(state, rules, seat)
    slip = person.hasty_slip if is_hasty(state.tactic[seat]) else person.careful_slip
    symbol, seconds = state.target, 0.0
    for trait in range(SIDES + int(rules.advanced)):
        seconds += duration(rng, mean, person.time_spread)
        if chance(rng, slip):
            symbol = mistake_trait(symbol, trait, rng)
    state.sought[seat] = symbol
    return seconds


@inline
def search(state: State, rules: Rules, seat: int, now: float, looks: int, rng: Rng) -> None:
    """Scan the target cards from anywhere, either way round, and point at the first copy met."""
    symbol = state.sought[seat]
    start, backwards = below(rng, state.looks), below(rng, 2) == 0
    spot, passed = NONE, state.looks - 1
    for copy in range(state.copies[symbol]):
        ahead = state.look_at[state.copy_spot[symbol, copy]] - start
        distance = -ahead if backwards else ahead
        distance += state.looks if distance < 0 else 0
        if distance <= passed:
            spot, passed = state.copy_spot[symbol, copy], distance
    if spot == NONE:
        _plan(state, seat, Intent.CALL_MISSING, NONE)
    else:
        slips = chance(rng, rules.skills[seat].pick_slip)
        _plan(state, seat, Intent.POINT_AT_TARGET, _spot_next_door(spot) if slips else spot)
    state.due[seat] = now + _look_and_reach(state, rules, seat, looks + passed + 1, rng)


def _point_blind(state: State, rules: Rules, seat: int, now: float, rng: Rng) -> None:
    while True:
        spot = below(rng, rules.places) * SPOTS_A_PLACE + below(rng, rules.symbols_a_card)
        if state.symbol_at[spot] != NONE:
            _plan(state, seat, Intent.POINT_AT_TARGET, spot)
            state.due[seat] = now + _look_and_reach(state, rules, seat, 1, rng)
            return


def go_for_late_bonus(state: State, rules: Rules, seat: int, now: float, is_finder: bool, rng: Rng) -> None:
    """Once the target is found, all know it. Those who did not find it must first take it in."""
    if not is_finder:
        now += duration(rng, _decision_time(state, rules, seat), rules.skills[seat].time_spread)
    _plan(state, seat, Intent.POINT_AT_BONUS, FIRST_SIDE_SPOT + side_showing(state, state.target))
    state.due[seat] = now + _look_and_reach(state, rules, seat, SIDES, rng)


@inline
def side_showing(state: State, symbol: int) -> int:
    """The side of the pile whose card shows the symbol, or NONE. Those cards have no background."""
    for turn in range(SIDES):
        side = (state.first_side + turn) % SIDES
        if state.around[side] != NONE and state.shown[side] == without_background(symbol):
            return side
    return NONE


@inline
def _decision_time(state: State, rules: Rules, seat: int) -> float:
    person = rules.skills[seat]
    return state.pace[seat] * (person.hasty_time if is_hasty(state.tactic[seat]) else person.careful_time)


@inline
def _look_and_reach(state: State, rules: Rules, seat: int, looks: int, rng: Rng) -> float:
    """The seconds to look at so many symbols, and then to touch the spot aimed at, if there is one."""
    person, spot = rules.skills[seat], state.aim[seat]
    mean = state.pace[seat] * person.scan_time * looks
    if spot != NONE:
        mean += reach_time_for_bits(person, rules.reach_bits[seat, spot])
    return duration(rng, mean, person.time_spread)


@inline
def _plan(state: State, seat: int, step: int, spot: int) -> None:
    state.step[seat] = step
    state.aim[seat] = spot


def _spot_next_door(spot: int) -> int:
    """Symbols lie in pairs on a card, at an even spot and the odd one after it."""
    return spot ^ 1
