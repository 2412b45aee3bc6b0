"""A game with every rule value and its line-up, checked and ready to play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sim.engine.layout import blank_record, encoded, fill, layout_of
from sim.errors import InputError
from sim.model.agent import Agent
from sim.model.game import MAX_LENGTH, Game
from sim.model.scoring import Scoring
from sim.model.skills import Skill

BASELINE = "base"
# Stops a game that keeps asking for decisions without its length growing.
DECISIONS_A_STEP = 1_000


@dataclass(frozen=True)
class Player:
    """An agent with every option's value. `label` is how rows and reports name it."""

    label: str
    agent: Agent
    options: dict[str, Any]
    # The options that the user wrote, checked. One that names an agent is a Spec.
    given: dict[str, Any] = field(default_factory=dict)
    consulted: dict[str, "Player"] = field(default_factory=dict)
    tables: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def with_consulted(self) -> list["Player"]:
        """This player, and all that it consults, directly or through others."""
        return [self, *(player for other in self.consulted.values() for player in other.with_consulted)]

    @property
    def agents(self) -> list[Agent]:
        return [player.agent for player in self.with_consulted]


# For a seat whose actions are given from outside.
NOBODY = Player("nobody", Agent(name="nobody", choose=None), {"noise": 0.0})


@dataclass(frozen=True)
class Variant:
    name: str
    game: Game
    # Every rule value, "players" first.
    values: dict[str, Any]
    line_up: tuple[Player, ...]
    skills: tuple[Skill, ...] = ()
    # Replicas share their deals, and differ in all later chance and choices.
    replica: int = 0
    tables: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    scoring: Scoring = field(default_factory=Scoring)
    # Where the game settles its teams in play: a player for each team, who takes over the team's seats.
    team_line_up: tuple[Player, ...] = ()

    @property
    def players(self) -> int:
        return self.values["players"]

    @property
    def fitted_game(self) -> Game:
        return self.game.fitted(self.values)

    @property
    def every_player(self) -> list[Player]:
        """Those of the seats and of the teams, and all that they consult."""
        return [player for seated in (*self.line_up, *self.team_line_up) for player in seated.with_consulted]

    @property
    def agents(self) -> list[Agent]:
        return [player.agent for player in self.every_player]

    @property
    def games_a_deal(self) -> int:
        return self.scoring.games_a_deal(self.players)

    @property
    def first_player(self) -> str:
        """The agent and skill in seat 1, which name all the players where the seats are alike."""
        return self.line_up[0].label + (f" ({self.skills[0].label})" if self.skills else "")

    @property
    def max_length(self) -> int:
        game = self.game
        limit = game.max_length(self.values) if callable(game.max_length) else game.max_length
        if not 1 <= limit <= MAX_LENGTH:
            raise InputError(f"The max_length of {game.name} must be from 1 to {MAX_LENGTH:,}, not {limit}.")
        return int(limit)

    def played_by(self, player: Player) -> "Variant":
        """With this player in every seat."""
        return replace(self, line_up=(player,) * self.players, team_line_up=())

    def with_each_player(self, swapped: Callable[[Player], Player]) -> "Variant":
        return replace(
            self,
            line_up=tuple(map(swapped, self.line_up)),
            team_line_up=tuple(map(swapped, self.team_line_up)),
        )

    def with_teams_played_by(self, players: Sequence[Player]) -> "Variant":
        """Where `team_of` settles the teams, a seat keeps its own player until it has a team."""
        if self.game.team_of:
            return replace(self, team_line_up=tuple(players))
        return replace(self, line_up=tuple(players[seat % len(players)] for seat in range(self.players)))

    def rules_record(self) -> np.ndarray:
        game, limit = self.fitted_game, self.max_length
        rules = blank_record(layout_of(game).rules)
        limits = {"players": self.players, "max_length": limit, "max_decisions": limit * DECISIONS_A_STEP}
        fill(rules[0, ...], {**limits, **self._scoring_fields()})
        fill(rules[0, ...], {**encoded(game.parameters, self.values), **self.tables})
        for seat, skill in enumerate(self.skills):
            fill(
                rules["skills"][0, seat, ...],
                encoded(game.skills.traits if game.skills else (), skill.traits),
            )
        return rules

    def _scoring_fields(self) -> dict[str, Any]:
        scoring, fields = self.scoring, dict[str, Any]()
        if self.game.played_for:
            fields |= {"worst_score": scoring.unit.worst, "best_score": scoring.unit.best}
        if scoring.roles:
            places = [list(self.game.roles).index(role) for role in scoring.roles]
            fields |= {
                "role_count": len(places),
                "rotates_roles": scoring.rotates_roles,
                "roles_in_play": places,
            }
        return fields
