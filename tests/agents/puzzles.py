"""Tiny games, each with a known best play that one kind of faulty search would miss."""

from enum import IntEnum

import numpy as np

from sim.kit import Game, Players, Whole, below


class Ending(IntEnum):
    DONE = 1


def win(state, seat):
    state.score[seat] = 1
    state.ending = Ending.DONE


def list_range(actions, count):
    for action in range(count):
        actions[action] = action
    return count


def take_stones(state, rules, action, rng):
    state.taken += action + 1
    if state.taken >= rules.stones:
        win(state, state.seat)
    state.seat = (state.seat + 1) % rules.players


# Taking the last stone wins.
NIM = Game(
    name="nim",
    players=Players(2, 5),
    parameters=(Whole("stones", 10, low=1, high=10_000), Whole("most", 3, low=1, high=5000)),
    state={"taken": np.int64},
    legal_actions=lambda state, rules, actions: list_range(actions, rules.most),
    max_actions=5000,
    apply=take_stones,
    endings=Ending,
)

SAFE, GAMBLE = 0, 1


def settle_safely(state, rng, wins_in_100):
    win(state, 0 if below(rng, 100) < wins_in_100 else 1)


def call_the_die(state, rules, action, rng):
    if state.length == 1:
        win(state, 0 if action == 2 * state.face else 1)
    elif action == SAFE:
        settle_safely(state, rng, 70)
    else:
        state.face = below(rng, 3)


# Gambling wins for certain, but only for a search that tells the faces apart. They allow different actions.
OPEN_DIE = Game(
    name="open_die",
    state={"face": np.int64},
    legal_mask=lambda state, rules: 0b11 if state.length == 0 else 0b111 << state.face,
    apply=call_the_die,
    endings=Ending,
)


def hide_a_coin(state, rules, action, rng):
    if state.length == 0:
        if action == SAFE:
            settle_safely(state, rng, rules.safe_wins)
    elif state.length == 1:
        state.coin = action
        state.seat = 1
    else:
        win(state, 1 if action == state.coin else 0)


def forget_the_coin(state, rules, seat, rng):
    if seat == 1 and state.length == 2:
        state.coin = below(rng, 2)


# Gambling is matching pennies, worth a half. It would be worth nothing if the rival saw the coin.
PENNIES = Game(
    name="pennies",
    parameters=(Whole("safe_wins", 25, low=0, high=100),),
    state={"coin": np.int64},
    legal_mask=lambda state, rules: 0b11,
    apply=hide_a_coin,
    resample=forget_the_coin,
    endings=Ending,
)


def shed(state, rules, action, rng):
    state.score[state.seat] += abs(action - 1234)
    state.seat = 1 - state.seat
    if state.length == 3:
        state.ending = Ending.DONE


# One action in thousands costs nothing, and the score shows which.
NEEDLE = Game(
    name="needle",
    state={},
    legal_actions=lambda state, rules, actions: list_range(actions, 3000),
    max_actions=3000,
    apply=shed,
    endings=Ending,
    lowest_wins=True,
)


def bet(state, rules, action, rng):
    if state.length == 0:
        state.gambled = action == rules.width // 2
    # The score shows the gamble's cost at once, so a shortlist by lead leaves the gamble out.
    points = rules.unit * rules.sign
    for seat in range(1, rules.players):
        state.score[seat] = 50 * points
    state.score[0] = (0 if state.gambled else 48 + below(rng, 2)) * points
    if state.length == rules.delay:
        if below(rng, 100) < (rules.gamble_wins if state.gambled else rules.safe_wins):
            state.score[0] = (51 if state.gambled else 100) * points
        state.ending = Ending.DONE
    state.seat = (state.seat + 1) % rules.players


def list_bets(state, rules, actions):
    return list_range(actions, rules.width if state.length == 0 else 2)


# One action, the gamble, wins narrowly or loses by much. The others win by much or lose narrowly.
# The bet is settled `delay` idle moves later.
LONG_SHOT = Game(
    name="long_shot",
    players=Players(2, 4),
    parameters=(
        Whole("gamble_wins", 15, low=0, high=100),
        Whole("safe_wins", 0, low=0, high=100),
        Whole("width", 2, low=2, high=300),
        Whole("delay", 0, low=0, high=10),
        Whole("unit", 1, low=1, high=10_000),
        Whole("sign", 1, low=-1, high=1),
    ),
    state={"gambled": np.int64},
    legal_actions=list_bets,
    max_actions=300,
    apply=bet,
    endings=Ending,
)
