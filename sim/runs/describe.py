"""From an experiment to its manifest."""

import platform
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

from sim.engine.variant import Player, Variant
from sim.errors import InputError
from sim.experiments.experiment import Experiment
from sim.inputs.cell_keys import cell_keys
from sim.inputs.syntax import format_value, without_options
from sim.loading.registry import is_restorable
from sim.model.game import Game
from sim.model.parameters import Parameter, Values
from sim.model.records import Averages, Chart
from sim.runs.columns import describe_columns
from sim.runs.events import sample_size
from sim.runs.input_notes import describe_inputs
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import (
    AgentRecord,
    ChartRecord,
    GameRecord,
    Manifest,
    ParameterRecord,
    SkillRecord,
    VariantRecord,
)


def describe_experiment(experiment: Experiment, arguments: list[str] | None) -> tuple[Manifest, KeptFiles]:
    kept = KeptFiles()
    game = describe_game(experiment.variants[0], kept)
    variants = [_variant(variant, kept) for variant in experiment.variants]
    if experiment.setting.skills_file:
        kept.add_data(experiment.setting.skills_file)
    manifest = Manifest(
        run_id=uuid.uuid4().hex,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        game=game,
        seed=experiment.seed,
        games=experiment.games,
        event_games=sample_size(experiment.events, experiment.variants),
        mode=experiment.mode,
        has_objects=not all(map(is_restorable, experiment.variants)),
        variants=variants,
        agents_about={
            without_options(player.label): player.agent.about
            for variant in experiment.variants
            for player in (*variant.line_up, *variant.team_line_up)
        },
        study=experiment.purpose.model_copy(deep=True),
        # The user's files may be edited or moved, so a plain run is repeated from the folder's copies.
        arguments=None if arguments and arguments[0] == "run" and kept.contents else arguments,
        data_files=list(kept.data_files.values()),
        input_notes=describe_inputs(experiment.variants, experiment.setting.skills_file),
        columns=describe_columns(experiment.variants),
        libraries=_libraries(),
    )
    return manifest, kept


@cache
def _libraries() -> dict[str, str]:
    names = ("evenhand", "numba", "numpy", "pyarrow")
    return {"python": platform.python_version(), **{name: version(name) for name in names}}


def describe_parameters(parameters: Iterable[Parameter]) -> list[ParameterRecord]:
    return [
        ParameterRecord(
            name=parameter.name,
            about=parameter.about,
            provenance=parameter.provenance,
            unit=parameter.unit,
            default=parameter.default_text
            or ("varies" if callable(parameter.default) else format_value(parameter.default)),
            allowed=parameter.allowed(),
            readings=[format_value(reading) for reading in parameter.readings],
        )
        for parameter in parameters
    ]


def describe_game(variant: Variant, kept: KeptFiles) -> GameRecord:
    game = variant.game
    return GameRecord(
        name=game.name,
        title=game.title,
        about=game.about,
        rules_version=game.version,
        code=kept.add_code(game),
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


def _variant(variant: Variant, kept: KeptFiles) -> VariantRecord:
    return VariantRecord(
        name=variant.name,
        players=variant.players,
        rules=kept.storable(variant.values),
        changed=[
            *(p.name for p in variant.game.parameters if not _is_default(p, variant.values)),
            *cell_keys(variant.values),
        ],
        agents=[_agent(player, variant.game, kept) for player in variant.line_up],
        skills=[
            SkillRecord(label=skill.label, traits=kept.storable(skill.traits)) for skill in variant.skills
        ],
        replica=variant.replica,
        max_length=variant.max_length,
        scoring=variant.scoring,
        team_agents=[_agent(player, variant.game, kept) for player in variant.team_line_up],
    )


def _is_default(parameter: Parameter, values: Values) -> bool:
    try:
        return parameter.check(parameter.default_for(values), values, Path()) == values[parameter.name]
    except InputError:
        # The default need not fit the other values, when the user has changed both.
        return False


def _agent(player: Player, game: Game, kept: KeptFiles) -> AgentRecord:
    # Whom a learned player or a plan consults is no option of it: its file names that.
    consulted = {name: other for name, other in player.consulted.items() if name in player.options}
    return AgentRecord(
        label=player.label,
        name=player.agent.name,
        version=player.agent.version,
        code=kept.add_agent(player.agent, game),
        options=kept.storable(player.options),
        consulted={name: _agent(other, game, kept) for name, other in consulted.items()},
    )
