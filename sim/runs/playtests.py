"""Stores the games that people have played, as a run with a part for each. docs/playtests.md describes it."""

import ast
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, takewhile
from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from sim.engine.engine import Mode, engine_for
from sim.engine.outcomes import check_outcomes
from sim.engine.variant import Variant
from sim.errors import InputError
from sim.experiments.experiment import Experiment
from sim.experiments.purpose import PlaytestRecord, Playtests, Purpose
from sim.experiments.setting import Setting
from sim.inputs.syntax import format_value
from sim.runs.arrays import arrow_type, portable_writer
from sim.runs.columns import describe_columns, row_fields_of
from sim.runs.describe import describe_experiment
from sim.runs.kept_files import KeptFiles
from sim.runs.manifest import MANIFEST, ColumnRecord, Manifest, PartRecord, read_manifest, write_manifest
from sim.runs.own_code import mark_as_own
from sim.runs.part_files import GAMES, write_part
from sim.runs.parts import PART_KEY, Job, PartFiles, part_stamp, to_arrow
from sim.runs.restore import with_paths
from sim.runs.stored import StoredRun
from sim.runs.study_file import describe_setting
from sim.runs.writing import write_whole

CHOICES = "choices"
_OWN_COLUMNS = {
    "playtest": ("int64", "The game's number among all those of the folder, from 0."),
    "playtest_minutes": ("double", "The time that the people took over their choices."),
    "playtest_undos": ("int32", "How often a choice was taken back, or the deal begun again."),
    "playtest_hints": ("int32", "How many hints were given."),
    "playtest_open_cards": ("bool", "Whether the people saw every card."),
    "playtest_seed": ("int64", "The seed that it was dealt from."),
    "playtest_deal": ("int64", "Its number among the games of that seed."),
}
_NAME = "playtest_name"


class Choice(BaseModel):
    """One decision of a game. Only a person's has words."""

    # From 1, as in all stored tables.
    seat: int
    action: int
    seconds: float
    by_person: bool = False
    decision: str | None = None
    option: str | None = None
    hinted: bool = False


_CHOICE_COLUMNS = pa.schema(
    {
        **dict.fromkeys(("playtest", "step", "seat", "action"), pa.int64()),
        "seconds": pa.float64(),
        **dict.fromkeys(("by_person", "hinted"), pa.bool_()),
        **dict.fromkeys(("decision", "option"), pa.string()),
    }
)


class Playtest(BaseModel):
    """A game with people, as far as it has got. With its variant, this is all that is needed to repeat it."""

    # An undo gives it a new one, since it may then end a second time.
    identifier: str
    seed: int
    deal: int
    open_cards: bool
    # What the people call themselves, by their seats from 0.
    names: dict[int, str]
    choices: list[Choice] = []
    undos: int = 0
    hints: int = 0


def rules_key(setting: Setting) -> str:
    """Equal for the same rules and cards, whoever plays and however many."""
    record = describe_setting(replace(setting, agents=()), kept := KeptFiles())
    game, rules = record.game, {key: text for key, text in record.rules.items() if key != "players"}
    # A game that is given as an object has no file to go by.
    code = engine_for(setting.game, Mode.PYTHON).fingerprint if record.has_objects else ""
    files = [_sha256(_without_comments(file.path, kept.contents[file.path])) for file in game.code]
    facts = [game.name, game.rules_version, code, files, sorted(rules.items()), record.roles]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


def _without_comments(path: str, content: bytes) -> bytes:
    """Neither they nor its layout change what a script does. One that is not in UTF-8 stays as it is."""
    if path.endswith(".py"):
        with suppress(SyntaxError, ValueError):
            return ast.unparse(ast.parse(content)).encode()
    return content


def _folders(home: Path) -> Iterator[Path]:
    yield home
    yield from (home / f"edit-{number}" for number in count(1))


def runs_in(home: Path) -> list[Path]:
    """Games under other rules must not be mixed, so each edit that has been played has a run of its own."""
    return list(takewhile(lambda folder: (folder / MANIFEST).exists(), _folders(home)))


def folder_for(home: Path, key: str) -> Path:
    """The run of these rules, or else the place for it."""
    return next(
        folder
        for folder in _folders(home)
        if not (folder / MANIFEST).exists() or playtests_of(read_manifest(folder)).rules == key
    )


def edits_between(first: Manifest, second: Manifest) -> list[str]:
    """In words, the files and the parameters in which the second run differs."""
    before, after = (
        {PurePath(file.path).name: file.sha256 for file in (*own.game.code, *own.data_files)}
        for own in (first, second)
    )
    files = [f"another {name}" for name, sha256 in after.items() if before.get(name, sha256) != sha256]
    earlier = _settings(first)
    return files + [own for own in _settings(second) if own not in earlier]


def _settings(manifest: Manifest) -> list[str]:
    """As they are typed after --set, with a file by its name alone."""
    names = {own.path: PurePath(own.path).name for own in manifest.data_files}
    return [
        f"{name}={format_value(names.get(str(value), value))}"
        for name, value in with_paths(manifest.variants[0].rules).items()
        if name != "players"
    ]


def playtests_of(manifest: Manifest) -> Playtests:
    if manifest.study.playtests is None:
        raise InputError(
            "That run holds simulated games, and no playtests. `evenhand play --web` stores those."
        )
    return manifest.study.playtests


