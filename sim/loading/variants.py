"""Builds a variant from the names and values that a user gave, checking all of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.engine.variant import BASELINE, Player, Variant
from sim.errors import InputError, blamed_on
from sim.inputs.cell_keys import cell_keys, parse_key
from sim.inputs.syntax import Names, Spec, parse_spec, parse_specs
from sim.loading import registry
from sim.loading.players import choose_player
from sim.loading.scoring import RoleNames, parse_roles, scoring_of
from sim.model.game import Game
from sim.model.parameters import Values, resolve
from sim.model.scoring import Scoring
from sim.model.skills import Skill, choose_skill


def make_variant(
    game: Game | str,
    rules: Values | None = None,
    *,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    own_skills: Mapping[str, Values] | None = None,
    roles: RoleNames = None,
    team_agents: Names = None,
    name: str = BASELINE,
    replica: int = 0,
    folder: Path = Path(),
) -> Variant:
    """Check everything that a user can get wrong, without compiling. Paths are relative to `folder`."""
    if isinstance(game, str):
        game = registry.find_game(game, folder)
    agent_specs, skill_specs = parse_specs(agents, "agents"), parse_specs(skills, "skills")
    rules = with_players(rules, players)
    fixed_roles, team_specs = parse_roles(roles), parse_specs(team_agents, "team_agents")
    counts = {"agents": len(agent_specs), "skills": len(skill_specs), "roles": len(fixed_roles)}
    longest = max(counts, key=counts.__getitem__)
    # One agent or skill may stand for all seats, but each seat has a role of its own.
    if "players" not in rules and (counts[longest] > 1 or (fixed_roles and game.players.low == 1)):
        with blamed_on(longest):
            rules["players"] = _seats_named(game, counts[longest])
    values = resolve_rules(game, rules, folder)
    game = game.for_rules(values)
    tables = game.prepared(values)
    with blamed_on("agents"):
        line_up = _line_up(game, agent_specs or (parse_spec(game.default_agent),), values, folder)
    with blamed_on("skills"):
        seat_skills = _skills(game, skill_specs, values["players"], own_skills or {})
    scoring = scoring_of(game, values, fixed_roles)
    variant = Variant(name, game, values, line_up, seat_skills, replica, tables, scoring)
    if team_specs:
        with blamed_on("team_agents"):
            by_team = _team_line_up(game, scoring, team_specs, values, folder)
        variant = variant.with_teams_played_by(by_team)
    # Tables that do not fit their declarations are refused now, not in the middle of a run.
    variant.rules_record()
    return variant


def with_players(rules: Values | None, players: int | None) -> dict[str, Any]:
    """The number of players may be given on its own or as a rule; from here on it is a rule."""
    merged = {key: value for key, value in (rules or {}).items() if key != "players" or value is not None}
    if players is not None and merged.setdefault("players", players) != players:
        raise InputError(
            f"players is given twice, as {players} and {merged['players']}. Keep one.", key="players"
        )
    return merged


def resolve_rules(game: Game, rules: Values, folder: Path = Path()) -> dict[str, Any]:
    """Every rule value, each checked alone. `make_variant` also checks that they fit together.

    From here on, the key of a cell is a CellKey.
    """
    parameters = [game.players.parameter(), *game.parameters]
    keys = cell_keys(map(parse_key, rules)) if game.card_files else []
    declared = dict(rules)
    given: Values = {key: declared.pop(key) for key in keys}
    values = game.adapter.checked_values(
        resolve(parameters, declared, "rule", f"for {game.name}", folder=folder)
    )
    cells = game.adapter.cell_parameters(keys, values)
    return resolve(cells, given, "cell", "", values)


def _seats_named(game: Game, listed: int) -> int:
    low, high = game.players.low, game.players.high
    if not low <= listed <= high:
        seats = str(low) if low == high else f"{low} to {high}"
        raise InputError(f"The line-up names {listed} seats, but {game.name} is for {seats} players.")
    return listed


def _line_up(game: Game, specs: Sequence[Spec], values: Values, folder: Path) -> tuple[Player, ...]:
    seated = _for_each_seat(specs, values["players"], "agents")
    # An agent's `prepare` may be slow, so seats with the same agent share one Player.
    distinct = {repr(spec): spec for spec in seated}
    chosen = {text: choose_player(game, spec, values, folder) for text, spec in distinct.items()}
    return tuple(chosen[repr(spec)] for spec in seated)


def _team_line_up(
    game: Game, scoring: Scoring, specs: Sequence[Spec], values: Values, folder: Path
) -> tuple[Player, ...]:
    if not scoring.teams:
        raise InputError(f"{game.name} has no teams. Give each seat its agent with agents.")
    if len(specs) != len(scoring.teams):
        raise InputError(
            f"{len(specs)} team_agents for the teams {', '.join(scoring.teams)}. Name one for each."
        )
    return tuple(choose_player(game, spec, values, folder) for spec in specs)


def _skills(game: Game, specs: Sequence[Spec], players: int, own: Mapping[str, Values]) -> tuple[Skill, ...]:
    if game.skills is None:
        if specs:
            raise InputError(f"{game.name} has no skills. Leave them out, and choose agents instead.")
        return ()
    seated = _for_each_seat(specs or [parse_spec(game.skills.default)], players, "skills")
    return tuple(choose_skill(game.skills, spec, own) for spec in seated)


def _for_each_seat(specs: Sequence[Spec], players: int, what: str) -> Sequence[Spec]:
    if len(specs) not in (1, players):
        raise InputError(
            f"{len(specs)} {what} for {players} players. Name one for each seat, or one for all."
        )
    return [*specs] * players if len(specs) == 1 else specs
