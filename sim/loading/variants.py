"""Builds a variant from the names and values that a user gave, checking all of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.engine.layout import agent_record
from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.inputs.syntax import MAX_NESTING, format_named, parse_named, split_names
from sim.loading import registry
from sim.model.agent import NOISE, AgentOption
from sim.model.game import Game
from sim.model.parameters import Values, resolve
from sim.model.skills import Skill, choose_skill

Names = str | Sequence[str] | None


def make_variant(
    game: Game | str,
    rules: Values | None = None,
    *,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    own_skills: Mapping[str, Values] | None = None,
    name: str = "base",
    replica: int = 0,
    folder: Path = Path(),
) -> Variant:
    """Check everything that a user can get wrong, without compiling. Paths are relative to `folder`."""
    if isinstance(game, str):
        game = registry.find_game(game, folder)
    agent_names, skill_names = _names(agents, "agents"), _names(skills, "skills")
    rules = dict(rules or {})
    if players is not None and rules.get("players", players) != players:
        raise InputError(f"players is given twice, as {players} and {rules['players']}. Keep one.")
    players = rules.pop("players", players)
    listed = max(len(agent_names), len(skill_names))
    if players is None and listed > 1:
        if not game.players.low <= listed <= game.players.high:
            seats = f"{game.players.low} to {game.players.high}".removeprefix(f"{game.players.high} to ")
            raise InputError(f"The line-up names {listed} seats, but {game.name} is for {seats} players.")
        players = listed
    values = resolve_rules(game, rules if players is None else {**rules, "players": players}, folder)
    tables = game.prepared(values)

    agent_names = _for_each_seat(agent_names or [game.default_agent], values["players"], "agents")
    chosen = {text: choose_player(game, text, values, folder) for text in dict.fromkeys(agent_names)}
    seat_skills: tuple[Skill, ...] = ()
    if game.skills:
        skill_names = _for_each_seat(skill_names or [game.skills.default], values["players"], "skills")
        seat_skills = tuple(choose_skill(game.skills, text, own_skills or {}) for text in skill_names)
    elif skill_names:
        raise InputError(f"{game.name} has no skills. Leave them out, and choose agents instead.")
    line_up = tuple(chosen[text] for text in agent_names)
    variant = Variant(name, game, values, line_up, seat_skills, replica, tables)
    # Tables that do not fit their declarations are refused now, not in the middle of a run.
    variant.rules_record()
    return variant


def resolve_rules(game: Game, rules: Values, folder: Path = Path()) -> dict[str, Any]:
    """Every rule value, each checked alone. `make_variant` also checks that they fit together."""
    parameters = [game.players.parameter(), *game.parameters]
    return resolve(parameters, rules, "rule", f"for {game.name}", folder=folder)


def choose_player(game: Game, text: str, values: Values, folder: Path = Path(), depth: int = 0) -> Player:
    """Read `name:option=value`. A consulted agent's options are written `rollout.noise=0.1`."""
    if depth > MAX_NESTING:
        raise InputError(f"Agents may consult each other {MAX_NESTING} levels deep at most.")
    name, given = parse_named(text)
    agent = registry.find_agent(game, name, folder)
    agent_record(game, agent)
    consults = [option.name for option in agent.options if isinstance(option, AgentOption)]
    own = {key: value for key, value in given.items() if "." not in key or key.split(".")[0] not in consults}
    seats = {"players": values["players"]}
    options = resolve([*agent.options, NOISE], own, "option", f"for agent {agent.name!r}", seats, folder)
    del options["players"]
    consulted = {}
    for option in consults:
        passed = {k.removeprefix(f"{option}."): v for k, v in given.items() if k.startswith(f"{option}.")}
        other_name, preset = parse_named(
            _stand_in(game, folder) if options[option] == "default" else options[option]
        )
        other = choose_player(game, format_named(other_name, preset | passed), values, folder, depth + 1)
        if other.agent.memory:
            raise InputError(f"{other.agent.name!r} has a memory, so it cannot serve as {option}.")
        consulted[option] = other
    tables = (agent.prepare(options, values) if agent.prepare else None) or {}
    shown = {key: options.get(key, value) for key, value in given.items()}
    # Without its folder, so that the rows are the same wherever a consulted agent's file lies.
    shown = {key: Path(value).name if str(value).endswith(".py") else value for key, value in shown.items()}
    label = format_named(agent.name, shown)
    return Player(label, agent, options, consulted, tables)


def _stand_in(game: Game, folder: Path) -> str:
    """What `default` means as a consulted agent: the game's own, unless that remembers or consults."""
    agent = registry.find_agent(game, parse_named(game.default_agent)[0], folder)
    consults = any(isinstance(option, AgentOption) for option in agent.options)
    return "random" if agent.memory or consults else game.default_agent


def _names(names: Names, what: str) -> list[str]:
    listed = split_names(names)
    if not all(isinstance(name, str) for name in listed):
        raise InputError(f"{what} must be names, not {names!r}.")
    return listed


def _for_each_seat(names: list[str], players: int, what: str) -> list[str]:
    if len(names) not in (1, players):
        raise InputError(
            f"{len(names)} {what} for {players} players. Name one for each seat, or one for all."
        )
    return names * players if len(names) == 1 else names
