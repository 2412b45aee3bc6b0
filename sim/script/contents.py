"""A script's cards and counters, as the plain data that any game describes itself with."""

from collections.abc import Iterable, Iterator

from sim.errors import InputError
from sim.inputs.card_lists import COPIES, rows_below_header
from sim.inputs.card_names import distinct_names
from sim.inputs.cell_keys import CellKey
from sim.model.contents import CardSet, NotedCard, NotedCounter, SheetColumn
from sim.model.parameters import Values
from sim.model.texts import code_of
from sim.script.compiler.codegen.python import source_of
from sim.script.compiler.ir.code import Slot
from sim.script.compiler.ir.context import Context
from sim.script.compiler.ir.counters import stored_at
from sim.script.compiler.ir.text_results import results_for
from sim.script.decks import Deck
from sim.script.inventory import Item

# A counter with more places than this for each seat is a board, and no curve.
MOST_NOTED_PLACES = 8


def noted_counters(items: Iterable[Item]) -> Iterator[NotedCounter]:
    for item in items:
        per_seat, each = item.component.per_player, item.places_per_owner
        if isinstance(item.component.start, int | float) and each <= MOST_NOTED_PLACES:
            for place, label in zip(range(each), item.labels(), strict=False):
                offset = Slot("_seat") * each + place if per_seat else place
                yield NotedCounter(label, per_seat, source_of(stored_at(item, offset)))


def describe_deck(deck: Deck, values: Values, context: Context, constants: set[int]) -> CardSet:
    """A card's number is its row. `constants` are all the numbers that are written in the script."""
    if deck.cards is None:
        return CardSet()
    analysis = context.analysis
    read = [name for name in deck.columns if name in analysis.columns and name != "name"]
    # A card is like no other if the script, a rule's value or another cell names it.
    mentioned = {cell for name in read for cell in deck.columns[name]}
    mentioned |= {value for value in values.values() if isinstance(value, str)}
    sheet_of = deck.cards.sheet_of
    sheets_with = {column: deck.cards.having(column) for column in read}
    cards = {
        row: NotedCard(
            distinct,
            cells={column: cells[row] for column, cells in deck.columns.items()} | {"name": label},
            copies=deck.copies[row],
            set_by={
                column: CellKey.of(label, column) for column in read if sheet_of[row] in sheets_with[column]
            },
            is_plain=name not in mentioned and code_of(name) not in constants,
            sheet=sheet_of[row],
        )
        for row, (name, label, distinct) in enumerate(
            zip(deck.names, deck.labels, distinct_names(deck.labels), strict=True)
        )
    }
    lists = [value for value in values.values() if isinstance(value, list | tuple)]
    results = results_for(context, deck.columns).by_text()
    searched = [results[own] for own in analysis.methods_on("name")]
    traits = {
        row: (*(name in own for own in lists), *(own.get(name) for own in searched))
        for row, name in enumerate(deck.names)
    }
    titles = {name: column.title for name, column in deck.cards.columns.items()}
    columns = {
        name: SheetColumn(
            titles.get(name, name),
            name in analysis.columns,
            name in deck.counted_by,
            _fault(deck, name),
            lacking=frozenset(deck.cards.lists) - set(deck.cards.having(name)),
        )
        for name in deck.kinds
        if name != COPIES
    }
    below_header = [row for own in deck.cards.lists.values() for row in rows_below_header(own)]
    return CardSet(cards, columns, traits, dict(enumerate(below_header)), deck.cards.files)


def _fault(deck: Deck, column: str) -> str:
    try:
        deck.require({column})
    except InputError as error:
        return str(error)
    return ""
