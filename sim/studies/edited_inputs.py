"""What was edited between two studies, from the records and copies that each keeps. No code is run."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from sim.errors import InputError
from sim.inputs.card_lists import read_card_list
from sim.inputs.card_sheets import Sheets
from sim.inputs.files import AGENT_SUFFIXES, UserFile, is_workbook
from sim.inputs.workbooks.opening import each_sheet
from sim.runs.manifest import COPIES_FOLDER, FileRecord
from sim.runs.study_file import SettingRecord, read_study

_FOLDER_OF_COPIES = re.compile(f"{COPIES_FOLDER}/")


@dataclass(frozen=True)
class EditedInput:
    kind: Literal["setting", "cell", "card", "file"]
    subject: str
    # None where that study had no such thing. Of a file, these are its two names.
    before: str | None
    after: str | None
    # The title of a cell's column.
    column: str | None = None


def edited_inputs(first: Path, second: Path) -> list[EditedInput] | None:
    """None if a study has no full record, as with a game that was defined in a notebook."""
    try:
        before, after = read_study(first).setting, read_study(second).setting
    except (InputError, OSError):
        return None
    if before.has_objects or after.has_objects:
        return None
    edits = [
        EditedInput("setting", key, old, new)
        for key, old, new in _unlike(_settings(before), _settings(after))
    ]
    for old_file, new_file in _paired_files(before, after):
        if old_file.sha256 != new_file.sha256:
            whole_file = EditedInput("file", _name(new_file), _name(old_file), _name(new_file))
            edits += _edited_cards(first / old_file.path, second / new_file.path) or [whole_file]
    return edits


def _unlike(
    before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[tuple[str, str | None, str | None]]:
    for key in dict.fromkeys([*after, *before]):
        if before.get(key) != after.get(key):
            yield key, before.get(key), after.get(key)


def _settings(record: SettingRecord) -> dict[str, str]:
    """Defaults count too, so that a value which is only spelt out is no edit."""
    settings = {parameter.name: parameter.default for parameter in record.game.parameters} | record.rules
    settings["rules version"] = str(record.game.rules_version)
    for flag in ("agents", "skills", "roles"):
        if names := getattr(record, flag):
            settings[f"--{flag}"] = ",".join(names)
    if record.skills_file:
        settings["--skills-file"] = record.skills_file
    return {key: _FOLDER_OF_COPIES.sub("", text) for key, text in settings.items()}


def _name(file: FileRecord) -> str:
    return _FOLDER_OF_COPIES.sub("", file.path)


def _paired_files(before: SettingRecord, after: SettingRecord) -> list[tuple[FileRecord, FileRecord]]:
    """By name. An edit is often made in a copy, so one file of a type that is left on each side pairs too."""
    old, new = (
        {_name(file): file for files in (*record.code, record.data_files) for file in files}
        for record in (before, after)
    )
    pairs = [(old.pop(name), new.pop(name)) for name in list(new) if name in old]
    for suffix in dict.fromkeys(Path(name).suffix for name in new):
        olds, news = ([left[name] for name in left if Path(name).suffix == suffix] for left in (old, new))
        if len(olds) == len(news) == 1:
            pairs.append((olds[0], news[0]))
    return pairs


def _edited_cards(first: Path, second: Path) -> list[EditedInput]:
    """Empty unless both files can be read as card lists."""
    if second.suffix in AGENT_SUFFIXES:
        return []
    try:
        before, after = _cells_by_card(first), _cells_by_card(second)
    except InputError:
        return []
    edits = []
    for card in dict.fromkeys([*after, *before]):
        if card not in before:
            edits.append(EditedInput("card", card, None, card))
        elif card not in after:
            edits.append(EditedInput("card", card, card, None))
        else:
            cells = _unlike(before[card], after[card])
            edits += [EditedInput("cell", card, old, new, column) for column, old, new in cells]
    return edits


def _cells_by_card(path: Path) -> dict[str, dict[str, str]]:
    """Of all sheets that hold a list."""
    file, lists = UserFile.read(path), {}
    for own in each_sheet(file) if is_workbook(file) else [file]:
        with suppress(InputError):
            lists[own.sheet] = read_card_list(own, names_by_ends=True)
    if not lists:
        raise InputError(f"{file} holds no card list.")
    seen, rows, labels = Counter[str](), {}, iter(Sheets(lists).labels)
    for cards in lists.values():
        for row, name in enumerate(islice(labels, len(cards.names))):
            seen[name] += 1
            rows[name if seen[name] == 1 else f"{name} (number {seen[name]})"] = cards.filled_cells(row)
    return rows
