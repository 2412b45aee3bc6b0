"""Finds games and agents: by entry point in installed packages, ours included, or in a user's file."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from sim.engine.engine import is_users_agent, relink
from sim.engine.learned import LEARNED
from sim.engine.planned import PLANNED
from sim.engine.variant import Variant
from sim.errors import InputError, unknown
from sim.loading.sources import Source, load_source
from sim.model.agent import Agent
from sim.model.game import Game
from sim.model.well_formed import check_well_formed

Declared = TypeVar("Declared", Game, Agent)

_SOURCES: dict[Game | Agent, Source] = {}


def game_names() -> list[str]:
    return sorted(_entry_points("evenhand.games"))


def find_game(name: str, folder: Path = Path()) -> Game:
    if name.endswith(".py"):
        return _only_one(Game, folder / name)
    installed = _entry_points("evenhand.games")
    usual = name.strip().lower().replace("-", "_").replace(" ", "_")
    if name not in installed and usual not in installed:
        raise InputError(f"{unknown('game', name, game_names())} Or give the path of a .py file.")
    game = _load((installed.get(name) or installed[usual])[0])
    if not isinstance(game, Game):
        raise InputError(f"The entry point of game {name!r} must name a Game, not {game!r}.")
    return game


def agents_for(game: Game) -> dict[str, Agent]:
    """The agents that can play a game: installed ones, and any declared in the game's own file."""
    agents = dict(_installed_agents(game.name if source_of(game) is None else None))
    if source := source_of(game):
        for agent in _declared(Agent, source.module):
            check_well_formed(agent, source.path)
            _SOURCES[agent] = source
            agents[agent.name] = agent
    return {name: agent for name, agent in agents.items() if _plays(agent, game)}


def find_agent(game: Game, name: str, folder: Path = Path()) -> Agent:
    if name.endswith(".py"):
        agent = _only_one(Agent, folder / name)
        if not _plays(agent, game):
            raise InputError(f"The agent in {name} plays {_games_of(agent)}, not {game.name}.")
        return agent
    agents = agents_for(game)
    if name not in agents and name.lower() not in agents:
        raise unknown("agent", name, agents, f"for {game.name}")
    return agents.get(name) or agents[name.lower()]


def own_agent_names(game: Game) -> list[str]:
    """Those that were written for this game, and not for any."""
    return [name for name, agent in agents_for(game).items() if agent.games or source_of(agent)]


def accept_game(game: Game) -> Game:
    """For a Game that is given as an object, as from a notebook's cell."""
    if source_of(game) or _is_installed(game):
        return game
    relink(game := game.afresh())
    return game


def accept_agent(game: Game, agent: Agent) -> Agent:
    check_well_formed(agent, f"Agent {agent.name!r}")
    if not _plays(agent, game):
        raise InputError(f"The agent {agent.name!r} plays {_games_of(agent)}, not {game.name}.")
    if is_users_agent(agent):
        relink(agent)
        game.adapter.forget(agent)
    return agent


def is_restorable(variant: Variant) -> bool:
    """Whether another process could find its game and its agents again: by name, or in a file."""
    game = variant.game
    if not source_of(game) and not _is_installed(game):
        return False
    agents = set(variant.agents) - {LEARNED, PLANNED}
    return all(source_of(agent) or agents_for(game).get(agent.name) is agent for agent in agents)


def _is_installed(game: Game) -> bool:
    return game.name in game_names() and find_game(game.name) is game


def _plays(agent: Agent, game: Game) -> bool:
    return game.adapter.can_seat(agent) and (not agent.games or game.name in agent.games)


def _games_of(agent: Agent) -> str:
    return ", ".join(agent.games) or "only games that are written as scripts"


def source_of(declared: Game | Agent) -> Source | None:
    """The user's file that a game or an agent came from."""
    return _SOURCES.get(declared)


@cache
def _entry_points(group: str) -> dict[str, list[EntryPoint]]:
    found: dict[str, list[EntryPoint]] = {}
    for entry in entry_points(group=group):
        found.setdefault(entry.name, []).append(entry)
    return found


@cache
def _installed_agents(game_name: str | None) -> dict[str, Agent]:
    """An entry point named after a game is loaded for that game alone."""
    games = _entry_points("evenhand.games")
    agents = {}
    # A game's own agents come last, so that they replace any general ones of the same name.
    for name, entries in sorted(_entry_points("evenhand.agents").items(), key=lambda item: item[0] in games):
        if name == game_name or name not in games:
            for loaded in map(_load, entries):
                for agent in [loaded] if isinstance(loaded, Agent) else _declared(Agent, loaded):
                    agents[agent.name] = agent
    return agents


def _load(entry: EntryPoint) -> Any:
    try:
        return entry.load()
    except Exception as error:
        raise InputError(
            f"Cannot load {entry.value} ({type(error).__name__}: {error}). Repair or uninstall its package."
        ) from error


def _declared(kind: type[Declared], module: ModuleType) -> list[Declared]:
    return list(dict.fromkeys(value for value in vars(module).values() if isinstance(value, kind)))


def _only_one(kind: type[Declared], path: Path) -> Declared:
    source = load_source(path)
    found = _declared(kind, source.module)
    if len(found) != 1:
        forms = "`GAME = Script(…)` or `GAME = Game(…)`" if kind is Game else "`AGENT = Agent(…)`"
        raise InputError(f"{path} must hold exactly one {forms}; it holds {len(found)}.")
    check_well_formed(found[0], path)
    _SOURCES[found[0]] = source
    return found[0]
