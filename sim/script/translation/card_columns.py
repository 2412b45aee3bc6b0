"""A card's properties, which are the columns of the card list."""

from sim.errors import unknown
from sim.inputs.card_lists import CardColumn, CardList
from sim.inputs.spelling import matching
from sim.model.texts import code_of
from sim.script.runtime.basics import COLUMN_NAME, Fault
from sim.script.translation.builder import Builder
from sim.script.translation.source import Refusal
from sim.script.translation.values import FLAG, REAL, WHOLE, Kind, Type, Value

NAME = Type(Kind.TEXT, columns=frozenset(["name"]))
PLACEHOLDER_ADVICE = (
    'To compute with the column, say in Script(…) what its odd cells stand for, as in placeholders={"?": 0}.'
)


def card_list(t: Builder) -> CardList:
    if t.declared.cards is None:
        raise Refusal('This game has no cards. Name its card list in Script(…), as in cards="cards.csv".')
    return t.declared.cards


def slot_of(cards: CardList, name: str) -> int:
    """Its row in `facts.cells`, or for fractions in `facts.fractions`."""
    is_real = cards.columns[name].kind == "real"
    return [other.name for other in cards.columns.values() if (other.kind == "real") == is_real].index(name)


def row_code(t: Builder, card: Value) -> str:
    card = t.present(card)
    return card.code if card.kind == Kind.ROW else f"_facts.row[{card.code}]"


def property_of(t: Builder, card: Value, name: str) -> Value:
    cards, row = card_list(t), row_code(t, card)
    if name == "copies":
        return Value(WHOLE, f"_int(_facts.first_card[{row} + 1] - _facts.first_card[{row}])")
    if name not in cards.columns:
        if any(cards.titles[title] == "copies" for title in matching(name, cards.titles)):
            raise Refusal(f"A script knows the column {name!r} as copies. Write .copies.")
        raise Refusal(str(unknown("column", name, [*cards.columns, "copies"], f"in {cards.file.name}")))
    column = _usable(t, cards.columns[name])
    if column.kind == "real":
        return Value(REAL, f"_facts.fractions[{slot_of(cards, name)}, {row}]")
    kinds = {"whole": WHOLE, "flag": FLAG, "text": Type(Kind.TEXT, columns=frozenset([name]))}
    return t.unpacked(kinds[column.kind], f"_facts.cells[{slot_of(cards, name)}, {row}]")


def property_by_text(t: Builder, card: Value, name: Value) -> Value:
    """As in card[colour]. The text may name a column by its title too."""
    cards, name = card_list(t), t.a(Kind.TEXT, name, "The name of a column")
    columns = {spelling: c.name for c in cards.columns.values() for spelling in (c.title, c.name)}
    possible = set(name.type.names)
    names_a_column = not {words.lower() for words in possible}.isdisjoint(map(str.lower, columns))
    if possible and not name.type.columns and not names_a_column:
        # This refuses it, and offers the nearest.
        return property_of(t, card, min(possible))
    for source in name.type.columns & set(cards.columns):
        possible |= set(cards.columns[source].values)
    named = {words: columns.get(words) or columns.get(words.lower()) for words in sorted(possible)}
    if name.is_constant:
        return property_of(t, card, named[name.constant] or name.constant)
    card, name = t.kept(card), t.kept(name)
    cases = [
        (f"{name.code} == {code_of(words)}", lambda column=column: property_of(t, card, column))
        for words, column in named.items()
        if column
    ]
    if not cases:
        raise Refusal(
            f"This text is never the name of a column. The columns are: {', '.join(cards.columns)}."
        )
    return t.first_case(cases, lambda: t.failure(Fault.KEY, COLUMN_NAME, name.code))


def contains(t: Builder, cell: Value, words: Value) -> Value:
    """As in "attack" in card.types. The texts that hold the words are found beforehand."""
    if not words.is_constant:
        raise Refusal('Only constant words can be looked for in a text, as in "attack" in card.types.')
    searches = t.found.searches
    tests = [f"{cell.code} == {code_of(name)}" for name in sorted(cell.type.names) if words.constant in name]
    for column in sorted(cell.type.columns):
        if t.context.is_agent or column not in card_list(t).columns:
            raise Refusal(
                "An agent cannot look for words in a text. Give the card list a column of X for it."
            )
        if (column, words.constant) not in searches:
            searches.append((column, words.constant))
        if not any(words.constant in value for value in card_list(t).columns[column].values):
            raise Refusal(
                f"No card's {column} holds {words.constant!r}. Check its spelling and its capitals."
            )
        found = f"_facts.searches[{searches.index((column, words.constant))}]"
        tests.append(f"_lists.find({found}, {cell.code}) >= 0")
    return Value(FLAG, f"({' or '.join(tests) or False})")


def why_text(t: Builder, value: Value) -> str:
    """Why a column that looks like one of numbers is one of text."""
    columns = t.declared.cards.columns if t.declared.cards and value.kind == Kind.TEXT else {}
    causes = [columns[name].why_text for name in sorted(value.type.columns) if name in columns]
    sentences = "".join(f" The column is read as text, since {cause}." for cause in causes if cause)
    return sentences and f"{sentences} {PLACEHOLDER_ADVICE}"


def _usable(t: Builder, column: CardColumn) -> CardColumn:
    if column.error:
        raise Refusal(column.error)
    t.found.columns.add(column.name)
    return column
