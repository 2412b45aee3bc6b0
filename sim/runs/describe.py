"""From an experiment to its manifest, and to the copies of the user's files that the run folder keeps."""

import hashlib
import math
import platform
import re
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.experiments.experiment import Experiment
from sim.inputs.files import UserFile
from sim.inputs.syntax import format_value
from sim.loading.registry import source_of
from sim.model.agent import Agent
from sim.model.game import Game
from sim.model.parameters import Parameter, Values
from sim.model.records import Averages, Chart
from sim.runs.columns import describe_columns
from sim.runs.manifest import (
    AgentRecord,
    ChartRecord,
    FileRecord,
    GameRecord,
    Manifest,
    ParameterRecord,
    SkillRecord,
    VariantRecord,
)


class Copies:
    """Collects the user's files by their paths in the run folder."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.data_files: dict[str, FileRecord] = {}

    def add_data(self, file: UserFile) -> str:
        name = re.sub(r"^\.|[^\w. -]", "_", file.name)
        path = f"files/{file.sha256[:12]}/{name}"
        self.contents[path] = file.content
        self.data_files[path] = FileRecord(path=path, origin=file.origin, sha256=file.sha256)
        return path

    def add_code(self, declared: Game | Agent) -> list[FileRecord]:
        source = source_of(declared)
        if source is None:
            return []
        folder = hashlib.sha256(repr(source.files).encode()).hexdigest()[:12]
        records = []
        for name, content in source.files.items():
            path = f"files/{folder}/" + re.sub(r"^\.|[:\\]", "_", name)
            self.contents[path] = content
            origin = str(source.path.parent / name)
            records.append(FileRecord(path=path, origin=origin, sha256=hashlib.sha256(content).hexdigest()))
        return records

    def storable(self, values: Values) -> dict[str, Any]:
        """Values as JSON can hold them."""
        return {
            key: {"file": self.add_data(value)}
            if isinstance(value, UserFile)
            else "inf"
            if value == math.inf
            else value
            for key, value in values.items()
        }


def describe_experiment(experiment: Experiment, arguments: list[str] | None) -> tuple[Manifest, Copies]:
    copies = Copies()
    game = _game(experiment.variants[0], copies)
    variants = [_variant(variant, copies) for variant in experiment.variants]
    if experiment.setting.skills_file:
        copies.add_data(experiment.setting.skills_file)
    libraries = {name: version(name) for name in ("evenhand", "numba", "numpy", "pyarrow")}
    manifest = Manifest(
        run_id=uuid.uuid4().hex,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        game=game,
        seed=experiment.seed,
        games=experiment.games,
        variants=variants,
        study=experiment.study,
        # The user's files may be edited or moved, so a plain run is repeated from the folder's copies.
        arguments=None if arguments and arguments[0] == "run" and copies.contents else arguments,
        data_files=list(copies.data_files.values()),
        columns=describe_columns(experiment.variants),
        libraries={"python": platform.python_version(), **libraries},
    )
    return manifest, copies


def describe_parameters(parameters: Iterable[Parameter]) -> list[ParameterRecord]:
    def text(value: Any) -> str:
        return value.name.lower() if hasattr(value, "name") else format_value(value)

    return [
        ParameterRecord(
            name=parameter.name,
            about=parameter.about,
            provenance=parameter.provenance,
            unit=parameter.unit,
            default=parameter.default_text
            or ("varies" if callable(parameter.default) else text(parameter.default)),
            allowed=parameter.allowed(),
            readings=[text(reading) for reading in parameter.readings],
        )
        for parameter in parameters
    ]


def _game(variant: Variant, copies: Copies) -> GameRecord:
    game = variant.game
    return GameRecord(
        name=game.name,
        about=game.about,
        rules_version=game.version,
        code=copies.add_code(game),
        length_unit=game.length_unit,
        score_unit=game.score_unit,
        lowest_wins=game.lowest_wins,
        parameters=describe_parameters([game.players.parameter(), *game.parameters]),
        traits=describe_parameters(game.skills.traits if game.skills else ()),
        charts=[_chart(chart) for chart in game.charts],
    )


def _chart(chart: Chart) -> ChartRecord:
    columns = chart.columns if isinstance(chart, Averages) else [chart.column]
    return ChartRecord.model_validate({**vars(chart), "kind": type(chart).__name__, "columns": columns})


def _variant(variant: Variant, copies: Copies) -> VariantRecord:
    return VariantRecord(
        name=variant.name,
        players=variant.players,
        rules=copies.storable(variant.values),
        changed=[p.name for p in variant.game.parameters if not _is_default(p, variant.values)],
        agents=[_agent(player, variant.game, copies) for player in variant.line_up],
        skills=[
            SkillRecord(label=skill.label, traits=copies.storable(skill.traits)) for skill in variant.skills
        ],
        replica=variant.replica,
        max_length=variant.max_length,
    )


def _is_default(parameter: Parameter, values: Values) -> bool:
    try:
        return parameter.check(parameter.default_for(values), values, Path()) == values[parameter.name]
    except InputError:
        # The default need not fit the other values, when the user has changed both.
        return False


def _agent(player: Player, game: Game, copies: Copies) -> AgentRecord:
    # An agent in the game's own file is found by its name.
    has_own_file = source_of(player.agent) is not source_of(game)
    return AgentRecord(
        label=player.label,
        name=player.agent.name,
        version=player.agent.version,
        code=copies.add_code(player.agent) if has_own_file else [],
        options=copies.storable(player.options),
        consulted={name: _agent(other, game, copies) for name, other in player.consulted.items()},
    )
