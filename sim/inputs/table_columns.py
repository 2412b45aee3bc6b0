"""Finds the place of each of the game's columns in a header, and those of the names and the copies."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from sim.inputs.cells import error_at, untitled_column
from sim.inputs.marks import is_word
from sim.inputs.numerals import readings_of
from sim.inputs.quantities import (
    may_name_copies,
    resembles_copies,
    surely_names_copies,
    why_not_copies,
    words_of,
)
from sim.inputs.spelling import fold
from sim.inputs.table_header import LONGEST_TITLE, NAME_WORD, TITLE_WORD, is_for_people, name_rank, unadorned
from sim.inputs.table_notes import UnusedColumn
from sim.inputs.tables import Table, Wanted

_HOLDS_A_NAME = re.compile(rf"(^|_)({NAME_WORD}|{TITLE_WORD})(_|$)|name$")
# The things, other than the card, whose names a card list may give.
_NOT_THE_CARD = re.compile(
    r"file|image|img|icon|\bart|illustrat|author|designer|user|font|template|set_|expansion|deck|faction|type"
    r"|suit|colou?r|abilit|power|effect|old_|former|arquivo|imagem|datei|bild|fichier"
)
_TIMES = re.compile(r"[x×] ?(\d+)|(\d+) ?[x×]", re.IGNORECASE)


def place_columns(table: Table, wanted: Wanted) -> None:
    """A title that the game itself names comes before any looser match."""
    for spelt in (fold, unadorned):
        found_before = set(table.places)
        for place, title in _free_titles(table).items():
            if (column := wanted.known.get(spelt(title))) and column not in found_before:
                _claim(table, column, place)
    if wanted.copies:
        for place, title in _free_titles(table).items():
            if surely_names_copies(title):
                _claim(table, wanted.copies, place)
    table.name_place = _name_place(table)


def _free_titles(table: Table) -> dict[int, str]:
    titles, taken = enumerate(table.header.cells), set(table.places.values())
    return {place: title[:LONGEST_TITLE] for place, title in titles if title and place not in taken}


def _claim(table: Table, column: str, place: int) -> None:
    if column in table.places:
        both = " and ".join(repr(table.header.cells[at][:80]) for at in sorted((table.places[column], place)))
        message = f"two columns stand for {column}: {both}. Remove or rename one."
        raise error_at(table.file, table.header.number, message, place)
    table.places[column] = place


def _name_place(table: Table) -> int | None:
    """A column called "Card" may as well number the cards, so a less sure title must stand over words."""

    def holds_words(place: int) -> bool:
        cells = list(filter(None, table.column(place)))
        return 2 * sum(map(is_word, cells)) > len(cells)

    ranked = [
        (rank, place)
        for place, title in enumerate(table.header.cells)
        if (rank := name_rank(title)) is not None
        if (any(table.column(place)) if rank == 0 else holds_words(place))
    ]
    if ranked:
        return min(ranked)[1]
    # Such as "Front Name" or "Nome da unidade", if it tells most rows apart.
    qualified = [
        ("back" in words, place)
        for place, title in enumerate(table.header.cells)
        if _HOLDS_A_NAME.search(words := words_of(title[:LONGEST_TITLE]))
        if not _NOT_THE_CARD.search(words) and holds_words(place)
        if 2 * len(set(table.column(place)) - {""}) > len({tuple(line.cells) for line in table.lines})
    ]
    return min(qualified)[1] if qualified else None


def settle_copies(table: Table, wanted: Wanted) -> None:
    """Once the rows are sorted, their cells show whether a title such as "Number" gives the copies."""
    if not (copies := wanted.copies):
        return
    if copies not in table.places:
        for place, title in _free_titles(table).items():
            if may_name_copies(title) and _holds_copies(table, place, wanted):
                _claim(table, copies, place)
                table.doubts.append(
                    f"{title!r:.80} was taken for the number of copies. If it is, call it {copies!r}; "
                    "if not, give it another name."
                )
    if (found := table.places.get(copies)) is not None:
        for row, line in enumerate(table.lines):
            if times := _TIMES.fullmatch(line.cell(found)):
                cells = [*line.cells[:found], times[1] or times[2], *line.cells[found + 1 :]]
                table.lines[row] = line._replace(cells=cells)
    elif not wanted.known:
        table.doubts += [
            f"{title!r:.80} was not taken for the number of copies. If it is, call it {copies!r}."
            for place, title in _free_titles(table).items()
            if resembles_copies(title) and not any(map(is_word, table.column(place)))
        ]


def _holds_copies(table: Table, place: int, wanted: Wanted) -> bool:
    # Where any column may be a property, one called "Cards" with blanks or zeros says how many to draw.
    if not wanted.known and not {"", "0"}.isdisjoint(table.column(place)):
        return False
    objection = why_not_copies(table, place)
    if objection:
        table.remarks.append(f"{table.header.cells[place]!r:.80} {objection}, so it gives no copies.")
    return objection is None


def refuse_mistaken_header(table: Table, wanted: Wanted) -> None:
    file, header, known, copies = table.file, table.header, wanted.known, wanted.copies
    absent = {spelling: column for spelling, column in known.items() if column not in table.places}
    for place, title in _free_titles(table).items() if known else ():
        meant = _likely_meaning(fold(title), known, absent)
        if copies and copies not in table.places and not meant and resembles_copies(title):
            meant = copies
        # "Country" is spelt much like "count", but a column of words gives no copies.
        if meant and (meant != copies or any(map(readings_of, table.column(place)))):
            raise error_at(
                file,
                header.number,
                f"the column {title!r} is unknown. Did you mean {meant!r}? "
                "If it is a column of your own, give it a less similar name.",
                place,
            )
    if missing := [column for column in wanted.required if column not in table.places]:
        reads = ", ".join(filter(None, header.cells))
        raise error_at(
            file,
            header.number,
            f"the header has no column {missing[0]!r}; it reads {reads!r:.200}. {wanted.header_advice}",
        )


def _likely_meaning(title: str, known: Mapping[str, str], absent: Mapping[str, str]) -> str | None:
    """The column that a title misspells, or adds words to, as in "speed (m/s)"."""
    close = get_close_matches(title, absent, 1, 0.75) or get_close_matches(title, known, 1, 0.88)
    close = close or [spelling for spelling in absent if title.startswith(f"{spelling}_")]
    return known[close[0]] if close else None


def unused_columns(table: Table, used: set[int]) -> dict[str, UnusedColumn]:
    """By the words that name it, each column that has a title or a cell, and whose place is not `used`."""
    cells: dict[int, set[str]] = {place: set() for place in table.header.filled}
    for line in table.lines:
        for place in line.filled:
            cells.setdefault(place, set()).add(line.cells[place])
    unused = {}
    for place in sorted(cells.keys() - used):
        title, holds_numbers = table.header.cell(place), all(map(readings_of, cells[place] or [""]))
        words = repr(title[:80]) if title else untitled_column(table.file, place)
        unused[words] = UnusedColumn(holds_numbers, is_for_people(title))
    return unused
