"""All that a browser can ask for. It gives numbers, and texts that are only compared or shown."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from sim.model.game import MAX_SEATS
from sim.web.offers import STRENGTHS

MOST_NAME_LETTERS = 30


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it must be printable")
    return text.strip()


_Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]


class _Command(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Choose(_Command):
    do: Literal["choose"]
    seat: _Seat
    turn: str
    action: int
    # The seconds for which the page was still showing the rivals' moves.
    watched: float = Field(0, ge=0, allow_inf_nan=False)


class Help(_Command):
    do: Literal["undo", "hint"]
    seat: _Seat
    turn: str


class Rename(_Command):
    do: Literal["name"]
    seat: _Seat
    name: Annotated[str, Field(max_length=MOST_NAME_LETTERS), AfterValidator(_printable)]


class TakeBack(_Command):
    do: Literal["take back"]
    seat: _Seat


class SeatChoice(_Command):
    # One of the agents on offer, or None for a person; and a place among the strengths.
    agent: str | None
    strength: int = Field(0, ge=0, lt=len(STRENGTHS))


class Start(_Command):
    do: Literal["start"]
    # The game that is to make way.
    game: str
    seats: Annotated[list[SeatChoice], Field(min_length=1, max_length=MAX_SEATS)] | None = None
    same_deal: bool = False


Command = Choose | Help | Rename | TakeBack | Start
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])
