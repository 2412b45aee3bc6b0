"""The rows of one of several sheets, as in game.cards.routes."""

from sim.errors import unknown
from sim.script.compiler.builder import card_columns
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.registry import method
from sim.script.compiler.builder.statics import CARD_LIST, SheetRows, Visit
from sim.script.compiler.builder.values import Value, static
from sim.script.compiler.ir.code import FACTS, Code, call
from sim.script.compiler.ir.context import Reference
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.steps import Loop
from sim.script.compiler.ir.types import ROW, WHOLE, Kind
from sim.script.runtime import basics, naming


def rows_of(builder: Builder, name: str) -> SheetRows:
    cards = card_columns.card_list(builder)
    if not cards.are_named:
        raise Refusal(f"There is no .{name} on the card list. For one of its rows, write game.cards[name].")
    if name not in cards.lists:
        raise Refusal(str(unknown("sheet", name, cards.lists)))
    return SheetRows(name, list(cards.lists).index(name))


def first_row(sheet: SheetRows) -> Code:
    return FACTS.first_row[sheet.number]


@method(CARD_LIST, name="__getattr__")
def _sheet(builder: Builder, cards: Value, name: str) -> Value:
    return static(rows_of(builder, name))


@method(SheetRows, name="__len__")
def _length(builder: Builder, rows: Value) -> Value:
    return Value(WHOLE, FACTS.first_row[rows.subject.number + 1] - first_row(rows.subject))


@method(SheetRows, name="__iter__")
def _iterate(builder: Builder, rows: Value, visit: Visit, loop: Loop) -> None:
    first = first_row(rows.subject)
    builder.counting(
        _length(builder, rows).code,
        loop,
        lambda index: visit(builder.computed(ROW, first + index.code), loop),
    )


@method(SheetRows, name="__getitem__")
def _row(builder: Builder, rows: Value, key: Value) -> Value:
    sheet, key = rows.subject, builder.present(key)
    if key.kind != Kind.TEXT:
        index = builder.typed(Kind.WHOLE, key, "An index").code
        return Value(ROW, first_row(sheet) + call(basics.index_in, index, _length(builder, rows).code))
    names = card_columns.card_list(builder).lists[sheet.name].names
    if key.is_constant and key.constant not in names:
        raise Refusal(str(unknown("name", key.constant, names, f"on the sheet {sheet.name}")))
    builder.analysis.refer(key.type, Reference("row", sheet.name))
    return Value(ROW, call(naming.row_on_sheet, sheet.number, key.code))
