"""Builds a variant's deck from its card list, the cells that are set, and what placeholders stand for."""

from dataclasses import replace
from numbers import Integral
from types import SimpleNamespace
from typing import Any

from sim.errors import InputError, blamed_on, unknown
from sim.inputs.card_columns import Placeholder, placeholder
from sim.inputs.card_lists import COPIES
from sim.inputs.card_sheets import Sheets
from sim.inputs.cell_keys import CARDS, CellKey, cell_keys
from sim.inputs.table_notes import listed
from sim.model.parameters import Values
from sim.script import placeholders, references, supply
from sim.script.compiler.ir.context import Context
from sim.script.decks import MAX_CARDS, CopiesOf, Deck
from sim.script.placeholders import Cell, GuardedText, Meanings


def read_deck(
    context: Context, cards: Sheets, values: Values, copies_of: CopiesOf | None, meanings: Meanings
) -> Deck:
    """`cards` are the variant's own. A placeholder is refused later, by `Deck.require`."""
    analysis = context.analysis
    with blamed_on(CARDS):
        deck = _as_listed(cards, context, meanings, has_own_copies=copies_of is not None)
    selections = {key: deck.selection(key) for key in cell_keys(values)}
    # A card's own cell comes last, and so overrides what is said of many.
    keys = sorted(
        selections, key=lambda key: (selections[key].card is not None, selections[key].text is not None)
    )
    _settle_as_declared(deck, meanings)
    for key in keys:
        for row in deck.rows_of(selections[key], {selections[key].column}):
            _set(deck, Cell(row, selections[key].column), values[key])
    given = deck.columns.pop(COPIES)
    set_rows = {row for t in selections.values() if t.column == COPIES for row in deck.rows_of(t, {COPIES})}
    rules = SimpleNamespace(**{key: value for key, value in values.items() if not isinstance(key, CellKey)})
    counts = [_copies(deck, row, given[row], copies_of, rules) for row in range(len(given))]
    deck.copies = [given[row] if row in set_rows else count for row, count in enumerate(counts)]

    used = {"name", COPIES} | analysis.columns | deck.counted_by
    unsettled = {cell: text for cell, text in deck.unsettled.items() if cell.column in used}
    left_out = {cell.row for cell in unsettled if not deck.copies[cell.row]}
    left_out |= {
        cell.row for cell, text in unsettled.items() if meanings.of(cell.column).get(text, 0) is None
    }
    for key in keys:
        if selections[key].column == COPIES and selections[key].card is None and values[key] == 0:
            left_out.update(deck.rows_of(selections[key], used))
    deck.remarks = _remarks(deck, meanings, used, left_out)
    deck = _without(deck, left_out)
    deck.boxed, deck.spares = supply.of_each_row(deck, context, values["players"])
    _refuse_too_many(deck, is_counted_by_the_list=not (copies_of or set_rows))
    return deck


def _as_listed(cards: Sheets, context: Context, meanings: Meanings, has_own_copies: bool) -> Deck:
    """The list's cells, with those of its copies as one more column."""
    own = context.declared.cards
    assert own is not None
    deck = Deck(cards, {}, kinds={name: column.kind for name, column in own.columns.items()})
    for name, column in own.columns.items():
        try:
            for sheet in (sheet for sheet in own.having(name) if sheet not in cards.having(name)):
                raise InputError(
                    f"{cards.files[sheet]} has no column {column.title!r}, which the game reads. Add it."
                )
            cells = cards.cells_as(name, column.kind)
            deck.referable[name] = references.names_for(name, cards, context)
            deck.columns[name] = (
                _checked_texts(name, cells, cards, context, meanings)
                if column.kind == "text"
                else list(cells)
            )
        except InputError as fault:
            deck.faults[name] = str(fault)
    deck.require_readable({"name"})
    deck.columns[COPIES] = []
    for sheet_list in cards.lists.values():
        is_blank_a_gap = not has_own_copies and any(count is not None for count in sheet_list.copies)
        blank = placeholder("", "which could mean 1 or 0", example=1) if is_blank_a_gap else None
        deck.columns[COPIES] += [blank if count is None else count for count in sheet_list.copies]
    deck.kinds[COPIES] = "whole"
    deck.placeholders = {
        Cell(row, name): cell
        for name, cells in deck.columns.items()
        for row, cell in enumerate(cells)
        if isinstance(cell, Placeholder)
    }
    deck.unsettled = dict(deck.placeholders)
    return deck


def _checked_texts(
    column: str, cells: tuple[str, ...], cards: Sheets, context: Context, meanings: Meanings
) -> list[str]:
    """Each sheet's are checked apart: as references if they are any, and otherwise for slips."""
    checked = []
    for sheet, rows in cards.rows.items():
        own = cells[rows.start : rows.stop]
        checked += references.checked(column, own, sheet, cards, context) or placeholders.with_doubtful_texts(
            column, own, context.analysis, meanings
        )
    return checked


