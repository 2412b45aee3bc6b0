"""`study.json`: what a study of several runs was asked, so that it can be finished later.

docs/run-format.md describes it.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from sim.engine.engine import Mode
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.aims import Aims
from sim.experiments.setting import Setting, make_setting
from sim.inputs.files import UserFile
from sim.inputs.syntax import Spec, format_value, parse_spec, parse_value
from sim.loading.registry import is_restorable
from sim.loading.sources import only_sources
from sim.runs.describe import describe_game
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import STUDY, CopyPath, FileRecord, GameRecord
from sim.runs.reproduce import agent_in_copies
from sim.runs.restore import OBJECTS_ARE_GONE, Code, locate_files, require_unchanged_data, restore_game
from sim.runs.stored_json import read_stored, write_stored


class SettingRecord(BaseModel):
    """Only what was given, as the command line would spell it, with the folder's copies for files."""

    game: GameRecord
    rules: dict[str, str]
    agents: list[str]
    skills: list[str]
    skills_file: CopyPath | None
    # Each of the user's Python files, with its helper modules.
    code: list[list[FileRecord]]
    data_files: list[FileRecord]
    has_objects: bool
    roles: list[str]


class FromPlaytests(BaseModel):
    games: int
    # Whether they were played under another edit than the study's.
    has_other_rules: bool
    # What a choice took, and its interval. One game gives none.
    seconds: float
    bounds: tuple[float, float] | None
    # What is known of the fitted player.
    is_vague: bool
    are_people_stronger: bool


class BalancePlan(BaseModel):
    seconds: float
    games: int | None
    # Whether it finds its players by a league, which takes a game that can be learned.
    has_league: bool = False
    # The iterations that the general search could afford.
    search_budget: int = 0
    # The players that it could not afford, and the steps that it had no time for.
    too_slow: list[str] = []
    skipped: list[str] = []
    # Where its usual player was fitted to people.
    playtests: FromPlaytests | None = None
    command: str


class TuningPlan(BaseModel):
    # For each key, "LOW..HIGH" or the values to try.
    vary: dict[str, str | list[str]]
    limits: list[str]
    against: str | None
    trials: int
    games: int
    # The candidates that have been played, by name.
    losses: dict[str, float] = {}


class CardsPlan(BaseModel):
    seconds: float
    # In all, where they are counted.
    total_games: int | None
    # The columns that make cards comparable.
    kind: str | None
    costs: list[str]
    decision: str | None
    # As the flags of these names spell them.
    only: list[str] = []
    ignore: list[str] = []
    pair: list[str] = []
    keep: list[str] = []
    fix: bool = False
    command: str


class StudyFile(BaseModel):
    setting: SettingRecord
    seed: int
    margin: float
    # As the flags of these names spell them.
    target: str | None
    goal: str | None
    mode: Mode
    plan: BalancePlan | TuningPlan | CardsPlan

    @classmethod
    def of(
        cls,
        setting: SettingRecord,
        base: Variant,
        seed: int,
        aims: Aims,
        mode: Mode,
        plan: BalancePlan | TuningPlan | CardsPlan,
    ) -> "StudyFile":
        stored = aims.stored()
        return cls(
            setting=setting,
            seed=seed,
            margin=aims.margin_for(base.scoring),
            target=stored.get("target"),
            goal=stored.get("goal"),
            mode=mode,
            plan=plan,
        )

    @property
    def aims(self) -> Aims:
        return Aims.read(self.margin, self.target, self.goal)


def describe_setting(setting: Setting, kept: KeptFiles) -> SettingRecord:
    """Files that are in `kept` already, such as an opponent's, are recorded too."""
    variant, game = setting.variant(), setting.game
    files = {key: value for key, value in variant.values.items() if isinstance(value, UserFile)}
    return SettingRecord(
        game=describe_game(variant, kept),
        rules={key: value_text(files.get(key, value), kept) for key, value in setting.rules.items()},
        agents=[str(agent_in_copies(p, game, kept)) for p in variant.line_up[: len(setting.agents)]],
        skills=list(map(str, setting.skills)),
        skills_file=kept.add_data(setting.skills_file) if setting.skills_file else None,
        code=list(kept.modules.values()),
        data_files=list(kept.data_files.values()),
        has_objects=not is_restorable(variant),
        roles=list(setting.roles),
    )


def value_text(value: Any, kept: KeptFiles) -> str:
    return format_value(kept.add_data(value) if isinstance(value, UserFile) else value)


def write_study(folder: Path, study: StudyFile) -> None:
    write_stored(folder / STUDY, study.model_dump(mode="json"))


def read_study(folder: Path) -> StudyFile:
    advice = "Restore it from a copy, or start the study again."
    return read_stored(folder / STUDY, TypeAdapter(StudyFile), advice)


class RestoredFiles:
    """Reads stored text back, with each of the folder's paths turned into the file that is to be used."""

    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._paths = paths

    def value(self, text: str) -> Any:
        return self._located(parse_value(text))

    def agent(self, text: str) -> Spec:
        spec = parse_spec(text)
        options = {key: self._located(value) for key, value in spec.options.items()}
        return Spec(self._located(spec.name), options)

    def _located(self, value: Any) -> Any:
        if not (isinstance(value, str) and value.startswith("files/")):
            return value
        workbook, mark, sheet = value.partition("#")
        if mark and workbook in self._paths:
            return f"{self._paths[workbook].as_posix()}#{sheet}"
        # A consulted agent has options of its own after its path.
        path, colon, options = value.partition(":")
        if path not in self._paths:
            return value
        return str(self.agent(value)) if colon and options else self._paths[path].as_posix()


@contextmanager
def restored_setting(
    record: SettingRecord, folder: Path, code: Code
) -> Iterator[tuple[Setting, RestoredFiles]]:
    """While it is open, no code is loaded but that which the study has a record of."""
    if record.has_objects:
        raise InputError(OBJECTS_ARE_GONE)
    folder = folder.resolve()
    require_unchanged_data(record.data_files)
    modules = locate_files(record.data_files, record.code, folder, code)
    files = RestoredFiles({file.path: folder / file.path for file in record.data_files} | modules)
    with only_sources(modules.values()):
        setting = make_setting(
            restore_game(record.game, modules),
            {key: files.value(text) for key, text in record.rules.items()},
            agents=[files.agent(text) for text in record.agents],
            skills=record.skills,
            skills_file=record.skills_file and folder / record.skills_file,
            roles=record.roles,
        )
        yield setting, files
