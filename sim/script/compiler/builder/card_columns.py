"""A card's properties, which are the columns of the card list."""

from functools import partial

from sim.errors import unknown
from sim.inputs.card_lists import CardColumn
from sim.inputs.card_sheets import Sheets
from sim.inputs.spelling import matching
from sim.model.texts import code_of
from sim.script.compiler.builder.builder import Builder
from sim.script.compiler.builder.items import from_word
from sim.script.compiler.builder.values import Value
from sim.script.compiler.ir.code import FACTS, TRUE, Code, call
from sim.script.compiler.ir.source import Refusal
from sim.script.compiler.ir.text_results import possible_texts
from sim.script.compiler.ir.types import FLAG, REAL, WHOLE, Kind, Type
from sim.script.runtime import naming
from sim.script.runtime.basics import COLUMN_NAME, Fault

NAME = Type(Kind.TEXT, columns=frozenset(["name"]))
PLACEHOLDER_ADVICE = (
    'To compute with the column, say in Script(…) what its odd cells stand for, as in placeholders={"?": 0}.'
)


def card_list(builder: Builder) -> Sheets:
    if builder.declared.cards is None:
        raise Refusal('This game has no cards. Name its card list in Script(…), as in cards="cards.csv".')
    return builder.declared.cards


def slot_of(cards: Sheets, name: str) -> int:
    """Its row in `facts.cells`, or for fractions in `facts.fractions`."""
    is_real = cards.columns[name].kind == "real"
    return [other.name for other in cards.columns.values() if (other.kind == "real") == is_real].index(name)


def row_code(builder: Builder, card: Value) -> Code:
    card = builder.present(card)
    return card.code if card.kind == Kind.ROW else FACTS.row[card.code]


def property_of(builder: Builder, card: Value, name: str, or_blank: bool = False) -> Value:
    cards, row = card_list(builder), row_code(builder, card)
    if name == "copies":
        return Value(WHOLE, FACTS.copies[row])
    if name not in cards.columns:
        if any(cards.titles[title] == "copies" for title in matching(name, cards.titles)):
            raise Refusal(f"A script knows the column {name!r} as copies. Write .copies.")
        raise Refusal(str(unknown("column", name, [*cards.columns, "copies"], f"in {cards}")))
    column = _usable(builder, cards.columns[name])
    if (sheets := _sheets_having(cards, name)) is not None and not or_blank:
        row = call(naming.on_sheets, row, sheets, code_of(name))
    if column.kind == "real":
        return Value(REAL, FACTS.fractions[slot_of(cards, name), row])
    kinds = {"whole": WHOLE, "flag": FLAG, "text": Type(Kind.TEXT, columns=frozenset([name]))}
    return from_word(builder, kinds[column.kind], FACTS.cells[slot_of(cards, name), row])


def has_column(builder: Builder, card: Value, name: str) -> Code:
    """Whether the card's sheet has it."""
    sheets = _sheets_having(card_list(builder), name)
    return TRUE if sheets is None else call(naming.is_on_sheets, row_code(builder, card), sheets)


def _sheets_having(cards: Sheets, column: str) -> int | None:
    """A bit for each. None if all have it."""
    having = cards.having(column)
    bits = sum(1 << place for place, name in enumerate(cards.lists) if name in having)
    return bits if 0 < len(having) < len(cards.lists) else None


def columns_named(builder: Builder, name: Value) -> dict[str, str]:
    """By each text that this may be, the column that it names, by its title too."""
    cards = card_list(builder)
    columns = {spelling: c.name for c in cards.columns.values() for spelling in (c.title, c.name)}
    possible = sorted(possible_texts(builder.context, name.type))
    named = {words: columns.get(words) or columns.get(words.lower()) for words in possible}
    return {words: column for words, column in named.items() if column}


def property_by_text(builder: Builder, card: Value, name: Value, or_blank: bool = False) -> Value:
    """As in card[colour]. With `or_blank`, a card whose sheet lacks the column has a blank in it."""
    cards, name = card_list(builder), builder.typed(Kind.TEXT, name, "The name of a column")
    spellings = {own.lower() for c in cards.columns.values() for own in (c.title, c.name)}
    names = name.type.names
    if names and not (name.type.columns or name.type.origins or spellings & set(map(str.lower, names))):
        # This refuses it, and offers the nearest.
        return property_of(builder, card, min(names))
    named = columns_named(builder, name)
    if name.is_constant:
        return property_of(builder, card, named.get(name.constant, name.constant), or_blank)
    card, name = builder.kept(card), builder.kept(name)
    cases = [
        (name.code.equals(code_of(words)), partial(property_of, builder, card, column, or_blank))
        for words, column in named.items()
    ]
    if not cases:
        raise Refusal(
            f"This text is never the name of a column. The columns are: {', '.join(cards.columns)}."
        )
    return builder.first_case(cases, lambda: builder.failure(Fault.KEY, COLUMN_NAME, name.code))


def why_text(builder: Builder, value: Value) -> str:
    """Why a column that looks like one of numbers is one of text."""
    columns = builder.declared.cards.columns if builder.declared.cards and value.kind == Kind.TEXT else {}
    causes = [columns[name].why_text for name in sorted(value.type.columns) if name in columns]
    sentences = "".join(f" The column is read as text, since {cause}." for cause in causes if cause)
    return sentences and f"{sentences} {PLACEHOLDER_ADVICE}"


def _usable(builder: Builder, column: CardColumn) -> CardColumn:
    if column.error:
        raise Refusal(column.error)
    builder.analysis.columns.add(column.name)
    return column
