"""The command, or the experiment file, that plays a run again."""

import shlex
from pathlib import Path
from typing import Any

import tomli_w

from sim.experiments.experiment import Setting
from sim.experiments.experiment_file import LINE_UP_KEYS
from sim.inputs.files import UserFile
from sim.inputs.syntax import format_named, format_value, parse_named
from sim.loading.registry import source_of
from sim.runs.manifest import AgentRecord, Manifest, VariantRecord
from sim.runs.restore import name_and_options, with_paths

EXPERIMENT_FILE = "experiment.toml"


def setting_arguments(setting: Setting) -> list[str]:
    """The game and the flags that give a setting, for one typed in the current folder."""
    source = source_of(setting.game)
    arguments = [_short(source.path) if source else setting.game.name]
    for flag, names in (("--agents", setting.agents), ("--skills", setting.skills)):
        if names:
            arguments += [flag, names if isinstance(names, str) else ",".join(names)]
    if setting.skills_file:
        arguments += ["--skills-file", _short(Path(setting.skills_file.origin))]
    for key, value in setting.rules.items():
        text = format_value(_short(Path(value.origin)) if isinstance(value, UserFile) else value)
        arguments += ["--players", text] if key == "players" else ["--set", f"{key}={text}"]
    return arguments


def command_for(manifest: Manifest, folder: Path) -> str:
    arguments = manifest.arguments or ["run", (Path(_short(folder)) / EXPERIMENT_FILE).as_posix()]
    return shlex.join(["evenhand", *arguments, "--games", str(manifest.games), "--seed", str(manifest.seed)])


def experiment_text(manifest: Manifest, skills_file: str | None, variants: list[VariantRecord]) -> str:
    """An experiment file for the run's folder, with every value spelt out. The first variant is its base."""
    base, *others = (_as_changes(variant) for variant in variants)
    game = manifest.game
    document: dict[str, Any] = {"game": game.code[0].path if game.code else game.name}
    document |= {key: base[key] for key in LINE_UP_KEYS if key in base}
    document |= {"games": manifest.games, "seed": manifest.seed}
    if skills_file:
        document["skills_file"] = skills_file
    if "precision" in manifest.study:
        document["precision"] = manifest.study["precision"]
    document["rules"] = {key: value for key, value in base.items() if key not in LINE_UP_KEYS}
    if others:
        document["variants"] = {
            variant.name: {key: value for key, value in changes.items() if value != base[key]}
            for variant, changes in zip(variants[1:], others, strict=True)
        }
    return tomli_w.dumps(document)


def _as_changes(variant: VariantRecord) -> dict[str, Any]:
    changes = with_paths(variant.rules)
    changes["agents"] = [_agent_name(agent) for agent in variant.agents]
    if variant.skills:
        changes["skills"] = [skill.label for skill in variant.skills]
    return changes


def _agent_name(agent: AgentRecord) -> str:
    """As the user wrote it, so that the rows name it alike, but with the run's copies for files."""
    name, spelt_out = name_and_options(agent, str)
    _, written = parse_named("agent" + agent.label.removeprefix(agent.name))
    copies = {key: value for key, value in spelt_out.items() if str(value).startswith("files/")}
    return format_named(name, written | copies)


def _short(path: Path) -> str:
    is_below = path.is_absolute() and path.is_relative_to(Path.cwd())
    return (path.relative_to(Path.cwd()) if is_below else path).as_posix()
