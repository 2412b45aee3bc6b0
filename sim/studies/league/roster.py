"""Who takes part in a league, and how each is seated."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.setting import Setting
from sim.inputs.syntax import Spec, parse_spec
from sim.model.parameters import Values
from sim.studies.league.findings import RANDOM
from sim.studies.training.own_agents import fast_agents, is_a_search


@dataclass(frozen=True)
class Roster:
    setting: Setting
    # Where the league's own files lie.
    folder: Path
    # By their labels: the agents that take part, with random play among them; and a search, if there is one.
    agents: Mapping[str, Spec]
    searches: Mapping[str, Spec] = field(default_factory=dict)
    _seated: dict[str, Variant] = field(default_factory=dict, repr=False)

    def free_name(self, name: str) -> str:
        """The designer may have named a file of an earlier study as an agent."""
        return self.free_name(f"new_{name}") if name in self.agents else name

    def changes(self, name: str) -> Values:
        """What puts that player into every seat of a setting."""
        named = self.agents.get(name) or self.searches.get(name)
        return {"agents": [named or Spec((self.folder / name).absolute().as_posix())]}

    def at_count(self, name: str, players: int) -> Variant:
        """Raises InputError where that player does not fit the game."""
        return self.setting.changed({**self.changes(name), "players": players}).variant()

    def variant(self, name: str) -> Variant:
        if name not in self._seated:
            self._seated[name] = self.setting.changed(self.changes(name)).variant()
        return self._seated[name]


def league_agents(setting: Setting) -> dict[str, Spec]:
    """By their labels: random play, and the game's own fast agents."""
    own = fast_agents(setting.changed({"agents": [RANDOM]}).variant())
    return {RANDOM: Spec(RANDOM)} | {player.label: parse_spec(name) for name, player in own.items()}


def league_search(setting: Setting, iterations: int) -> dict[str, Spec]:
    """The search at the top of the game's ladder, or else a general one. Empty if the game takes neither."""
    for spec in [*map(parse_spec, setting.game.ladder[-1:]), general_search(iterations)]:
        with suppress(InputError):
            if is_a_search(player := setting.changed({"agents": [spec]}).variant().line_up[0]):
                return {player.label: spec}
    return {}


def general_search(iterations: int) -> Spec:
    return Spec("ismcts", {"iterations": iterations})
