"""A learned player's file: a zip of numpy arrays that holds numbers only. docs/learning.md describes it."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel

from sim.errors import InputError
from sim.inputs.files import MAX_FILE_BYTES, UserFile
from sim.kernel.network import OWN_ROWS
from sim.kernel.vectors import WIDTH

FORMAT_VERSION = 1
# Weights are stored as whole multiples of this.
WEIGHT_STEP = 2.0**-10
_MOST_UNPACKED_BYTES = 200_000_000
_ARRAYS = {"about": np.uint8, "weights": np.int16, "row_places": np.int32, "row_steps": np.int16}


class Training(BaseModel):
    """What a player was trained on."""

    format_version: int = FORMAT_VERSION
    game: str
    rules_version: int
    players: list[int]
    # As --set spells them.
    rules: dict[str, str]
    # A script's cards that had copies.
    cards: list[str]
    # By the number of players, which may decide the copies.
    card_checksums: dict[int, dict[str, str]]
    against: str | None
    seed: int
    games: int
    # What its scores were multiplied by, when training ended.
    sharpness: float
    # The names of its inputs' places.
    places: list[str] = []


@dataclass(frozen=True)
class PlayerFile:
    training: Training
    # By [row, unit]. The network's own rows come first.
    weights: np.ndarray
    # For each further row: its place in `training.places`, and its step there. A place's first row is step 0.
    row_places: np.ndarray
    row_steps: np.ndarray

    def content(self) -> bytes:
        """The same player always gives the same bytes."""
        about = np.frombuffer(self.training.model_dump_json().encode(), np.uint8)
        whole = np.clip(np.round(self.weights / WEIGHT_STEP), -(2**15), 2**15 - 1)
        arrays = {
            "about": about,
            "weights": whole,
            "row_places": self.row_places,
            "row_steps": self.row_steps,
        }
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, dtype in _ARRAYS.items():
                np.save(part := io.BytesIO(), arrays[name].astype(dtype))
                archive.writestr(zipfile.ZipInfo(f"{name}.npy"), part.getvalue(), zipfile.ZIP_DEFLATED, 3)
        if buffer.tell() > MAX_FILE_BYTES:
            raise InputError(
                f"A player for {self.training.game} needs over {MAX_FILE_BYTES:,} bytes, the limit for a "
                "file. Train on a part of the card list, or use a search such as ismcts."
            )
        return buffer.getvalue()


@lru_cache(maxsize=16)
def read_player(file: UserFile) -> PlayerFile:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise ValueError("too large")
            about = json.loads(_array(archive, "about").tobytes())
            if about["format_version"] > FORMAT_VERSION:
                raise InputError(f"{file.name} is in a newer format. Upgrade Evenhand to use it.")
            weights, places, steps = (
                _array(archive, name) for name in ("weights", "row_places", "row_steps")
            )
        training = Training.model_validate(_upgraded(about))
        are_aligned = places.ndim == 1 and steps.shape == places.shape
        if not (are_aligned and weights.shape == (OWN_ROWS + len(places), WIDTH)):
            raise ValueError("wrong shape")
        if not ((places >= 0) & (places < len(training.places))).all() or not 0 < training.sharpness < 100:
            raise ValueError("out of range")
    except InputError:
        raise
    # zipfile, zlib, json, numpy and pydantic each have errors of their own for a damaged file.
    except Exception:
        raise InputError(
            f"{file.name} is not a learned player, or is damaged. `evenhand train GAME --out FILE` makes one."
        ) from None
    return PlayerFile(training, weights.astype(np.float32) * np.float32(WEIGHT_STEP), places, steps)


def _upgraded(about: dict[str, Any]) -> dict[str, Any]:
    """In today's form, whichever release wrote it. sim/runs/upgrades.py does this for runs and studies."""
    return {"card_checksums": {}} | about


def _array(archive: zipfile.ZipFile, name: str) -> Any:
    """Without pickles, which could run code."""
    array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    if array.dtype.newbyteorder("=") != _ARRAYS[name]:
        raise ValueError("wrong type")
    return array
