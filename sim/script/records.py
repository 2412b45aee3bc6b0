"""Lays out the two records of a script's game: the `position` in its state, and the `facts` in its rules."""

from collections import Counter as Tally
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.kernel.events import NOTING_FIELDS
from sim.kernel.streams import STREAM
from sim.model.records import Column
from sim.script.inventory import Inventory
from sim.script.runtime.basics import NONE
from sim.script.runtime.knowledge import POOL_ROOM
from sim.script.runtime.offers import Offer
from sim.script.translation.counters import storage_type
from sim.script.translation.pausing import stack_of
from sim.script.translation.program import Program
from sim.script.translation.values import Kind, Type, slot_types, slots_of

MAX_CARDS = 10_000
MAX_LIST_ITEMS = 1_024
# The lists that wait for a decision share their room: so many times the cards, and so many other items.
_HELD_DECKS = 3
MAX_HELD_ITEMS = 256


@dataclass(frozen=True)
class Room:
    """The most cards and rows that a layout holds. It grows in steps, so few edits need a compilation."""

    cards: int
    rows: int

    @classmethod
    def around(cls, cards: int, rows: int) -> "Room":
        return cls(_size_for(cards), _size_for(rows))

    def holds(self, cards: int, rows: int) -> bool:
        return cards <= self.cards and rows <= self.rows

    @property
    def words(self) -> int:
        return -(-self.cards // 64)

    @property
    def list_items(self) -> int:
        return max(MAX_LIST_ITEMS, self.cards, self.rows)


def _size_for(count: int) -> int:
    """The first of 32, 48, 64, 96 and so on that holds a fifth more than `count`."""
    sizes = (size for power in range(5, 16) for size in (2**power, 3 * 2 ** (power - 1)))
    return next(size for size in sizes if size >= 1.2 * count)


def most_actions(program: Program, room: Room) -> int:
    # A decision among cards or rows may offer all that there is room for.
    by_room: dict[int, int] = {Offer.CARDS: room.cards, Offer.ROWS: room.rows}
    sizes = [by_room.get(offer, most) for offer, most in program.context.found.offers.items()]
    # The one further action is to decline.
    return max(sizes, default=0) + 1


def position_type(program: Program, room: Room, max_depth: int) -> np.dtype:
    inventory, offers = program.context.declared.inventory, program.context.found.offers
    seats, zones, cards = inventory.seats, len(inventory.zones), room.cards
    # Where no card is hidden, nothing is remembered.
    knowers, known = (seats, cards) if inventory.hides_cards else (1, 1)
    listed = [
        room.rows if o == Offer.ROWS else n for o, n in offers.items() if o not in (Offer.CARDS, Offer.RANGE)
    ]
    marks = inventory.card_counters
    are_wide = any(storage_type(item.component) == np.int64 for item in marks)
    stacks = _stack_sizes(program, room, max_depth)
    fields: dict[str, Any] = {
        **dict.fromkeys(("answer", "decision", "offer", "may_decline", "option_count"), np.int64),
        **dict.fromkeys(("point_count", "number_count", "held_count", "real_count", "rounds"), np.int64),
        **dict.fromkeys(("is_reversed", "named_winners", "shown_card", "shown_to", "reality"), np.int64),
        "idle_stream": STREAM,
        "members": (np.int64, (zones, room.words)),
        "offered": (np.int64, max([2, *listed])),
        "numbers": (np.int64, stacks["number"]),
        "reals": (np.float64, stacks["real"]),
        **{
            f"counter_{item.name}": (storage_type(item.component), (item.places,))
            for item in inventory.counters
            if not item.component.record
        },
        **dict.fromkeys(("turns", "extra_turns", "sealed"), (np.int32, (seats,))),
        "on_cards": (np.int64 if are_wide else np.int32, (len(marks), cards) if marks else (1, 1)),
        **dict.fromkeys(("size", "top", "bottom"), (np.int16, (zones,))),
        **dict.fromkeys(("zone", "above", "below"), (np.int16, (cards,))),
        "offered_cards": (np.int16, (cards if Offer.CARDS in offers else 1,)),
        "held": (np.int16, stacks["card"]),
        "points": (np.int16, stacks["point"]),
        "unsure_of": (np.uint16, (known,)),
        **dict.fromkeys(("pool", "reach"), (np.uint8, (knowers, known))),
        "parent": (np.uint8, (knowers, POOL_ROOM)),
        "pools": (np.uint8, (knowers,)),
        "is_out": (np.uint8, (seats,)),
    }
    return np.dtype(list(fields.items()), align=True)


def _stack_sizes(program: Program, room: Room, max_depth: int) -> dict[str, tuple[int]]:
    """Enough for every function to wait at once, and those that call themselves `max_depth` times more."""
    seats = program.context.declared.inventory.seats
    once, deepest = Tally[str](), Tally[str]()
    for version in program.context.reached:
        if not version.pauses:
            continue
        frames = [[kind for _, kind in point.kept] for point in program.points if point.version is version]
        frames += [[kind for _, kind in slots_of(version.arguments)], list(slot_types(version.result))]
        largest = Tally({"point": 1})
        for frame in frames:
            largest |= sum((_needs(kind, seats) for kind in frame), Tally())
        once += largest
        if version.is_recursive:
            deepest |= largest
    needs = once + Tally({stack: count * max_depth for stack, count in deepest.items()})
    needs["card"] += min(needs["card lists"], _HELD_DECKS) * room.cards
    needs["number"] += min(needs["other lists"], 1) * MAX_HELD_ITEMS
    # Rounded up, so that most edits leave the layout as it is, and with it all that was compiled for it.
    return {stack: (_rounded_up(needs[stack]),) for stack in ("point", "number", "card", "real")}


def _needs(kind: Type, seats: int) -> Tally[str]:
    if kind.kind != Kind.LIST:
        return Tally({stack_of(kind): 1})
    if kind.item.kind == Kind.PLAYER:
        return Tally({"number": 1 + 2 * seats})
    return Tally({"number": 1, "card lists" if kind.item.kind == Kind.CARD else "other lists": 1})


def facts_type(program: Program, room: Room) -> np.dtype:
    declared = program.context.declared
    kinds = [column.kind for column in declared.cards.columns.values()] if declared.cards else []
    zones, fractions = len(declared.inventory.zones), kinds.count("real")
    fields: dict[str, Any] = {
        **dict.fromkeys(("players", "everyone", "card_count", "row_count", "tracks_knowledge"), np.int64),
        **NOTING_FIELDS,
        "bars_options": np.bool_,
        "no_cards": (np.int64, (1,)),
        **dict.fromkeys(("seen_by", "owner", "refill"), (np.int64, (zones,))),
        "name": (np.int64, (room.rows,)),
        # Rounded up, so that one more column of notes needs no compilation.
        "cells": (np.int64, (_rounded_up(len(kinds) - fractions), room.rows)),
        "fractions": (np.float64, (_rounded_up(fractions), room.rows)),
        "searches": (np.int64, (len(program.context.found.searches) or 1, room.rows + 1)),
        "row": (np.int64, (room.cards,)),
        "first_card": (np.int64, (room.rows + 1,)),
        "namesake": (np.int64, (room.rows,)),
        "rows_by_name": (np.int64, (1 << (2 * room.rows).bit_length(),)),
        **dict.fromkeys(("is_ordered", "shows_top"), (np.uint8, (zones,))),
    }
    return np.dtype(list(fields.items()), align=True)


def _rounded_up(count: int) -> int:
    """The next multiple of 8 above `count`."""
    return (count // 8 + 1) * 8


def fill_zones(facts: np.ndarray, inventory: Inventory, players: int) -> None:
    facts["players"], facts["everyone"], facts["tracks_knowledge"] = players, (1 << players) - 1, True
    for number, zone in enumerate(inventory.zones):
        facts["seen_by"][number] = sum(zone.is_seen_by(seat) << seat for seat in range(players))
        facts["owner"][number] = NONE if zone.owner is None else zone.owner
        facts["refill"][number] = zone.refill
        facts["is_ordered"][number] = zone.item.component.is_ordered
        facts["shows_top"][number] = zone.item.component.seen_by == "top"


def columns_of(inventory: Inventory) -> list[Column]:
    """A counter that is recorded lies in the state itself, as a column does."""
    recorded = {item.name: item.component for item in inventory.counters if item.component.record}
    return [
        Column(
            name,
            own.about or name,
            np.bool_ if isinstance(own.start, bool) else storage_type(own),
            own.per_player,
        )
        for name, own in recorded.items()
    ]
