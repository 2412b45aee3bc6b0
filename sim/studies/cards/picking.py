"""Reads the flags that name cards and columns: --only, --ignore, --keep and --pair."""

from collections.abc import Sequence

from sim.engine.variant import Variant
from sim.errors import InputError, unknown
from sim.inputs.spelling import matching
from sim.inputs.syntax import format_value
from sim.studies.cards.listing import Listed, card_set_of, named_column


def left_out(
    variant: Variant, cards: Sequence[Listed], only: Sequence[str], ignore: Sequence[str]
) -> frozenset[int]:
    everyone = {card.number for card in cards}
    judged = (_with_cells(variant, only, "only") & everyone if only else everyone) - _with_cells(
        variant, ignore, "ignore"
    )
    if everyone and not judged:
        raise InputError("--only and --ignore leave no card to judge.")
    return frozenset(everyone - judged)


def _with_cells(variant: Variant, wanted: Sequence[str], flag: str) -> set[int]:
    """The cards that have any of these cells, each given as COLUMN=VALUE, or with commas between values."""
    cards, found = card_set_of(variant), set[int]()
    for text in wanted:
        title, is_split, values = text.partition("=")
        if not (is_split and cards.columns and (columns := named_column(cards, title, flag))):
            raise InputError(
                f"--{flag} takes a column of the card list and a value, as in --{flag} kind=spell."
            )
        cells = {
            number: cell if isinstance(cell, str) else format_value(cell)
            for number, cell in cards.cells_in(columns[0]).items()
        }
        known = sorted(set(cells.values()))
        for value in _split(values, known):
            if not (spellings := matching(value, known)):
                raise unknown("value", value, known, f"in the column {title.strip()}, for --{flag}")
            found |= {number for number, cell in cells.items() if cell in spellings}
    return found


def _split(text: str, known: Sequence[str]) -> list[str]:
    """At its commas, unless it is a name that has one."""
    return [text.strip()] if matching(text.strip(), known) else [part.strip() for part in text.split(",")]


def _numbers_by_name(cards: Sequence[Listed]) -> dict[str, int]:
    return {name: card.number for card in cards for name in (card.name, card.listed_name) if name}


def kept(variant: Variant, cards: Sequence[Listed], keep: Sequence[str]) -> frozenset[int | str]:
    """The numbers of cards, and the names of columns."""
    columns = card_set_of(variant).columns
    meanings: dict[str, int | str] = {own.title: name for name, own in columns.items()}
    meanings |= {name: name for name in columns} | _numbers_by_name(cards)
    found = set[int | str]()
    for text in keep:
        if "=" in text and not matching(text.strip(), meanings):
            found |= _with_cells(variant, [text], "keep")
            continue
        for name in _split(text, list(meanings)):
            if not (spellings := matching(name, meanings)):
                raise unknown("card or column", name, meanings, "for --keep")
            found |= {meanings[own] for own in spellings}
    return frozenset(found)


def named_pair(cards: Sequence[Listed], text: str) -> tuple[int, int]:
    numbers = _numbers_by_name(cards)
    halves = [(text[:at].strip(), text[at + 1 :].strip()) for at, mark in enumerate(text) if mark == ","]
    for names in halves:
        first, second = (matching(name, numbers) for name in names)
        if first and second and numbers[first[0]] != numbers[second[0]]:
            return numbers[first[0]], numbers[second[0]]
    if len(halves) == 1 and (strangers := [name for name in halves[0] if not matching(name, numbers)]):
        raise unknown("card", strangers[0], numbers, "among those that are judged, for --pair")
    raise InputError(
        f'--pair takes two different cards with a comma between them, as in --pair "Lock,Key"; not {text!r}.'
    )
