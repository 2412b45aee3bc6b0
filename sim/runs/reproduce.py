"""The command, or the experiment file, that plays a run again."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from sim.engine.learned import FILE, LEARNED
from sim.engine.planned import PLANNED
from sim.engine.variant import BASELINE, Player, Variant
from sim.experiments.aims import Aims
from sim.experiments.experiment import Experiment
from sim.experiments.experiment_file import LINE_UP_KEYS, line_up_keys_of
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile, path_with_sheet
from sim.inputs.shell import command_line
from sim.inputs.syntax import Spec, format_value, parse_spec
from sim.loading.registry import source_of
from sim.model.game import SIDE_KEYS, Game
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import Manifest
from sim.runs.restore import with_paths
from sim.runs.writing import write_whole

EXPERIMENT_FILE = "experiment.toml"
WINNER_FILE = "winner.toml"
NO_COMMAND = "# No command repeats this: its game or an agent was a Python object. Run the same code again."


def setting_arguments(setting: Setting) -> list[str]:
    """The game and the flags that give a setting, for one typed in the current folder."""
    source = source_of(setting.game)
    arguments = [_short(source.path) if source else setting.game.name]
    for flag, names in (
        ("--agents", setting.agents),
        ("--skills", setting.skills),
        ("--roles", setting.roles),
    ):
        if names:
            arguments += [flag, ",".join(map(str, names))]
    if setting.skills_file:
        arguments += ["--skills-file", _as_typed(setting.skills_file)]
    for key, value in setting.rules.items():
        text = format_value(_as_typed(value) if isinstance(value, UserFile) else value)
        arguments += ["--players", text] if key == "players" else ["--set", f"{key}={text}"]
    return arguments


def command_for(manifest: Manifest, folder: Path) -> str:
    if manifest.has_objects:
        return NO_COMMAND
    arguments = manifest.arguments or ["run", (Path(_short(folder)) / EXPERIMENT_FILE).as_posix()]
    sizes = ["--games", str(manifest.games), "--seed", str(manifest.seed)]
    return command_line(["evenhand", *arguments, *sizes, *manifest.mode.flags])


def experiment_text(experiment: Experiment) -> str:
    """An experiment file for the run's folder, which spells out every rule and points at the run's copies."""
    kept, setting = KeptFiles(), experiment.setting
    base, *others = (_as_changes(variant, kept) for variant in experiment.variants)
    code = kept.add_code(setting.game)
    document: dict[str, Any] = {"game": code[0].path if code else setting.game.name}
    line_up_keys = line_up_keys_of(setting.game)
    document |= {key: base[key] for key in line_up_keys if base.get(key)}
    document |= {"games": experiment.games, "seed": experiment.seed}
    if experiment.events:
        document["events"] = experiment.events
    if setting.skills_file:
        document["skills_file"] = kept.add_data(setting.skills_file)
    document |= experiment.purpose.model_dump(include={"precision"}) | Aims.of(experiment.purpose).stored()
    document |= experiment.mode.arguments
    if (baseline := experiment.variants[0].name) != BASELINE:
        document["baseline"] = baseline
    document["rules"] = {key: value for key, value in base.items() if key not in line_up_keys}
    if others:
        document["variants"] = {
            variant.name: {key: value for key, value in changes.items() if value != base.get(key)}
            for variant, changes in zip(experiment.variants[1:], others, strict=True)
        }
    if replicas := {variant.name: variant.replica for variant in experiment.variants if variant.replica}:
        document["replicas"] = replicas
    return tomli_w.dumps(document)


def write_winner(folder: Path, name: str | None) -> None:
    """Write an experiment file that plays only the named variant. An earlier winner's does not stay."""
    (folder / WINNER_FILE).unlink(missing_ok=True)
    # The run's own experiment file may have been removed or edited since.
    with suppress(FileNotFoundError, KeyError, tomllib.TOMLDecodeError, UnicodeError):
        if name is not None:
            text = _variant_alone((folder / EXPERIMENT_FILE).read_text(encoding="utf-8"), name)
            write_whole(folder / WINNER_FILE, text.encode())


def _variant_alone(experiment_file: str, name: str) -> str:
    document = tomllib.loads(experiment_file)
    variants = document.pop("variants", {})
    changes = {} if name == document.pop("baseline", BASELINE) else variants[name]
    for key, value in changes.items():
        (document if key in (*LINE_UP_KEYS, *SIDE_KEYS) else document["rules"])[key] = value
    return tomli_w.dumps(document)


def _as_changes(variant: Variant, kept: KeptFiles) -> dict[str, Any]:
    changes = with_paths(kept.storable(variant.values))
    changes["agents"] = [str(agent_in_copies(player, variant.game, kept)) for player in variant.line_up]
    if variant.skills:
        changes["skills"] = [skill.label for skill in variant.skills]
    if variant.game.roles:
        changes["roles"] = [] if variant.scoring.rotates_roles else list(variant.scoring.roles)
    if variant.game.team_of:
        by_team = [str(agent_in_copies(player, variant.game, kept)) for player in variant.team_line_up]
        changes["team_agents"] = by_team
    return changes


def agent_in_copies(player: Player, game: Game, kept: KeptFiles) -> Spec:
    return _in_copies(player, Spec(player.agent.name, player.given), game, kept)


def _in_copies(player: Player, written: Spec, game: Game, kept: KeptFiles) -> Spec:
    """An agent as the user wrote it, so that the rows name it alike, but with the run's copies for files."""

    def option(owner: Player, key: str, value: Any) -> Any:
        first, _, rest = key.partition(".")
        if rest and first in owner.consulted:
            return option(owner.consulted[first], rest, value)
        if key in owner.consulted:
            return _in_copies(owner.consulted[key], parse_spec(value), game, kept)
        return kept.add_data(file) if isinstance(file := owner.options[key], UserFile) else value

    if player.agent in (LEARNED, PLANNED):
        return Spec(
            kept.add_data(player.options[FILE]), {k: v for k, v in written.options.items() if k != FILE}
        )
    code = kept.add_agent(player.agent, game)
    options = {key: option(player, key, value) for key, value in written.options.items()}
    return Spec(code[0].path if code else written.name, options)


def _as_typed(file: UserFile) -> str:
    return path_with_sheet(_short(Path(file.origin)), file)


def _short(path: Path) -> str:
    is_below = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if is_below else path).as_posix()
