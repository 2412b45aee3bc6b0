"""`table.json`: the games that are not finished, so that a server which is started again carries on."""

import secrets
import threading
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter

from sim.runs.manifest import TABLE_FILE
from sim.runs.playtests import Playtest
from sim.runs.stored_json import read_stored, write_stored


class Occupant(BaseModel):
    """Who takes a seat. An agent is only ever looked up among those that the command offers."""

    # None for a person.
    agent: str | None = None
    # The share of its choices that are made at random, on top of its own.
    noise: float = Field(default=0.0, ge=0, le=1)


class Sitting(BaseModel):
    # The key of its rules, and the flags that seated its first game.
    rules: str
    flags: str
    seats: list[Occupant]
    playtest: Playtest
    agents_luck: list[tuple[int, int]] = []
    # Its number in the run, once it has ended.
    stored_as: int | None = None


class TableRecord(BaseModel):
    game: str
    port: int = 0
    # With this machine's secret, these give the links: all at first, and a seat's once it is taken back.
    salt: str = Field(default_factory=secrets.token_hex)
    seat_salts: dict[int, str] = {}
    # The seats whose own links have been opened. The table's link does not show those.
    claimed: list[int] = []
    # The latest comes last.
    sittings: list[Sitting] = []


class TableFile:
    """The game's thread and the server's both change it, so they hold its `lock` while they do."""

    def __init__(self, folder: Path, game: str) -> None:
        self.path, self.lock = folder / TABLE_FILE, threading.RLock()
        advice = (
            "Restore it from a copy, or delete it to give up its unfinished game. Finished ones are kept."
        )
        is_there = self.path.exists()
        self.record = (
            read_stored(self.path, TypeAdapter(TableRecord), advice) if is_there else TableRecord(game=game)
        )

    def save(self) -> None:
        with self.lock:
            # It is saved after every click, and indenting is slow.
            write_stored(self.path, self.record.model_dump(mode="json"), indent=None)
