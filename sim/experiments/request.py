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
from sim.experiments.experiment_file import LINE_UP_KEYS, match_rule_keys, read_experiment
from sim.experiments.margin import check_margin_in
from sim.experiments.precision import check_precision, deals_at_worst
from sim.experiments.purpose import Purpose
from sim.experiments.setting import make_setting
from sim.inputs.files import UserFile
from sim.inputs.syntax import Names, Spec, parse_count, parse_specs
from sim.inputs.toml_files import Document
from sim.loading.registry import find_game
from sim.loading.scoring import RoleNames
from sim.model.game import Game
from sim.model.parameters import DataFile, Values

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
        rules = _from_here(game, self.rules or {})
        players = self.players if self.players is not None else None if "players" in rules else file.players
        # A value set on the command line also ends the file's sweep of it.
        fixed = {*rules, *(key for key in (*LINE_UP_KEYS, "roles") if getattr(self, key) is not None)}
        sweep = {key: values for key, values in file.sweep.items() if key not in fixed}
        if "agents" in sweep:
            sweep["agents"] = [_with_slashes(names) for names in sweep["agents"]]
        variants = {
            name: {key: _with_slashes(value) if key == "agents" else value for key, value in changes.items()}
            for name, changes in file.variants.items()
        }
        for key, values in (self.sweep or {}).items():
            sweep[key] = [_swept_from_here(game, key, value) for value in values]
        skills_file = file.skills_file and file.skills_file.replace("\\", "/")
        merged = replace(
            self,
            game=game,
            players=players,
            agents=_agents_from_here(self.agents) if self.agents else _with_slashes(file.agents),
            skills=self.skills or file.skills,
            skills_file=Path(self.skills_file).absolute() if self.skills_file else skills_file,
            rules=file.rules | rules,
            variants=variants
            | {name: _from_here(game, changes) for name, changes in (self.variants or {}).items()},
            sweep=sweep,
            games=file.games if self.games is None else self.games,
            precision=file.precision if self.precision is None else self.precision,
            seed=file.seed if self.seed is None else self.seed,
            events=file.events if self.events is None else self.events,
            roles=self.roles or file.roles,
            team_agents=_with_slashes(file.team_agents),
            **{key: getattr(file if getattr(self, key) in (None, ()) else self, key) for key in _AIMS},
        )
        try:
            experiment = merged._checked(path.parent, file.baseline)
            seated = with_replicas(experiment.variants, file.replicas)
        except InputError as error:
            raise self._located(error, merged, document) from None
        return replace(experiment, variants=seated, mode=Mode.of(file.jit, file.unchecked))

    def _located(self, error: InputError, merged: "Request", document: Document) -> InputError:
        """The refusal with the file's line, unless an argument is at fault."""
        if isinstance(error, VariantError):
            key = _key_at_fault(error.cause, error.changes)
            if key is None and len(error.changes) == 1 and error.name not in (merged.variants or {}):
                (key,) = error.changes
            is_named = error.name in (merged.variants or {})
            is_argument = error.name in (self.variants or {}) if is_named else key in (self.sweep or {})
            place = [*(["variants", error.name] if is_named else ["sweep"]), *([key] if key else [])]
            return error if is_argument else document.error(place, str(error))
        if error.key in ("baseline", "replicas"):
            return document.error([error.key], str(error))
        key = _key_at_fault(error, merged._given())
        if key in self._given():
            return error
        place = [] if key is None else [key] if document.line_of([key]) else ["rules", key]
        return document.error(place, str(error))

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


def _names_a_file(agents: str) -> bool:
    return ".py" in agents or ".npz" in agents


def _with_slashes(agents: Any) -> Any:
    """Files typed on Windows are shared with people on other systems."""
    if isinstance(agents, list):
        return [_with_slashes(agent) for agent in agents]
    return agents.replace("\\", "/") if isinstance(agents, str) and _names_a_file(agents) else agents


def _from_here(game: Game, changes: Values) -> dict[str, Any]:
    """Paths in arguments start from the current folder, though the file's own start from the file."""
    files = {parameter.name: parameter for parameter in game.parameters if isinstance(parameter, DataFile)}
    anchored = {
        key: files[key].check(value, {}, Path()) if key in files else value for key, value in changes.items()
    }
    return anchored | ({"agents": _agents_from_here(changes["agents"])} if "agents" in changes else {})


def _swept_from_here(game: Game, key: str, value: Any) -> Any:
    """A swept value names its variant, so agents that are not files stay as they were typed."""
    return value if key == "agents" and not _names_a_file(str(value)) else _from_here(game, {key: value})[key]


def _agents_from_here(names: Names) -> list[Spec]:
    def anchored(value: Any) -> Any:
        return Path(value).absolute().as_posix() if str(value).endswith((".py", ".npz")) else value

    return [
        replace(spec, name=anchored(spec.name), options={k: anchored(v) for k, v in spec.options.items()})
        for spec in parse_specs(names, "agents")
    ]