@dataclass(frozen=True)
class Store:
    """The folder for one set of rules."""

    folder: Path
    setting: Setting
    key: str
    mode: Mode
    # A variant for each number of players, since all parts have the same columns.
    at_each_count: Sequence[Variant]

    def add(self, playtest: Playtest, variant: Variant, row: np.ndarray) -> int:
        """Returns its number. A game that is stored already is not stored again."""
        check_outcomes(variant, row)
        purpose = Purpose(playtests=Playtests(rules=self.key))
        experiment = Experiment(self.setting, (variant,), 1, playtest.seed, purpose, self.mode)
        described, kept = describe_experiment(experiment, None)
        manifest = self._whole_manifest(described)
        games = playtests_of(manifest).games
        if playtest.identifier in (stored := [own.identifier for own in games]):
            return stored.index(playtest.identifier)
        index, number = _take_in(manifest, described, sorted(playtest.names)), len(games)
        first = manifest.planned_games()[index]
        part = PartRecord(name=f"part-{number:06}.parquet", segments=[(index, first, first + 1)])
        stamp = part_stamp(manifest.run_id, part)
        choices = _encoded(_choice_table(playtest, number), stamp)
        games.append(PlaytestRecord(identifier=playtest.identifier, choices_sha256=_sha256(choices)))
        manifest.parts.append(part)
        manifest.status, manifest.games = "partial", max(manifest.planned_games())
        for inner in (GAMES, CHOICES):
            (self.folder / inner).mkdir(parents=True, exist_ok=True)
        kept.write(self.folder)
        mark_as_own(kept)
        write_manifest(self.folder, manifest)
        write_whole(self.folder / CHOICES / part.name, choices, drafts=self.folder)
        table = _game_table(manifest, replace(variant, name=manifest.variants[index].name), row, playtest)
        write_part(self.folder, part, PartFiles(_encoded(table, stamp), None))
        manifest.status = "complete"
        write_manifest(self.folder, manifest)
        return number

    def _whole_manifest(self, described: Manifest) -> Manifest:
        """Without a last game that a kill has left half stored. The table stores that one anew."""
        if not (self.folder / MANIFEST).exists():
            columns = describe_columns(self.at_each_count)
            return described.model_copy(
                update={"variants": [], "columns": [*columns, *_own_columns(columns)]}
            )
        manifest = read_manifest(self.folder)
        if manifest.status != "complete":
            del manifest.parts[-1], playtests_of(manifest).games[-1]
        return manifest


def _take_in(manifest: Manifest, described: Manifest, people: list[int]) -> int:
    """The index of the line-up, which is added if it is new."""
    (record,), seats = described.variants, [seat + 1 for seat in people]
    stored = playtests_of(manifest).people
    for index, known in enumerate(manifest.variants):
        if known.plays_like(record) and stored[index] == seats:
            return index
    name, names = ", ".join(agent.label for agent in record.agents), {own.name for own in manifest.variants}
    record.name = next(own for n in count(1) if (own := name if n == 1 else f"{name} ({n})") not in names)
    for check in described.input_notes.failed_checks:
        check.variants = [record.name]
    manifest.variants.append(record)
    stored.append(seats)
    manifest.agents_about |= described.agents_about
    manifest.agents_about[record.agents[people[0]].label] = "Played at the table."
    manifest.data_files += [own for own in described.data_files if own not in manifest.data_files]
    manifest.has_objects |= described.has_objects
    return len(stored) - 1


def _own_columns(columns: Sequence[ColumnRecord]) -> Iterator[ColumnRecord]:
    for name, (kind, about) in _OWN_COLUMNS.items():
        yield ColumnRecord.model_validate(
            {"name": name, "type": kind, "about": about, "family": name, "nullable": False}
        )
    for seat in (own.seat for own in columns if own.family == "agent"):
        about = "The name that the seat's person gave."
        yield ColumnRecord(
            name=f"{_NAME}_{seat}", type="string", about=about, family=_NAME, seat=seat, nullable=True
        )


def _game_table(manifest: Manifest, variant: Variant, row: np.ndarray, playtest: Playtest) -> pa.Table:
    seconds = sum(own.seconds for own in playtest.choices if own.by_person)
    figures = [len(manifest.parts) - 1, seconds / 60, playtest.undos, playtest.hints, playtest.open_cards]
    values: dict[str, object] = dict(zip(_OWN_COLUMNS, [*figures, playtest.seed, playtest.deal], strict=True))
    values |= {f"{_NAME}_{seat + 1}": name or None for seat, name in playtest.names.items()}
    own = [column for column in manifest.columns if column.family in (*_OWN_COLUMNS, _NAME)]
    (segment,) = manifest.parts[-1].segments
    job = Job("", 0, manifest.mode, [c for c in manifest.columns if c not in own], {segment[0]: variant})
    table = pa.Table.from_batches([to_arrow(job, [segment], row_fields_of(variant), row)])
    for column in own:
        field = pa.field(column.name, arrow_type(column.type), column.nullable)
        table = table.append_column(field, pa.array([values.get(column.name)], field.type))
    return table


def _choice_table(playtest: Playtest, number: int) -> pa.Table:
    rows = [
        {"playtest": number, "step": step, **own.model_dump()} for step, own in enumerate(playtest.choices)
    ]
    return pa.Table.from_pylist(rows, _CHOICE_COLUMNS)


def _encoded(table: pa.Table, stamp: bytes) -> bytes:
    with portable_writer(sink := pa.BufferOutputStream(), table.schema, []) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({PART_KEY: stamp})
    return sink.getvalue().to_pybytes()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def choice_table(run: StoredRun, part: PartRecord) -> pa.Table:
    path, games = run.folder / CHOICES / part.name, playtests_of(run.manifest).games
    content = path.read_bytes() if path.is_file() else b""
    if _sha256(content) != games[run.manifest.parts.index(part)].choices_sha256:
        raise InputError(f"{path} is missing, cut short or changed. Restore it from a copy.")
    return pq.ParquetFile(pa.BufferReader(content)).read()
