"""`run.json`: all that a run folder says about itself. docs/run-format.md describes it."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints, TypeAdapter

from sim.engine.engine import Mode
from sim.errors import InputError
from sim.experiments.purpose import Purpose
from sim.model.scoring import Scoring
from sim.runs.folders import resume_command
from sim.runs.stored_json import FORMAT_VERSION, read_stored, with_checksum
from sim.runs.writing import write_whole

MANIFEST = "run.json"
REPORT = "report.html"
STUDY = "study.json"
FINDINGS_FILE = "findings.json"
CARDS_FILE = "cards.json"
TABLE_FILE = "table.json"
# The pattern of a folder that holds copies of the user's files.
COPIES_FOLDER = "files/[0-9a-f]{12}"

# These reach queries and the file system, so a run from a stranger may hold nothing else.
ColumnName = Annotated[str, StringConstraints(pattern=r"^\w{1,200}$")]
PartName = Annotated[str, StringConstraints(pattern=r"^part-\d{1,12}\.parquet$")]
CopyPath = Annotated[str, StringConstraints(pattern=rf"^{COPIES_FOLDER}(/[^/\\:.\x00][^/\\:\x00]*)+$")]

# A variant's index, its first game, and the game after its last.
Segment = tuple[int, int, int]


class FileRecord(BaseModel):
    path: CopyPath
    origin: str
    sha256: str


class ParameterRecord(BaseModel):
    name: str
    about: str
    provenance: str
    unit: str
    default: str
    allowed: str
    readings: list[str]


class ChartRecord(BaseModel):
    kind: Literal["Distribution", "Averages", "WinChance"]
    columns: list[str]
    title: str
    unit: str
    scale: float = 1.0


class GameRecord(BaseModel):
    name: str
    title: str
    about: str
    rules_version: int
    # A user's file, then the helper modules that it imports.
    code: list[FileRecord]
    length_unit: str
    score_unit: str
    lowest_wins: bool
    parameters: list[ParameterRecord]
    traits: list[ParameterRecord]
    charts: list[ChartRecord]


class AgentRecord(BaseModel):
    label: str
    name: str
    version: int
    code: list[FileRecord]
    options: dict[str, Any]
    consulted: dict[str, "AgentRecord"]


class SkillRecord(BaseModel):
    label: str
    traits: dict[str, Any]


class VariantRecord(BaseModel):
    name: str
    players: int
    rules: dict[str, Any]
    # The rules whose values are not their defaults.
    changed: list[str]
    agents: list[AgentRecord]
    skills: list[SkillRecord]
    replica: int
    max_length: int
    scoring: Scoring
    # An agent for each team, where agents follow teams and not seats.
    team_agents: list[AgentRecord]

    @property
    def games_a_deal(self) -> int:
        return self.scoring.games_a_deal(self.players)

    def plays_like(self, other: "VariantRecord") -> bool:
        return self.model_dump(exclude={"name"}) == other.model_dump(exclude={"name"})


class ColumnRecord(BaseModel):
    name: ColumnName
    type: Literal["int32", "int64", "double", "bool", "string"]
    about: str
    # The declared column, seat and label that it stands for.
    family: str
    seat: int | None = None
    label: str | None = None
    # False where every variant has the column, which is quicker to write.
    nullable: bool


class PartRecord(BaseModel):
    name: PartName
    segments: list[Segment]
    # None until the part is known to be written.
    sha256: str | None = None
    events_sha256: str | None = None

    def has_events(self, event_games: int) -> bool:
        return any(start < event_games for _, start, _ in self.segments)

    @property
    def rows(self) -> int:
        return sum(stop - start for _, start, stop in self.segments)


class FailedCheckRecord(BaseModel):
    claim: str
    source: str
    computed: str
    # The names of the variants that fail with this result.
    variants: list[str]


class TableNoteRecord(BaseModel):
    file: str
    sentence: str
    is_warning: bool


class InputNotes(BaseModel):
    failed_checks: list[FailedCheckRecord] = []
    table_notes: list[TableNoteRecord] = []
    # For each learned player that plays under other rules than it was trained on, a sentence.
    player_notes: list[str] = []

    def about(self, variant: str) -> "InputNotes":
        """The notes without the checks that only other variants fail."""
        failed = [check for check in self.failed_checks if variant in check.variants]
        own = [check.model_copy(update={"variants": [variant]}) for check in failed]
        return self.model_copy(update={"failed_checks": own})


class Manifest(BaseModel):
    run_id: str
    status: Literal["partial", "complete"] = "partial"
    created: str
    game: GameRecord
    seed: int
    games: int
    # The games of each variant, from the first on, whose events are stored.
    event_games: int
    mode: Mode
    # True where a game or an agent was given as a Python object, of which the folder has no copy.
    has_objects: bool
    variants: list[VariantRecord]
    # What each seated agent says of itself, by its label without options.
    agents_about: dict[str, str]
    study: Purpose
    # The arguments that repeat the run, but for --games; None where experiment.toml does.
    arguments: list[str] | None
    data_files: list[FileRecord]
    input_notes: InputNotes
    columns: list[ColumnRecord]
    libraries: dict[str, str]
    parts: list[PartRecord] = []

    def planned_games(self) -> list[int]:
        counts = [0] * len(self.variants)
        for part in self.parts:
            for variant, _, stop in part.segments:
                counts[variant] = max(counts[variant], stop)
        return counts


def write_manifest(folder: Path, manifest: Manifest) -> None:
    data = with_checksum({"format_version": FORMAT_VERSION, **manifest.model_dump(mode="json")})
    # A line for each key and list item stays readable, and unlike indenting takes json's fast path.
    lines = []
    for key, value in data.items():
        text = json.dumps(value)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            text = "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        lines.append(f' "{key}": {text}')
    write_whole(folder / MANIFEST, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file() and (folder / STUDY).is_file():
        raise InputError(
            f"{folder} holds a study, not one run. To finish it, or to write its report again: "
            + resume_command(folder)
        )
    if not path.is_file() and (folder / TABLE_FILE).is_file():
        raise InputError(
            f"No game has been finished in {folder} yet. Play one to its end with `evenhand play --web`."
        )
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Check the path.")
    restore = "Restore it from a copy, or repeat the run; the games can still be read with pandas."
    manifest = read_stored(path, TypeAdapter(Manifest), restore)
    if not manifest.variants or not _has_each_game_once(manifest):
        raise InputError(f"{path} is damaged: its parts do not hold each variant's games once. {restore}")
    return manifest


def _has_each_game_once(manifest: Manifest) -> bool:
    reached = dict.fromkeys(range(len(manifest.variants)), 0)
    for index, start, stop in sorted(segment for part in manifest.parts for segment in part.segments):
        if reached.get(index) != start or stop <= start:
            return False
        reached[index] = stop
    return len({part.name for part in manifest.parts if part.segments}) == len(manifest.parts)
