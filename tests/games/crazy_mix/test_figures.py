"""The simulation against exact figures, and against its twin."""

from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import hypot, log2
from random import Random

import numpy as np
import pytest

from tests.games.crazy_mix.helpers import exceeds, matches, play, standard_error, win_shares
from tests.games.crazy_mix.twin import BORDER, Twin

STEADY = "flawless:time_spread=0:pace_spread=0"


def test_the_chance_of_a_bonus_in_the_first_round():
    symbols = np.array(list(product(range(3), range(3), range(2), range(2))))
    # Four different cards: those on the shape, colour, size and fill sides.
    cards = symbols[np.array(list(permutations(range(36), 4)))]
    targets = cards.diagonal(axis1=1, axis2=2)
    exact = (cards == targets[:, None, :]).all(axis=2).any(axis=1).mean()
    assert matches(play(200_000, {"max_rounds": 1})["bonus_chances"], exact)


@cache
def mean_rounds(pile, to_turn):
    """From a pile with these counts of each payout. Turning its cards shows the decoder last."""
    if sum(pile) <= to_turn:
        return Fraction(0)
    return mean_after_turning(pile, to_turn)


@cache
def mean_after_turning(pile, to_turn):
    mean = Fraction(0)
    for kind, count in enumerate(pile):
        if count:
            rest = tuple(left - (other == kind) for other, left in enumerate(pile))
            # The decoder pays kind + 1, and is itself the first card to be turned for the next round.
            rounds = mean_after_turning(rest, to_turn - 1) if to_turn else 1 + mean_rounds(rest, kind)
            mean += Fraction(count, sum(pile)) * rounds
    return mean


@pytest.mark.parametrize("payouts", [(12, 12, 12), (18, 12, 6), (0, 0, 36), (3, 1, 4)])
def test_the_mean_rounds_of_flawless_players_with_no_bonus(payouts):
    rules = {"bonus": False, "payouts": payouts, "decoder_cards": sum(payouts)}
    assert matches(play(30_000, rules, skills="flawless")["length"], float(mean_rounds(payouts, 4)))


def test_the_mean_time_of_a_lone_steady_player():
    rows = play(100_000, {"max_rounds": 1}, skills=f"{STEADY},{STEADY}:speed=0.05")
    hand = hypot(3, 2.5) + 10 / 8
    bits = np.mean([log2(1 + 8 * hypot(x + dx, y - hand) / 2.5) for x, y in BORDER for dx in (-0.22, 0.22)])
    assert matches(rows["race_seconds"], 4 * 0.75 + 0.1 * 37 / 2 + 0.1 + 0.1 * bits)


@pytest.mark.parametrize("advanced", [False, True])
def test_missing_cards_void_their_share_of_rounds(advanced):
    rows = play(50_000, {"target_cards": 12, "max_rounds": 1, "advanced": advanced}, skills="flawless")
    assert matches(rows["void_rounds"], 6 / 18)


@pytest.mark.parametrize(
    ("agents", "rules"),
    [
        (["careful", "hasty", "bonus_hunter", "blind"], {}),
        (["bonus_hunter", "hasty"], {"advanced": True, "target_cards": 16, "dealer_delay": 1.5}),
        (["careful", "bonus_hunter", "hasty"], {"after_wrong": "out_for_round", "dealer_delay": -1}),
    ],
)
def test_whole_games_agree_with_the_twin(agents, rules):
    random = Random(3)
    twins = [Twin(random, agents, **rules).play() for _ in range(700)]
    rows = play(15_000, rules, agents=agents)
    names = ["length", "race_seconds", "bonus_chances", "bonuses_won", "wrong_points", "void_rounds"]
    columns = {name: rows[name] for name in names} | dict(enumerate(rows["score"].T[: len(agents)]))
    for name, column in columns.items():
        expected = [twin[name] for twin in twins]
        assert matches(column, np.mean(expected), standard_error(expected)), name


@pytest.mark.parametrize("turn", range(3))
def test_skill_counts_from_every_seat(turn):
    skills = np.roll(["child", "average", "expert"], turn).tolist()
    wins = dict(zip(skills, win_shares(play(3_000, skills=skills), 3), strict=True))
    assert exceeds(wins["expert"] - wins["average"])
    assert exceeds(wins["average"] - wins["child"])


@pytest.mark.parametrize("rules", [{}, {"target_cards": 30}, {"table": "rectangular", "advanced": True}])
def test_like_players_facing_each_other_win_equally(rules):
    assert matches(win_shares(play(30_000, rules, players=2), 2)[0], 0.5)


def test_dead_heats_favour_no_seat():
    # With no spread and no distance to reach, times differ only by whole looks, so many are equal.
    rows = play(20_000, {"target_cards": 6}, skills=f"{STEADY}:reach_per_bit=0")
    assert all(matches(shares, 0.25) for shares in win_shares(rows, 4))


def test_the_nearer_seats_of_a_rectangular_table_gain():
    wins = win_shares(play(20_000, {"table": "rectangular"}, skills=f"{STEADY}:reach_per_bit=1"), 4)
    assert exceeds(wins[0] + wins[2], 0.5)


def test_blank_cards_slow_the_search_more_than_repeats():
    def seconds(**rules):
        return play(30_000, {"max_rounds": 1, **rules}, skills="flawless")["race_seconds"]

    assert exceeds(seconds(target_cards=25, extra_targets="blank") - seconds(target_cards=18))
    assert exceeds(seconds(target_cards=36, extra_targets="blank") - seconds(target_cards=36))
