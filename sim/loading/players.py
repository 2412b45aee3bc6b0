"""Builds a player from an agent's name and options, with the agents that it consults."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.engine import is_users_agent
from sim.engine.layout import agent_record
from sim.engine.learned import ADVISER, FILE, LEARNED
from sim.engine.planned import OTHERWISE, PLANNED
from sim.engine.variant import Player
from sim.errors import InputError
from sim.inputs.cells import error_in_text
from sim.inputs.decoding import decode
from sim.inputs.files import AGENT_SUFFIXES, NAMING_SUFFIX, PLAN_SUFFIX, PLAYER_SUFFIX, UserFile
from sim.inputs.syntax import MAX_NESTING, Spec, format_named, parse_spec
from sim.loading import registry
from sim.loading.networks import learned_tables
from sim.loading.plan_files import read_plan
from sim.loading.player_files import Advice, read_player
from sim.loading.vocabulary import vocabulary_of
from sim.model.agent import NOISE, Agent, AgentOption, ValuesOption
from sim.model.game import Game
from sim.model.parameters import Values, resolve


def choose_player(game: Game, spec: Spec, values: Values, folder: Path = Path(), depth: int = 0) -> Player:
    """The options of a consulted agent follow a dot, as in `rollout.noise=0.1`."""
    if depth > MAX_NESTING:
        raise InputError(f"Agents may consult each other {MAX_NESTING} levels deep at most.")
    if not spec.declared and spec.name.lower().endswith(NAMING_SUFFIX):
        named = _named_in(file := UserFile.read(folder / spec.name)).with_options(spec.options)
        return choose_player(game, named, values, Path(file.origin).parent, depth + 1)
    if _is_of_a_file(spec, LEARNED, PLAYER_SUFFIX):
        return _learned_player(game, spec, values, folder)
    if _is_of_a_file(spec, PLANNED, PLAN_SUFFIX):
        return _planned_player(game, spec, values, folder)
    agent = (
        registry.accept_agent(game, spec.declared)
        if spec.declared
        else registry.find_agent(game, spec.name, folder)
    )
    # This refuses fields that no record can hold.
    agent_record(game, agent)
    declared = {option.name: option for option in agent.options}
    consults = [name for name, option in declared.items() if isinstance(option, AgentOption)]
    own = {key: value for key, value in spec.options.items() if not _is_passed_on(key, consults)}
    seats = {"players": values["players"]}
    options = resolve([*agent.options, NOISE], own, "option", f"for agent {agent.name!r}", seats, folder)
    del options["players"]

    consulted, checked = {}, dict(options)
    for option in consults:
        checked[option] = named = parse_spec(options[option])
        passed = {
            k.removeprefix(f"{option}."): v for k, v in spec.options.items() if k.startswith(f"{option}.")
        }
        if options[option] == "default":
            named = _default_consultant(game, folder)
        consulted[option] = other = choose_player(game, named.with_options(passed), values, folder, depth + 1)
        if isinstance(declared[option], ValuesOption):
            consulted[option] = other = _giving_values(other, option)
        if other.agent.memory:
            raise InputError(f"{other.agent.name!r} has a memory, so it cannot serve as {option}.")
        checked |= {f"{option}.{key}": other.given[key] for key in passed}

    given = {key: checked[key] for key in spec.options}
    label = format_named(agent.name, {key: _without_folder(value) for key, value in given.items()})
    tables = game.adapter.agent_tables(agent, options, values)
    return Player(label, agent, options, given, consulted, tables)


def _named_in(file: UserFile) -> Spec:
    """It may come with someone else's playtests, so it may name no code."""
    lines = [own for line in decode(file).splitlines() if (own := line.strip()) and not own.startswith("#")]
    if len(lines) != 1 or ".py" in lines[0].lower():
        raise InputError(
            f"{file.name} must name one agent on one line, such as greedy:noise=0.2, and no .py file."
        )
    return parse_spec(lines[0])


def player_of_file(game: Game, file: UserFile, values: Values) -> Player:
    return _learned_player(game, Spec(LEARNED.name, {FILE: file}), values, Path())


def player_of_plan(game: Game, file: UserFile, values: Values) -> Player:
    return _planned_player(game, Spec(PLANNED.name, {FILE: file}), values, Path())


def _is_of_a_file(spec: Spec, agent: Agent, suffix: str) -> bool:
    """Users name its file. A run's record names the agent, and has the file as an option."""
    is_from_a_record = spec.name == agent.name and FILE in spec.options
    return not spec.declared and (spec.name.lower().endswith(suffix) or is_from_a_record)


