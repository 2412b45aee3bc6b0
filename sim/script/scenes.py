"""A script's state as people know it: cards and zones by name, and what each seat sees of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from sim.model.game import Rules, State
from sim.model.texts import text_of
from sim.model.view_text import option_text, value_text
from sim.model.views import Card, PlaceName, Seat, Value, ZoneName
from sim.script.compiler.ir import counters
from sim.script.compiler.ir.code import POSITION, Code, Constant, Field
from sim.script.compiler.ir.code import Item as ItemAt
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.types import FLAG, PAIR, PLAYER, ROW, TRIPLE, WHOLE, Kind, Type, place_on
from sim.script.components import Counter
from sim.script.decks import Deck
from sim.script.decoding import Decoder, as_value, packed_lists, unpacked, words_in_heap
from sim.script.inventory import Item, ZonePlace
from sim.script.runtime import tiling
from sim.script.runtime.basics import KNOWN, NO_CARD, NONE
from sim.script.runtime.offers import Offer, action_count, offers_unseen_cards, option_at

_OPTION_TYPES = {
    Offer.ROWS: ROW,
    Offer.PLAYERS: PLAYER,
    Offer.NUMBERS: WHOLE,
    Offer.RANGE: WHOLE,
    Offer.TEXTS: Type(Kind.TEXT),
    Offer.FLAGS: FLAG,
    Offer.PAIRS: PAIR,
    Offer.TRIPLES: TRIPLE,
}


# Most cards carry no counter, and a replay holds hundreds of them in each of its views.
@lru_cache(maxsize=4096)
def _plain_card(name: str | None) -> Card:
    return Card(name)


def _read(code: Code, state: State) -> Any:
    """A place in the state."""
    if isinstance(code, Field):
        return getattr(_read(code.owner, state), code.name)
    if isinstance(code, ItemAt):
        return _read(code.array, state)[tuple(_read(index, state) for index in code.indexes)]
    return code.value if isinstance(code, Constant) else state.script if code == POSITION else state


def _in_words(value: Value) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_in_words, value))
    return value_text(value) if isinstance(value, Card | Seat | ZoneName | PlaceName) else value


@dataclass(frozen=True)
class Scene:
    """`viewer` is a seat, or None for one who sees everything."""

    context: Context
    deck: Deck
    state: State
    rules: Rules
    viewer: int | None = None

    @property
    def position(self) -> Any:
        return self.state.script

    def name_of(self, card: int) -> str:
        return self.deck.labels[self.rules.script.row[card]]

    def knows(self, card: int) -> bool:
        hides_cards = self.context.declared.inventory.hides_cards
        return self.viewer is None or not hides_cards or self.position.pool[self.viewer, card] == KNOWN

    def known_names(self) -> set[str]:
        cards: Iterable[int] = range(self.rules.script.card_count)
        if self.viewer is not None:
            cards = filter(self.knows, cards)
        return set(self._names_of(list(cards)))

    def _names_of(self, cards: list[int]) -> Iterator[str]:
        return map(self.deck.labels.__getitem__, np.asarray(self.rules.script.row)[cards].tolist())

    def card(self, card: int) -> Card:
        """With its name if the viewer knows it."""
        name = self.name_of(card) if self.knows(card) else None
        marks = tuple(
            (item.name, value)
            for item in self.context.declared.inventory.card_counters
            if (value := self.value(*self._stored(item, card))) != item.component.start
        )
        told = self._told(card) if self.context.analysis.told_columns else ""
        return Card(name, marks, told) if marks or told else _plain_card(name)

    def _told(self, card: int) -> str:
        seat = self.zone(self.position.zone[card]).owner if self.knows(card) else self.viewer
        if seat is None or self.position.pool[seat, card] == KNOWN:
            return ""
        columns, ruled_out = self.context.analysis.told_columns, int(self.position.ruled_out[seat, card])
        traits, words = list(enumerate(self.deck.traits(columns))), []
        for column in columns if ruled_out else ():
            out, left = (
                [
                    value_text(own)
                    for bit, (name, own) in traits
                    if name == column and ruled_out >> bit & 1 == state
                ]
                for state in (1, 0)
            )
            if out:
                words.append(" or ".join(left) if len(left) <= len(out) else f"not {' or '.join(out)}")
        return ", ".join(words)

    def seen_name(self, card: int) -> str:
        return value_text(self.card(card))

    def zones(self) -> Iterator[tuple[int, ZonePlace]]:
        """The shared zones and those of the seats that are playing, each with its number."""
        for number, zone in enumerate(self.context.declared.inventory.zones):
            if zone.owner is None or zone.owner < self.rules.players:
                yield number, zone

    def zone(self, number: int) -> ZonePlace:
        return self.context.declared.inventory.zones[number]

    def zone_name(self, number: int) -> ZoneName:
        return ZoneName(self.zone(number).label, self.zone(number).owner)

    def cards_in(self, number: int) -> list[int]:
        """A zone's cards from the bottom to the top, or if it has no order, as the card list has them."""
        if not self.zone(number).item.component.is_ordered:
            return np.flatnonzero(
                np.asarray(self.position.zone)[: self.rules.script.card_count] == number
            ).tolist()
        cards, card = [], self.position.bottom[number]
        while card != NO_CARD:
            cards.append(card)
            card = self.position.above[card]
        return cards

    def laid_out(self, number: int) -> list[int]:
        """A zone's cards in the order in which the viewer is shown them."""
        cards = self.cards_in(number) if self.position.size[number] else []
        if self.viewer is None or self.zone(number).item.component.is_ordered:
            return cards
        # The place of an unseen card among the others would give it away.
        unseen = sorted((card for card in cards if not self.knows(card)), key=self.seen_name)
        return [*filter(self.knows, cards), *unseen]

    def cards_seen_in(self, number: int) -> tuple[Card, ...]:
        cards = self.laid_out(number)
        if (
            cards
            and self.viewer is None
            and not (self.context.declared.inventory.card_counters or self.context.analysis.told_columns)
        ):
            return tuple(map(_plain_card, self._names_of(cards)))
        return tuple(map(self.card, cards))

    def names_in(self, number: int) -> list[str]:
        return list(map(value_text, self.cards_seen_in(number)))

    def all_counters(self) -> tuple[Item, ...]:
        declared = self.context.declared
        return counters.all_counters(declared.inventory, declared.fractional_scores)

    def count(self, item: Item, place: int) -> Any:
        return self.plain(*self._stored(item, place))

    def _stored(self, item: Item, place: int) -> tuple[Type, Any]:
        """A counter's type, and its number in one place."""
        return counters.type_of(self.context, item), _read(counters.stored_at(item, place), self.state)

    def sees_counter(self, item: Item, place: int) -> bool:
        declared: Counter = item.component
        owner = item.owner_of(place)
        if self.viewer is None or declared.is_seen(owner, self.viewer):
            return True
        return item.is_dice and bool(_read(counters.are_shown(item, owner or 0), self.state))

    def faces(self, item: Item, owner: int | None) -> tuple[Any, ...]:
        """Of the dice that lie on the table. None for one that the viewer cannot see."""
        places = item.places_of(owner)
        faces = tuple(face for face in self.values(item, places) if face is not None)
        return faces if self.sees_counter(item, places[0]) else (None,) * len(faces)

    def counts(self, owner: int | None) -> Iterator[tuple[Item, Any]]:
        """A seat's counters, or with None the shared ones. Each has its values, or None if unseen."""
        for item in self.all_counters():
            if not item.component.per_card and item.component.per_player == (owner is not None):
                places = item.places_of(owner)
                seen = self.values(item, places) if self.sees_counter(item, places[0]) else None
                yield item, list(self.faces(item, owner)) if item.is_dice else seen

    def values(self, item: Item, places: range) -> list[Value]:
        kind, first = counters.type_of(self.context, item), counters.stored_at(item, places[0])
        if not isinstance(first, ItemAt):
            return [self.value(kind, _read(first, self.state))]
        numbers = _read(first.array, self.state)[places.start : places.stop]
        return [self.value(kind, number) for number in numbers.tolist()]

    def value(self, kind: Type, number: Any) -> Value:
        """One of the kernel's numbers as the viewer sees it."""
        if number == NONE or kind.kind == Kind.NONE:
            return None
        if kind.kind == Kind.WHOLE:
            return int(number)
        if kind.kind == Kind.FLAG:
            return bool(number)
        if kind.kind == Kind.TUPLE:
            return unpacked(kind, number, self.value)
        readers: dict[Kind, Callable[[int], Value]] = {
            Kind.TEXT: text_of,
            Kind.CARD: self.card,
            Kind.ROW: lambda row: Card(self.deck.labels[row]),
            Kind.PLAYER: Seat,
            Kind.ZONE: self.zone_name,
            Kind.GRID: lambda _: kind.subject[0].name,
            Kind.BOARD: lambda _: kind.subject.name,
            Kind.PLACE: lambda place: PlaceName(kind.subject.name, kind.subject.geometry.names[place]),
            Kind.PLACEMENT: lambda placement: self._places_in(kind.subject, placement),
        }
        return readers[kind.kind](int(number)) if kind.kind in readers else number

    def _places_in(self, board: Item, placement: int) -> Value:
        bits = board.geometry.bits_a_place
        cells = range(tiling.size_of(placement, bits))
        return tuple(self.value(place_on(board), tiling.place_in(placement, bits, cell)) for cell in cells)

    def decoder(self, is_open: Callable[[int], bool]) -> Decoder:
        """For the game's lists, whether it is running or waits. Only cards that are open are named."""
        packed = packed_lists(self.position)

        def words_of(handle: int) -> list[int]:
            return packed[handle].words if packed else words_in_heap(self.rules._heap, handle)

        def leaf(kind: Type, number: Any) -> Value:
            is_unseen = kind.kind == Kind.CARD and number != NONE and not is_open(number)
            return Card(None) if is_unseen else self.value(kind, number)

        return Decoder(self.context, words_of, leaf)

    def plain(self, kind: Type, number: Any) -> Any:
        """Like `value`, with words for cards, players and zones."""
        return _in_words(self.value(kind, number))

    @property
    def decision(self) -> str:
        return text_of(self.position.decision)

    def options(self) -> list[str]:
        """The words for each action of the decision in hand, as the viewer may know them."""
        return [self.option(action) for action in range(action_count(self.position))]

    def option(self, action: int) -> str:
        return option_text(self.option_value(action))

    def option_value(self, action: int) -> Value:
        option, offer = option_at(self.position, action), self.position.offer
        if option == NONE:
            return None
        if offer == Offer.CARDS:
            return self.card(option) if self._is_open_as_option(option) else Card(None)
        if offers_unseen_cards(self.position):
            card = self.card(self.option_card(action))
            return card if card.name is None else replace(card, told="")
        if offer in (Offer.PLACES, Offer.PLACEMENTS):
            board = self.context.declared.inventory.boards[self.position.options]
            return self.value(
                Type(Kind.PLACE if offer == Offer.PLACES else Kind.PLACEMENT, subject=board), option
            )
        if offer == Offer.VALUES:
            item = self.context.analysis.option_types[self.position.option_type - 1]
            return as_value(
                self.decoder(self._is_open_as_option).items_of(item, self.position.options)[option]
            )
        return self.value(_OPTION_TYPES[Offer(offer)], option)

    def option_card(self, action: int) -> int:
        """NONE unless the option is a card."""
        option = option_at(self.position, action)
        if offers_unseen_cards(self.position) and option != NONE:
            return self.cards_in(self.position.options - 1)[option]
        return option if self.position.offer == Offer.CARDS else NONE

    def _is_open_as_option(self, card: int) -> bool:
        return self.viewer in (None, self.state.seat) or self.zone(self.position.zone[card]).is_seen_by(
            self.viewer or 0
        )

    def view(self) -> dict[str, Any]:
        """All that the viewer sees, for `observe`."""
        seen: dict[str, Any] = {str(zone): self.names_in(number) for number, zone in self.zones()}
        for owner in (None, *range(self.rules.players)):
            whose = "" if owner is None else f"seat {owner + 1}’s "
            seen |= {
                whose + item.name: values and _in_words(tuple(values)) for item, values in self.counts(owner)
            }
        if self.viewer == self.state.seat and not self.state.ending:
            seen["the decision"] = [self.decision, *self.options()]
        return seen