def _set(deck: Deck, cell: Cell, value: Any) -> None:
    if cell.column in deck.columns:
        deck.columns[cell.column][cell.row] = value
        deck.unsettled.pop(cell, None)


def _settle_as_declared(deck: Deck, meanings: Meanings) -> None:
    worths = {column: meanings.for_kind(column, kind) for column, kind in deck.kinds.items()}
    for cell, text in deck.placeholders.items():
        if (worth := worths[cell.column].get(text)) is not None:
            _set(deck, cell, worth)


def _remarks(deck: Deck, meanings: Meanings, used: set[str], left_out: set[int]) -> list[str]:
    assert deck.cards is not None
    declared = {
        f"In {deck.cards.title_of(cell.column)!r:.80}, the script takes {str(text)!r:.40} for {worth!r:.40}."
        for cell, text in deck.placeholders.items()
        if cell.column in used and cell not in deck.unsettled
        if (worth := meanings.of(cell.column).get(text)) is not None
    }
    names = [deck.labels[row] for row in sorted(left_out)]
    return sorted(declared) + ([f"Left out for their placeholders: {listed(names)}."] if names else [])


def _without(deck: Deck, left_out: set[int]) -> Deck:
    """The rows go too, since a script may read a row of which there are no copies."""
    assert deck.cards is not None
    if not left_out:
        return deck
    places = {row: place for place, row in enumerate(sorted(set(range(len(deck.copies))) - left_out))}
    if not places:
        raise InputError(f"Every card of {deck.cards} is left out for a placeholder.", key=CARDS)
    return replace(
        deck,
        cards=deck.cards.keeping(list(places)),
        columns={name: [cells[row] for row in places] for name, cells in deck.columns.items()},
        copies=[deck.copies[row] for row in places],
        placeholders={},
        unsettled={
            Cell(places[c.row], c.column): text for c, text in deck.unsettled.items() if c.row in places
        },
        whole=deck,
    )


def _refuse_too_many(deck: Deck, is_counted_by_the_list: bool) -> None:
    assert deck.cards is not None
    cards, rows = sum(deck.card_counts), len(deck.copies)
    if rows > MAX_CARDS:
        raise InputError(f"{deck.cards} has {rows:,} rows; the limit is {MAX_CARDS:,}.")
    if cards > MAX_CARDS >= sum(deck.boxed):
        raise InputError(
            f"With the {sum(deck.spares):,} that the script may create, "
            f"{deck.cards} makes {cards:,} cards; the "
            f"limit is {MAX_CARDS:,}. Lower max_tokens in Script(…), or the copies that a deck may have."
        )
    if cards > MAX_CARDS and is_counted_by_the_list:
        most = max(range(rows), key=deck.copies.__getitem__)
        raise InputError(
            f"{deck.cards}: the column {deck.cards.title_of(COPIES)!r:.80} was taken for the number of "
            f"copies, which makes {cards:,} cards in {rows:,} rows; the limit is {MAX_CARDS:,}. The most are "
            f"{deck.copies[most]:,}, at {deck.cards.place(most, COPIES)}. If the column means something "
            "else, give it another title."
        )
    if cards > MAX_CARDS:
        raise InputError(
            f"With the copies that the rules give, {deck.cards} makes {cards:,} cards "
            f"in {rows:,} rows; the limit is {MAX_CARDS:,}."
        )


class _Unsettled(Exception):
    """A `copies` function has read a placeholder, which a later setting may yet give a value."""


class _Row:
    """A row of the card list, as a game's `copies` function sees it."""

    def __init__(self, deck: Deck, row: int, listed_copies: int | None) -> None:
        self._deck, self._row, self._copies = deck, row, listed_copies

    def __getattr__(self, name: str) -> Any:
        deck = self._deck
        assert deck.cards is not None
        deck.require_readable({name})
        if name not in deck.kinds:
            raise unknown("column", name, deck.kinds, f"in {deck.cards}")
        deck.counted_by.add(name)
        if Cell(self._row, name) in deck.unsettled:
            raise _Unsettled
        cell = self._copies if name == COPIES else deck.columns[name][self._row]
        if isinstance(cell, str) and (column := deck.cards.columns[name]).computed_kind:
            cell = GuardedText(cell)
            cell.cause = column.why_text or f"{column.title!r:.80} is text"
        return cell


def _copies(
    deck: Deck, row: int, listed_copies: Any, copies_of: CopiesOf | None, rules: SimpleNamespace
) -> int:
    """A card whose copies are not settled counts once, until it is refused."""
    if not copies_of:
        return listed_copies if isinstance(listed_copies, int) else 1
    try:
        count = copies_of(_Row(deck, row, listed_copies), rules)
    except _Unsettled:
        return 1
    if not isinstance(count, Integral) or count < 0:
        raise InputError(
            f"copies gave {count!r:.50} for {deck.names[row]}. It must give a whole number from 0."
        )
    # The function has made do without the list's own number.
    deck.unsettled.pop(Cell(row, COPIES), None)
    return int(count)
