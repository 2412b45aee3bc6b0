"""The rules, step by step."""

import math
from collections import Counter

import numpy as np
import pytest

from sim.engine.engine import Mode
from sim.games.crazy_mix import GAME
from sim.games.crazy_mix.state import Claim, Ending, Tactic
from sim.games.crazy_mix.symbols import NONE, SIDE_ORDERS, SYMBOLS, symbol_name
from sim.kernel.interpreted import bytes_of, snapshot
from sim.kit import STALLED, Choice, Flag, InputError, Label, Real, Whole
from sim.loading.variants import make_variant, resolve_rules
from tests.games.crazy_mix.helpers import play, simulator

SYMBOL = {symbol_name(int(symbol)): int(symbol) for symbol in SYMBOLS[:36]}
VARIANTS = [
    {},
    {"advanced": True, "target_cards": 30, "wrong_penalty": 2},
    {"target_cards": 14, "after_wrong": "out_for_round", "bonus_window": math.inf},
    {"target_cards": 20, "extra_targets": "blank", "decoder_cards": 80, "players": 7},
]


def pile(state):
    return np.roll(state.pile, -state.pile_top)[: state.pile_left].tolist()


def play_round(game, tactic=Tactic.CAREFUL):
    for _ in range(game.rules.players):
        game.advance(tactic)


def set_round(game, shape, colour, size, fill, payout=2, background=0):
    game.begin(0)
    state, decoder, order = game.state, pile(game.state)[0], 13
    state.side_order[decoder], state.payout[decoder], state.background[decoder] = order, payout, background
    for card, trait in zip(state.around, SIDE_ORDERS[order], strict=True):
        state.back[card] = SYMBOL[(shape, colour, size, fill)[trait]]


def pointed_at(game):
    return game.state.symbol_at[game.state.claim_spot[0]]


def test_the_rulebooks_example():
    game = simulator(skills="flawless")
    cards = ["large empty red circle", "large empty blue square", "small empty red square"]
    set_round(game, *cards, "large full yellow triangle")
    play_round(game)
    assert symbol_name(pointed_at(game)) == "small full blue circle"
    # The winner of two cards turns two more.
    assert (game.state.score[game.state.dealer], sum(game.state.score), game.state.pile_left) == (2, 2, 30)


def test_the_rulebooks_advanced_example():
    game = simulator({"advanced": True}, skills="flawless")
    cards = ["large full red triangle", "large full yellow square", "small full red circle"]
    set_round(game, *cards, "large empty blue circle", background=1)
    play_round(game)
    assert symbol_name(pointed_at(game), True) == "small empty yellow triangle on light blue"


@pytest.mark.parametrize(
    ("rules", "tactic", "cards"),
    [
        ({"bonus_window": math.inf}, Tactic.CAREFUL, 4),
        ({"bonus_window": math.inf, "advanced": True}, Tactic.CAREFUL, 4),
        ({"bonus_window": 0}, Tactic.CAREFUL, 3),
        ({"bonus_window": 0}, Tactic.CAREFUL_BONUS_FIRST, 4),
        ({"bonus": False}, Tactic.CAREFUL, 3),
    ],
)
def test_the_bonus_card_comes_on_top_of_the_payout(rules, tactic, cards):
    game = simulator(rules, skills="flawless")
    others = ["large empty blue square", "small empty red square", "large full yellow triangle"]
    set_round(game, "small full blue circle", *others, payout=3, background=1)
    play_round(game, tactic)
    assert sum(game.state.score) == cards


def test_a_void_round_sends_the_decoder_under_the_pile():
    game = simulator({"target_cards": 1}, skills="flawless")
    game.begin(0)
    before = snapshot(game.state)
    play_round(game)
    assert (game.state.void_rounds, game.state.claim[0]) == (1, Claim.MISSING)
    assert pile(game.state) == pile(before)[1:] + pile(before)[:1]
    assert list(game.state.around) == list(before.around)


def test_a_wrong_point_sends_a_won_card_under_the_pile():
    game = simulator({"after_wrong": "out_for_round", "bonus": False}, players=2, skills="flawless")
    game.begin(0)
    play_round(game)
    before = snapshot(game.state)
    play_round(game, Tactic.BLIND)
    assert (game.state.wrong_points, game.state.cards_lost, game.state.void_rounds) == (2, 1, 1)
    assert pile(game.state)[-2] == before.won[before.dealer, before.score[before.dealer] - 1]


