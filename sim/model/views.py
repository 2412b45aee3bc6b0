"""What one viewer sees of a game at one moment, as plain data.

A view holds nothing that its viewer cannot know, so all of it may be shown or sent. That is why a card is
only a name here: its number in the game would tell one unseen card from another. Seats count from 0.
"""

from dataclasses import dataclass
from typing import Any, Literal

from sim.model.picture import Clicks, Panel, Shape

# A seat, or ONLOOKER, who sees everything.
Viewer = int | None
ONLOOKER = None


@dataclass(frozen=True)
class Seat:
    """A player as the value of a counter or of an option."""

    seat: int


@dataclass(frozen=True)
class ZoneName:
    label: str
    # None for a zone that all share.
    owner: int | None = None


# Where created cards come from, and destroyed ones go.
SUPPLY = ZoneName("the supply")


@dataclass(frozen=True)
class PlaceName:
    board: str
    name: str


@dataclass(frozen=True)
class Card:
    # None for a card that the viewer cannot see.
    name: str | None
    # The counters on it that are not at their start, by name. All can see those.
    counters: tuple[tuple[str, "Value"], ...] = ()
    # What the viewer has been told of it; or if the viewer sees it, what its holder has.
    told: str = ""


Value = bool | int | float | str | Seat | ZoneName | PlaceName | Card | tuple[Any, ...] | None


@dataclass(frozen=True)
class Face:
    """What is printed on the cards of one name: each column that is not blank, with its cell."""

    name: str
    cells: tuple[tuple[str, Value], ...]
    # The columns that a picture of it shows, and its rules text.
    shown: tuple[str, ...] = ()
    text: str = ""
    # As "#rrggbb" and as a data URL, where the sheet has them.
    colour: str = ""
    image: str = ""
    # Those of its texts that have a colour on a board, such as a terrain, each with that colour.
    keys: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class ZoneView:
    name: ZoneName
    # "all", "owner", "others", "top" or "nobody". A viewer may remember more than that.
    seen_by: str
    is_ordered: bool
    # From the bottom to the top. Where there is no order, the unseen cards come last.
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class CounterView:
    name: str
    # Each axis is a size or the names of its items. A single counter has none.
    axes: tuple[int | tuple[str, ...], ...]
    # Row by row, or None if the viewer cannot see them.
    values: tuple[Value, ...] | None


@dataclass(frozen=True)
class DiceView:
    name: str
    # None for one that the viewer cannot see.
    faces: tuple[int | str | None, ...]


@dataclass(frozen=True)
class Piece:
    """What lies on a place: a card, the value of a counter that is not at its start, or as True a pawn."""

    # That of its zone or counter.
    name: str
    value: Value
    owner: int | None = None
    # For a text, such as a terrain.
    colour: str = ""


@dataclass(frozen=True)
class PlaceView:
    name: str
    # Where it is drawn; y grows downwards. On a grid, neighbours are 1 apart.
    x: float
    y: float
    # What the sheet says it is, such as a terrain, and its colour.
    ground: str = ""
    colour: str = ""
    pieces: tuple[Piece, ...] = ()
    # Its value or the like.
    number: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} ({self.number})" if self.number else self.name


@dataclass(frozen=True)
class LinkView:
    name: str
    # Indexes of places.
    first: int
    second: int
    # Its length or the like.
    number: str = ""
    # As "#rrggbb", and as its sheet has it.
    colour: str = ""
    colour_name: str = ""
    owner: int | None = None


@dataclass(frozen=True)
class BoardView:
    name: str
    form: Literal["squares", "hexes", "track", "map"]
    places: tuple[PlaceView, ...]
    links: tuple[LinkView, ...] = ()
    # Only the part on which something lies is then drawn.
    grows: bool = False
    # The column that its places' numbers come from.
    place_number: str = ""


@dataclass(frozen=True)
class Area:
    """What one seat has, or with no owner what all share."""

    owner: int | None
    counters: tuple[CounterView, ...]
    zones: tuple[ZoneView, ...]
    # A team that is settled in play may be a secret, and so is told only with the outcome.
    team: str | None = None
    role: str | None = None
    is_out: bool = False
    dice: tuple[DiceView, ...] = ()
    boards: tuple[BoardView, ...] = ()


@dataclass(frozen=True)
class Option:
    action: int
    # What it chooses, where None declines. For a game that is written by hand, its own words for the action.
    value: Value
    # Where a card lies: its zone, and its index in that zone's view.
    zone: ZoneName | None = None
    index: int | None = None
    # Where a game that is written by hand says how to choose it.
    clicks: Clicks | None = None
    # For a placement: its places as they would then be, if that is not a matter of chance.
    laid: tuple[PlaceView, ...] = ()


@dataclass(frozen=True)
class Decision:
    seat: int
    # None where the game gives its decisions no names.
    name: str | None
    # They are listed only where a person is to choose.
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Outcome:
    winners: tuple[int, ...]
    # How it went for seats that all play together, and None between rivals.
    joint_result: Literal["won", "lost", "scored"] | None
    ending: str
    length: int
    length_unit: str
    # Each seat's, or the one that all share.
    scores: tuple[float, ...]
    score_unit: str
    # Each seat's, in a game that has them.
    teams: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    viewer: Viewer
    # The shared area, and then each seat's.
    areas: tuple[Area, ...] = ()
    # Of the cards that the viewer knows the place of, or is offered.
    faces: tuple[Face, ...] = ()
    # A game that is written by hand has no areas. It gives its own words and its own picture instead.
    words: str = ""
    picture: tuple[Shape | Panel, ...] = ()
    # Only the seat to move and the onlooker have it. That a rival is asked at all may give their hand away.
    decision: Decision | None = None
    outcome: Outcome | None = None
