"""Lays out the two records of a script's game: the `position` in its state, and the `facts` in its rules."""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.kernel.events import NOTING_FIELDS
from sim.kernel.streams import STREAM
from sim.model.records import Column
from sim.script import board_tables
from sim.script.compiler.ir.context import Context, Version
from sim.script.compiler.ir.counters import storage_type
from sim.script.compiler.ir.layout import stack_of
from sim.script.compiler.ir.types import Kind, Type
from sim.script.compiler.passes.pausing import most_depth
from sim.script.compiler.passes.rooting import handles_in
from sim.script.compiler.program import Program
from sim.script.inventory import Inventory
from sim.script.runtime import card_sets, heap, recalling
from sim.script.runtime.basics import NONE
from sim.script.runtime.knowledge import POOL_ROOM
from sim.script.runtime.offers import Offer

MAX_LIST_ITEMS = 1_024
# The lists that wait for a decision share their room: so many times the cards, and so many other items.
_HELD_DECKS = 3
MAX_HELD_ITEMS = 256
# All that waits and is no flat list shares so many words, of which each list, dict or record takes three.
MAX_PACKED_WORDS = 2_048
# Longer lists share so many words. Each may take twice what it needs, and its old place while it grows.
SPARE_WORDS = 2**17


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
    sizes = [by_room.get(offer, most) for offer, most in program.context.analysis.offers.items()]
    # The one further action is to decline.
    return max(sizes, default=0) + 1


def position_type(program: Program, room: Room) -> np.dtype:
    inventory, offers = program.context.declared.inventory, program.context.analysis.offers
    seats, zones, cards = inventory.seats, len(inventory.zones), room.cards
    pools = _pool_fields(inventory, room)
    knowers, known = pools["pool"][1]
    listed = [
        room.rows if o == Offer.ROWS else n for o, n in offers.items() if o not in (Offer.CARDS, Offer.RANGE)
    ]
    marks = inventory.card_counters
    are_wide = any(storage_type(item.component) == np.int64 for item in marks)
    stacks = _stack_sizes(program, room)
    fields: dict[str, Any] = {
        **pools,
        **dict.fromkeys(("answer", "decision", "offer", "may_decline", "option_count"), np.int64),
        **dict.fromkeys(("point_count", "number_count", "held_count", "real_count", "rounds"), np.int64),
        **dict.fromkeys(("is_reversed", "named_winners", "shown_card", "shown_to", "reality"), np.int64),
        "word_count": np.int64,
        **dict.fromkeys(
            ("list_count", "reference_count", "offers_a_set", "options", "option_type"), np.int32
        ),
        **dict.fromkeys(("packed_count", "packed_lists", "first_packed_card"), np.int32),
        "idle_stream": STREAM,
        **(
            {"marked": (np.int64, (inventory.mark_count, inventory.place_words))}
            if inventory.mark_count
            else {}
        ),
        **({"ruled_out": (np.int64, (seats, cards))} if program.context.analysis.told_columns else {}),
        "members": (np.int64, (zones, room.words)),
        "offered": (np.int64, max([2, *listed])),
        "offered_names": (np.int64, (offers.get(Offer.VALUES) or 1,)),
        "offered_set": (np.int64, (min(room.words, card_sets.MOST_SET_WORDS),)),
        "packed": (np.int64, (MAX_PACKED_WORDS if program.packs else 1,)),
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
        "offered_cards": (np.int16, (max(cards * (Offer.CARDS in offers), offers.get(Offer.VALUES, 0), 1),)),
        "held": (np.int16, stacks["card"]),
        "references": (np.int16, stacks["reference"]),
        "points": (np.int16, stacks["point"]),
        "unsure_of": (np.uint16, (known,)),
        "parent": (np.uint8, (knowers, POOL_ROOM)),
        "pools": (np.uint8, (knowers,)),
        "is_out": (np.uint8, (seats,)),
        **{
            f"shown_{item.name}": (np.uint8, (seats,))
            for item in inventory.counters
            if item.is_dice and item.component.is_hidden
        },
    }
    return np.dtype(list(fields.items()), align=True)


def _pool_fields(inventory: Inventory, room: Room) -> dict[str, Any]:
    """Where no card is hidden, nothing is remembered."""
    shape = (inventory.seats, room.cards) if inventory.hides_cards else (1, 1)
    return dict.fromkeys(("pool", "reach"), (np.uint8, shape))


def _stack_sizes(program: Program, room: Room) -> dict[str, tuple[int]]:
    """Enough for the deepest chain of calls, with as much recursion as is allowed."""
    seats, frames = program.context.declared.inventory.seats, defaultdict[Version, Tally[str]](Tally)
    for point in program.points.values():
        frames[point.version] |= sum((_needs(kind, seats) for _, kind in point.kept), Tally({"point": 1}))
    needs = _deepest_chain(program.context, frames)
    needs["card"] += min(needs["card lists"], _HELD_DECKS) * room.cards + program.packs * MAX_PACKED_WORDS
    needs["number"] += min(needs["other lists"], 1) * MAX_HELD_ITEMS
    # Rounded up, so that most edits leave the layout as it is, and with it all that was compiled for it.
    return {stack: (_rounded_up(needs[stack]),) for stack in ("point", "number", "card", "real", "reference")}


