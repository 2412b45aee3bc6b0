"""Every installed game and agent passes the suite that `evenhand check` runs on a user's."""

import math
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim.authoring.conformance import check_agent, check_game
from sim.authoring.conformance.cases import extremes
from sim.authoring.conformance.run_checks import play_validly
from sim.errors import InputError
from sim.inputs.syntax import format_named
from sim.loading import registry
from sim.loading.variants import make_variant, resolve_rules
from sim.model.agent import AgentOption
from sim.model.parameters import NameList, PerSeat, Real, Whole, WholeList
from sim.script.game import Script
from tests.helpers import SCRIPTS, extended

GAMES = registry.game_names()
TINY_BUDGETS = {"iterations": 6, "rollouts": 1}
LONGEST_SEARCHED = 5_000
# Each agent is compiled anew for each script, and all scripts look alike to a general agent.
SCRIPT_FOR_ALL_AGENTS = "love_letter"
AGENTS_FOR_ALL_SCRIPTS = ("random", "ismcts", "prefers")
# The hand-written games that take longest to compile and to play.
LARGE = ("crazy_mix", "crystallized", "quix")
GAME_CASES = [extended(game) if game in (*SCRIPTS, *LARGE) else game for game in GAMES]


def agents_of(name):
    game = registry.find_game(name)
    agents = registry.agents_for(game)
    if not isinstance(game, Script) or name == SCRIPT_FOR_ALL_AGENTS:
        return agents
    return {key: agent for key, agent in agents.items() if agent.games or key in AGENTS_FOR_ALL_SCRIPTS}


def budgets(agent):
    return {option.name: TINY_BUDGETS[option.name] for option in agent.options if option.name in TINY_BUDGETS}


def failures(findings):
    return [f"{finding.name}: {finding.detail}" for finding in findings if not finding.passed]


def shortcomings(game):
    """A user's game is only warned of an idle parameter or an unchecked `resample`. Ours may have neither."""
    results = list(check_game(game, agents=[], games=40))
    # The rules of Crystallized do let a few games stall.
    warned = [result for result in results if result.warning and result.name != "games end"]
    # A script's card list and its sheets are files, so they have no other value to declare.
    files = ["cards", *filter(None, game.card_files)] if isinstance(game, Script) else []
    excused = f"No other value is declared for {', '.join(files)}."
    never_varied = [
        result for result in results if "No other value is declared" in result.detail.removesuffix(excused)
    ]
    return failures(results) + [f"{result.name}: {result.detail}" for result in warned + never_varied]


@pytest.mark.parametrize("game", GAME_CASES)
def test_game(game):
    assert shortcomings(registry.find_game(game)) == []


@pytest.mark.parametrize("idle", [Whole("idle", 1, low=0, high=9), Whole("idle", 1, low=1, high=1)])
def test_a_shipped_game_would_fail_on_an_idle_parameter(idle, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    game = registry.find_game("tic_tac_toe")
    (shortcoming,) = shortcomings(replace(game, parameters=[*game.parameters, idle]))
    assert shortcoming.startswith("each parameter has an effect")
    assert " idle." in shortcoming


def agent_cases():
    for game in GAMES:
        for name, agent in agents_of(game).items():
            is_slow = game in SCRIPTS or (game in LARGE and budgets(agent))
            yield extended(game, name) if is_slow else (game, name)


@pytest.mark.parametrize(("game", "agent"), list(agent_cases()))
def test_agent(game, agent):
    assert failures(check_agent(game, format_named(agent, budgets(agents_of(game)[agent])), games=24)) == []


def values_of(parameter, players, names):
    """Any accepted value, with the extremes and the other readings as likely as the rest."""
    choices = [st.sampled_from(notable)] if (notable := [*extremes(parameter), *parameter.readings]) else []
    if isinstance(parameter, Whole):
        item = st.sampled_from([parameter.low, parameter.high]) | st.integers(parameter.low, parameter.high)
        if isinstance(parameter, WholeList | PerSeat):
            length = getattr(parameter, "length", players)
            item = st.lists(item, min_size=length, max_size=length)
        choices.append(item)
    if isinstance(parameter, NameList) and names:
        choices.append(st.lists(st.sampled_from(names), max_size=6))
    if isinstance(parameter, AgentOption):
        choices.append(st.sampled_from(["random", "default"]))
    if isinstance(parameter, Real) and math.isfinite(parameter.high):
        choices.append(st.floats(parameter.low, parameter.high))
    return st.one_of(choices) if choices else None


def changes_to(parameters, players, names=()):
    drawn = {parameter.name: values_of(parameter, players, names) for parameter in parameters}
    return st.fixed_dictionaries(
        {}, optional={name: values for name, values in drawn.items() if values is not None}
    )


@st.composite
def variants(draw, name):
    """A change that the game refuses is dropped, and the others are kept, so that no draw is wasted."""
    game = registry.find_game(name)
    players = draw(st.integers(game.players.low, game.players.high))
    rules, agents, skills = {"players": players}, ["random"] * players, None
    names = [card.listed_name for card in game.card_set(resolve_rules(game, {})).cards.values() if card.cells]
    if game.skills:
        skill = st.builds(
            format_named, st.sampled_from(list(game.skills.named)), changes_to(game.skills.traits, players)
        )
        skills = [draw(skill) for _ in range(players)]
    for key, value in draw(changes_to(game.parameters, players, names)).items():
        with suppress(InputError):
            make_variant(game, rules | {key: value}, agents=agents, skills=skills)
            rules[key] = value
    # A search plays the game out at each decision, so its cost grows with the square of the game's length.
    may_search = make_variant(game, rules, agents=agents, skills=skills).max_length <= LONGEST_SEARCHED
    # The deck-builder's length counts turns, which hold many decisions, and odd rules make it stall.
    may_search &= name != "deck_builder"
    for seat in range(players):
        agent = draw(
            st.sampled_from([one for one in agents_of(name).values() if may_search or not budgets(one)])
        )
        may_search &= not budgets(agent)
        options = draw(changes_to(agent.options, players, names)) | budgets(agent)
        line_up = [*agents[:seat], format_named(agent.name, options), *agents[seat + 1 :]]
        with suppress(InputError):
            make_variant(game, rules, agents=line_up, skills=skills)
            agents = line_up
    return make_variant(game, rules, agents=agents, skills=skills)


@pytest.mark.parametrize("game", GAME_CASES)
@settings(
    max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_whatever_validation_accepts_is_safe_to_play(game, data):
    variant = data.draw(variants(game))
    rows = play_validly(variant, 2)
    assert (rows["ending"] != 0).all()
