"""Works out a variant's kind of result, from its game, its rule values and any roles that the user fixed."""

from collections.abc import Sequence

from sim.errors import InputError, blamed_on, unknown
from sim.inputs.syntax import split_list
from sim.model.game import Game
from sim.model.parameters import Values
from sim.model.scoring import DEFAULT_MARGIN, SHARE, Scoring, Unit

# One text with commas, or a list with an item for each seat.
RoleNames = str | Sequence[str] | None


def parse_roles(roles: object) -> tuple[str, ...]:
    listed = split_list(roles) if isinstance(roles, str) else roles or ()
    if not isinstance(listed, list | tuple) or not all(isinstance(name, str) and name for name in listed):
        raise InputError(f"roles must be a name for each seat, not {roles!r:.200}.", key="roles")
    return tuple(name.strip() for name in listed)


def scoring_of(game: Game, values: Values, fixed_roles: Sequence[str] = ()) -> Scoring:
    players = values["players"]
    is_one_side = game.cooperative or players == 1
    if is_one_side and not (game.winners or game.played_for):
        raise InputError(
            f"{game.name} has no rival to outscore here. Say when it is won, with winners(state, rules), "
            "which returns 1 for a win and 0 for a loss; or declare played_for=Points(lowest, highest)."
        )
    if game.teams and not game.team_of and players < len(game.teams):
        raise InputError(
            f"{players} players cannot form the {len(game.teams)} teams of {game.name}.", key="players"
        )
    unit, margin = SHARE, DEFAULT_MARGIN
    if game.played_for:
        (low, high), margin = game.played_for.for_values(values)
        unit = Unit(game.score_unit, *((high, low) if game.lowest_wins else (low, high)))
    with blamed_on("roles"):
        roles = _roles(game, values, fixed_roles)
    return Scoring(
        sides="together" if is_one_side else "teams" if game.teams else "seats",
        teams=() if is_one_side else tuple(game.teams),
        adds_scores=bool(game.adds_scores),
        all_may_lose=bool(game.all_may_lose) and not is_one_side,
        unit=unit,
        margin=margin,
        roles=roles,
        rotates_roles=bool(roles and not fixed_roles),
    )


def _roles(game: Game, values: Values, fixed: Sequence[str]) -> tuple[str, ...]:
    players, in_play = values["players"], game.roles_in_play(values) if game.roles_in_play else game.roles
    are_declared = isinstance(in_play, list | tuple) and all(name in game.roles for name in in_play)
    if not are_declared or len(set(in_play)) < len(in_play):
        raise InputError(
            f"roles_in_play must return a list of different roles of {game.name}, not {in_play!r:.200}."
        )
    if not fixed:
        if 0 < len(in_play) < players:
            raise InputError(
                f"{len(in_play)} roles cannot go round {players} seats. Declare more, or give each seat its "
                "own with --roles, where one may be repeated."
            )
        return tuple(in_play)
    if not in_play:
        if game.roles:
            raise InputError(
                f"{game.name} has no roles with these rules. `evenhand rules` shows the one that brings them "
                "in. Leave out --roles, or set it."
            )
        raise InputError(f"{game.name} has no roles. Leave out --roles.")
    if len(fixed) != players:
        raise InputError(f"{len(fixed)} roles for {players} players. Name one for each seat.")
    by_folded = {name.casefold(): name for name in in_play}
    for name in fixed:
        if name.casefold() not in by_folded:
            raise unknown("role", name, in_play, f"for {game.name}")
    return tuple(by_folded[name.casefold()] for name in fixed)