def _deepest_chain(context: Context, frames: Mapping[Version, Tally[str]]) -> Tally[str]:
    """The most of each thing that the functions which are under way at one time can need."""
    once, deepest = Tally[str](), Tally[str]()
    for version, frame in frames.items():
        if version.is_recursive:
            deepest |= frame
        else:
            once += frame
    return once + Tally({need: count * (most_depth(context) + 1) for need, count in deepest.items()})


def _needs(kind: Type, seats: int) -> Tally[str]:
    if stack_of(kind) != "flat_list":
        return Tally({"reference" if stack_of(kind) == "handle" else stack_of(kind): 1})
    if kind.item.kind == Kind.PLAYER:
        return Tally({"reference": 2, "number": 1 + 2 * seats})
    return Tally(
        {"reference": 2, "number": 1, "card lists" if kind.item.kind == Kind.CARD else "other lists": 1}
    )


def heap_type(context: Context) -> np.dtype:
    """Most of it is never touched, and so takes no memory. It suits any room for cards."""
    frames = {version: Tally({"root": len(handles_in(version))}) for version in context.reached}
    # The engine may ask for a player's team while the script is running.
    roots = 1 << (2 * _deepest_chain(context, frames)["root"] + 256).bit_length()
    handles = heap.HANDLES + heap.FIXED_HANDLES
    fields: dict[str, Any] = {
        **dict.fromkeys(("free", "word", "open_words", "root_count", "spare_end", "stamp"), np.int64),
        **dict.fromkeys(("marks", "unmarked"), (np.int64, (heap.HANDLES // 64,))),
        "spelt": (np.int64, (card_sets.MOST_SET_WORDS,)),
        "roots": (np.int64, (roots,)),
        "results": (np.int64, (recalling.ENTRY_WORDS << recalling.ENTRY_BITS,)),
        "shape": (np.int64, (handles,)),
        **dict.fromkeys(("count", "start", "room", "zone"), (np.int32, (handles,))),
        **dict.fromkeys(("waiting", "ordinal", "numbered", "queue", "is_queued"), (np.int16, (handles,))),
        "memos": (np.int64, ((card_sets.MEMO_KEYS + 2 * card_sets.MOST_SET_WORDS) << card_sets.MEMO_BITS,)),
        "words": (np.int64, (heap.HOMES + SPARE_WORDS + heap.FIXED_HANDLES * MAX_LIST_ITEMS,)),
    }
    return np.dtype(list(fields.items()), align=True)


def facts_type(program: Program, room: Room) -> np.dtype:
    declared = program.context.declared
    kinds = [column.kind for column in declared.cards.columns.values()] if declared.cards else []
    zones, fractions = len(declared.inventory.zones), kinds.count("real")
    fields: dict[str, Any] = {
        **dict.fromkeys(("players", "everyone", "card_count", "row_count"), np.int64),
        "tracks_knowledge": np.bool_,
        **NOTING_FIELDS,
        "bars_options": np.bool_,
        "has_copies": np.bool_,
        "no_cards": (np.int64, (1,)),
        **dict.fromkeys(("seen_by", "owner", "refill"), (np.int64, (zones,))),
        "name": (np.int64, (room.rows,)),
        # Rounded up, so that one more column of notes needs no compilation.
        "cells": (np.int64, (_rounded_up(len(kinds) - fractions), room.rows)),
        "fractions": (np.float64, (_rounded_up(fractions), room.rows)),
        **dict.fromkeys(("first_copies", "last_copies"), (np.int64, (room.words,))),
        **dict.fromkeys(("row_words", "row_bits"), (np.int64, (room.rows, 2))),
        "row": (np.int64, (room.cards,)),
        "first_card": (np.int64, (room.rows + 1,)),
        **dict.fromkeys(("namesake", "copies", "sheet", "traits"), (np.int64, (room.rows,))),
        "first_row": (np.int64, (_rounded_up(len(declared.cards.lists) if declared.cards else 0),)),
        "column_traits": (np.int64, (_rounded_up(len(program.context.analysis.told_columns)),)),
        "spare_cards": (np.int64, (room.words,)),
        **board_tables.fields(declared.inventory, room.rows),
        "rows_by_name": (np.int64, (1 << (2 * room.rows).bit_length(),)),
        "shows_top": (np.uint8, (zones,)),
        # A guess copies the start of the position here, before it deals anew.
        "_pools_before": list(_pool_fields(declared.inventory, room).items()),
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
