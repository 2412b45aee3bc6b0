"""A learned player's inputs from what seats have been told of hidden cards.

Where players cannot see their own hands, each measure of a card is also given as its holder must reckon it:
as its mean over all that the card could be.
"""

from collections.abc import Iterator, Sequence

from sim.kernel.inputs import SCRIPT_MARK
from sim.script.components import Zone
from sim.script.inputs.book import Book, indented, whose
from sim.script.inputs.measures import OfCards
from sim.script.inventory import Item
from sim.script.runtime.clues import MOST_TRAITS
from sim.script.runtime.reckoning import HIGHEST_MEAN, MOST_MEASURES

_COUNT, _MEAN = (0, 12), (0, HIGHEST_MEAN)
# A card's own measure is told apart as 0, 1, or more.
_VALUES = ("0", "1", "more")


class Clues:
    def __init__(self, book: Book, measures: Sequence[OfCards]) -> None:
        self._book, self._inventory = book, book.context.declared.inventory
        self._hands = [own for own in self._inventory.of_kind(Zone) if own.component.seen_by == "others"]
        self._hands = [own for own in self._hands if own.is_one_zone_per_player]
        self._measures = [own for own in measures if own.goes_by_row][:MOST_MEASURES] if self._hands else []

    def seeing(self) -> Iterator[str]:
        book, zones = self._book, self._inventory.zones_in_play
        if book.context.analysis.told_columns:
            groups = [f"{zone.label}{whose(zone.owner)}" for zone in zones]
            first = book.add(
                [f"{group}: not trait {bit}" for group in groups for bit in range(MOST_TRAITS)], _COUNT
            )
            strides = book.constant(self._inventory.zone_strides)
            yield f"_reckoning.see_clues(_position, _facts, _viewer, _seen, {strides}, {len(zones)}, {first})"
        yield from self._measuring_rows("_viewer")
        for hand in self._hands if self._measures else ():
            yield from self._seeing_hands(hand)

    def _measuring_rows(self, seat: str) -> Iterator[str]:
        """A row's first copy stands for it."""
        if self._measures:
            yield "for _row in range(_facts.row_count):"
            yield f"    _card, _seat = _facts.first_card[_row], {seat}"
            yield "    if _card < _facts.first_card[_row + 1]:"
            for number, own in enumerate(self._measures):
                yield f"        _seen.of_rows[{MOST_MEASURES} * _row + {number}] = {own.source}"

    def _seeing_hands(self, hand: Item) -> Iterator[str]:
        """How many cards have each mean; in the others' hands, by what they really are."""
        titles = [
            f"{SCRIPT_MARK}{own.name} in {hand.name}{whose(seat)}"
            for seat in range(self._inventory.seats)
            for own in self._measures
        ]
        means = self._book.add(
            [f"{title}, reckoned, if {value}" for title in titles for value in _VALUES], _MEAN
        )
        best = self._book.add([f"{title}, reckoned at most" for title in titles], _MEAN)
        count = len(self._measures)
        yield "for _steps in range(_facts.players):"
        yield "    _seat = _seeing.seat_from(_facts, _viewer, _steps)"
        places = f"{means} + _steps * {count * len(_VALUES)}, {best} + _steps * {count}"
        yield (
            f"    _reckoning.see_hand(_position, _facts, _viewer, _seen, {hand.first} + _seat, "
            f"{count}, {places})"
        )

    def seeing_option(self) -> Iterator[str]:
        """For a card that is picked blindly. The rows have just been measured, for the view."""
        if self._book.context.analysis.offers_unseen_cards and self._measures:
            titles = [f"{SCRIPT_MARK}option’s {own.name}, reckoned" for own in self._measures]
            # Each decision has its own, since what is good to play is bad to discard.
            decisions = ["any other decision", *sorted(self._book.context.analysis.decision_names)]
            first = self._book.add([f"{title} at {own}" for own in decisions for title in titles], _MEAN)
            yield "if _offers.offers_unseen_cards(_position):"
            yield from indented(
                [
                    "_card = _offers.unseen_card(_position, _action)",
                    f"_reckoning.see_card(_position, _facts, _state.seat, _seen, _card, {len(titles)}, "
                    f"{first} + _decision * {len(titles)})",
                ]
            )
