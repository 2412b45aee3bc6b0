"""The agents and strengths that a seat can be given. A browser can only choose among them."""

from collections.abc import Mapping, Sequence

from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec, parse_spec
from sim.loading import registry
from sim.studies.league.roster import general_search
from sim.studies.seating import LineUp, with_more_noise
from sim.web.table_file import Occupant

# By their names, the shares of choices that are made at random.
STRENGTHS = {
    "full strength": 0.0,
    "1 choice in 10 at random": 0.1,
    "1 in 4 at random": 0.25,
    "half at random": 0.5,
}
_SEARCH_SIZES = (50, 500, 5_000)
# These do nothing of use without options, so they are offered only where --agents names them.
_NEED_OPTIONS = ("habit", "prefers", general_search(1).name)


def offered_agents(setting: Setting) -> dict[str, Spec]:
    game = setting.game
    named = [name for name in registry.agents_for(game) if name not in _NEED_OPTIONS]
    specs = [*setting.agents, *map(parse_spec, [game.default_agent, *game.ladder, *named])]
    return {str(spec): spec for spec in (*specs, *map(general_search, _SEARCH_SIZES))}


def occupants_of(line_up: LineUp) -> list[Occupant]:
    return [Occupant(agent=str(spec) if spec else None) for spec in line_up]


def line_up_of(seats: Sequence[Occupant], offered: Mapping[str, Spec]) -> LineUp:
    return [None if own.agent is None else _weakened(own.agent, own.noise, offered) for own in seats]


def _weakened(name: str, noise: float, offered: Mapping[str, Spec]) -> Spec:
    if name not in offered:
        raise InputError(f"The agent {name!r:.100} is not on offer now. Choose another for its seat.")
    return with_more_noise(offered[name], noise)
