"""Where each counter is kept, and what it holds."""

from functools import lru_cache

import numpy as np

from sim.model.texts import code_of
from sim.script.compiler.ir.code import POSITION, STATE, Code, Field, Operand
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.types import FLAG, NONE, REAL, WHOLE, Type, place_on, text_among
from sim.script.components import NARROW_RANGE, Counter
from sim.script.inventory import Inventory, Item
from sim.script.runtime import basics

# Every player has these, and they are kept like declared counters.
_OWN_FIELDS = {
    "score": STATE.score,
    "is_out": POSITION.is_out,
    "turns": POSITION.turns,
    "extra_turns": POSITION.extra_turns,
}


@lru_cache(maxsize=16)
def all_counters(inventory: Inventory, fractional_scores: bool) -> tuple[Item, ...]:
    """The players' own, then the declared ones. Events and faults name a counter by its place here."""
    starts = {"score": 0.0 if fractional_scores else 0, "is_out": False, "turns": 0, "extra_turns": 0}
    own = [Item(name, Counter(start, per_player=True), (inventory.seats,)) for name, start in starts.items()]
    return (*own, *inventory.of_kind(Counter))


def number_of(inventory: Inventory, item: Item) -> int:
    """Its place in `all_counters`. A counter that is shared or on cards may have the name of a player's."""
    if _is_built_in(item):
        return list(_OWN_FIELDS).index(item.name)
    return len(_OWN_FIELDS) + inventory.of_kind(Counter).index(item)


def _is_built_in(item: Item) -> bool:
    return item.component.per_player and item.name in _OWN_FIELDS


def storage_type(counter: Counter) -> type:
    if isinstance(counter.start, bool):
        return np.int8
    if isinstance(counter.start, float):
        return np.float64
    return np.int32 if counter.is_narrow else np.int64


def room_of(item: Item) -> tuple[int, int] | None:
    """What a counter without a range can hold, where that is less than a variable can."""
    is_narrow = item.component.is_narrow or (_is_built_in(item) and isinstance(item.component.start, int))
    return NARROW_RANGE if is_narrow else None


def stored_at(item: Item, offset: Operand) -> Code:
    counter = item.component
    if counter.per_card:
        return POSITION.on_cards[item.first, offset]
    if counter.record:
        return Field(STATE, item.name)[offset] if counter.per_player else Field(STATE, item.name)
    return (_OWN_FIELDS[item.name] if _is_built_in(item) else array_of(item))[offset]


def array_of(item: Item) -> Code:
    """For a declared counter that is not recorded, nor on cards."""
    return Field(POSITION, f"counter_{item.name}")


def start_word(start: float | str | None) -> float:
    """A counter's first value, or a face of a die, as it is stored."""
    if start is None:
        return basics.NONE
    if isinstance(start, str):
        return code_of(start)
    return int(start) if isinstance(start, bool) else start


def type_of(context: Context, item: Item) -> Type:
    start = item.component.start
    if item.is_dice:
        sides = item.component.sides
        return (text_among(sides) if isinstance(sides[0], str) else WHOLE).or_none
    if start is None or isinstance(start, str):
        learnt = (context.game or context).counter_types
        return learnt.get(item.name, NONE if start is None else text_among([start]))
    return FLAG if isinstance(start, bool) else WHOLE if isinstance(start, int) else REAL


def pawns_on(context: Context, board: Item) -> list[Item]:
    """The counters that hold a place of the board, as a pawn's does."""
    counters = context.declared.inventory.of_kind(Counter)
    return [own for own in counters if not own.board and type_of(context, own).required == place_on(board)]


def faces_of(context: Context, dice: Item) -> Code:
    """A table of their sides, as those are stored."""
    return context.analysis.table(np.array(list(map(start_word, dice.component.sides)), np.int64))


def are_shown(dice: Item, owner: Operand) -> Code:
    """Where it is kept whether hidden dice have been revealed."""
    return Field(POSITION, f"shown_{dice.name}")[owner]
