"""From what a user asked for, in arguments or in an experiment file, to a checked experiment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.engine.engine import Mode
from sim.engine.variant import BASELINE
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.experiment import (
    MAX_GAMES,
    Experiment,
    VariantError,
    choose_games,
    choose_seed,
    expand,
    with_replicas,
)
from sim.experiments.experiment_file import LINE_UP_KEYS, ExperimentFile, match_rule_keys, read_experiment
from sim.experiments.paths import (
    agents_from_here,
    from_here,
    swept_from_here,
    with_slashes,
    with_slashes_in_agents,
)
from sim.experiments.purpose import Purpose
from sim.experiments.setting import make_setting
from sim.experiments.tolerances import check_margin_in, check_precision, deals_at_worst
from sim.inputs.files import UserFile
from sim.inputs.syntax import Names, parse_count, parse_specs
from sim.inputs.toml_files import Document
from sim.loading.registry import find_game
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import Values

_AIMS = ("margin", "target", "goal", "limits")
_ARGUMENTS = (*LINE_UP_KEYS, "skills_file", "games", "precision", "seed", "events", *_AIMS, "roles")


@dataclass(frozen=True)
class Request:
    game: Game | str | Path
    players: int | None = None
    agents: Names = None
    skills: Names = None
    skills_file: str | Path | None = None
    rules: Values | None = None
    variants: Mapping[str, Values] | None = None
    sweep: Mapping[str, Sequence[Any]] | None = None
    games: object = None
    precision: float | None = None
    seed: object = None
    margin: float | None = None
    roles: RoleNames = None
    target: object = None
    goal: str | None = None
    limits: Sequence[str] | None = None
    team_agents: Names = None
    events: object = None

    @property
    def is_file(self) -> bool:
        return not isinstance(self.game, Game) and str(self.game).lower().endswith(".toml")

    def experiment(self) -> Experiment:
        return self._from_file(Path(str(self.game))) if self.is_file else self._checked(Path())

    def _checked(self, folder: Path, baseline: str = BASELINE) -> Experiment:
        setting = make_setting(
            self.game,
            self.rules,
            self.players,
            self.agents,
            self.skills,
            self.skills_file,
            folder,
            self.roles,
        )
        setting = replace(setting, team_agents=parse_specs(self.team_agents, "team_agents"))
        games, seed = choose_games(self.games, setting.game.default_games), choose_seed(self.seed)
        aims = Aims.read(self.margin, self.target, self.goal, self.limits)
        variants, grid = expand(setting, self.variants or {}, self.sweep or {}, baseline)
        check_margin_in(variants[0].scoring.unit, aims.margin)
        if self.precision is not None:
            precise = [
                deals_at_worst(check_precision(self.precision, v.scoring.unit)) * v.games_a_deal
                for v in variants
            ]
            games = choose_games(self.games, max(precise))
        purpose = Purpose(sweep=grid, precision=self.precision, **aims.stored())
        events = None if self.events is None else parse_count(self.events, "events", 0, MAX_GAMES)
        return Experiment(setting, variants, games, seed, purpose, events=events)

    def _from_file(self, path: Path) -> Experiment:
        file, document = read_experiment(path)
        try:
            game = find_game(file.game.strip().replace("\\", "/"), path.parent)
        except InputError as error:
            raise document.error(["game"], str(error)) from None
        file = match_rule_keys(file, document, game)
        merged = self._over(file, game)
        try:
            experiment = merged._checked(path.parent, file.baseline)
            seated = with_replicas(experiment.variants, file.replicas)
        except InputError as error:
            raise self._located(error, merged, document) from None
        return replace(experiment, variants=seated, mode=Mode.of(file.jit, file.unchecked))

    def _over(self, file: ExperimentFile, game: Game) -> "Request":
        """These arguments, and the file's values wherever no argument is given."""
        rules = from_here(game, self.rules or {})
        players = self.players
        if players is None and "players" not in rules:
            players = file.players
        variants = {name: with_slashes_in_agents(changes) for name, changes in file.variants.items()}
        variants |= {name: from_here(game, changes) for name, changes in (self.variants or {}).items()}
        # A value set on the command line also ends the file's sweep of it.
        fixed = {*rules, *(key for key in (*LINE_UP_KEYS, "roles") if getattr(self, key) is not None)}
        sweep = with_slashes_in_agents(
            {key: values for key, values in file.sweep.items() if key not in fixed}
        )
        for key, values in (self.sweep or {}).items():
            sweep[key] = [swept_from_here(game, key, value) for value in values]
        skills_file = file.skills_file and file.skills_file.replace("\\", "/")
        aims = {key: getattr(file, key) for key in _AIMS if getattr(self, key) in (None, ())}
        return replace(
            self,
            game=game,
            players=players,
            agents=agents_from_here(self.agents) if self.agents else with_slashes(file.agents),
            skills=self.skills or file.skills,
            skills_file=Path(self.skills_file).absolute() if self.skills_file else skills_file,
            rules=file.rules | rules,
            variants=variants,
            sweep=sweep,
            games=file.games if self.games is None else self.games,
            precision=file.precision if self.precision is None else self.precision,
            seed=file.seed if self.seed is None else self.seed,
            events=file.events if self.events is None else self.events,
            roles=self.roles or file.roles,
            team_agents=with_slashes(file.team_agents),
            **aims,
        )

    def _located(self, error: InputError, merged: "Request", document: Document) -> InputError:
        """The refusal with the file's line, unless an argument is at fault."""
        if isinstance(error, VariantError):
            key = _key_at_fault(error.cause, error.changes)
            is_named = error.name in (merged.variants or {})
            if key is None and len(error.changes) == 1 and not is_named:
                (key,) = error.changes
            is_argument = error.name in (self.variants or {}) if is_named else key in (self.sweep or {})
            place = ["variants", error.name] if is_named else ["sweep"]
            if key:
                place.append(key)
            return error if is_argument else document.error(place, str(error))
        if error.key in ("baseline", "replicas"):
            return document.error([error.key], str(error))
        key = _key_at_fault(error, merged._given())
        if key in self._given():
            return error
        if key is None:
            return document.error([], str(error))
        return document.error([key] if document.line_of([key]) else ["rules", key], str(error))

    def _given(self) -> dict[str, Any]:
        own = {key: getattr(self, key) for key in _ARGUMENTS if getattr(self, key) is not None}
        return {**(self.rules or {}), **own}


def _key_at_fault(error: InputError, given: Values) -> str | None:
    """A game's own `prepare` may name no key. Its message is then searched for the keys and files given."""
    if error.key in given:
        return error.key
    positions = {}
    for key, value in given.items():
        is_file = isinstance(value, UserFile | Path) or (isinstance(value, str) and "." in value)
        names = [key, *([Path(str(value)).name] if is_file else [])]
        if found := re.search(rf"\b({'|'.join(map(re.escape, names))})\b", str(error)):
            positions[key] = found.start()
    return min(positions, key=positions.__getitem__, default=None)
