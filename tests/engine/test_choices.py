"""A game that is written by hand, and describes itself, is noted, steered and judged as a script is."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.authoring.conformance.declaration_checks import declarations
from sim.authoring.trial import CheckFailure, Trial
from sim.engine.engine import Mode, without_compiling
from sim.engine.events import EventLog
from sim.engine.simulator import Simulator
from sim.engine.steering import Target, order_for, steered
from sim.errors import InputError
from sim.inputs.syntax import parse_spec
from sim.kernel.events import Event, Form
from sim.kernel.steering import Steer
from sim.kit import NotedCard, NotedDecision, Whole, note
from sim.loading.registry import find_game
from sim.loading.variants import make_variant
from sim.model.texts import code_of
from sim.runs.events import _as_batch
from sim.studies.cards.listing import choose_columns, list_cards, settable_columns, settings_for
from sim.studies.cards.subjects import find_subjects

HAMLET = str(Path(__file__).with_name("hamlet.py"))
HUT, FARM, BARN, TOWER = 0, 1, 2, 6
GAMES = 12


def played(variant):
    log = EventLog(variant.game, 1_000)
    simulator = Simulator(variant, 1, Mode.PYTHON)
    simulator.play_noting(rows := simulator.play(0, GAMES), 0, log)
    return rows, log.events.copy()


def takers(agent, steer, card, hides_at_once=False):
    """The first seat is steered. Gives the events in which the card is taken."""
    variant, target = make_variant(HAMLET, agents=agent), Target(Form.CARD, (card,), (code_of("market"),))
    order = order_for(1, (steer, target), hides_at_once=hides_at_once)
    _, events = played(variant.played_by(steered(variant.line_up[0], order)))
    return events[(events["kind"] == Event.TAKEN) & (events["form"] == Form.CARD) & (events["name"] == card)]


def test_naming_its_choices_changes_no_game():
    game = find_game(HAMLET)
    silent = replace(game, decisions=(), options=(), decision_of=None, card_of=None, option_of=None)
    named, unnamed = (played(make_variant(own))[0] for own in (game, silent))
    assert np.array_equal(named["score"], unnamed["score"])


def test_its_cards_and_options_are_judged_by_choice_with_costs_and_twins():
    variant = make_variant(HAMLET)
    cards = list_cards(variant, choose_columns(variant, None, None))
    subjects = {own.names: own for own in find_subjects(cards, played(variant)[1], None)}
    assert {own.method for own in subjects.values()} == {"choice"}
    assert {("Farm", "Barn"), ("Inn",), ("Mill",), ("safe",), ("bold",)} <= subjects.keys()
    assert (subjects["Tower",].cost, subjects["Tower",].numbers) == (2, {"points": 10})


@pytest.mark.parametrize("agent", ["random", "greedy", "stubborn", "flat_mc:rollouts=1"])
@pytest.mark.parametrize("hides_at_once", [False, True])
def test_a_barred_card_is_taken_only_by_the_other_seat(agent, hides_at_once):
    assert set(takers(agent, Steer.NEVER_TAKE, TOWER, hides_at_once)["seat"]) == {1}


def test_a_barred_player_takes_its_next_best():
    variant, target = make_variant(HAMLET, agents="greedy"), Target(Form.CARD, (TOWER,), (code_of("market"),))
    barred = variant.played_by(steered(variant.line_up[0], order_for(3, (Steer.NEVER_TAKE, target))))
    too_dear = make_variant(HAMLET, {"tower_cost": 20}, agents="greedy")
    assert np.array_equal(played(barred)[0]["score"], played(too_dear)[0]["score"])


def test_a_pushed_card_is_taken_at_the_first_chance():
    taken = takers("stubborn", Steer.TAKE_AT_ONCE, HUT)
    assert taken[["game", "seat", "round"]].tolist() == [(game, 0, 1) for game in range(GAMES)]


def test_events_name_the_decision_and_the_zone():
    game = find_game(HAMLET)

    def setup(state, rules, rng):
        note(rules, Event.DEALT, 0, HUT, 1)
        note(rules, Event.DEALT, 1, FARM)

    variant = make_variant(replace(game, setup=setup, zones=["deck", "hand"]))
    table = _as_batch(variant, played(variant)[1]).to_pandas()
    assert {("dealt", "Hut", "hand"), ("dealt", "Farm", ""), ("taken", "bold", "bet")} <= set(
        table[["event", "name", "place"]].itertuples(index=False, name=None)
    )


def test_a_fix_may_set_only_a_rule_that_changes_no_other_card():
    def noted_cards(values):
        shared = {"cells": {"cost": values["tower_cost"]}, "set_by": {"cost": "tower_cost"}}
        return {FARM: NotedCard("Farm", **shared), BARN: NotedCard("Barn", **shared)}

    variant = make_variant(replace(find_game(HAMLET), noted_cards=noted_cards))
    assert settable_columns(variant, [FARM]) == []
    assert settable_columns(variant, [FARM, BARN]) == ["cost"]
    assert settings_for(variant, [FARM, BARN], "cost", 3) == {"tower_cost": 3}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"decisions": ["market"]}, r"decisions must be a list such as \[NotedDecision"),
        ({"decisions": [NotedDecision("bet")] * 2}, "need different names"),
        ({"decision_of": None}, "several decisions need decision_of"),
        ({"noted_cards": None}, "card_of needs noted_cards"),
        ({"options": ()}, "options and option_of go together"),
        ({"parameters": [Whole("roles", 1, low=1, high=2)]}, "a rule cannot be called 'roles'"),
    ],
)
def test_a_declaration_that_does_not_fit_together_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        replace(find_game(HAMLET), **changes)


@pytest.mark.parametrize(
    ("card", "message"),
    [
        (NotedCard("Barn"), "Barn has no cell 'cost'"),
        (NotedCard("Barn", cells={"cost": "two"}), "must be all numbers"),
        (NotedCard("Barn", cells={"cost": 2}, set_by={"cost": "tower_cots"}), "Did you mean 'tower_cost'"),
        (NotedCard("Barn", cells={"cost": 3}, set_by={"cost": "tower_cost"}), "its rule tower_cost is 2"),
    ],
)
def test_cells_that_would_mislead_are_refused(card, message):
    cards = {FARM: NotedCard("Farm", cells={"cost": 2}), BARN: card}
    with pytest.raises(InputError, match=message):
        replace(find_game(HAMLET), noted_cards=lambda values: cards).card_set({"tower_cost": 2})


@pytest.mark.parametrize("function", ["decision_of", "option_of"])
def test_a_place_beyond_the_list_stops_the_game(function):
    with pytest.raises(InputError, match=f"{function} must return a place"):
        played(make_variant(replace(find_game(HAMLET), **{function: lambda *_: 2})))


@pytest.mark.extended
def test_a_card_study_finds_the_planted_card_and_a_rule_that_fixes_it(tmp_path):
    study = sim.cards(HAMLET, agents="greedy:noise=0.2", games=1_500_000, seed=1, out=tmp_path / "study")
    cards = {card["name"]: card for card in study.summary()["cards"]}
    strong = [name for name, card in cards.items() if card["verdict"] == "strong"]
    # Only the Mill is also above the rate of two points a coin.
    assert strong in (["Tower"], ["Tower", "Mill"])
    assert (cards["Tower"]["method"], cards["Tower"]["decision"]) == ("choice", "market")
    assert cards["Tower"]["fix"]["settings"][0].startswith("tower_")


def test_a_card_of_that_changes_the_state_fails_the_check():
    def card_of(state, rules, action):
        state.score[0] += 1
        return -1

    trial = Trial(replace(find_game(HAMLET), card_of=card_of), {}, 4, Path(), parse_spec("random"))
    with without_compiling(), pytest.raises(CheckFailure, match="must change nothing"):
        declarations(trial)