def _player_with_file(agent: Agent, spec: Spec, folder: Path, kind: str, suffix: str) -> Player:
    """Without its tables."""
    own = {FILE: spec.name} | dict(spec.options)
    options = resolve([*agent.options, NOISE], own, "option", f"for {kind}", folder=folder)
    if not isinstance(file := options[FILE], UserFile):
        raise InputError(f"Name {kind} by its file, as in --agents player{suffix}.")
    given = {key: options[key] for key in spec.options}
    label = format_named(file.name, {key: value for key, value in given.items() if key != FILE})
    return Player(label, agent, options, given)


def _learned_player(game: Game, spec: Spec, values: Values, folder: Path) -> Player:
    player = _player_with_file(LEARNED, spec, folder, "a learned player", PLAYER_SUFFIX)
    return with_file(player, game, player.options[FILE], values)


def with_file(player: Player, game: Game, file: UserFile, values: Values) -> Player:
    """A learned player with its options as they are, who plays by this file under these rules."""
    tables = learned_tables(game, values, file)
    player = replace(player, options=player.options | {FILE: file}, consulted={}, tables=tables)
    try:
        return advised(player, game, read_player(file).training.advice, values)
    except InputError as error:
        raise InputError(
            f"{file.name} was trained with advice that no longer fits the game. {error} Train a new player."
        ) from None


def advised(player: Player, game: Game, advice: Advice | None, values: Values) -> Player:
    """A learned player with its adviser."""
    if advice is None:
        return player
    adviser = adviser_of(game, advice, values)
    # The lab checks that its own agents do not peek, and hands untrusted ones a guess anyway.
    may_peek = any(agent.trusted and is_users_agent(agent) for agent in adviser.agents)
    tables = {**player.tables, "has_adviser": True, "hides_from_adviser": may_peek}
    return replace(player, consulted={ADVISER: adviser}, tables=tables)


def adviser_of(game: Game, advice: Advice, values: Values) -> Player:
    if advice.plan:
        file = UserFile("its plan", advice.plan.encode())
        return _planned_player(game, Spec(PLANNED.name, {FILE: file}), values, Path(), skips_unknown=True)
    return _own_consultant(game, advice.agent or "random", values)


def _planned_player(
    game: Game, spec: Spec, values: Values, folder: Path, skips_unknown: bool = False
) -> Player:
    player = _player_with_file(PLANNED, spec, folder, "a plan", PLAN_SUFFIX)
    vocabulary = vocabulary_of(game, values)
    plan, agents_line = read_plan(file := player.options[FILE], vocabulary, skips_unknown)
    try:
        otherwise = _own_consultant(game, plan.otherwise, values)
    except InputError as error:
        raise error_in_text(file, agents_line, str(error)) from None
    words = np.array(vocabulary.words_of(plan), np.int64)
    tables = vocabulary.tables(words, np.zeros(1, np.int64))
    return replace(player, consulted={OTHERWISE: otherwise}, tables=tables)


def names_a_file(agent: str) -> bool:
    return any(suffix in agent.lower() for suffix in AGENT_SUFFIXES)


def _own_consultant(game: Game, name: str, values: Values) -> Player:
    """For an agent that a file names. It is found by its name alone, so the file brings no code with it."""
    if names_a_file(name):
        raise InputError(
            f"Name one of the game's agents here, and not a file. `evenhand list {game.name}` shows them."
        )
    player = choose_player(game, parse_spec(name), values)
    if player.agent.memory:
        raise InputError(f"{player.agent.name!r} has a memory, so it cannot make only some of the choices.")
    return player


def _giving_values(player: Player, option: str) -> Player:
    """When it is asked, it then gives the payoffs that it expects, and no action."""
    if player.agent.choose is None:
        return player
    if player.agent is not LEARNED or player.options["noise"]:
        raise InputError(
            f"{option} must be a learned player's file, without noise, as in {option}=player.npz."
        )
    if not (scale := read_player(player.options[FILE]).training.payoff_scale):
        raise InputError(f"{player.label} is too old to serve as {option}. Train it on with --from.")
    return replace(player, tables={**player.tables, "payoff_mean": scale[0], "payoff_spread": scale[1]})


def _is_passed_on(key: str, consults: list[str]) -> bool:
    return "." in key and key.partition(".")[0] in consults


def _without_folder(value: Any) -> Any:
    """Labels are stored in the rows, which must be the same wherever a consulted agent's file lies."""
    return replace(value, name=Path(value.name).name) if isinstance(value, Spec) else value


def _default_consultant(game: Game, folder: Path) -> Spec:
    """What `default` means as a consulted agent: the game's own, unless that remembers or consults."""
    spec = parse_spec(game.default_agent)
    agent = registry.find_agent(game, spec.name, folder)
    consults = any(isinstance(option, AgentOption) for option in agent.options)
    return Spec("random") if agent.memory or consults else spec
