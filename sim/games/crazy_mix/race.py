"""A round's race, in continuous time: whichever player's step is due first happens next."""

import math

from sim.games.crazy_mix.cards import decode, pay_penalty, pile_card, win_card
from sim.games.crazy_mix.layout import FIRST_SIDE_SPOT
from sim.games.crazy_mix.player import begin_try, go_for_late_bonus, is_bonus_first, search, side_showing
from sim.games.crazy_mix.rules import AfterWrong
from sim.games.crazy_mix.state import CLAIMS_KEPT, Claim, Intent
from sim.games.crazy_mix.symbols import NONE, SIDES, without_background
from sim.kit import Rng, Rules, State, below, chance, count_bits, inline, lowest_bit, nth_bit

NEVER = math.inf


def run_race(state: State, rules: Rules, rng: Rng) -> int:
    """Play out the points, penalties and bonus. Returns the seat that found the target, or NONE."""
    _open_race(state, rules, rng)
    finder, now = NONE, 0.0
    while True:
        seat = _first_due(state, rules, rng)
        if seat == NONE:
            break
        step, now = state.step[seat], state.due[seat]
        if step == Intent.POINT_AT_TARGET:
            if state.symbol_at[state.aim[seat]] == state.target:
                _record_claim(state, seat, Claim.TARGET)
                finder = seat
                break
            _point_wrongly(state, rules, seat)
        elif step == Intent.TRY_AGAIN:
            begin_try(state, rules, seat, now, rng)
        elif step == Intent.POINT_AT_BONUS:
            if _is_reaching_for_bonus(state, seat):
                _take_bonus(state, seat)
                search(state, rules, seat, now, 0, rng)
            else:
                _point_wrongly(state, rules, seat)
        elif state.sought[seat] == state.target:
            _record_claim(state, seat, Claim.MISSING)
            break
        else:
            # The symbol that the player could not find is not the target.
            _try_again(state, rules, seat, now)
    state.race_seconds += now
    if finder != NONE and state.bonus_open:
        now = _race_for_bonus(state, rules, finder, now, rng)
    state.seconds += now
    return finder


@inline
def _open_race(state: State, rules: Rules, rng: Rng) -> None:
    decoder = pile_card(state, 0)
    state.target = decode(state, rules)
    state.shown_side_order = state.side_order[decoder]
    state.shown_payout = state.payout[decoder]
    for side in range(SIDES):
        state.shown[side] = state.back[state.around[side]]
    # The side that cards are taken from first is random, so that no side of the pile is special.
    state.first_side = below(rng, SIDES)
    is_laid_out = state.copies[state.target] > 0
    state.bonus_open = rules.bonus and is_laid_out and side_showing(state, state.target) != NONE
    state.bonus_chances += int(state.bonus_open)
    state.claims = 0
    for seat in range(rules.players):
        state.tries[seat] = 0
        delay = rules.dealer_delay if seat == state.dealer else -rules.dealer_delay
        begin_try(state, rules, seat, max(delay, 0.0), rng)


@inline
def _first_due(state: State, rules: Rules, rng: Rng) -> int:
    """The seat whose step comes next, or NONE when all are out. A dead heat is drawn by lot."""
    soonest = NEVER
    for seat in range(rules.players):
        soonest = min(soonest, state.due[seat])
    if soonest == NEVER:
        return NONE
    seats = 0
    for seat in range(rules.players):
        seats |= int(state.due[seat] == soonest) << seat
    return lowest_bit(seats) if count_bits(seats) == 1 else nth_bit(seats, below(rng, count_bits(seats)))


def _point_wrongly(state: State, rules: Rules, seat: int) -> None:
    _record_claim(state, seat, Claim.WRONG)
    state.wrong_points += 1
    pay_penalty(state, rules, seat)
    may_retry = rules.after_wrong == AfterWrong.RETRY
    _try_again(state, rules, seat, state.due[seat] + rules.wrong_pause if may_retry else NEVER)


@inline
def _try_again(state: State, rules: Rules, seat: int, when: float) -> None:
    state.step[seat] = Intent.TRY_AGAIN
    state.due[seat] = when if state.tries[seat] < rules.max_tries else NEVER


def _is_reaching_for_bonus(state: State, seat: int) -> bool:
    is_right = without_background(state.sought[seat]) == without_background(state.target)
    return state.step[seat] == Intent.POINT_AT_BONUS and is_right


def _take_bonus(state: State, seat: int) -> None:
    """A hand that comes second wins nothing and loses nothing."""
    if state.bonus_open:
        _record_claim(state, seat, Claim.BONUS)
        win_card(state, seat, state.aim[seat] - FIRST_SIDE_SPOT)
        state.bonuses_won += 1
        state.bonus_open = False


def _race_for_bonus(state: State, rules: Rules, finder: int, found_at: float, rng: Rng) -> float:
    """The target is found and the bonus card is still there. Returns when the round ends."""
    for seat in range(rules.players):
        if state.due[seat] == NEVER:
            continue
        # A player already reaching for the card keeps that arrival time, unless reacting now is quicker.
        planned = state.due[seat] if _is_reaching_for_bonus(state, seat) else NEVER
        if is_bonus_first(state.tactic[seat]) or chance(rng, rules.skills[seat].bonus_notice):
            go_for_late_bonus(state, rules, seat, found_at, seat == finder, rng)
            planned = min(planned, state.due[seat])
        state.due[seat] = planned
    seat = _first_due(state, rules, rng)
    if seat == NONE or state.due[seat] > found_at + rules.bonus_window:
        return found_at
    _take_bonus(state, seat)
    return state.due[seat]


@inline
def _record_claim(state: State, seat: int, claim: int) -> None:
    """Keep the round's latest claims for replays."""
    entry = state.claims % CLAIMS_KEPT
    state.claim[entry] = claim
    state.claim_seat[entry] = seat
    state.claim_spot[entry] = state.aim[seat]
    state.claim_time[entry] = state.due[seat]
    state.claims += 1