@pytest.mark.parametrize("rules", VARIANTS)
def test_cards_are_conserved_and_replays_describe_every_step(rules):
    game = simulator({**rules, "max_rounds": 40}, agents="random")
    state, seats = game.state, range(game.rules.players)
    for number in range(5):
        game.begin(number)
        while state.ending == 0:
            before, action = snapshot(state), game.decide()
            game.advance(action)
            around = [card for card in state.around if card != NONE]
            won = [card for seat in seats for card in state.won[seat, : state.score[seat]]]
            assert sorted(pile(state) + around + won) == list(range(game.rules.decoder_cards))
            assert len(around) == state.around_left
            assert (state.ending == Ending.PILE_SHORT) == (state.pile_left < 5 - len(around))
            if number == 0 and state.seat < 2:
                story = GAME.describe_action(before, state, game.rules, action)
                assert ("the target is the" in story) == (state.seat == 0)
                assert f"In it: {state.pile_left}." in GAME.describe_state(state, game.rules)
                labels = [s.text for s in GAME.draw_state(state, game.rules) if isinstance(s, Label)]
                assert sum(text in "RYB" for text in labels) == sum(state.copies) + 4
        assert state.spread == np.ptp([state.score[seat] for seat in seats])
        assert sum(state.rounds_won) + state.void_rounds == state.length


@pytest.mark.parametrize(
    ("rules", "symbols_by_copies"),
    [
        ({}, {1: 36}),
        ({"advanced": True}, {1: 72}),
        ({"target_cards": 15}, {1: 30}),
        ({"target_cards": 20}, {1: 32, 2: 4}),
        ({"target_cards": 20, "extra_targets": "blank"}, {1: 36}),
        ({"target_cards": 30}, {1: 12, 2: 24}),
    ],
)
def test_what_lies_on_the_table(rules, symbols_by_copies):
    game = simulator(rules)
    game.begin(0)
    symbols = [symbol for symbol in game.state.symbol_at[: 4 * game.rules.places] if symbol != NONE]
    assert Counter(Counter(symbols).values()) == symbols_by_copies


@pytest.mark.parametrize("rules", VARIANTS)
def test_all_modes_play_the_same_games(rules):
    rules = {**rules, "max_rounds": 25}
    fast, checked, python = (
        simulator(rules, mode, agents="random").play(0, 3)
        for mode in (Mode.DEFAULT, Mode.CHECKED, Mode.PYTHON)
    )
    assert np.array_equal(fast, checked)
    assert np.array_equal(fast, python)


def test_resampling_keeps_what_is_seen_and_forgets_the_rest():
    game = simulator(agents="random")
    game.begin(0)
    for _ in range(4 * 3 + 2):
        game.advance(game.decide())
    real, seen = snapshot(game.state), GAME.describe_state(game.state, game.rules)
    game.resample(2, key=1)
    once = bytes_of(game.state).copy()
    assert pile(game.state) == pile(real)
    assert sorted(game.state.back) == sorted(real.back)
    assert list(game.state.back) != list(real.back)
    tactics = set()
    for key in range(40):
        game.resample(2, key)
        tactics.add(game.state.tactic[0])
        assert GAME.describe_state(game.state, game.rules) == seen
    assert tactics == set(Tactic)
    game.resample(2, key=1)
    assert np.array_equal(bytes_of(game.state), once)


def ends(parameter):
    if isinstance(parameter, Choice):
        return parameter.names()
    if isinstance(parameter, Flag):
        return [False, True]
    if type(parameter) in (Whole, Real):
        return [parameter.low, parameter.high]
    return [[36, 0, 0], [0, 0, 36]]


def outcome(rules, skill="average"):
    rules = {"target_cards": 24, "max_rounds": 30, **rules}
    rows = simulator(rules, agents="random", skills=skill).play(0, 30)
    assert np.isfinite(rows["seconds"]).all()
    held = rows["score"].sum(axis=1) + rows["pile_left"] + rows["around_left"]
    assert (held == rules.get("decoder_cards", 36)).all()
    return rows


@pytest.mark.parametrize("parameter", GAME.parameters, ids=lambda parameter: parameter.name)
def test_each_parameter_has_an_effect_and_safe_extremes(parameter):
    rules = {"dealer_delay": 1}
    first, *_, last = (outcome({**rules, parameter.name: value}) for value in ends(parameter))
    assert not np.array_equal(first, last)


@pytest.mark.parametrize("trait", GAME.skills.traits, ids=lambda trait: trait.name)
def test_each_trait_has_an_effect_and_safe_extremes(trait):
    assert not np.array_equal(*(outcome({}, f"average:{trait.name}={value}") for value in ends(trait)))


@pytest.mark.parametrize("layout", ["border", "filled"])
def test_every_count_of_target_cards_runs(layout):
    for cards in range(1, 61):
        rules = {"target_cards": cards, "layout": layout, "advanced": True, "decoder_cards": 108}
        assert outcome({**rules, "players": 8})["length"].min() > 0


def test_games_that_wrong_points_keep_alive_stall():
    rows = play(20, {"max_rounds": 50}, agents="blind")
    assert set(rows["ending"]) == {STALLED}
    assert set(rows["length"]) == {50}


def test_payouts_must_add_up_to_the_deck():
    with pytest.raises(InputError, match="add up to 30 cards, but decoder_cards is 36"):
        make_variant(GAME, {"payouts": [10, 10, 10]})


def test_every_fix_is_a_valid_change():
    values = resolve_rules(GAME, {"decoder_cards": 40, "target_cards": 20})
    changed = [make_variant(GAME, {**values, **fix}).values for fix in GAME.fixes(values)]
    assert changed
    assert values not in changed
