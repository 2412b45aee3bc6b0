"""Goes through all the numbers, texts and cards that a value holds."""

from collections.abc import Callable
from contextlib import nullcontext

from sim.script.compiler.builder import items, records
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.values import Value, is_there, known_to_be_there
from sim.script.compiler.ir.code import Code
from sim.script.compiler.ir.layout import WITHOUT_SLOTS, has_parts
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import HANDLES, Kind


def for_each_leaf(builder: Builder, value: Value, visit: Callable[[Value], None]) -> None:
    """It does not look into a record that lies within another of its class."""
    if value.kind in WITHOUT_SLOTS or (
        value.kind == Kind.RECORD and (for_each_leaf, value.subject) in builder.path
    ):
        return
    if not (has_parts(value.type) or value.kind in HANDLES):
        visit(value)
        return
    with builder.when(is_there(value)) if value.type.optional else nullcontext():
        own = known_to_be_there(value)
        if own.kind in (Kind.LIST, Kind.DICT):
            items.go_through(builder, own, Loop(), lambda item, _: for_each_leaf(builder, item, visit))
            return
        with builder.inside_of((for_each_leaf, own.subject)):
            for part in records.fields_of(builder, own) if own.kind == Kind.RECORD else own.parts:
                for_each_leaf(builder, part, visit)


def for_each_card(builder: Builder, value: Value, visit: Callable[[Code], None]) -> None:
    """A card may be None."""
    if any(own.kind in (Kind.CARD, Kind.RECORD) for own in value.type.within()):
        for_each_leaf(builder, value, lambda leaf: visit(leaf.code) if leaf.kind == Kind.CARD else None)
