"""What a run is for. It is stored under `study` in run.json, which docs/run-format.md describes."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer


class _Stored(BaseModel):
    """Keys that do not apply are left out, and keys that a later release noted are kept."""

    model_config = ConfigDict(extra="allow")

    @model_serializer(mode="wrap")
    def _without_nulls(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in serialise(self).items() if value is not None}


class Sweep(_Stored):
    # Each swept key, with its values as text.
    axes: list[tuple[str, list[str]]]
    # The variants' names, with the last axis running fastest.
    cells: list[str]


class Meeting(NamedTuple):
    """One contestant alone among copies of another, with the variant for each side that it takes."""

    lone: int
    field: int
    variants: list[str]


class Schedule(_Stored):
    contestants: list[str]
    meetings: list[Meeting]
    # For each contestant, a few timings of its games against itself, in seconds a seat a game.
    seconds: list[list[float]] | None = None


class DuelSchedule(Schedule):
    margin: float


class Finalist(_Stored):
    # The name of its variant.
    name: str
    changes: dict[str, Any]
    # How far it is from the rules as they stand; crossing one whole range counts 1.
    distance: float


class Tuning(_Stored):
    """The search whose best few this run confirms."""

    seed: int
    tried: int
    is_exhaustive: bool
    # For a search of the rules.
    limits: list[str] = []
    finalists: list[Finalist] = []
    # For a search of an agent's options.
    opponent: str | None = None


class PlaytestRecord(_Stored):
    identifier: str
    choices_sha256: str


class Playtests(_Stored):
    """People played these games, so none can be played again from its seed alone."""

    # Equal for the same rules and cards.
    rules: str
    # For each variant, the people's seats, from 1.
    people: list[list[int]] = []
    # For each part.
    games: list[PlaytestRecord] = []


class Purpose(_Stored):
    margin: float | None = None
    # As the flags of these names spell them.
    target: str | None = None
    goal: str | None = None
    limits: list[str] | None = None
    sweep: Sweep | None = None
    precision: float | None = None
    # Under a precision: the number of games at which each variant is next checked.
    next_look: list[int] | None = None
    tournament: Schedule | None = None
    duel: DuelSchedule | None = None
    # The finalists of an agent's tuning, each against the opponent.
    challenge: Schedule | None = None
    tuning: Tuning | None = None
    playtests: Playtests | None = None
    # What its report warns of, before any answer.
    caveat: str | None = None
