"""Whether the stated components fit together: 18, 20 or 30 target cards."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

from sim.games.crazy_mix.layout import FULL_SET, PILE_ROOM, PRINTED_COLUMNS, PRINTED_ROWS, border_cards
from sim.games.crazy_mix.rules import cards_with_symbols, symbols_on_side
from sim.games.crazy_mix.symbols import BASIC_SYMBOLS
from sim.kit import Check, Values

STATED_TOTAL = 54
STATED_COUNTS = {
    FULL_SET: "rulebook, components",
    20: "BoardGameGeek",
    PRINTED_ROWS * PRINTED_COLUMNS: "rulebook, set-up, read as a filled rectangle",
}


def audit(values: Values) -> Iterator[Check]:
    in_play, decoders = values["target_cards"], values["decoder_cards"]
    for cards in dict.fromkeys([in_play, *STATED_COUNTS]):
        for check in _count_checks(cards, values, STATED_COUNTS.get(cards, "your rules")):
            yield replace(check, what_if=cards != in_play)
    yield Check(
        f"The backs of the {decoders} decoder cards can show each symbol once.",
        "rulebook, components",
        _coverage(decoders, BASIC_SYMBOLS),
        decoders == BASIC_SYMBOLS,
    )
    yield Check(
        "Each decoder card pays 1, 2 or 3.",
        "rulebook; the split is assumed",
        f"{' + '.join(map(str, values['payouts']))} = {sum(values['payouts'])} of {decoders} cards.",
        None if sum(values["payouts"]) == decoders else False,
    )


def _count_checks(cards: int, values: Values, source: str) -> Iterator[Check]:
    yield _rectangle_check(cards, source)
    for advanced in (False, True):
        yield _symbols_check(cards, values["extra_targets"], advanced, source)
    decoders = values["decoder_cards"]
    yield Check(
        f"{cards} target cards and {decoders} decoder cards make the box's {STATED_TOTAL}.",
        source,
        f"{cards} + {decoders} = {cards + decoders}.",
        cards + decoders == STATED_TOTAL,
    )


def _rectangle_check(cards: int, source: str) -> Check:
    sizes = [(rows, columns) for rows in range(2, cards + 1) for columns in range(rows, cards + 1)]
    borders = [size for size in sizes if border_cards(*size) == cards and size[0] >= PILE_ROOM + 2]
    areas = [(rows, columns) for rows, columns in sizes if rows * columns == cards]
    return Check(
        f"{cards} target cards make a {PRINTED_ROWS} × {PRINTED_COLUMNS} rectangle with the pile inside it.",
        source,
        f"Borders with room for the pile and its four cards: {_listed(borders)}. "
        f"Filled rectangles, with no room for the pile: {_listed(areas)}.",
        (PRINTED_ROWS, PRINTED_COLUMNS) in borders,
    )


def _listed(sizes: list[tuple[int, int]]) -> str:
    return ", ".join(f"{rows} × {columns}" for rows, columns in sizes) or "none"


def _symbols_check(cards: int, extra_targets: str, advanced: bool, source: str) -> Check:
    symbols = symbols_on_side(advanced)
    a_card = symbols // FULL_SET
    printed = cards_with_symbols(cards, extra_targets)
    blanks = f" {cards - printed} of the cards show no symbol." if printed < cards else ""
    return Check(
        f"{cards} target cards show each symbol once on the {a_card}-symbol side.",
        source,
        f"{printed} × {a_card} = {_coverage(printed * a_card, symbols)}{blanks}",
        printed * a_card == symbols,
    )


def _coverage(printed: int, symbols: int) -> str:
    """The best case: no symbol repeats before all have appeared."""
    copies = Counter(islice(cycle(range(symbols)), printed))
    symbols_with = Counter(copies[symbol] for symbol in range(symbols))
    more = "".join(
        f", {count} shown {times} times" for times, count in sorted(symbols_with.items()) if times > 2
    )
    return (
        f"{printed} spots for {symbols} symbols: {symbols_with[0]} missing, {symbols_with[2]} doubled{more}."
    )
