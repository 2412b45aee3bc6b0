"""The copies of a user's files that a run folder keeps."""

import hashlib
import math
import re
from pathlib import Path
from typing import Any

from sim.inputs.files import UserFile, path_with_sheet
from sim.loading.registry import source_of
from sim.model.agent import Agent
from sim.model.game import Game
from sim.model.parameters import Values
from sim.runs.manifest import FileRecord
from sim.runs.writing import write_whole


class KeptFiles:
    """Collects the user's files by their paths in the run folder."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.data_files: dict[str, FileRecord] = {}
        # Each Python file with its helper modules, by its own path.
        self.modules: dict[str, list[FileRecord]] = {}

    def add_data(self, file: UserFile) -> str:
        """The copy's path, followed by the sheet if one was named."""
        name = re.sub(r"^\.|[^\w. -]", "_", file.name)
        path = f"files/{file.sha256[:12]}/{name}"
        self.contents[path] = file.content
        self.data_files[path] = FileRecord(path=path, origin=file.origin, sha256=file.sha256)
        return path_with_sheet(path, file)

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
        self.modules[records[0].path] = records
        return records

    def add_agent(self, agent: Agent, game: Game) -> list[FileRecord]:
        """An agent in the game's own file needs no copy of its own, since it is found by its name."""
        return [] if source_of(agent) is source_of(game) else self.add_code(agent)

    def write(self, folder: Path) -> None:
        for name, content in self.contents.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, content)

    def storable(self, values: Values) -> dict[str, Any]:
        """Values as JSON can hold them."""
        return {key: self._storable(value) for key, value in values.items()}

    def _storable(self, value: Any) -> Any:
        if isinstance(value, UserFile):
            return {"file": self.add_data(value)}
        return "inf" if value == math.inf else value
