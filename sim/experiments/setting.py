"""A game, rules and line-up as the user gave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sim.engine.variant import BASELINE, Variant
from sim.errors import InputError, blamed_on
from sim.experiments.skill_files import read_skills
from sim.inputs.files import UserFile
from sim.inputs.syntax import Names, Spec, parse_specs
from sim.loading.registry import accept_game, find_game
from sim.loading.scoring import RoleNames, parse_roles
from sim.loading.variants import make_variant, with_players
from sim.model.game import Game
from sim.model.parameters import Values


@dataclass(frozen=True)
class Setting:
    """Unlike a Variant, it holds only what was given, so that defaults follow any change."""

    game: Game
    # Rule values, "players" among them if it was given.
    rules: Values = field(default_factory=dict)
    agents: tuple[Spec, ...] = ()
    skills: tuple[Spec, ...] = ()
    skills_file: UserFile | None = None
    own_skills: Mapping[str, Values] = field(default_factory=dict)
    folder: Path = Path()
    # Each seat's role, where they are fixed; and each team's agent, where agents go by team.
    roles: tuple[str, ...] = ()
    team_agents: tuple[Spec, ...] = ()

    def changed(self, changes: Values) -> "Setting":
        """Changes are rule values, and may include the keys of the line-up."""
        rules = {**self.rules, **changes}
        agents = parse_specs(rules.pop("agents", self.agents), "agents")
        skills = parse_specs(rules.pop("skills", self.skills), "skills")
        roles = parse_roles(rules.pop("roles", self.roles))
        team_agents = parse_specs(rules.pop("team_agents", self.team_agents), "team_agents")
        return replace(self, rules=rules, agents=agents, skills=skills, roles=roles, team_agents=team_agents)

    def variant(self, name: str = BASELINE, replica: int = 0) -> Variant:
        return make_variant(
            self.game,
            self.rules,
            agents=self.agents,
            skills=self.skills,
            own_skills=self.own_skills,
            roles=self.roles,
            team_agents=self.team_agents,
            name=name,
            replica=replica,
            folder=self.folder,
        )


def make_setting(
    game: Game | str | Path,
    rules: Values | None = None,
    players: int | None = None,
    agents: Names = None,
    skills: Names = None,
    skills_file: str | Path | None = None,
    folder: Path = Path(),
    roles: RoleNames = None,
) -> Setting:
    game = accept_game(game) if isinstance(game, Game) else find_game(str(game), folder)
    line_up = parse_specs(agents, "agents"), parse_specs(skills, "skills")
    setting = Setting(game, with_players(rules, players), *line_up, folder=folder, roles=parse_roles(roles))
    if skills_file is None:
        return setting
    with blamed_on("skills_file"):
        if game.skills is None:
            raise InputError(f"{game.name} has no skills, so it takes no skills file.")
        file = UserFile.read(folder / skills_file)
        return replace(setting, skills_file=file, own_skills=read_skills(file, game.skills))
