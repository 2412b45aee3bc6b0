"""A script's state as people know it: cards and zones by name, and what each seat sees of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from types import CodeType
from typing import Any

import numpy as np

from sim.model.game import Rules, State
from sim.script.components import Counter as CounterDeclaration
from sim.script.decks import Deck
from sim.script.inventory import Item, ZonePlace
from sim.script.runtime import lists
from sim.script.runtime.basics import NO_CARD, NONE
from sim.script.runtime.knowledge import KNOWN
from sim.script.runtime.offers import Offer, action_count, option_at
from sim.script.texts import text_of
from sim.script.translation import counters
from sim.script.translation.context import Context
from sim.script.translation.values import PAIR, PLAYER, ROW, TRIPLE, WHOLE, Kind, Type

UNSEEN = "?"
A_CARD = "a card"
_OPTION_TYPES = {
    Offer.ROWS: ROW,
    Offer.PLAYERS: PLAYER,
    Offer.NUMBERS: WHOLE,
    Offer.RANGE: WHOLE,
    Offer.TEXTS: Type(Kind.TEXT),
    Offer.PAIRS: PAIR,
    Offer.TRIPLES: TRIPLE,
}


def counted_names(names: Iterable[str], is_ordered: bool) -> list[tuple[str, int]]:
    """In an ordered zone, only neighbours are counted together."""
    if is_ordered:
        return [(name, len(list(run))) for name, run in groupby(names)]
    return list(Counter(names).items())


def with_count(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


def tally(names: Iterable[str], is_ordered: bool = False) -> str:
    """Such as "Copper ×3, Estate"."""
    return ", ".join(with_count(name, count) for name, count in counted_names(names, is_ordered))


def value_text(value: Any) -> str:
    """The value of a counter or of a cell, in words."""
    if value is None or value == "":
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


@lru_cache(maxsize=4096)
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<counter>", "eval")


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
        return self.deck.names[self.rules.script.row[card]]

    def knows(self, card: int) -> bool:
        hides_cards = self.context.declared.inventory.hides_cards
        return self.viewer is None or not hides_cards or self.position.pool[self.viewer, card] == KNOWN

    def seen_name(self, card: int) -> str:
        """The card's name if the viewer knows it, with any counters on the card, which all can see."""
        marks = [
            f"{item.name} {value_text(value)}"
            for item in self.context.declared.inventory.card_counters
            if (value := self.count(item, card)) != item.component.start
        ]
        name = self.name_of(card) if self.knows(card) else UNSEEN
        return f"{name} ({', '.join(marks)})" if marks else name

    def zones(self) -> Iterator[tuple[int, ZonePlace]]:
        """The shared zones and those of the seats that are playing, each with its number."""
        for number, zone in enumerate(self.context.declared.inventory.zones):
            if zone.owner is None or zone.owner < self.rules.players:
                yield number, zone

    def zone(self, number: int) -> ZonePlace:
        return self.context.declared.inventory.zones[number]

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

    def names_in(self, number: int) -> list[str]:
        if not self.position.size[number]:
            return []
        cards = self.cards_in(number)
        if self.viewer is None and not self.context.declared.inventory.card_counters:
            return [self.deck.names[row] for row in np.asarray(self.rules.script.row)[cards].tolist()]
        if self.zone(number).item.component.is_ordered:
            return list(map(self.seen_name, cards))
        # The place of an unseen card among the others would give it away.
        unseen = sorted(self.seen_name(card) for card in cards if not self.knows(card))
        return [*(self.seen_name(card) for card in cards if self.knows(card)), *unseen]

    def all_counters(self) -> list[Item]:
        declared = self.context.declared
        return counters.all_counters(declared.inventory, declared.fractional_scores)

    def count(self, item: Item, place: int) -> Any:
        code = _compiled(counters.stored_at(item, str(int(place))))
        return self.plain(
            counters.type_of(self.context, item),
            eval(code, {"_state": self.state, "_position": self.position}),
        )

    def sees_counter(self, item: Item, place: int) -> bool:
        declared: CounterDeclaration = item.component
        is_owner = declared.seen_by == "owner" and item.owner_of(place) == self.viewer
        return self.viewer is None or not declared.is_hidden or is_owner

    def counts(self, owner: int | None) -> Iterator[tuple[Item, list[Any]]]:
        """A seat's counters, or with None the shared ones, each with its places' values."""
        for item in self.all_counters():
            if not item.component.per_card and item.component.per_player == (owner is not None):
                places = [place for place in range(item.places) if item.owner_of(place) == owner]
                yield item, [self.count(item, p) if self.sees_counter(item, p) else UNSEEN for p in places]

    def plain(self, kind: Type, number: Any) -> Any:
        """One of the kernel's numbers as a plain Python value, with words for cards, players and zones."""
        if number == NONE or kind.kind == Kind.NONE:
            return None
        if kind.kind == Kind.WHOLE:
            return number
        if kind.kind == Kind.TUPLE:
            return tuple(self.plain(part, lists.unpacked(number, n)) for n, part in enumerate(kind.items))
        words = {
            Kind.FLAG: bool,
            Kind.TEXT: text_of,
            Kind.CARD: self.seen_name,
            Kind.ROW: lambda row: self.deck.names[row],
            Kind.PLAYER: lambda seat: f"seat {seat + 1}",
            Kind.ZONE: lambda zone: str(self.zone(zone)),
            Kind.GRID: lambda _: kind.subject[0].name,
            Kind.DICT: lambda place: self.context.dicts[place].as_written(),
        }
        return words[kind.kind](int(number)) if kind.kind in words else number

    @property
    def decision(self) -> str:
        return text_of(self.position.decision)

    def options(self) -> list[str]:
        """The words for each action of the decision in hand, as the viewer may know them."""
        return [self.option(action) for action in range(action_count(self.position))]

    def distinct_options(self) -> list[str]:
        """Like `options`, with a card's zone and place where its name is not enough."""
        names = self.options()
        uses = Counter(names)
        for action, name in enumerate(names):
            card = option_at(self.position, action)
            if uses[name] > 1 and self.position.offer == Offer.CARDS:
                zone = self.position.zone[card]
                names[action] += f" ({self.zone(zone)}, card {self.cards_in(zone).index(card) + 1})"
        return names

    def option(self, action: int) -> str:
        option, offer = option_at(self.position, action), self.position.offer
        if option == NONE:
            return "nothing"
        if offer == Offer.FLAGS:
            return "yes" if option else "no"
        if offer == Offer.CARDS:
            zone = self.zone(self.position.zone[option])
            is_open = self.viewer in (None, self.state.seat) or zone.is_seen_by(self.viewer or 0)
            return self.seen_name(option) if is_open else A_CARD
        return str(self.plain(_OPTION_TYPES[Offer(offer)], option))

    def view(self) -> dict[str, Any]:
        """All that the viewer sees, for `observe`."""
        seen: dict[str, Any] = {str(zone): self.names_in(number) for number, zone in self.zones()}
        for owner in (None, *range(self.rules.players)):
            whose = "" if owner is None else f"seat {owner + 1}’s "
            seen |= {whose + item.name: values for item, values in self.counts(owner)}
        if self.viewer == self.state.seat and not self.state.ending:
            seen["the decision"] = [self.decision, *self.options()]
        return seen
