"""The command, or the experiment file, that plays a run again."""

from pathlib import Path
from typing import Any

import tomli_w

from sim.engine.variant import Player, Variant
from sim.experiments.experiment import Experiment
from sim.experiments.experiment_file import LINE_UP_KEYS
from sim.experiments.setting import Setting
from sim.inputs.files import UserFile
from sim.inputs.shell import command_line
from sim.inputs.syntax import Spec, format_value, parse_spec
from sim.loading.registry import source_of
from sim.model.game import Game
from sim.runs.copies import Copies
from sim.runs.manifest import Manifest
from sim.runs.restore import with_paths

EXPERIMENT_FILE = "experiment.toml"


def setting_arguments(setting: Setting) -> list[str]:
    """The game and the flags that give a setting, for one typed in the current folder."""
    source = source_of(setting.game)
    arguments = [_short(source.path) if source else setting.game.name]
    for flag, names in (("--agents", setting.agents), ("--skills", setting.skills)):
        if names:
            arguments += [flag, ",".join(map(str, names))]
    if setting.skills_file:
        arguments += ["--skills-file", _short(Path(setting.skills_file.origin))]
    for key, value in setting.rules.items():
        text = format_value(_short(Path(value.origin)) if isinstance(value, UserFile) else value)
        arguments += ["--players", text] if key == "players" else ["--set", f"{key}={text}"]
    return arguments


def command_for(manifest: Manifest, folder: Path) -> str:
    arguments = manifest.arguments or ["run", (Path(_short(folder)) / EXPERIMENT_FILE).as_posix()]
    return command_line(
        ["evenhand", *arguments, "--games", str(manifest.games), "--seed", str(manifest.seed)]
    )


def experiment_text(experiment: Experiment) -> str:
    """An experiment file for the run's folder, which spells out every rule and points at the run's copies."""
    copies, setting = Copies(), experiment.setting
    base, *others = (_as_changes(variant, copies) for variant in experiment.variants)
    code = copies.add_code(setting.game)
    document: dict[str, Any] = {"game": code[0].path if code else setting.game.name}
    document |= {key: base[key] for key in LINE_UP_KEYS if key in base}
    document |= {"games": experiment.games, "seed": experiment.seed}
    if setting.skills_file:
        document["skills_file"] = copies.add_data(setting.skills_file)
    if experiment.purpose.precision:
        document["precision"] = experiment.purpose.precision
    document["rules"] = {key: value for key, value in base.items() if key not in LINE_UP_KEYS}
    if others:
        document["variants"] = {
            variant.name: {key: value for key, value in changes.items() if value != base[key]}
            for variant, changes in zip(experiment.variants[1:], others, strict=True)
        }
    return tomli_w.dumps(document)


def _as_changes(variant: Variant, copies: Copies) -> dict[str, Any]:
    changes = with_paths(copies.storable(variant.values))
    changes["agents"] = [
        str(_in_copies(player, Spec(player.agent.name, player.given), variant.game, copies))
        for player in variant.line_up
    ]
    if variant.skills:
        changes["skills"] = [skill.label for skill in variant.skills]
    return changes


def _in_copies(player: Player, written: Spec, game: Game, copies: Copies) -> Spec:
    """An agent as the user wrote it, so that the rows name it alike, but with the run's copies for files."""

    def option(owner: Player, key: str, value: Any) -> Any:
        first, _, rest = key.partition(".")
        if rest and first in owner.consulted:
            return option(owner.consulted[first], rest, value)
        if key in owner.consulted:
            return _in_copies(owner.consulted[key], parse_spec(value), game, copies)
        return copies.add_data(file) if isinstance(file := owner.options[key], UserFile) else value

    code = copies.add_agent(player.agent, game)
    options = {key: option(player, key, value) for key, value in written.options.items()}
    return Spec(code[0].path if code else written.name, options)


def _short(path: Path) -> str:
    is_below = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if is_below else path).as_posix()
