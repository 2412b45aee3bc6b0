"""What a comparison of people with simulated players found, as `playtests.json` keeps it."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from sim.analysis.estimates import Estimate
from sim.inputs.files import NAMING_SUFFIX
from sim.runs.stored_json import read_stored, write_stored
from sim.runs.writing import write_whole

COMPARISON_FILE, FITTED_FILE = "playtests.json", f"people{NAMING_SUFFIX}"
# A wider range of the fitted player's noise says too little to be called a finding.
VAGUE_NOISE = 0.5


@dataclass(frozen=True)
class Fit:
    # As --agents spells it, with any file's path from the run folder; and the label of its agent alone.
    agent: str
    base: str
    # The share of random choices with which that agent is as strong as the people were.
    noise: Estimate
    # How many of their choices it rests on.
    choices: int
    # Whether they clearly chose better than every simulated player did.
    are_people_stronger: bool

    @property
    def is_vague(self) -> bool:
        return self.noise.high - self.noise.low > VAGUE_NOISE


@dataclass(frozen=True)
class Simulated:
    """One measure of the people's line-ups, with simulated players in their seats."""

    players: int
    measure: str
    seat: int | None
    fitted: Estimate
    best: Estimate


@dataclass(frozen=True)
class CardUse:
    decision: str
    name: str
    offered: int
    # The shares of those times that it was taken: by the people, and by the best player in their place.
    people: float
    best: float
    # It allows for all the cards that were compared.
    difference: Estimate


@dataclass(frozen=True)
class CostlyChoice:
    playtest: int
    step: int
    # From 1.
    seat: int
    decision: str
    chosen: str
    better: str
    # In the game's unit.
    cost: Estimate


@dataclass(frozen=True)
class Comparison:
    # How many games the folder held.
    games: int
    # The best player that is no search, and what it says of itself; and the one who played the rollouts.
    best: str
    best_about: str
    rollout_player: str
    # None if the people had no real choice.
    fit: Fit | None
    simulated: list[Simulated]
    cards: list[CardUse]
    costly_choices: list[CostlyChoice]


def write_comparison(folder: Path, comparison: Comparison) -> None:
    if fit := comparison.fit:
        text = f"# As strong as the people in these playtests. `evenhand report` fits it anew.\n{fit.agent}\n"
        write_whole(folder / FITTED_FILE, text.encode())
    write_stored(folder / COMPARISON_FILE, TypeAdapter(Comparison).dump_python(comparison, mode="json"))


def read_comparison(folder: Path, games: int) -> Comparison | None:
    """None unless it is of all the games that the folder holds now."""
    if not (path := folder / COMPARISON_FILE).exists():
        return None
    comparison = read_stored(path, TypeAdapter(Comparison), "Delete it, and run `evenhand report` again.")
    return (
        comparison
        if comparison.games == games and (not comparison.fit or (folder / FITTED_FILE).exists())
        else None
    )
