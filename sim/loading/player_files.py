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
from sim.kernel.layers import OWN_ROWS
from sim.kernel.vectors import WIDTH

FORMAT_VERSION = 2
# Weights are stored as whole multiples of this.
WEIGHT_STEP = 2.0**-10
_MOST_UNPACKED_BYTES = 200_000_000
_ARRAYS = {"weights": np.int16, "row_places": np.int32, "row_steps": np.int16}
# The names of the judge's arrays begin with this.
_JUDGE = "judge_"


class Advice(BaseModel):
    """Whose choices a player is told. It is one of the game's own agents, or else a plan."""

    # As --agents spells it.
    agent: str | None = None
    plan: str | None = None
    # The bonus to the score of the option that is advised, where there are many.
    weight: float = 0.0


class Foresight(BaseModel):
    """What a player who looks ahead multiplies an outcome's value by, and the points that it has scored."""

    value_weight: float
    points_weight: float


class Training(BaseModel):
    """What a player was trained on."""

    format_version: int = FORMAT_VERSION
    game: str
    rules_version: int
    players: list[int]
    # As --set spells them.
    rules: dict[str, str]
    # The same for each further number of players that it was trained with, since defaults may follow that.
    further_rules: dict[int, dict[str, str]] = {}
    # A script's cards that had copies.
    cards: list[str]
    # By the number of players, which may decide the copies.
    card_checksums: dict[int, dict[str, str]]
    against: str | None
    seed: int
    games: int
    # What its scores were multiplied by, when training ended.
    sharpness: float
    # False for a player of format 1, who is told neither a script's variables by name nor its measures.
    knows_script: bool = True
    advice: Advice | None = None
    # True if its training did not make it as strong as its adviser, whose choices it then simply takes.
    follows_advice: bool = False
    foresight: Foresight | None = None
    # The mean and the standard deviation of its payoffs, by which its values are scaled.
    payoff_scale: tuple[float, float] | None = None
    # The names of its inputs' places.
    places: list[str] = []


@dataclass(frozen=True)
class Weights:
    """The rows of one network that have been trained."""

    # By [row, unit]. The network's own rows come first.
    weights: np.ndarray
    # For each further row: its place in `Training.places`, and its step there. A place's first row is step 0.
    row_places: np.ndarray
    row_steps: np.ndarray

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        whole = np.clip(np.round(self.weights / WEIGHT_STEP), -(2**15), 2**15 - 1)
        given = vars(self) | {"weights": whole}
        return {prefix + name: given[name].astype(dtype) for name, dtype in _ARRAYS.items()}

    @classmethod
    def read(cls, archive: zipfile.ZipFile, prefix: str, place_count: int) -> "Weights":
        weights, places, steps = (_array(archive, prefix + name, dtype) for name, dtype in _ARRAYS.items())
        are_aligned = places.ndim == 1 and steps.shape == places.shape
        if not (are_aligned and weights.shape == (OWN_ROWS + len(places), WIDTH)):
            raise ValueError("wrong shape")
        if not ((places >= 0) & (places < place_count)).all():
            raise ValueError("out of range")
        return cls(weights.astype(np.float32) * np.float32(WEIGHT_STEP), places, steps)


@dataclass(frozen=True)
class PlayerFile:
    training: Training
    policy: Weights
    # For a player who looks ahead.
    judge: Weights | None = None

    def content(self) -> bytes:
        """The same player always gives the same bytes."""
        arrays = {"about": np.frombuffer(self.training.model_dump_json().encode(), np.uint8)}
        arrays |= self.policy.arrays("") | (self.judge.arrays(_JUDGE) if self.judge else {})
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, array in arrays.items():
                np.save(part := io.BytesIO(), array)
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
            about = json.loads(_array(archive, "about", np.uint8).tobytes())
            if about["format_version"] > FORMAT_VERSION:
                raise InputError(f"{file.name} is in a newer format. Upgrade Evenhand to use it.")
            training = Training.model_validate(_upgraded(about))
            policy = Weights.read(archive, "", len(training.places))
            judge = Weights.read(archive, _JUDGE, len(training.places)) if training.foresight else None
        if not 0 < training.sharpness < 100:
            raise ValueError("out of range")
    except InputError:
        raise
    # zipfile, zlib, json, numpy and pydantic each have errors of their own for a damaged file.
    except Exception:
        raise InputError(
            f"{file.name} is not a learned player, or is damaged. `evenhand train GAME --out FILE` makes one."
        ) from None
    return PlayerFile(training, policy, judge)


def _upgraded(about: dict[str, Any]) -> dict[str, Any]:
    """In today's form, whichever release wrote it. sim/runs/upgrades.py does this for runs and studies."""
    return {"card_checksums": {}, "knows_script": False} | about


def _array(archive: zipfile.ZipFile, name: str, dtype: type) -> Any:
    """Without pickles, which could run code."""
    array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    if array.dtype.newbyteorder("=") != dtype:
        raise ValueError("wrong type")
    return array
