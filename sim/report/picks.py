"""What a person clicks to choose each option: cards and places where they are drawn, or else buttons."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sim.model.picture import Pick
from sim.model.view_text import option_names, option_text
from sim.model.views import Area, Card, Option, PlaceName, Value, View, ZoneName


@dataclass(frozen=True)
class InZone:
    zone: ZoneName
    index: int
    name: str


@dataclass(frozen=True)
class OnBoard:
    """A place or a link."""

    owner: int | None
    board: str
    name: str


@dataclass(frozen=True)
class Button:
    name: str
    # A card that is on offer, and lies nowhere in sight.
    card: Card | None = None


Target = InZone | OnBoard | Button | Pick
# The groups are clicked in turn, and the targets of one group in any order.
Path = tuple[tuple[Target, ...], ...]


def paths_of(view: View) -> list[Path]:
    """One for each option of the decision in hand."""
    assert view.decision
    options, finder = view.decision.options, _Finder(view, view.decision.seat)
    if options[0].clicks:
        return _declared_paths(options)
    names = option_names(view.decision)
    paths = [finder.path(option, names[option.action]) for option in options]
    # Cards that are chosen together come in any order, unless another order is another option. So do the
    # places of a tile that can be shown, and then turned.
    uses = Counter(frozenset(path) for path in paths)
    return [
        (tuple(target for (target,) in path),)
        if option.laid or (uses[frozenset(path)] == 1 and all(isinstance(own, InZone) for (own,) in path))
        else path
        for path, option in zip(paths, options, strict=True)
    ]


def _declared_paths(options: tuple[Option, ...]) -> list[Path]:
    return [
        tuple((own,) if isinstance(own, Pick) else tuple(own) for own in option.clicks.picks)
        for option in options
        if option.clicks
    ]


class _Finder:
    def __init__(self, view: View, seat: int) -> None:
        # The seat's own things come first, and then the shared ones.
        self._areas: list[Area] = sorted(
            view.areas, key=lambda own: (own.owner != seat, own.owner is not None)
        )

    def path(self, option: Option, name: str) -> Path:
        value = option.value
        if option.zone and option.index is not None and isinstance(value, Card):
            is_drawn = any(zone.name == option.zone for area in self._areas for zone in area.zones)
            in_zone = InZone(option.zone, option.index, name) if is_drawn else None
            return ((self._links.get(value.name or "") or in_zone or self._target(value, []),),)
        targets: list[Target] = []
        for part in _parts(value):
            targets.append(self._target(part, targets))
        if all(isinstance(target, Button) and not target.card for target in targets):
            return ((Button(name),),)
        return tuple((target,) for target in targets)

    def _target(self, value: Value, taken: list[Target]) -> Target:
        if isinstance(value, PlaceName):
            owner = next(a.owner for a in self._areas if any(own.name == value.board for own in a.boards))
            return OnBoard(owner, value.board, value.name)
        if not isinstance(value, Card):
            return Button(option_text(value))
        free = (own for own in self._whereabouts(value) if own not in taken)
        return self._links.get(value.name or "") or next(free, Button(option_text(value), value))

    @cached_property
    def _links(self) -> dict[str, OnBoard]:
        boards = ((area.owner, board) for area in reversed(self._areas) for board in area.boards)
        return {
            own.name: OnBoard(owner, board.name, own.name) for owner, board in boards for own in board.links
        }

    def _whereabouts(self, card: Card) -> Iterator[Target]:
        for area in self._areas if card.name else ():
            for board in area.boards:
                for place in (
                    own for own in board.places if any(card == piece.value for piece in own.pieces)
                ):
                    yield OnBoard(area.owner, board.name, place.name)
            for zone in (own for own in area.zones if own.name.label != "box"):
                yield from (
                    InZone(zone.name, n, option_text(card)) for n, own in enumerate(zone.cards) if own == card
                )


def _parts(value: Value) -> Iterator[Value]:
    if isinstance(value, tuple):
        for part in value:
            yield from _parts(part)
    else:
        yield value
