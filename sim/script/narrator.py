"""Turns the events of a script's game into happenings, as one seat sees them or in full."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sim.model.happenings import (
    Chose,
    Counted,
    DiceShown,
    Happening,
    Moved,
    Picked,
    Rolled,
    Shown,
    Shuffled,
    Told,
    TurnBegun,
    WentOut,
)
from sim.model.views import Card, PlaceName
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.types import Kind, place_on
from sim.script.decoding import as_value
from sim.script.inventory import Item
from sim.script.runtime.basics import NONE, Event
from sim.script.runtime.offers import Offer, action_count, offers_unseen_cards, option_at
from sim.script.scenes import Scene

# A counter that takes more values than this in a row is told by its first and last.
_MOST_STEPS = 5


class Narrator:
    """A listener for a game in plain Python. A run of moves or of counts becomes few happenings."""

    def __init__(self, scene: Callable[[], Scene]) -> None:
        self._scene = scene
        self._told: list[Happening] = []
        # The names of the cards in the present run of moves, by source and target. None is an unseen card.
        self._moves: dict[tuple[int, int], list[str | None]] = {}
        # The values in the present run of counts, by the counter's number and its place.
        self._counts: dict[tuple[int, int], list[Any]] = {}
        # A card that has just been chosen out of sight, and that choice. It is named if its move shows it.
        self._unnamed: tuple[int, Chose] | None = None

    def __call__(self, event: int, *details: Any) -> None:
        scene = self._scene()
        if event == Event.MOVE:
            self._hear_move(scene, *details)
        elif event == Event.COUNT:
            self._hear_count(*details)
        elif event == Event.CHOICE:
            self._hear_choice(scene, *details)
        else:
            self._tell(scene, _HAPPENINGS[event](scene, *details))

    def take(self) -> list[Happening]:
        """What has happened since the last time."""
        self._end_runs(self._scene())
        told, self._told, self._unnamed = self._told, [], None
        return told

    def _tell(self, scene: Scene, happening: Happening) -> None:
        self._end_runs(scene)
        self._told.append(happening)
        self._unnamed = None

    def _hear_choice(self, scene: Scene, action: int, is_secret: bool) -> None:
        if not (choice := _choice(scene, action, is_secret)):
            return
        card, is_blind = scene.option_card(action), offers_unseen_cards(scene.position)
        is_unnamed = card != NONE and isinstance(choice.value, Card) and choice.value.name is None
        is_unnamed &= is_blind or choice.value == Card(None)
        # That a rival is asked at all may give their hand away. One who could decline has spoken up.
        if not is_unnamed or is_blind or scene.position.may_decline:
            self._tell(scene, choice)
        if is_unnamed:
            self._unnamed = card, choice

    def _hear_move(self, scene: Scene, card: int, source: int, zone: int) -> None:
        is_seen = scene.knows(card) or scene.zone(source).is_seen_by(scene.viewer or 0)
        if is_seen and self._unnamed and card == self._unnamed[0]:
            choice = self._unnamed[1]
            if self._told[-1:] == [choice]:
                self._told.pop()
            self._tell(scene, replace(choice, value=Card(scene.name_of(card))))
        self._unnamed = None
        # What is turned up for the table, such as an event, comes between what led to it and what it does.
        if self._counts and scene.zone(source).owner is None and scene.zone(zone).owner is None:
            self._end_runs(scene)
        self._moves.setdefault((source, zone), []).append(scene.name_of(card) if is_seen else None)

    def _hear_count(self, counter: int, place: int, before: Any, after: Any) -> None:
        steps = self._counts.setdefault((counter, place), [before])
        if after != steps[-1]:
            steps.append(after)

    def _end_runs(self, scene: Scene) -> None:
        for (source, zone), names in self._moves.items():
            # Where the unseen cards came among the others could give them away, so they are only counted.
            seen = tuple(Counter(name for name in names if name is not None).elements())
            self._told.append(Moved(scene.zone_name(source), scene.zone_name(zone), seen, names.count(None)))
        for (number, place), steps in self._counts.items():
            if change := _change(scene, scene.all_counters()[number], place, steps):
                self._told.append(change)
        self._moves, self._counts = {}, {}


def _choice(scene: Scene, action: int, is_secret: bool) -> Chose | None:
    seat, is_forced = scene.state.seat, action_count(scene.position) == 1
    chosen = option_at(scene.position, action)
    if scene.viewer in (None, seat):
        was_asked = chosen != NONE or not is_forced
        return (
            Chose(seat, scene.decision, scene.option_value(action), False, is_forced) if was_asked else None
        )
    # The others must not learn whether a player had anything to choose from.
    is_no = scene.position.offer == Offer.FLAGS and not chosen
    if chosen == NONE or (is_no and not is_secret):
        return None
    return Chose(seat, scene.decision, None if is_secret else scene.option_value(action), bool(is_secret))


def _change(scene: Scene, item: Item, place: int, steps: list[Any]) -> Happening | None:
    """None where there is no change to tell, or where the viewer cannot see the counter."""
    steps = steps if len(steps) <= _MOST_STEPS else [steps[0], steps[-1]]
    if len(set(steps)) == 1 or not scene.sees_counter(item, place):
        return None
    if item.name == "is_out" and item.component.per_player:
        return WentOut(int(place), bool(steps[-1]))
    values = tuple(scene.value(counters.type_of(scene.context, item), step) for step in steps)
    if item.component.per_card:
        return Counted(item.name, values, card=Card(scene.card(place).name))
    if item.board:
        where = scene.value(place_on(item.board), place % item.places_per_owner)
        assert isinstance(where, PlaceName)
        return Counted(item.name, values, item.owner_of(int(place)), place=where)
    if item.name == "score" and scene.context.declared.sides.has_one_score:
        return Counted(item.name, values)
    return Counted(list(item.labels())[place], values, item.owner_of(int(place)))


def _shown(scene: Scene, card: int, seats: int) -> Shown:
    zone, viewer = scene.position.zone[card], scene.viewer
    is_seen = viewer is None or seats >> viewer & 1 or scene.zone(zone).is_seen_by(viewer)
    seat = None if seats == scene.rules.script.everyone else int(seats).bit_length() - 1
    return Shown(Card(scene.name_of(card) if is_seen else None), scene.zone_name(zone), seat)


def _rolled(scene: Scene, sides: int, number: int, is_secret: bool) -> Rolled:
    return Rolled(int(sides), None if is_secret and scene.viewer is not None else int(number))


def _dice_shown(scene: Scene, number: int, seat: int, kept: int, is_revealed: bool) -> DiceShown:
    item = scene.all_counters()[number]
    owner = int(seat) if item.component.per_player else None
    faces = tuple(face for die, face in enumerate(scene.faces(item, owner)) if not kept >> die & 1)
    return DiceShown(item.name, owner, faces, not is_revealed)


def _told(scene: Scene, listed: Any, seats: int, column: int, told: int) -> Told:
    cards, columns = listed[1 : listed[0] + 1].tolist(), scene.context.analysis.told_columns
    values = tuple(value for bit, (_, value) in enumerate(scene.deck.traits(columns)) if told >> bit & 1)
    zone, facts = scene.position.zone[cards[0]], scene.rules.script
    having = [card for card in cards if facts.traits[facts.row[card]] & told]
    order = scene.cards_in(zone) if scene.zone(zone).item.component.is_ordered else []
    learns_it = scene.viewer is None or seats >> scene.viewer & 1 or scene.zone(zone).is_seen_by(scene.viewer)
    return Told(
        None if seats == facts.everyone else int(seats).bit_length() - 1,
        scene.zone_name(zone),
        columns[column],
        values,
        tuple(order.index(card) if card in order else None for card in having) if learns_it else None,
    )


def _picked(scene: Scene, kind: int, is_secret: bool, *slots: Any) -> Picked:
    def is_in_sight(card: int) -> bool:
        return scene.viewer is None or scene.zone(scene.position.zone[card]).is_seen_by(scene.viewer)

    item_type = scene.context.analysis.shown_types[kind]
    if item_type.kind == Kind.CARD and slots[0] != NONE:
        is_secret = not is_in_sight(slots[0])
    if is_secret and scene.viewer is not None:
        return Picked(None, is_secret=True)
    return Picked(as_value(scene.decoder(is_in_sight).from_slots(item_type, iter(slots))))


_HAPPENINGS: dict[int, Callable[..., Happening]] = {
    Event.SHUFFLE: lambda scene, zone: Shuffled(scene.zone_name(zone)),
    Event.TURN: lambda _, seat: TurnBegun(int(seat)),
    Event.SHOW: _shown,
    Event.ROLL: _rolled,
    Event.PICK: _picked,
    Event.DICE: _dice_shown,
    Event.TELL: _told,
}
